"""Every combination of a ruleset's readings."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from simulate._defaults import GAMES, SEED, SEPARATE, SHARED, TURN_LIMIT
from simulate._engine import RunOptions
from simulate._runs import Plan, Workers
from simulate._stats import StudyCall, Summary, compared_metrics
from simulate._studies import effects, study
from simulate._studies.contrasts import MetricGrid
from simulate._studies.design import Chosen, Design, lay_out
from simulate._studies.groups import group_numbers
from simulate._studies.study import Failure
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable


def sweep(
    ruleset: Loadable,
    *,
    readings: Chosen = None,
    sample: int | None = None,
    games: int = GAMES,
    agents: Any = "random",
    seed: int = SEED,
    first: str | None = None,
    turn_limit: int = TURN_LIMIT,
    metrics: str | Iterable[str] = (),
    dice: str = SHARED,
    jobs: int | None = None,
    store: str | os.PathLike[str] | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> Sweep:
    """Plays `games` of each combination of the readings, or of a seeded `sample` of the combinations.

    `readings` names those to vary, or maps each to its values. By default all vary but those that
    `ruleset` itself chooses. `agents` is as in `simulate.run`, and `dice` as in `simulate.compare`.
    """
    design, dice = lay_out(ruleset, readings, sample, seed), study.checked_dice(dice)
    wanted = metrics if isinstance(metrics, str) else tuple(study.one_or_more(metrics))
    options = RunOptions.parse(games, agents, seed, first, turn_limit, wanted)
    plans = [Plan(design.variant(cell), options) for cell in design.cells]
    workers = Workers(jobs, store, scheduler, progress)
    failures: list[Failure] = []
    results = study.play_on(dice, plans, workers, failures)
    summaries = tuple(result for result in results if isinstance(result, Summary))
    for summary in summaries:
        summary.swept_among = len(summaries)
    swept = {"ruleset": design.base.source, "readings": design.levels, "sample": len(design.cells)}
    call = StudyCall.of("sweep", options, workers.players, **swept, dice=dice)
    return Sweep(summaries, tuple(failures), seed, wanted, dice, design, tuple(results)).made_by(call)


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(study.Study):
    """The results of playing the combinations of a ruleset's readings.

    `summaries` has a run for each variant; `failures` has the variants that could not be played.
    """

    design: Design
    _results: tuple[Summary | TablesError, ...]  # one for each cell of the design

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a variant: its readings, its metrics with their intervals, its verdicts and its group."""
        names, rows = study.all_metrics(self.summaries), []
        groups = group_numbers(self.grid).tolist()
        for cell, result, group in zip(self.design.cells, self._results, groups, strict=True):
            variant = self.design.variant(cell)
            row = {"ruleset": variant.label, **{f"reading.{name}": v for name, v in variant.readings.items()}}
            if isinstance(result, Summary):
                rows.append({**row, **study.row_of(result, names), "group": group})
            else:
                rows.append({**row, "error": str(result)})
        table = pd.DataFrame(rows)
        table["error"] = table.pop("error") if self.failures else pd.Series(dtype="str")
        return table.astype({"seed": "Int64", "games": "Int64", "group": "Int64", "playable": "boolean"})

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Each value of each reading against its baseline, averaged over the other readings."""
        return effects.main_effects(self.grid)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """For each metric, the readings in the order of their effect."""
        return effects.ranking(self.effects)

    @cached_property
    def interactions(self) -> pd.DataFrame:
        """How far one change alters the effect of another, strongest first."""
        return effects.interactions(self.grid, self.ranking)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Variants that are shown to play alike: each group's size, its first, and what they share."""
        rows = []
        for group, members in self.table.groupby("group"):
            taken = {name: set(members[f"reading.{name}"]) for name in self.design.levels}
            shared = [
                f"{name}={' or '.join(value for value in values if value in taken[name])}"
                for name, values in self.design.levels.items()
                if len(taken[name]) < len(values)
            ]
            rows.append((group, len(members), members["ruleset"].iloc[0], ", ".join(shared)))
        return pd.DataFrame(rows, columns=["group", "variants", "example", "readings"])

    def to_dict(self) -> dict[str, Any]:
        tables = ("effects", "ranking", "interactions", "groups", "verdicts")
        return {
            "ruleset": self.design.base.label,
            "seed": self.seed,
            "dice": self.dice,
            "readings": {name: list(values) for name, values in self.design.levels.items()},
            "combinations": self.design.combinations,
            "variants": study.records(self.table),
            **{name: study.records(getattr(self, name)) for name in tables},
            "failures": [dataclasses.asdict(failure) for failure in self.failures],
        }

    def __repr__(self) -> str:
        return f"<Sweep of {len(self._results):,} variants of {self.design.base.label}>"

    @cached_property
    def grid(self) -> MetricGrid:
        runs = [result if isinstance(result, Summary) else None for result in self._results]
        return MetricGrid(self.design, compared_metrics(self.summaries), runs, self.dice == SEPARATE)
