"""`simulate.reconstruct`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simulate._defaults import BUDGET, CANDIDATES, GAMES, SEED, TURN_LIMIT
from simulate._engine import AgentPair, RunOptions, checked_int
from simulate._progress import progress_bar
from simulate._reconstruction import ranking
from simulate._reconstruction.candidates import Candidate, earlier_reconstructions
from simulate._reconstruction.content import game_content
from simulate._reconstruction.cultural import Figures
from simulate._reconstruction.donors import LIBRARY
from simulate._reconstruction.drafts import Drafter
from simulate._reconstruction.files import check_folder
from simulate._reconstruction.funnel import Funnel, Stage, Survivor
from simulate._reconstruction.problem import Limits, Problem, prepare
from simulate._reconstruction.result import Reconstruction
from simulate._reconstruction.screening import Screen
from simulate._reconstruction.search import CombinationSearch
from simulate._runs import Workers
from simulate._stats import StudyCall
from simulate._studies import one_or_more
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable, rules_of
from tablesdsl._text import counted

_MOST = 1_000_000
_ADVICE = {
    "compile": "The borrowed parts do not fit the known ones: allow other donors, or pin fewer topics.",
    "claims": "Allow other donors, or look at the claims with 'tablesdsl evidence': one may be too strict.",
    "playable": "Allow other donors or pin fewer topics; if the games are merely long, raise --turn-limit.",
    "fair": "Raise --max-share, or leave it out: people did play unfair games.",
}


def reconstruct(
    ruleset: Loadable,
    *,
    donors: Loadable | Iterable[Loadable] = LIBRARY,
    exclude: str | Iterable[str] = (),
    within: int | None = None,
    before: int | None = None,
    after: int | None = None,
    nearest: int | None = None,
    max_donors: int | None = None,
    pin: Mapping[str, Loadable] | None = None,
    cultural: Figures | None = None,
    weights: Mapping[str, float] | None = None,
    max_share: float | None = None,
    count: int = CANDIDATES,
    budget: int = BUDGET,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    games: int = GAMES,
    agents: AgentPair = "random",
    seed: int = SEED,
    turn_limit: int = TURN_LIMIT,
    jobs: int | None = None,
    store: str | os.PathLike[str] | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> Reconstruction:
    """Fills a ruleset's unknown topics from other games, and gives the `count` likeliest that differ.

    `donors` are names, files, folders or "library". They can be limited to those `within` so many km, known
    `before` or `after` a year, or the `nearest` few. `max_donors` limits those of one candidate. `pin` gives
    a topic its donor. `max_share` drops a candidate in which one side takes more of the wins. `budget` is
    how many combinations are examined. The chosen are played `games` times by `agents`, and written to the
    folder `out`. With `weights`, even `{}`, they are ranked by the weighted scores instead of their chance,
    and games that stall or leave no choice are dropped instead of marked.
    """
    run_options = RunOptions.parse(games, agents, seed, turn_limit=turn_limit)
    count = checked_int(count, "the number of candidates", 1, 100)
    budget = checked_int(budget, "the budget", 1, _MOST)
    if max_share is not None and not (isinstance(max_share, int | float) and 0.5 < max_share <= 1):
        raise TablesError(f"the largest share of wins must be above 0.5 and at most 1, not {max_share!r}.")
    limits = Limits(
        tuple(map(str, one_or_more(exclude))),
        _optional(within, "the distance in km", 0),
        _optional(before, "the year", 0),
        _optional(after, "the year", 0),
        _optional(nearest, "the number of nearest donors", 1),
    )
    most_donors = _optional(max_donors, "the number of donors", 1)
    workers = Workers(jobs, store, scheduler)
    sources = one_or_more(donors)
    problem = prepare(ruleset, sources, limits, pin, cultural, weights)
    if out is not None:
        check_folder(out, problem.fragment.name, count, force, problem.by_chance)

    screen = Screen(problem.fragment, run_options, workers, not problem.by_chance, max_share)
    funnel = Funnel(problem.holes, screen)
    predictor = problem.predictor if problem.by_chance else None
    search = CombinationSearch(problem.holes, problem.scorer, most_donors, predictor)
    with progress_bar(progress, min(budget, funnel.space), "candidates") as bar:
        funnel.run(search, budget, bar.update)
    chosen = ranking.choose(funnel.survivors, count)
    stages = funnel.stages(len(chosen))
    if not chosen:
        raise _nothing_left(stages, funnel, budget)

    options = {
        "donors": [_named(source) for source in sources],
        **vars(limits),
        "max_donors": most_donors,
        "pin": {topic: _named(source) for topic, source in (pin or {}).items()},
        "cultural": None if cultural is None else problem.cultural_credit,
        "weights": None if weights is None else dict(weights) or {"temporal": 1},
        "max_share": max_share,
        "count": count,
        "budget": budget,
    }
    result = Reconstruction(
        problem,
        tuple(_candidates(problem, chosen, funnel.survivors, screen)),
        earlier_reconstructions(problem.fragment, problem.cultural, screen),
        stages,
        ranking.least_gap(chosen),
        screen,
        options,
    ).made_by(_call(problem, screen, options | {"weights": weights and dict(weights)}))
    if out is not None:
        result.write(out, force=force)
    return result


def _call(problem: Problem, screen: Screen, options: Mapping[str, Any]) -> StudyCall:
    """The donors are given one by one, since a folder or the library may gain others."""
    fragment, donors = problem.fragment, (*problem.offered, *problem.pins.values())
    inputs = {
        "ruleset": (fragment.ruleset, fragment.readings),
        "donors": [(donor.ruleset, donor.readings) for donor in problem.offered],
        "pin": {topic: (donor.ruleset, donor.readings) for topic, donor in problem.pins.items()},
        "cultural": None if options["cultural"] is None else dict(problem.cultural),
        "cited": [(fragment.ruleset, fragment.dossier), *((d.ruleset, d.dossier) for d in donors)],
    }
    return StudyCall.of("reconstruct", screen.options, screen.workers.players, **{**options, **inputs})


def _candidates(
    problem: Problem, chosen: Sequence[Survivor], survivors: Sequence[Survivor], screen: Screen
) -> list[Candidate]:
    scorer, drafter = problem.scorer, Drafter(problem.fragment)
    games = [drafter.finished(one.combination.loans, place).game() for place, one in enumerate(chosen, 1)]
    attested = [(donor.name, game_content(rules_of(donor.game))) for donor in scorer.nearness if donor.game]
    found = zip(
        (one.combination for one in chosen),
        games,
        screen.figures(games),
        screen.claims(games),
        ranking.standings(chosen, survivors, scorer),
        strict=True,
    )
    return [
        Candidate(
            game.ruleset,
            scorer.shown(combination.loans) | {"combined": combination.combined},
            summary,
            [(loan.donor, scorer.nearness[loan.donor]) for loan in combination.loans],
            claims,
            combination.loans,
            standing,
            float(problem.predictor.chances([combination.choice])[0]),
            tuple(name for name, content in attested if content == game_content(rules_of(game))),
        )
        for combination, game, summary, claims, standing in found
    ]


def _nothing_left(stages: Sequence[Stage], funnel: Funnel, budget: int) -> TablesError:
    if not funnel.examined:
        return TablesError(
            "no candidate can be made from so few donors. Raise --max-donors, or pin fewer topics."
        )
    tests = stages[3:-1]
    lines = [f"no candidate is left of the {counted(funnel.examined, 'combination')} examined."]
    for stage in tests:
        lost = "; ".join(f"{reason} ({count:,})" for reason, count in list(stage.reasons.items())[:3])
        lines.append(f"  {stage.label}: {stage.count:,}" + (f". Lost: {lost}." if lost else ""))
    last = next(stage.name for stage in tests if not stage.count)
    lines.append(_ADVICE.get(last, _ADVICE["claims"]))
    if budget < funnel.space:
        lines.append(f"Or raise --budget: there are {funnel.space:,} combinations in all.")
    return TablesError("\n".join(lines))


def _optional(value: int | None, what: str, least: int) -> int | None:
    return None if value is None else checked_int(value, what, least, _MOST)


def _named(source: Loadable) -> str:
    return (
        os.fspath(source) if isinstance(source, str | os.PathLike) else getattr(source, "label", source.name)
    )
