"""Plays variants and summarises each as its games arrive. A variant that fails does not stop the others."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import tablesdsl
from simulate._defaults import TURN_LIMIT
from simulate._engine import RunOptions, columns, is_built_in, one_agent
from simulate._runs import Plan, VariantSpec, Workers
from simulate._stats import (
    FEW_CHOICES,
    BlockSums,
    PythonAgentName,
    Recipe,
    StudyCall,
    Summary,
    Tally,
    facts_of,
)
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable, rules_of

if TYPE_CHECKING:
    import pandas as pd

    from simulate._learning import LearntPlayer
    from tablesdsl import Game

# Counting choices is dear, so a few games are looked at, and more only if those leave a doubt.
_PROBE_GAMES, _FULL_PROBE_GAMES = 3, 200
_PLENTY_OF_CHOICES = 3 * FEW_CHOICES
_MATCH_COLUMN = "white_points"


def play(
    plans: Sequence[Plan],
    workers: Workers,
    each_chunk: Callable[[pd.DataFrame], None] | None = None,
    blocks: Mapping[Plan, BlockSums] | None = None,
) -> list[Summary | TablesError]:
    """For each plan its summary, with verdicts, or the fault that stopped it."""
    steps = [step for plan in plans for step in (plan, plan.probe(_PROBE_GAMES))]
    played = play_without_probes(steps, workers, each_chunk, blocks)
    results = played[::2]
    for result, probe in zip(results, played[1::2], strict=True):
        if isinstance(result, Summary) and isinstance(probe, Summary):
            result.probe = probe
    summaries = [(t, r) for t, r in zip(plans, results, strict=True) if isinstance(r, Summary)]
    _settle_doubts(summaries, workers)
    for plan, summary in summaries:
        summary.made_by(_call(plan, plan.players))
    return results


def _call(plan: Plan, players: Sequence[LearntPlayer] | None, **more: Any) -> StudyCall:
    source, label = plan.variant.source, plan.variant.label
    return StudyCall.of(
        "run", plan.options, players, ruleset=source, matches=plan.in_matches, label=label, **more
    )


def summarise(games: pd.DataFrame, ruleset: Loadable | None = None) -> Summary:
    """The metrics and verdicts of a table from `simulate.run`, or of some of its rows.

    Some verdicts look at the rules themselves. Give the `ruleset` too, unless it is the library's.
    """
    if not hasattr(games, "columns"):
        raise TablesError(f"summarise takes the table that simulate.run gives, not {type(games).__name__}.")
    tally = Tally()
    tally.add(games)
    if not tally.games:
        raise TablesError("this table has no games to summarise.")
    told = games.attrs
    if not {"ruleset", "agents", "seed"} <= told.keys():
        raise TablesError(
            "this table does not say how its games were played. Summarise one run at a time, as simulate.run"
            " gives it or as pandas reads it from Parquet; a CSV file does not keep the seed and the agents."
        )
    label, seed, first = told["ruleset"], told["seed"], told.get("first")
    limit, (white, black) = told.get("turn_limit", TURN_LIMIT), told["agents"]
    in_matches = _MATCH_COLUMN in games.columns
    recipe = Recipe(label, label, (white, black), seed, first, limit, in_matches)
    trainings = tuple(told.get("players", ()))
    game = _game_of(label if ruleset is None else ruleset, told.get("fingerprint"))
    if game is None:
        if ruleset is None:
            return Summary(tally, recipe, trainings=trainings)
        tablesdsl.load(ruleset)  # it may have a fault of its own to report
        raise TablesError(f"these games of {label} were not played under the rules of {ruleset}.")
    variant = VariantSpec.of(game)
    recipe = replace(recipe, label=variant.label, spec=variant.spec)
    summary = Summary(tally, recipe, game.ruleset, facts_of(game), trainings=trainings)
    if summary.with_choices is None:
        plan, workers = Plan(variant, RunOptions.parse(seed=seed, first=first, turn_limit=limit)), Workers()
        _probe([(plan, summary)], _PROBE_GAMES, workers)
        _settle_doubts([(plan, summary)], workers)
    numbers = games["game"]
    if numbers.is_unique and (numbers.min(), numbers.max()) == (0, len(games) - 1):  # a whole run
        rules = rules_of(game)
        metrics = [m for m in columns.METRICS if games.columns.isin(columns.of_metric(m, rules)).any()]
        options = RunOptions.parse(len(games), seed=seed, first=first, turn_limit=limit, metrics=metrics)
        saved = {player["agent"] for player in summary.trainings}
        agents = [
            one_agent(name)
            if (is_built_in(name) and " " not in name) or {name, name.rpartition("+")[0]} & saved
            else PythonAgentName(name)
            for name in (white, black)
        ]
        summary.made_by(_call(Plan(variant, options, in_matches), None, agents=agents))
    return summary


def _game_of(source: Loadable, fingerprint: str | None) -> Game | None:
    try:
        game = tablesdsl.load(source)
    except TablesError:
        return None
    return game if rules_of(game).fingerprint == fingerprint else None


def _settle_doubts(played: Sequence[tuple[Plan, Summary]], workers: Workers) -> None:
    def in_doubt(summary: Summary) -> bool:
        probe = summary.with_choices
        if probe is None or probe is summary:
            return False
        return not probe["real_choices"].value >= _PLENTY_OF_CHOICES

    if doubts := [(plan, summary) for plan, summary in played if in_doubt(summary)]:
        _probe(doubts, _FULL_PROBE_GAMES, workers)


def _probe(played: Sequence[tuple[Plan, Summary]], games: int, workers: Workers) -> None:
    probes = play_without_probes([plan.probe(games) for plan, _ in played], workers)
    for (_, summary), probe in zip(played, probes, strict=True):
        summary.probe = probe if isinstance(probe, Summary) else None


def play_without_probes(
    plans: Sequence[Plan],
    workers: Workers,
    each_chunk: Callable[[pd.DataFrame], None] | None = None,
    blocks: Mapping[Plan, BlockSums] | None = None,
) -> list[Summary | TablesError]:
    results: dict[int, Summary | TablesError] = {}
    with contextlib.closing(workers.chunks(plans)) as chunks:
        for index, chunk in chunks:
            plan = plans[index]
            if isinstance(chunk, TablesError):
                results[index] = chunk.with_traceback(None)  # which would keep the compiled game alive
                continue
            summary = results.get(index)
            if not isinstance(summary, Summary):
                variant, in_matches = plan.variant, _MATCH_COLUMN in chunk.columns
                recipe = Recipe(variant.label, variant.spec, matches=in_matches, **plan.options.describe())
                facts = None if plan.is_probe else facts_of(plan.game)
                tally = Tally(blocks.get(plan) if blocks else None)
                trainings = tuple(player.to_dict() for player in plan.players)
                summary = results[index] = Summary(tally, recipe, variant.ruleset, facts, trainings=trainings)
            summary.tally.add(chunk)
            if each_chunk and not plan.is_probe:
                each_chunk(chunk)
    return [results[index] for index in range(len(plans))]
