"""Running sums over games. All are whole numbers, so neither chunks nor their order can change a figure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from simulate._engine import TRAINING
from simulate._stats import intervals, metrics
from simulate._stats.metrics import TURN_LIMIT, UNFINISHED, Metric, Values
from simulate._stats.pairing import BlockSums
from tablesdsl._errors import TablesError
from tablesdsl._text import listing

if TYPE_CHECKING:
    import pandas as pd

_REQUIRED = ("game", "first", "winner", "ending", "score", "turns")
_AT_ONCE = 8192


class Tally:
    """The sums of tables of games, which may come in any number and order."""

    def __init__(self, blocks: BlockSums | None = None) -> None:
        self.blocks = blocks  # only for a run that shares its dice with others
        self.games = 0
        self.endings: tuple[str, ...] = ()
        self.metrics: tuple[Metric, ...] = ()
        self.sums: dict[str, tuple[int, ...]] = {}  # games counted, then x, y, xx, xy and yy
        self.lengths: Counter[int] = Counter()  # of the games that were not stopped at the limit
        self.stopped_lengths: Counter[int] = Counter()
        self.scores: Counter[int] = Counter()
        self.examples: dict[str, int] = {}  # for each kind of game, the lowest number that is one
        self.by_training: dict[Hashable, Tally] = {}  # where several training seeds took the games in turn

    def add(self, games: pd.DataFrame) -> None:
        if missing := [name for name in _REQUIRED if name not in games.columns]:
            raise TablesError(f"this is not a table of games from simulate.run: it lacks {listing(missing)}.")
        if len(games) > _AT_ONCE:
            for start in range(0, len(games), _AT_ONCE):
                self.add(games.iloc[start : start + _AT_ONCE])
        elif TRAINING in games.columns:
            # Among the runs of a store, those with one training seed leave this column empty.
            for training, its in games.groupby(games[TRAINING].fillna(0).astype(int)):
                part = _tally_of(its, self.blocks)
                self.by_training.setdefault(training, Tally()).merge(part)
                self.merge(part)
        elif len(games):
            self.merge(_tally_of(games, self.blocks))

    def merge(self, other: Tally) -> None:
        if not other.games:
            return
        if self.games and (self.metrics != other.metrics):
            raise TablesError("these games have different endings or metrics, and cannot be summed.")
        self.endings, self.metrics = other.endings, other.metrics
        self.games += other.games
        for name, sums in other.sums.items():
            self.sums[name] = tuple(map(sum, zip(sums, self.sums.get(name, (0,) * len(sums)), strict=True)))
        self.lengths.update(other.lengths)
        self.stopped_lengths.update(other.stopped_lengths)
        self.scores.update(other.scores)
        for kind, number in other.examples.items():
            self.examples[kind] = min(number, self.examples.get(kind, number))

    def count(self, name: str) -> int:
        """The numerator of a metric: for a share, the games that count towards it."""
        return self.sums[name][1] if name in self.sums else 0

    def ended_by(self, ending: str) -> int:
        return self.count(f"ending.{ending}")

    def quantile(self, part: float) -> intervals.Estimate:
        """A quantile of the lengths, in which what was stopped counts as the longest.

        One long game stops a match that might have ended sooner than others did. So the interval reaches
        down as far as it would if each had ended where it was stopped.
        """
        at_most = intervals.quantile(self.lengths, self.stopped_lengths.total(), part)
        if not self.stopped_lengths:
            return at_most
        at_least = intervals.quantile(self.lengths + self.stopped_lengths, 0, part)
        return replace(at_most, low=min(at_most.low, at_least.low))  # min keeps a first argument of NaN

    @property
    def either_begins(self) -> bool:
        return {"white_first", "black_first"} <= self.examples.keys()


def _tally_of(games: pd.DataFrame, blocks: BlockSums | None) -> Tally:
    tally = Tally()
    tally.games = len(games)
    tally.endings, columns = _read(games)
    tally.metrics = metrics.available(tally.endings, map(str, games.columns))
    summed = [(metric, metric.of(columns)) for metric in tally.metrics if metric.of]
    y = np.array([columns[metric.over] for metric, _ in summed], dtype=np.int64)
    x = np.array([values for _, values in summed], dtype=np.int64) * (y > 0)
    if blocks:
        for (metric, _), above, below in zip(summed, x, y, strict=True):
            blocks.add(columns["game"], metric, above, below)
    if max(int(np.abs(x).max()), int(y.max())) ** 2 * len(games) >= 2**63:
        x, y = x.astype(object), y.astype(object)
    sums = np.array([part.sum(axis=1) for part in (y > 0, x, y, x * x, x * y, y * y)]).T.tolist()
    tally.sums = {metric.name: tuple(map(int, row)) for (metric, _), row in zip(summed, sums, strict=True)}
    is_stopped = columns[f"ending.{TURN_LIMIT}"]
    tally.lengths = _histogram(columns["turns"][~is_stopped])
    tally.stopped_lengths = _histogram(columns["turns"][is_stopped])
    tally.scores = _histogram(columns["score"][columns["won"]])
    tally.examples = _examples(columns)
    return tally


def _read(games: pd.DataFrame) -> tuple[tuple[str, ...], dict[str, Values]]:
    """The endings, and the columns as arrays, with those that the metrics derive from them."""
    named = {name: _members(games[name]) for name in ("first", "winner", "ending")}
    c = {str(name): column.to_numpy() for name, column in games.items() if name not in named}
    nobody = np.zeros(len(games), dtype=bool)
    endings = (*(name for name in named["ending"] if name not in UNFINISHED), *UNFINISHED)
    c |= {f"ending.{name}": named["ending"].get(name, nobody) for name in endings}
    c["all"] = ~nobody
    c["finished"] = ~np.logical_or(*(c[f"ending.{name}"] for name in UNFINISHED))
    c["white_won"] = named["winner"].get("white", nobody)
    c["won"] = c["white_won"] | named["winner"].get("black", nobody)
    c["white_first"] = named["first"].get("white", nobody)
    c["first_won"] = c["won"] & (c["white_won"] == c["white_first"])
    c["won_turns"] = c["turns"] * c["won"]
    if "choice_turns" in c:
        c["moving_turns"] = c["choice_turns"] + c["forced_turns"]
    if points := [values for name, values in c.items() if name.startswith("point.")]:
        c["points_used"] = np.count_nonzero(points, axis=0)
        c["points"] = np.full(len(games), len(points))
    return endings, c


def _members(column: pd.Series) -> dict[str, Values]:
    """For each value that a column of names can have, the rows that have it."""
    values = (column if column.dtype == "category" else column.astype("category")).array
    return {str(name): values.codes == code for code, name in enumerate(values.categories)}


def _histogram(values: Values) -> Counter[int]:
    distinct, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def _examples(c: dict[str, Values]) -> dict[str, int]:
    kinds = {name: rows for name, rows in c.items() if name.startswith("ending.")}
    kinds |= {
        "any": c["all"],
        "white": c["white_won"],
        "black": c["won"] & ~c["white_won"],
        "white_first": c["white_first"],
        "black_first": ~c["white_first"],
        "first": c["first_won"],
        "second": c["won"] & ~c["first_won"],
    }
    if "hits" in c:
        kinds["hit"] = c["hits"] > 0
    if "choice_turns" in c:
        kinds["forced"] = c["choice_turns"] * 10 <= c["moving_turns"]
    return {kind: int(c["game"][rows].min()) for kind, rows in kinds.items() if rows.any()}
