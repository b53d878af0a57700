"""How games end, and how long they take."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from simulate._stats import DEADLOCK, TURN_LIMIT, UNFINISHED, Names, Summary, percent
from simulate.plots import _style as style
from simulate.plots._runs import Runs, names_of, runs_of
from simulate.plots._style import COLOURS, GREY, INK, PALE

_HATCHES = ("", "////", "....", "\\\\\\\\", "xxx", "---", "oo", "|||")
_UNFINISHED_LOOK = {DEADLOCK: ("#333333", ""), TURN_LIMIT: ("#DDDDDD", "xxxx")}
_BARS = 60


@style.styled
def endings(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The share of each ending. Deadlocks and games stopped at the limit are shown apart, in grey."""
    runs, labels = runs_of(result)
    if len(runs) == 1:
        return _endings_of_one(runs[0], names_of(result), ax)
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
    ax.set(xlim=(0, 1), xlabel="Share of games")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    keys = [_ending_label(names_of(result), name) for name in names]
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
    ax.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 6), xlabel="Share of games, with its 95% interval")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


@style.styled
def lengths(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The lengths of games: a histogram for one run, and percentiles for several."""
    runs, labels = runs_of(result)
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
        bars = min(_BARS, 10 + math.isqrt(run.games))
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
    ax.set(xlabel="Turns", ylabel="Share of games")
    ax.set_xlim(left=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return figure
