"""Forest plots: differences between variants, and the effects of readings."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from simulate._stats import DIFFERS, SLIGHT, Names, gap_text, metrics, telling_first
from simulate.plots import _style as style
from simulate.plots._style import COLOURS, GREY, INK, MARKERS, PALE
from tablesdsl._errors import TablesError
from tablesdsl._text import suggestion

if TYPE_CHECKING:
    from simulate._studies import Comparison, Sweep

_PANELS_ACROSS, _ROWS_FOR_TWO_TIERS = 3, 15


@style.styled
def differences(
    comparison: Comparison, metric: str | Sequence[str] | None = None, *, ax: Axes | None = None
) -> Figure:
    """Differences with their 95% intervals. A filled mark stands after correction; the band is the margin.

    Without a `metric`, two variants are shown on every metric, and more on the chief ones that differ.
    """
    table = _table(comparison, "differences", "compare").rename(columns={"difference": "effect"})
    words = comparison.names
    table["ruleset"], table["against"] = (table[side].map(words.variant) for side in ("ruleset", "against"))
    if comparison.compares_agents:
        table["ruleset"], table["against"] = table["agents"] + " play", table["against_agents"] + " play"
        table["agents"] = ""
    baseline = table["against"].iloc[0]
    others = table["against"] != baseline
    table["row"] = table["ruleset"].mask(others, table["ruleset"] + " (from " + table["against"] + ")")
    axis = f"Difference from {style.wrapped(baseline, 60)}" + ", unless stated" * bool(others.any())
    if metric is None and table["row"].nunique() == 1:
        return _every_metric(table, words, ax)
    return _panels(table, _chosen(table, metric, ax), axis, words, ax)


@style.styled
def effects(sweep: Sweep, metric: str | Sequence[str] | None = None, *, ax: Axes | None = None) -> Figure:
    """The mean effect of each reading's values, strongest reading first, drawn as `differences` draws."""
    table = _table(sweep, "effects", "sweep")
    options = table["reading"] + "=" + table["value"]
    table["row"], table["agents"] = options.map(sweep.names.variant), ""
    names = _chosen(table, metric, ax)
    shown = table[table["metric"].isin(names)]
    strength = _strength(shown).groupby(shown["reading"]).max()
    table = table.sort_values("reading", key=lambda readings: -readings.map(strength), kind="stable")
    axis = "Mean difference from the reading's baseline"
    return _panels(table, names, axis, sweep.names, ax)


def _table(result: object, name: str, maker: str) -> pd.DataFrame:
    table = getattr(result, name, None)
    if not isinstance(table, pd.DataFrame):
        raise TablesError(f"this plot takes the result of simulate.{maker}.")
    if table.empty:
        raise TablesError(f"there are no {name} to plot: too few variants or games were played.")
    return table.copy()


def _strength(table: pd.DataFrame) -> pd.Series:
    """How many margins each interval lies from zero."""
    near_end = pd.concat([table["low"], -table["high"]], axis=1).max(axis=1)
    return (near_end / table["margin"].where(table["margin"] > 0)).fillna(-1e9)


def _chosen(table: pd.DataFrame, metric: str | Sequence[str] | None, ax: Axes | None) -> list[str]:
    known = list(table.sort_index()["metric"].unique())
    if metric is None:
        differing = set(table.loc[table["conclusion"] == DIFFERS, "metric"])
        names = telling_first([name for name in known if name in differing])
        panels = 1 if ax else _PANELS_ACROSS * (1 if table["row"].nunique() > _ROWS_FOR_TWO_TIERS else 2)
        return [*names, *(name for name in known if name not in differing)][:panels]
    names = [metric] if isinstance(metric, str) else list(metric)
    for name in names:
        if name not in known:
            raise TablesError(f"the metric '{name}' was not tested.{suggestion(name, known)}")
    if not names or (ax and len(names) > 1):
        raise TablesError("give one metric for one ax, or leave out ax to draw several.")
    return names


def _panels(table: pd.DataFrame, names: list[str], axis: str, words: Names, ax: Axes | None) -> Figure:
    labels = list(table["row"].unique())
    agents = list(table["agents"].unique())
    across = 2 if len(names) == 4 else min(len(names), _PANELS_ACROSS)
    down = -(-len(names) // across)
    if ax is None:
        height = 0.75 + style.rows_height(labels, 0.08 + 0.11 * len(agents))
        figure = style.new_figure(0.6 + down * height, style.WIDTH + (across == _PANELS_ACROSS))
        axes = [figure.add_subplot(down, across, index + 1) for index in range(len(names))]
        figure.supxlabel(axis, fontsize=9)
    else:
        figure, axes = style.canvas(ax, 0)[0], [ax]
        ax.set_xlabel(axis)
    for index, (name, panel) in enumerate(zip(names, axes, strict=True)):
        measured = metrics.metric(name)
        rows = table[table["metric"] == name].assign(scale=100 if measured.is_percentage else 1)
        _forest(style.canvas(panel, 0)[1], rows, labels, agents)
        title = words.metric(name) + " (percentage points)" * measured.is_percentage
        panel.set_title(style.wrapped(title, 24 if across > 1 else 70))
        panel.tick_params(labelleft=index % across == 0)
    _key(axes[0] if ax else figure, agents)
    return figure


def _every_metric(table: pd.DataFrame, words: Names, ax: Axes | None) -> Figure:
    """One pair of variants. Each metric is drawn in its own margins, so that all fit on one axis."""
    pair = f"{style.wrapped(table['ruleset'].iloc[0], 60)} less {style.wrapped(table['against'].iloc[0], 60)}"
    table["row"] = [words.metric(name) for name in table["metric"]]
    table["scale"] = 1 / table["margin"].where(table["margin"] > 0, 1)
    labels, agents = list(table["row"].unique()), list(table["agents"].unique())
    own_figure = ax is None
    figure, ax = style.canvas(ax, 1.3 + style.rows_height(labels, 0.12 + 0.15 * len(agents)))
    for height, row in zip(_forest(ax, table, labels, agents), table.to_dict("records"), strict=True):
        text = gap_text(metrics.metric(row["metric"]), row["effect"], row["low"], row["high"])
        ax.text(1.02, height, text, transform=ax.get_yaxis_transform(), va="center", fontsize=7.5)
    ax.set_xlabel(f"{pair},\nin margins (2 percentage points of a share, 5% of a mean)")
    _key(figure if own_figure else ax, agents)
    return figure


def _forest(ax: Axes, rows: pd.DataFrame, labels: list[str], agents: list[str]) -> list[float]:
    """Draws the rows, and gives the height of each."""
    heights, lane = [], 0.8 / len(agents)
    for row in rows.to_dict("records"):
        which, scale = agents.index(row["agents"]), row["scale"]
        colour, height = COLOURS[which % len(COLOURS)], labels.index(row["row"]) - 0.4 + lane * (which + 0.5)
        margin = row["margin"] * scale
        ax.barh(height, 2 * margin, lane + 0.2 / len(agents), -margin, color=PALE)
        ax.hlines(height, row["low"] * scale, row["high"] * scale, color=colour, linewidth=1.3, zorder=3)
        fill = colour if row["conclusion"] in (DIFFERS, SLIGHT) else "white"
        marker = MARKERS[which % len(MARKERS)]
        ax.plot(row["effect"] * scale, height, marker, color=colour, mfc=fill, markersize=4.2, zorder=4)
        heights.append(height)
    ax.axvline(0, color=GREY, linewidth=0.7)
    ax.use_sticky_edges = False
    ax.margins(x=0.07)
    ax.xaxis.set_major_locator(MaxNLocator(4))
    ax.tick_params(axis="x", labelsize=8)
    style.label_rows(ax, labels)
    ax.grid(axis="y", color=PALE, linewidth=0.5)
    return heights


def _key(holder: Figure | Axes, agents: list[str]) -> None:
    mark = partial(Line2D, [], [], marker="o", color=INK, markersize=4.2)
    marks = [mark(), mark(mfc="white")]
    names = ["differs after correction", "not shown to differ"]
    for index, name in enumerate(agents if len(agents) > 1 else ()):
        marks.append(mark(marker=MARKERS[index % len(MARKERS)], color=COLOURS[index % len(COLOURS)]))
        names.append(name)
    if isinstance(holder, Figure):
        holder.legend(marks, names, loc="outside upper right", ncols=min(len(marks), 4), fontsize=8)
    else:
        holder.legend(marks, names, fontsize=8)
