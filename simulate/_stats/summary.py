"""The figures of one run."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from simulate._stats import intervals
from simulate._stats.intervals import Estimate, over_seeds
from simulate._stats.metrics import DEADLOCK, QUANTILES, TURN_LIMIT, Metric, metric
from simulate._stats.names import LabelledResult
from simulate._stats.recipe import Recipe
from simulate._stats.tally import Tally
from simulate._stats.verdicts import RuleFacts, Verdict, judge
from tablesdsl._errors import TablesError
from tablesdsl._text import suggestion

if TYPE_CHECKING:
    import pandas as pd

    from tablesdsl import Ruleset

MOST_PLOTTED = 120  # runs in one plot
_MOST_SCORES = 12  # a game with more kinds of win than this gets only their mean


@dataclasses.dataclass(repr=False, eq=False)
class Summary(LabelledResult):
    """Each metric of a run with its 95% interval, as `summary["turns"]`, and the verdicts on the game."""

    tally: Tally
    recipe: Recipe
    source: Ruleset | None = None
    facts: RuleFacts | None = None
    probe: Summary | None = None  # a few more games with their choices counted, where the run's own were not
    trainings: tuple[Mapping[str, Any], ...] = ()  # each learnt player's `to_dict()`
    swept_among: int = 1  # the variants that are judged with this one

    @property
    def ruleset(self) -> str:
        return self.recipe.label

    @property
    def agents(self) -> tuple[str, str]:
        return self.recipe.agents

    @property
    def seed(self) -> int:
        return self.recipe.seed

    @property
    def games(self) -> int:
        return self.tally.games

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        return judge(self)

    @property
    def playable(self) -> bool:
        """Whether no verdict is serious."""
        return not any(verdict.serious for verdict in self.verdicts)

    @property
    def idle_rules(self) -> tuple[str, ...]:
        """The rules that mattered in no game. Only a run with `metrics="rules"` can have any."""
        idle = (name for name in self.tally.sums if name.startswith("rule.") and not self.tally.count(name))
        return tuple(name.removeprefix("rule.") for name in idle)

    @property
    def table(self) -> pd.DataFrame:
        """One row a metric: value, low, high, and the games that it rests on."""
        import pandas as pd

        return pd.DataFrame.from_dict(self._figures(), orient="index").rename_axis("metric")

    def to_dict(self) -> dict[str, Any]:
        return {
            "ruleset": self.ruleset,
            "fingerprint": self.facts.fingerprint if self.facts else None,
            "games": self.games,
            "agents": list(self.agents),
            "seed": self.seed,
            "first": self.recipe.first,
            "turn_limit": self.recipe.turn_limit,
            "endings": {name: self.tally.ended_by(name) for name in self.tally.endings},
            "metrics": self._figures(),
            "idle_rules": list(self.idle_rules),
            "verdicts": [dataclasses.asdict(verdict) for verdict in self.verdicts],
        } | ({"players": list(self.trainings)} if self.trainings else {})

    def __iter__(self) -> Iterator[str]:
        scores = sorted(self.tally.scores)
        for known in self.tally.metrics:
            yield known.name
            if known.name == "score" and 1 < len(scores) <= _MOST_SCORES:
                yield from (f"score.{score}" for score in scores)

    def __contains__(self, name: object) -> bool:
        return name in self.tally.sums or name in list(self)

    def __getitem__(self, name: str) -> Estimate:
        if name not in self:
            hint = suggestion(str(name), self) or " Some are gathered only on request, with metrics=."
            raise TablesError(f"this run has no metric '{name}'.{hint}")
        if name == "balance":
            return _balance(self["first_share"])
        measured = metric(name)
        pooled, *each = (_estimate(t, measured) for t in (self.tally, *self.tally.by_training.values()))
        least = -math.inf if measured.signed or pooled.value < 0 else 0.0
        return over_seeds(pooled, each, least, 1.0 if measured.is_percentage else math.inf)

    def __repr__(self) -> str:
        return f"<Summary of {self.games:,} games of {self.ruleset}>"

    @property
    def stopped(self) -> int:
        return self.tally.ended_by(TURN_LIMIT)

    @property
    def unfinished(self) -> int:
        return self.stopped + self.tally.ended_by(DEADLOCK)

    @property
    def with_choices(self) -> Summary | None:
        return self if "real_choices" in self.tally.sums else self.probe

    def estimate(self, name: str) -> Estimate:
        """As `self[name]`, for setting beside other variants: an ending that this one lacks never happens."""
        if name in self:
            return self[name]
        return intervals.share(0, self.games) if name.startswith("ending.") else intervals.UNKNOWN

    def quantile(self, part: float) -> Estimate:
        return self.tally.quantile(part)

    def _runs(self) -> tuple[Summary]:
        return (self,)

    def _figures(self) -> dict[str, dict[str, float]]:
        estimates = {name: self[name] for name in self}
        return {
            name: {"value": e.value, "low": e.low, "high": e.high, "games": e.games}
            for name, e in estimates.items()
        }


def _estimate(tally: Tally, measured: Metric) -> Estimate:
    name = measured.name
    if name in tally.sums:
        return _from_sums(measured, tally.sums[name])
    if name in QUANTILES:
        return tally.quantile(QUANTILES[name])
    return intervals.share(tally.scores[int(name.partition(".")[2])], tally.count("completion"))


def _from_sums(measured: Metric, sums: tuple[int, ...]) -> Estimate:
    if measured.kind == "share":
        return intervals.share(sums[1], sums[0])
    e, parts = intervals.ratio(*sums), measured.parts
    # max and min keep their first argument if it is NaN.
    low = e.low if measured.signed or e.value < 0 else max(e.low, 0.0)
    high = min(e.high, 1.0) if measured.is_percentage else e.high
    return Estimate(e.value / parts, low / parts, high / parts, e.games, e.error / parts)


def _balance(advantage: Estimate) -> Estimate:
    value, *ends = (1 - abs(2 * p - 1) for p in (advantage.value, advantage.low, advantage.high))
    high = 1.0 if advantage.low <= 0.5 <= advantage.high else max(ends)
    return Estimate(value, min(ends), high, advantage.games, math.nan)
