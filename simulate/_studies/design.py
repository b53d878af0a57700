"""Which combinations of a ruleset's readings a sweep plays."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from simulate._engine import MOST_GAMES, checked_int, checked_seed
from simulate._runs import VariantSpec
from simulate._studies.study import one_or_more
from tablesdsl._errors import LimitError, TablesError
from tablesdsl._game import Loadable, open_with_readings
from tablesdsl._resolve import choose
from tablesdsl._syntax import folded
from tablesdsl._text import suggestion

Chosen: TypeAlias = str | Iterable[str] | Mapping[str, Iterable[object]] | None

MOST_UNASKED = 5_000  # with more combinations than this, a sweep samples unless it is told how many to play
DEFAULT_SAMPLE = 1_000
MOST_VARIANTS = 20_000


@dataclass(frozen=True)
class Design:
    """The combinations of readings that a sweep plays.

    `levels` has the values of each swept reading, its baseline first; a cell has an index into each.
    """

    base: VariantSpec
    levels: dict[str, tuple[str, ...]]
    cells: list[tuple[int, ...]]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.levels.values()))

    @property
    def combinations(self) -> int:
        return math.prod(self.shape)

    @property
    def sampled(self) -> bool:
        return len(self.cells) < self.combinations

    def variant(self, cell: tuple[int, ...]) -> VariantSpec:
        chosen = {name: self.levels[name][index] for name, index in zip(self.levels, cell, strict=True)}
        return VariantSpec.of(self.base.ruleset, {**self.base.readings, **chosen})


def lay_out(source: Loadable, readings: Chosen, sample: int | None, seed: int) -> Design:
    base = VariantSpec.of(source)
    levels = _levels(source, base, readings)
    shape = [len(values) for values in levels.values()]
    combinations = math.prod(shape)
    if sample is None:
        sample = combinations if combinations <= MOST_UNASKED else DEFAULT_SAMPLE
    sample = checked_int(sample, "the size of the sample", 2, MOST_GAMES)
    if min(sample, combinations) > MOST_VARIANTS:
        raise LimitError(f"a sweep plays at most {MOST_VARIANTS:,} variants: ask for a smaller sample.")
    if sample >= combinations:
        return Design(base, levels, list(itertools.product(*map(range, shape))))
    # Drawn one at a time, so that a larger sample holds the smaller one.
    draw, cells = random.Random(checked_seed(seed)), set[tuple[int, ...]]()
    while len(cells) < sample:
        cells.add(tuple(int(draw.random() * size) for size in shape))
    return Design(base, levels, sorted(cells))


def _levels(source: Loadable, base: VariantSpec, readings: Chosen) -> dict[str, tuple[str, ...]]:
    known = base.ruleset.readings
    if not known:
        raise TablesError(
            f"{base.label} has no readings to sweep. To set it beside other games, use compare."
        )
    if readings is None:
        # A loaded game has a value for every reading; only those that it changes are held fixed.
        named = open_with_readings(source)[1]
        fixed = [name for name in named if not base.game or named[name] != known[name].default]
        readings = [name for name in known if name not in fixed]
    if isinstance(readings, str):
        readings = readings.split(",")
    levels = {}
    for asked in one_or_more(readings):
        name = folded(str(asked).strip())
        if name not in known:
            raise TablesError(f"{base.ruleset.name} has no reading '{asked}'.{suggestion(name, known)}")
        wanted = readings[asked] if isinstance(readings, Mapping) else known[name].values
        values = {choose(known, {name: value})[name] for value in one_or_more(wanted)}
        if len(values) < 2:
            raise TablesError(f"to sweep '{name}', give two of its values or more.")
        in_order = dict.fromkeys((base.readings[name], *known[name].values))
        levels[name] = tuple(value for value in in_order if value in values)
    if not levels:
        raise TablesError(f"{base.label} leaves no reading open to sweep.")
    return {name: levels[name] for name in known if name in levels}
