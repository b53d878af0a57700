"""The tests of a candidate that compiles, the cheap ones first, and the play of the chosen."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from simulate._engine import RunOptions, agent_pair
from simulate._evidence import PlayTester, check_claims, open_subject
from simulate._reconstruction import faults
from simulate._reconstruction.fragment import Fragment
from simulate._runs import Plan, VariantSpec, Workers
from simulate._stats import Summary, derived_seed
from simulate._studies import plan_with_own_dice, play, play_without_probes
from tablesdsl import Game
from tablesdsl._dossier import FAILS, ClaimVerdict, PlayTest
from tablesdsl._errors import TablesError

_Test: TypeAlias = Callable[[Summary], str | None]
_BatchTest: TypeAlias = Callable[[Sequence[Game]], Sequence[Summary | str | None]]  # a str is a fault

SCREENING_GAMES = 200
CHOICE_GAMES = 50  # counting the choices is dear, and each game has many turns
# The first of those games. If more than three are unfinished, the whole 200 cannot clear the bar either.
_FIRST_GAMES, _MOST_UNFINISHED = 8, 3


@dataclass(frozen=True)
class Screen:
    """The tests that our candidates and the published reconstructions are put to alike."""

    fragment: Fragment
    options: RunOptions
    workers: Workers
    strict: bool  # whether games that stall or leave no choice are dropped, and not just marked
    max_share: float | None

    def tests(self) -> Iterator[tuple[str, _BatchTest]]:
        """Each with its stage of the funnel."""
        fragment, most = self.fragment, self.max_share
        yield "claims", lambda games: [faults.unmet_claim(fragment, game) for game in games]
        yield "playable", lambda games: [faults.why_incompatible(fragment, g, self.strict) for g in games]
        yield "playable", self._playable
        if most is not None:
            enough = max(self.options.games, SCREENING_GAMES)
            yield "fair", lambda games: self._tried(games, enough, partial(faults.lopsided, most=most))
        claims = fragment.dossier.claims.values() if fragment.dossier else ()
        if any(isinstance(test, PlayTest) for claim in claims for test in claim.tests):
            yield "play_claims", lambda games: [_failed_claim(verdicts) for verdicts in self.claims(games)]

    def sift(self, games: Sequence[Game]) -> tuple[dict[int, Summary], dict[int, tuple[str, str]]]:
        """By index: the screening games of each that passes; the stage and the fault of each that fails."""
        alive, summaries, failures = dict(enumerate(games)), dict[int, Summary](), {}
        for stage, test in self.tests():
            for index, result in zip(list(alive), test(list(alive.values())), strict=True):
                if isinstance(result, str):
                    failures[index] = stage, result
                    del alive[index]
                elif result is not None:
                    summaries.setdefault(index, result)
        return {index: summaries[index] for index in alive}, failures

    def claims(self, games: Sequence[Game]) -> list[Sequence[ClaimVerdict]]:
        """As `simulate.evidence` judges them, with the claims about play."""
        if not self.fragment.dossier:
            return [() for _ in games]
        tester = PlayTester(self.options, self.workers)
        return [
            checked.verdicts for checked in check_claims([open_subject(g, None, ()) for g in games], tester)
        ]

    def figures(self, games: Sequence[Game]) -> list[Summary]:
        """From the seeds of `compare(dice='separate')`, which played no part in the screening."""
        plans = [plan_with_own_dice(VariantSpec.of(game), self.options) for game in games]
        steps = [step for plan in plans for step in (plan, plan.probe(min(self.options.games, CHOICE_GAMES)))]
        results = play_without_probes(steps, self.workers)
        summaries = []
        for plan, result, probe in zip(plans, results[::2], results[1::2], strict=True):
            if isinstance(result, TablesError):
                raise TablesError(f"{plan.variant.label} could not be played: {result}")
            result.probe = probe if isinstance(probe, Summary) else None
            summaries.append(result)
        return summaries

    def _playable(self, games: Sequence[Game]) -> list[Summary | str]:
        """For each game the summary of its random play, or why it is not playable."""
        found = self._tried(games, _FIRST_GAMES, self._why_hopeless)
        hopeful = [index for index, result in enumerate(found) if isinstance(result, Summary)]
        test = faults.strictly_unplayable if self.strict else faults.unplayable
        results = self._tried([games[i] for i in hopeful], SCREENING_GAMES, test, count_choices=self.strict)
        for index, result in zip(hopeful, results, strict=True):
            found[index] = result
        return found

    def _tried(
        self, games: Sequence[Game], count: int, test: _Test, count_choices: bool = False
    ) -> list[Summary | str]:
        """Each game's summary, or else its fault. All have the same dice, so alike rules give alike games."""
        seed = derived_seed(self.options.seed, "screening")
        options = replace(self.options, games=count, agents=agent_pair("random"), seed=seed)
        plans = [Plan(VariantSpec.of(game), options) for game in games]
        results = (play if count_choices else play_without_probes)(plans, self.workers)
        return [faults.cause_of(r) if isinstance(r, TablesError) else test(r) or r for r in results]

    def _why_hopeless(self, first: Summary) -> str | None:
        is_hopeless = first.unfinished > _MOST_UNFINISHED if self.strict else first.stopped == first.games
        return faults.stall(first) if is_hopeless else None


def _failed_claim(verdicts: Sequence[ClaimVerdict]) -> str | None:
    return next((f"it fails claim {v.claim.id}" for v in verdicts if v.verdict == FAILS), None)


def play_signature(summary: Summary) -> Hashable:
    """Equal for two candidates whose screening games ran alike, whatever their wins scored."""
    return tuple(summary.tally.sums[name] for name in ("white_wins", "turns", "moves", "hits"))
