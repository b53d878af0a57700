"""Variants side by side."""

from __future__ import annotations

import itertools
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from simulate._defaults import GAMES, SEED, SEPARATE, SHARED, TURN_LIMIT
from simulate._engine import PLAYER_SUFFIX, Player, RunOptions, agent_pair, is_built_in
from simulate._runs import Plan, VariantSpec, Workers
from simulate._stats import (
    ALIKE,
    ALPHA,
    DIFFERS,
    SLIGHT,
    UNDECIDED,
    Metric,
    MetricDifference,
    StudyCall,
    Summary,
    compared_metrics,
    conclude,
    difference,
    holm,
    kept_agents,
    p_of_disagreement,
)
from simulate._studies import study
from simulate._studies.ladders import Ladder, run_ladder
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable

HOLDS, CHANGES, UNCLEAR = "holds", "changes", "unclear"
_COLUMNS = (
    "ruleset", "against", "agents", "metric", "value", "other", "difference", "low", "high",
    "adjusted_low", "adjusted_high", "effect_size", "p", "p_holm", "margin", "conclusion", "games_needed",
    "across_agents", "matters", "only_in", "against_agents",
)  # fmt: skip


def compare(
    *rulesets: Loadable | Iterable[Loadable],
    games: int = GAMES,
    agents: Any = "random",
    seed: int = SEED,
    first: str | None = None,
    turn_limit: int = TURN_LIMIT,
    metrics: str | Iterable[str] = (),
    each_reading: bool = False,
    all_pairs: bool = False,
    ladder: Sequence[Any] = (),
    dice: str = SHARED,
    jobs: int | None = None,
    store: str | os.PathLike[str] | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> Comparison:
    """Plays each variant, and tests it against the first; with `all_pairs`, against every other.

    `agents` is one agent or a list of them. Each plays both sides of every variant, unless it is itself
    a (White's, Black's) pair. `each_reading` adds every change of one reading, tested against the variant
    that it changes. `ladder` names agents, weakest first, whose matches measure skill against luck.

    Given one variant and several agents, it tests each agent's games against the first agent's.
    All runs have the same `dice`; "separate" gives each its own, and the figures of release 0.1.0.
    """
    variants, failures = study.open_variants(study.flattened(rulesets), each_reading)
    named = [variant.source for variant in variants if variant.changed_from is None]
    sources = [*named, *(None for _ in failures)]  # None stands for a ruleset that could not be opened
    levels, dice = _levels(agents), study.checked_dice(dice)
    if len(variants) + len(failures) < 2 and not (variants and (ladder or len(levels) > 1)):
        raise TablesError(
            "a comparison needs two variants or more. Name another, such as NAME:reading=value, or ask for"
            " each reading of a ruleset that has some (--each-reading), or give several agents to compare."
        )
    compares_agents = len(variants) == 1 and not failures and len(levels) > 1
    wanted = metrics if isinstance(metrics, str) else tuple(study.one_or_more(metrics))
    options = RunOptions.parse(games, levels[0], seed, first, turn_limit, wanted)
    plans = [Plan(variant, replace(options, agents=level)) for variant in variants for level in levels]
    workers = Workers(jobs=jobs, store=store, scheduler=scheduler, progress=progress)
    skill = run_ladder(variants, ladder, options, workers) if ladder else None
    results = study.play_on(dice, plans, workers, failures)
    summaries = tuple(result for result in results if isinstance(result, Summary))
    if skill:
        unplayable = {failure.cause for failure in failures}
        failures += [failure for failure in skill.failures if failure.cause not in unplayable]
    call = StudyCall.of(
        "compare",
        options,
        workers.players,
        rulesets=sources,
        agents=[kept_agents(level) for level in levels],
        each_reading=bool(each_reading),
        all_pairs=bool(all_pairs),
        ladder=skill.call.arguments["agents"] if skill and skill.call else [],
        dice=dice,
    )
    played = summaries, tuple(failures), seed, wanted, dice
    return Comparison(*played, tuple(variants), skill, all_pairs, compares_agents).made_by(call)


def _levels(agents: Any) -> list[tuple[Player, Player]]:
    """Each pair of players that is to play every variant. Text is read as the command reads it."""
    given = agents.split(",") if isinstance(agents, str) else agents
    levels: dict[tuple[str, str], Any] = {}
    for level in given if isinstance(given, list | tuple) else [given]:
        pair = agent_pair(_sides(level) if isinstance(level, str) else level)
        if levels.setdefault((pair[0].name, pair[1].name), pair) != pair:
            raise TablesError(
                f"two different agents are called {pair[0].name}: give each function its own name."
            )
    if not levels:
        raise TablesError("name at least one agent.")
    return list(levels.values())


def _sides(text: str) -> list[str] | str:
    """A slash parts White's agent from Black's, unless it is in the path of a saved player."""
    sides: list[str] = []
    pieces = text.split("/")
    while pieces:
        ends = [end for end, piece in enumerate(pieces, 1) if PLAYER_SUFFIX in piece.casefold()]
        is_path = ends and not is_built_in(pieces[0])
        count = ends[0] if is_path else 1
        sides, pieces = [*sides, "/".join(pieces[:count])], pieces[count:]
    return sides if len(sides) > 1 else text


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(study.Study):
    """Variants set side by side.

    `summaries` has one run for each variant and agent; `failures` has those that could not be played.
    """

    variants: tuple[VariantSpec, ...]
    ladder: Ladder | None
    all_pairs: bool
    compares_agents: bool  # on one variant

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each variant and agent, with each metric and its interval."""
        return study.table_of(self.summaries, study.all_metrics(self.summaries))

    @cached_property
    def differences(self) -> pd.DataFrame:
        """One row for each test, with its conclusion: differs, slight, alike or undecided."""
        tested = [
            (one, other, gap)
            for runs in ([self.summaries] if self.compares_agents else self.by_agents.values())
            for other, one in self._pairs(runs)
            for measured in compared_metrics(
                [s for s in self.summaries if s.ruleset in (one.ruleset, other.ruleset)]
            )
            if (gap := difference(measured, one, other, self.dice == SEPARATE)).testable
        ]
        p_values = [gap.p for _, _, gap in tested]
        rows = [
            _difference(one, other, gap, p, float(p_holm), len(tested))
            for (one, other, gap), p, p_holm in zip(tested, p_values, holm(p_values), strict=True)
        ]
        if not self.compares_agents:
            _mark_across_agents(rows, [gap for _, _, gap in tested])
        return pd.DataFrame(rows, columns=_COLUMNS).astype({"games_needed": "Int64", "matters": bool})

    def to_dict(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "dice": self.dice,
            "variants": [summary.to_dict() for summary in self.summaries],
            "differences": study.records(self.differences),
            "ladder": self.ladder.to_dict() if self.ladder else None,
            "failures": [asdict(failure) for failure in self.failures],
        }

    def __repr__(self) -> str:
        if self.compares_agents:
            return f"<Comparison of {len(self.summaries)} kinds of play>"
        return f"<Comparison of {len({summary.ruleset for summary in self.summaries})} variants>"

    @cached_property
    def compared(self) -> list[Metric]:
        return compared_metrics(self.summaries)

    @cached_property
    def by_agents(self) -> dict[str, list[Summary]]:
        runs = defaultdict(list)
        for summary in self.summaries:
            runs[summary.recipe.players].append(summary)
        return dict(runs)

    def _pairs(self, runs: Sequence[Summary]) -> Iterable[tuple[Summary, Summary]]:
        """Each baseline, with the run that is tested against it."""
        if self.all_pairs:
            return itertools.combinations(runs, 2)
        by_label = {run.ruleset: run for run in runs}
        bases = {v.label: by_label[v.changed_from] for v in self.variants if v.changed_from in by_label}
        return ((bases.get(run.ruleset, runs[0]), run) for run in runs[1:])


def _difference(
    one: Summary, other: Summary, gap: MetricDifference, p: float, p_holm: float, tests: int
) -> dict[str, Any]:
    low, high = gap.interval()
    conclusion, matters = conclude(low, high, p_holm, gap.margin, None if gap.as_released else gap.lone)
    names = [run.recipe.players if one.ruleset == other.ruleset else run.ruleset for run in (one, other)]
    values = (
        *(one.ruleset, other.ruleset, one.recipe.players, gap.metric.name),
        *(gap.a.value, gap.b.value, gap.value, low, high, *gap.interval(ALPHA / tests), gap.effect_size),
        *(p, p_holm, gap.margin, conclusion),
        gap.games_to_settle(one.games, tests) if conclusion == UNDECIDED else None,
        *(None, matters, names[gap.lone.side] if gap.lone else None, other.recipe.players),
    )
    return dict(zip(_COLUMNS, values, strict=True))


def _mark_across_agents(rows: list[dict[str, Any]], gaps: Sequence[MetricDifference]) -> None:
    """One test that passes and one that fails do not show a change: the gaps must also differ."""
    by_question = defaultdict(list)
    for row, gap in zip(rows, gaps, strict=True):
        by_question[row["ruleset"], row["against"], row["metric"]].append((row, gap))
    questions = [answers for answers in by_question.values() if len(answers) > 1]
    p_values = holm([p_of_disagreement([gap for _, gap in answers]) for answers in questions])
    for answers, p in zip(questions, p_values, strict=True):
        said = {_gist(row) for row, _ in answers}
        mark = HOLDS if len(said) == 1 and UNDECIDED not in said else UNCLEAR
        for row, _ in answers:
            row["across_agents"] = CHANGES if len(said) > 1 and p < ALPHA else mark


def _gist(row: dict[str, Any]) -> str:
    if row["conclusion"] == DIFFERS:
        return "more" if row["difference"] > 0 else "less"
    return ALIKE if row["conclusion"] == SLIGHT else str(row["conclusion"])
