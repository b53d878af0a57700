"""The tests that take games to be played."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from simulate._evidence.case import hear, open_case
from simulate._evidence.play import Playing
from simulate._reconstruction import faults
from simulate._runs.workers import Workers
from simulate._stats.playing import Trial, Variant, _play, play
from simulate._stats.recipe import derived_seed
from simulate._stats.study import own_trial
from simulate._stats.summary import Summary
from tablesdsl import Game
from tablesdsl._dossier.verdicts import Verdict
from tablesdsl._errors import TablesError

SCREENING_GAMES = 200
CHOICE_GAMES = 50  # counting the choices is dear, and each game has many turns
# The first of those games. If more than three are unfinished, the whole 200 cannot clear the bar either.
_FIRST_GAMES, _MOST_UNFINISHED = 8, 3


@dataclass(frozen=True)
class Screen:
    games: int
    agents: Any
    seed: int
    turn_limit: int
    workers: Workers

    def playable(self, games: Sequence[Game]) -> list[Summary | str]:
        """For each game the summary of its random play, or why it is not playable."""
        first = _play(self._trials(games, _FIRST_GAMES), self.workers)
        found = [_first_look(result) for result in first]
        hopeful = [index for index, result in enumerate(found) if isinstance(result, Summary)]
        trials = self._trials([games[index] for index in hopeful], SCREENING_GAMES)
        for index, result in zip(hopeful, play(trials, self.workers), strict=True):
            found[index] = _full_look(result)
        return found

    def advantage(self, games: Sequence[Game]) -> list[Summary | TablesError]:
        """Enough games to tell who is favoured."""
        return _play(self._trials(games, max(self.games, SCREENING_GAMES)), self.workers)

    def claims(self, games: Sequence[Game]) -> list[Sequence[Verdict]]:
        """As `simulate.evidence` judges them, with the claims about play."""
        playing = Playing(self.games, self.seed, self.turn_limit, self.workers)
        return [hearing.verdicts for hearing in hear([open_case(g, None, ()) for g in games], playing)]

    def figures(self, games: Sequence[Game]) -> list[Summary]:
        """From the seeds that `simulate.compare` would use, which played no part in the screening."""
        options = {"games": self.games, "turn_limit": self.turn_limit}
        trials = [own_trial(Variant.of(game), self.agents, self.seed, **options) for game in games]
        steps = [step for trial in trials for step in (trial, trial.probe(min(self.games, CHOICE_GAMES)))]
        results = _play(steps, self.workers)
        summaries = []
        for trial, result, probe in zip(trials, results[::2], results[1::2], strict=True):
            if isinstance(result, TablesError):
                raise TablesError(f"{trial.variant.label} could not be played: {result}")
            result._probe = probe if isinstance(probe, Summary) else None
            summaries.append(result)
        return summaries

    def _trials(self, games: Sequence[Game], count: int) -> list[Trial]:
        """All have the same dice, so that two which play alike give the very same games."""
        seed = derived_seed(self.seed, "screening")
        return [Trial(Variant.of(game), count, seed=seed, turn_limit=self.turn_limit) for game in games]


def conduct(summary: Summary) -> Hashable:
    """Equal for two candidates whose screening games ran alike, whatever their wins scored."""
    return tuple(summary._tally.sums[name] for name in ("white_wins", "turns", "moves", "hits"))


def _first_look(result: Summary | TablesError) -> Summary | str:
    if isinstance(result, TablesError):
        return faults.cause_of(result)
    return faults.stall(result) if result._unfinished > _MOST_UNFINISHED else result


def _full_look(result: Summary | TablesError) -> Summary | str:
    if isinstance(result, TablesError):
        return faults.cause_of(result)
    return faults.unfinished(result) or faults.lifeless(result) or result
