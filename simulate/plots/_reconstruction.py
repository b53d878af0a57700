"""Plots of a reconstruction."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from simulate.plots._style import COLOURS, GREY, INK, PALE, canvas, label_rows, rows_height, styled, wrapped
from tablesdsl._english import HEADINGS
from tablesdsl._errors import TablesError

if TYPE_CHECKING:
    from simulate._reconstruction import Donor, Reconstruction

_MARGIN = 60  # years


@styled
def chances(result: Reconstruction, *, ax: Axes | None = None) -> Figure:
    """For each unknown topic, the chance of the first candidate's rule, of another donor's, or of none."""
    _check(result)
    forecasts = result.problem.predictor.forecasts
    loans = result.candidates[0].loans
    own = [forecast.chance_of(loan.donor) for forecast, loan in zip(forecasts, loans, strict=True)]
    new = [forecast.new for forecast in forecasts]
    others = [1 - first - last for first, last in zip(own, new, strict=True)]
    labels = [HEADINGS[forecast.topic] for forecast in forecasts]
    figure, ax = canvas(ax, 1 + rows_height(labels))
    left = [0.0] * len(labels)
    for shares, label, colour, ink in (
        (own, "the first candidate's rule", COLOURS[0], "white"),
        (others, "another donor's", COLOURS[4], INK),
        (new, "a rule that no donor has", PALE, INK),
    ):
        bars = ax.barh(range(len(labels)), shares, left=left, color=colour, edgecolor="white", label=label)
        texts = [f"{share:.0%}" * (share >= 0.06) for share in shares]
        ax.bar_label(bars, texts, label_type="center", color=ink, fontsize=8)
        left = [start + share for start, share in zip(left, shares, strict=True)]
    label_rows(ax, labels)
    ax.set(xlim=(0, 1), xlabel="Chance that it was the true rule")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    return figure


@styled
def donors(result: Reconstruction, *, ax: Axes | None = None) -> Figure:
    """A row for each place, the nearest first, with the dates of its games."""
    _check(result)
    fragment, nearness = result.problem.fragment, result.problem.scorer.nearness
    used = {loan.donor for candidate in result.candidates for loan in candidate.loans}
    rows: dict[str, list[Donor]] = {}
    for donor in sorted(nearness, key=lambda donor: nearness[donor].km or 0):
        if donor.place and donor.date:
            km = "" if nearness[donor].km is None else f", {nearness[donor].km:,.0f} km"
            rows.setdefault(donor.place.name.partition(" (")[0] + km, []).append(donor)
    dates = [donor.date for row in rows.values() for donor in row if donor.date]
    if not dates:
        raise TablesError("no donor has both a place and a date, so there is nothing to plot.")
    years = [
        year for date in (*dates, fragment.date) if date for year in (date.first, date.last or date.first)
    ]
    start, end = min(years) - _MARGIN, max(years) + _MARGIN
    figure, ax = canvas(ax, 1.1 + rows_height(list(rows), 0.3))
    for level, row in enumerate(rows.values()):
        ax.axhline(level, color=PALE, linewidth=0.6, zorder=0)
        for donor in sorted(row, key=lambda donor: donor in used):
            assert donor.date
            span, colour = (donor.date.first, donor.date.last or end), COLOURS[0] if donor in used else GREY
            ax.plot(span, (level, level), color=colour, linewidth=1.5)
            ax.plot(span[0], level, "o", color=colour, markerfacecolor=colour if donor in used else "white")
        if named := [donor for donor in row if donor in used and donor.date]:
            _name(ax, named, level, (start + end) / 2)
    keys = [
        Line2D([], [], marker="o", color=COLOURS[0], label="lends to a candidate"),
        Line2D([], [], marker="o", color=GREY, markerfacecolor="white", label="other donor"),
    ]
    if date := fragment.date:
        ax.axvspan(date.first, date.last or end, color=COLOURS[1], alpha=0.35, zorder=0)
        keys.append(
            Line2D([], [], color=COLOURS[1], alpha=0.35, linewidth=8, label=wrapped(fragment.ruleset.title))
        )
    label_rows(ax, list(rows))
    ax.set(xlim=(start, end), xlabel="Year", ylim=(len(rows) - 0.4, -1))
    ax.legend(handles=keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    return figure


def _name(ax: Axes, named: list[Donor], level: int, middle: float) -> None:
    """Above the row, running from the marks towards the middle of the plot."""
    dated = sorted((donor.date.first, donor.name) for donor in named if donor.date)
    is_left = dated[-1][0] < middle
    text = ", ".join(name for _, name in dated[:4]) + (f" and {len(dated) - 4} more" if dated[4:] else "")
    ax.annotate(
        wrapped(text, 90),
        (dated[0 if is_left else -1][0], level),
        (0, 5),
        textcoords="offset points",
        ha="left" if is_left else "right",
        fontsize=7.5,
        color=INK,
        in_layout=False,
    )


@styled
def places(result: Reconstruction, *, ax: Axes | None = None) -> Figure:
    """How often each candidate takes each place, as the weights of the scores move."""
    _check(result)
    names = [candidate.name for candidate in result.candidates]
    shares = [candidate.standing.places for candidate in result.candidates]
    figure, ax = canvas(ax, 0.8 + rows_height(names))
    edge = len(names) + 0.5
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", extent=(0.5, edge, edge - 1, -0.5))
    for level, row in enumerate(shares if len(names) <= 16 else ()):
        for place, share in enumerate(row, 1):
            text = f"{share:.0%}" if share >= 0.01 else "<1%" if share else ""
            ink = "white" if share > 0.6 else INK
            ax.text(place, level, text, ha="center", va="center", fontsize=8, color=ink)
    label_rows(ax, names)
    ax.set_xticks(range(1, len(names) + 1, 1 + len(names) // 25))
    ax.set_xlabel("Place")
    return figure


def _check(result: object) -> None:
    if not hasattr(result, "problem"):
        raise TablesError("this plot takes the result of simulate.reconstruct.")
