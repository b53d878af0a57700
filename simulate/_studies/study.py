"""What comparisons, sweeps and ladders have in common: many variants, some of which may fail."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from simulate._defaults import SEPARATE, SHARED
from simulate._engine import RunOptions
from simulate._runs import Plan, VariantSpec, Workers
from simulate._stats import BlockSums, LabelledResult, Summary, derived_seed, players
from simulate._studies.execute import play
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable


@dataclass(frozen=True)
class Failure:
    """A variant that could not be played, and why. `agents` is None if the fault is in the file."""

    ruleset: str
    agents: str | None
    cause: str

    def __str__(self) -> str:
        return f"{self.ruleset}{f' with {self.agents} play' if self.agents else ''}: {self.cause}"


@dataclass(frozen=True, repr=False, eq=False)
class Study(LabelledResult):
    """The base of comparisons and sweeps: the runs that were played, and those that could not be."""

    summaries: tuple[Summary, ...]
    failures: tuple[Failure, ...]
    seed: int
    metrics: str | tuple[str, ...]
    dice: str

    @property
    def verdicts(self) -> pd.DataFrame:
        columns = ["ruleset", "agents", "kind", "serious", "reason", "seed", "game", "replay"]
        rows = [
            (s.ruleset, s.recipe.players, v.kind, v.serious, v.reason, s.seed, v.game, v.replay)
            for s in self.summaries
            for v in s.verdicts
        ]
        return pd.DataFrame(rows, columns=columns)

    def _runs(self) -> tuple[Summary, ...]:
        return self.summaries


def one_or_more(given: Any) -> list[Any]:
    """The items of an argument that may be a list, a single thing or None."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def flattened(rulesets: Iterable[Loadable | Iterable[Loadable]]) -> list[Loadable]:
    """Rulesets may be given one by one, or as a list."""
    sources: list[Any] = []
    for item in rulesets:
        sources += [item] if item is None else one_or_more(item)  # None is refused where it is opened
    return sources


def open_variants(
    sources: Iterable[Loadable], each_reading: bool = False
) -> tuple[list[VariantSpec], list[Failure]]:
    """Variants with distinct labels. With `each_reading`, each is followed by every change of one reading."""
    variants: list[VariantSpec] = []
    failures = []
    seen: Counter[str] = Counter()

    def add(variant: VariantSpec, changed_from: str | None = None) -> VariantSpec:
        seen[variant.label] += 1
        label = variant.label + f" ({seen[variant.label]})" * (seen[variant.label] > 1)
        variants.append(dataclasses.replace(variant, label=label, changed_from=changed_from))
        return variants[-1]

    for source in sources:
        try:
            base = add(VariantSpec.of(source))
        except TablesError as error:
            failures.append(Failure(str(source), None, str(error)))
            continue
        for name, reading in base.ruleset.readings.items() if each_reading else ():
            for value in reading.values:
                if value != base.readings[name]:
                    add(VariantSpec.of(base.ruleset, {**base.readings, name: value}), base.label)
    return variants, failures


def plan_with_own_dice(variant: VariantSpec, options: RunOptions) -> Plan:
    """A plan whose seed depends on neither the other variants nor the number of games."""
    seed = derived_seed(options.seed, variant.label, *options.agent_names)
    return Plan(variant, dataclasses.replace(options, seed=seed))


def checked_dice(dice: object) -> str:
    if (name := str(dice).strip().casefold()) not in (SHARED, SEPARATE):
        raise TablesError(f"the dice are '{SHARED}' or '{SEPARATE}', not {dice!r}.")
    return name


def play_on(
    dice: str, plans: Sequence[Plan], workers: Workers, failures: list[Failure]
) -> list[Summary | TablesError]:
    """The result of each plan. The faults are added to `failures`; if nothing was played, they are raised.

    On shared dice each run has the study's own seed, so its games are those that `run` gives.
    """
    if dice == SHARED and plans:
        blocks = BlockSums.for_study(plans[0].options.games, [plan.options.trainings for plan in plans])
        results = play(plans, workers, blocks=dict(zip(plans, blocks, strict=True)))
    else:
        results = play([plan_with_own_dice(plan.variant, plan.options) for plan in plans], workers)
    for plan, result in zip(plans, results, strict=True):
        if isinstance(result, TablesError):
            failures.append(Failure(plan.variant.label, players(plan.options.agent_names), str(result)))
    if not any(isinstance(result, Summary) for result in results):
        raise nothing_played(failures)
    return results


def nothing_played(failures: Sequence[Failure]) -> TablesError:
    by_cause: dict[str, Failure] = {}
    for failure in failures:
        by_cause.setdefault(failure.cause, failure)
    return TablesError("\n".join(["no variant could be played.", *map(str, list(by_cause.values())[:10])]))


def row_of(summary: Summary, names: Iterable[str]) -> dict[str, Any]:
    """A variant's figures as one row."""
    row: dict[str, Any] = {"agents": summary.recipe.players, "seed": summary.seed, "games": summary.games}
    for name in names:
        estimate = summary.estimate(name)
        row |= {name: estimate.value, f"{name}.low": estimate.low, f"{name}.high": estimate.high}
    kinds = dict.fromkeys(verdict.kind for verdict in summary.verdicts)
    return {**row, "playable": summary.playable, "verdicts": " ".join(kinds)}


def table_of(summaries: Sequence[Summary], names: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame([{"ruleset": summary.ruleset, **row_of(summary, names)} for summary in summaries])


def all_metrics(summaries: Iterable[Summary]) -> list[str]:
    """The metrics that any of the runs has, endings first."""
    names = dict.fromkeys(known.name for summary in summaries for known in summary.tally.metrics)
    return sorted(names, key=lambda name: not name.startswith("ending."))


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """Rows as plain data, with None for what is missing."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")
