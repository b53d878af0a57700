"""Plots of runs: how games end, how long they take, where the pieces stand, and how the lead grows."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from simulate._stats import DEADLOCK, MOST_PLOTTED, TURN_LIMIT, UNFINISHED, Names, Summary, percent
from simulate.plots import _style as style
from simulate.plots._style import COLOURS, GREY, INK, PALE
from tablesdsl._errors import TablesError

if TYPE_CHECKING:
    import pandas as pd

    from simulate._studies import Comparison, Sweep

Runs: TypeAlias = "Summary | pd.DataFrame | Comparison | Sweep | Sequence[Summary | pd.DataFrame]"

_HATCHES = ("", "////", "....", "\\\\\\\\", "xxx", "---", "oo", "|||")
_UNFINISHED_LOOK = {DEADLOCK: ("#333333", ""), TURN_LIMIT: ("#DDDDDD", "xxxx")}
_MOST_BINS = 60
_TABLE, _BAR = 6, 0.5  # points between bars, and a bar's width in points
_DEPTH, _HEIGHT = 2.3, 6.2  # of a point, and of two facing rows
_DASHES = ("-", "--", ":", "-.")


@style.styled
def endings(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The share of each ending. Deadlocks and games stopped at the limit are shown apart, in grey."""
    runs, labels = _runs_of(result)
    if len(runs) == 1:
        return _endings_of_one(runs[0], _names_of(result), ax)
    figure, ax = style.canvas(ax, 1.1 + style.rows_height(labels))
    seen = [name for run in runs for name in run.tally.endings if run.tally.ended_by(name)]
    names = sorted(dict.fromkeys(seen), key=lambda name: (name in UNFINISHED, name == TURN_LIMIT))
    rows, left, bars = range(len(runs)), np.zeros(len(runs)), []
    for index, name in enumerate(names):
        shares = np.array([run.estimate(f"ending.{name}").value for run in runs])
        look = COLOURS[index % len(COLOURS)], _HATCHES[index % len(_HATCHES)]
        colour, hatch = _UNFINISHED_LOOK.get(name, look)
        bars.append(ax.barh(rows, shares, 0.72, left=left, color=colour, hatch=hatch, ec=INK, linewidth=0.3))
        left += shares
    style.label_rows(ax, labels)
    ax.set(xlim=(0, 1), xlabel=Names.of(runs).in_unit("Share of games"))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    keys = [_ending_label(_names_of(result), name) for name in names]
    ax.legend(bars, keys, loc="lower right", bbox_to_anchor=(1, 1), ncols=min(len(keys), 3), fontsize=8.5)
    return figure


def _ending_label(names: Names, name: str) -> str:
    return names.ending(name).lower() if name in UNFINISHED else names.ending(name).strip('"')


def _endings_of_one(run: Summary, names: Names, ax: Axes | None) -> Figure:
    labels = [_ending_label(names, name) for name in run.tally.endings]
    figure, ax = style.canvas(ax, 0.8 + style.rows_height(labels))
    for row, name in enumerate(run.tally.endings):
        e = run[f"ending.{name}"]
        ax.barh(row, e.value, 0.65, color=GREY if name in UNFINISHED else COLOURS[4])
        ax.hlines(row, e.low, e.high, color=INK)
        ax.text(e.high + 0.012, row, f"{percent(e.value)}%", va="center", fontsize=8.5)
    style.label_rows(ax, labels)
    ax.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 6))
    ax.set_xlabel(run.names.in_unit("Share of games, with its 95% interval"))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


@style.styled
def lengths(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The lengths of games: a histogram for one run, and percentiles for several."""
    runs, labels = _runs_of(result)
    if len(runs) == 1:
        return _histogram(runs[0], ax)
    figure, ax = style.canvas(ax, 0.8 + style.rows_height(labels))
    marks = np.array([[run.quantile(part).value for part in (0.1, 0.25, 0.5, 0.75, 0.9)] for run in runs])
    edge = 1.06 * np.nan_to_num(marks).max() or max(run.recipe.turn_limit for run in runs)
    for row, (run, known) in enumerate(zip(runs, marks, strict=True)):
        # A percentile that lies among the stopped games runs off the edge.
        lowest, lower, _, upper, highest = np.nan_to_num(known, nan=edge)
        ax.hlines(row, lowest, highest, color=INK, linewidth=0.9)
        ax.barh(row, upper - lower, 0.55, left=lower, color=COLOURS[4], ec=INK, linewidth=0.6, zorder=2)
        if not math.isnan(known[2]):
            ax.vlines(known[2], row - 0.275, row + 0.275, color=INK, linewidth=1.8, zorder=3)
        if math.isnan(known[-1]):
            ax.plot(edge, row, ">", color=INK, markersize=5, clip_on=False, zorder=3)
        if run.unfinished * 100 >= run.games:
            counts = {"stopped": run.stopped, "deadlocked": run.unfinished - run.stopped}
            note = ", ".join(f"{percent(count / run.games)}% {how}" for how, count in counts.items() if count)
            ax.text(1.02, row, note, transform=ax.get_yaxis_transform(), va="center", fontsize=7.5)
    style.label_rows(ax, labels)
    ax.set(xlim=(0, edge), xlabel="Turns: median, quartiles, 10th and 90th percentile")
    ax.grid(axis="x", color=PALE)
    return figure


def _histogram(run: Summary, ax: Axes | None) -> Figure:
    figure, ax = style.canvas(ax, 3.0)
    counts, notes = run.tally.lengths, []
    if counts:
        # Bars an even number of turns wide, since one side may make the last move far more often.
        span = max(counts) - min(counts) + 1
        bars = min(_MOST_BINS, 10 + math.isqrt(run.games))
        width = 1 if span <= bars // 2 else 2 * math.ceil(span / bars / 2)
        edges = np.arange(min(counts), max(counts) + width + 1, width) - 0.5
        shares = np.array(list(counts.values())) / run.games
        ax.hist(list(counts), edges.tolist(), weights=shares, color=COLOURS[4], ec=INK, linewidth=0.3)
    if (median := run["turns_median"]).known:
        ax.axvline(median.value, color=INK, linestyle="--", linewidth=1)
        notes.append(f"median {median.value:,.0f} turns (dashed)")
    if run.stopped:
        notes.append(f"{percent(run.stopped / run.games)}% stopped at the limit, not shown")
    if stuck := run.unfinished - run.stopped:
        notes.append(f"{percent(stuck / run.games)}% deadlocked, included")
    ax.set_title("; ".join(notes), loc="left")
    ax.set(xlabel="Turns", ylabel=run.names.in_unit("Share of games"))
    ax.set_xlim(left=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


@style.styled
def board(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The board, with each point shaded by the share of turns after which it was occupied."""
    runs, _ = _runs_of(result)
    _require(runs, "point.1", "points")
    if len(runs) > 1:
        raise TablesError("the board shows one run: choose one of .summaries.")
    use = [runs[0][name].value for name in runs[0] if name.startswith("point.")]
    row = runs[0].facts.row if runs[0].facts else (len(use) + 1) // 2
    rows = -(-len(use) // row)
    table = _TABLE if row % _TABLE == 0 else row
    width, height = row + _BAR * (row // table - 1), _HEIGHT * rows / 2
    figure, ax = style.canvas(ax, min(7.0, 0.6 + 5.6 * height / max(width, 12)))
    shades = ScalarMappable(Normalize(0, 1), matplotlib.colormaps["Blues"])
    for index, share in enumerate(use):
        line, place = divmod(index, row)
        place = row - 1 - place if line % 2 else place
        x = place + _BAR * (place // table)
        base, inward = (_HEIGHT * (line + 1) / 2, -1) if line % 2 else (_HEIGHT * line / 2, 1)
        corners = [(x + 0.04, base), (x + 0.96, base), (x + 0.5, base + inward * _DEPTH)]
        ax.add_patch(Polygon(corners, facecolor=shades.cmap(share), edgecolor=INK, linewidth=0.5))
        ink = "white" if share > 0.55 else INK
        write = partial(ax.text, x + 0.5, ha="center", va="center")
        write(base + inward * 0.3, str(index + 1), color=ink, weight="bold")
        write(base + inward * (_DEPTH + 0.3), f"{share:.0%}", fontsize=7.5)
    for bar in range(1, row // table):
        ax.add_patch(Rectangle((bar * (table + _BAR) - _BAR, 0), _BAR, height, color=PALE))
    ax.add_patch(Rectangle((0, 0), width, height, fill=False, edgecolor=INK, clip_on=False))
    ax.set(xlim=(0, width), ylim=(0, height), aspect="equal")
    ax.set_axis_off()
    figure.colorbar(shades, ax=ax, shrink=0.8, format=PercentFormatter(1), label="Turns occupied")
    return figure


@style.styled
def lead(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The mean lead of the player who went on to win, through the game, with its 95% interval."""
    runs, labels = _runs_of(result)
    _require(runs, "winner_lead.0", "lead")
    figure, ax = style.canvas(ax, max(3.2, 1.0 + style.rows_height(labels, 0.2)))
    looks = zip(itertools.cycle(COLOURS[:6]), itertools.cycle((*_DASHES, (0, (6, 1)))))
    ends = []
    for run, label, (colour, dashes) in zip(runs, labels, looks, strict=False):
        course = {int(name.partition(".")[2]): run[name] for name in run if name.startswith("winner_lead.")}
        values, lows, highs = zip(*((e.value, e.low, e.high) for e in course.values()), strict=True)
        ax.plot(list(course), values, color=colour, linestyle=dashes, linewidth=1.4)
        ax.fill_between(list(course), lows, highs, color=colour, alpha=0.18, linewidth=0)
        if not np.isnan(values[-1]):
            ends.append((values[-1], label, colour))
    ax.axhline(0, color=GREY, linewidth=0.6)
    in_pips = all(run.facts is None or run.facts.in_pips for run in runs)
    ax.set(xlim=(0, 100), xlabel="Part of the game played", ylabel="Winner's lead" + ", in pips" * in_pips)
    ax.xaxis.set_major_formatter(PercentFormatter())
    if len(runs) > 1 and ends:
        _name_lines(ax, sorted(ends))
    return figure


def _name_lines(ax: Axes, ends: list[tuple[float, str, str]]) -> None:
    """Names each line at its end, where a legend of twenty could not be matched to them."""
    bottom, top = ax.get_ylim()
    step = min(0.07, 1 / len(ends))
    heights = [(end - bottom) / (top - bottom) for end, _, _ in ends]
    for index in range(1, len(heights)):
        heights[index] = max(heights[index], heights[index - 1] + step)
    for index in reversed(range(len(heights))):
        heights[index] = min(heights[index], 1 - step * (len(heights) - index - 0.5))
    line = {"arrowstyle": "-", "linewidth": 0.7, "relpos": (0, 0.5), "shrinkB": 0}
    for height, (end, label, colour) in zip(heights, ends, strict=True):
        ax.annotate(
            style.wrapped(label),
            (100, end),
            (1.07, height),
            textcoords="axes fraction",
            va="center",
            fontsize=8,
            arrowprops=line | {"color": colour},
        )


def _runs_of(result: Runs) -> tuple[list[Summary], list[str]]:
    """The summaries in a result, and a label for each that tells it from the others."""
    from simulate._studies import summarise

    given: Any = getattr(result, "summaries", result)
    items = given if isinstance(given, list | tuple) else [given]
    runs = [item if isinstance(item, Summary) else summarise(item) for item in items]
    if not 0 < len(runs) <= MOST_PLOTTED:
        raise TablesError(
            f"a plot takes 1 to {MOST_PLOTTED} runs, not {len(runs):,}: choose from .summaries."
        )
    return runs, _names_of(result).runs(runs)


def _names_of(result: object) -> Names:
    names = getattr(result, "names", None)
    return names if isinstance(names, Names) else Names()


def _require(runs: Sequence[Summary], name: str, family: str) -> None:
    if not all(name in run for run in runs):
        raise TablesError(f"this plot needs games that were played with metrics='{family}'.")
