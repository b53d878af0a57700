"""What happens during a game: where the pieces stand, and how the lead grows."""

from __future__ import annotations

import itertools
from functools import partial

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from matplotlib.ticker import PercentFormatter

from simulate.plots import _style as style
from simulate.plots._runs import Runs, require, runs_of
from simulate.plots._style import COLOURS, GREY, INK
from tablesdsl._errors import TablesError

_TABLE, _BAR = 6, 0.5  # points between bars, and a bar's width in points
_DEPTH, _HEIGHT = 2.3, 6.2  # of a point, and of two facing rows
_DASHES = ("-", "--", ":", "-.")


@style.styled
def board(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The board, with each point shaded by the share of turns after which it was occupied."""
    runs, _ = runs_of(result)
    require(runs, "point.1", "points")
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
        ax.add_patch(Rectangle((bar * (table + _BAR) - _BAR, 0), _BAR, height, color=style.PALE))
    ax.add_patch(Rectangle((0, 0), width, height, fill=False, edgecolor=INK, clip_on=False))
    ax.set(xlim=(0, width), ylim=(0, height), aspect="equal")
    ax.set_axis_off()
    figure.colorbar(shades, ax=ax, shrink=0.8, format=PercentFormatter(1), label="Turns occupied")
    return figure


@style.styled
def lead(result: Runs, *, ax: Axes | None = None) -> Figure:
    """The mean lead of the player who went on to win, through the game, with its 95% interval."""
    runs, labels = runs_of(result)
    require(runs, "winner_lead.0", "lead")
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
