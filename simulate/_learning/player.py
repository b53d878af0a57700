"""`simulate.learn`, and the player that it gives."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tablesdsl
from simulate._engine import AgentError, Inputs, LearntAgent, Network, thread_count
from simulate._learning import advice
from simulate._learning.advice import RankedPlay, Worth
from simulate._learning.cache import TrainingSpec, learn_all, learnt, supplied
from simulate._learning.files import archive_of, check_replaceable, read_player
from simulate._learning.history import TrainingHistory
from simulate._learning.strength import Margin
from tablesdsl import Game, Position, TablesError
from tablesdsl._files import write_atomically
from tablesdsl._game import Loadable, rules_of
from tablesdsl._ir import SeriesRotation
from tablesdsl._paths import user_path

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True, repr=False)
class LearntPlayer(LearntAgent):
    """A player that has learnt one variant. It serves wherever an agent does."""

    _history: TrainingHistory

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> LearntPlayer:
        network, history = read_player(path)
        return cls(seed=history.seed, path=os.fspath(path), networks=(network,), _history=history)

    @classmethod
    def of(cls, spec: TrainingSpec, network: Network, history: TrainingHistory) -> LearntPlayer:
        """No agent's text asks for a training that starts from other weights, so its file is its name."""
        path = str(spec.path) if spec.start else None
        history = replace(history, ruleset=spec.label)  # variants that play alike share a player
        return cls(seed=spec.seed, budget=spec.games, path=path, networks=(network,), _history=history)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes the player to a file. Its name should end in `.player`."""
        check_replaceable(user_path(path))
        write_atomically(path, player_bytes(self))
        return user_path(path)

    @property
    def ruleset(self) -> str:
        return self._history.ruleset

    @property
    def games(self) -> int:
        """The games that it learnt from."""
        return self._history.games

    @property
    def digest(self) -> str:
        """Changes whenever the weights do."""
        return self._network.digest

    @property
    def strength(self) -> Margin:
        """Its points a game against `greedy`, measured with no look-ahead."""
        return self._history.strength

    @property
    def beats_greedy(self) -> bool:
        """Whether the whole interval of its `strength` is above 0."""
        return self._history.beats_greedy

    @property
    def still_improving(self) -> bool:
        """Whether it clearly beats the player that it was halfway through its training."""
        return self._history.still_improving

    @property
    def curve(self) -> pd.DataFrame:
        """The learning curve: its points a game against `greedy` after some numbers of games."""
        import pandas as pd

        return pd.DataFrame(self._history.to_dict()["curve"])

    def at_depth(self, depth: int) -> LearntPlayer:
        """The same player, which at depth 2 looks one throw ahead."""
        return replace(self, depth=depth)

    def worth(self, position: Position) -> Worth:
        """What a position is worth to the player who decides next, by the network's estimate."""
        return advice.worth(self, position)

    def best_plays(self, position: Position, count: int = 3) -> list[RankedPlay]:
        """The best plays of the numbers pending, best first."""
        return advice.best_plays(self, position, count)

    def openings(self, ruleset: Loadable | None = None) -> pd.DataFrame:
        """The best play of each first throw. Give the `ruleset` too, unless it is the library's.

        `points` are those of the `player` who begins, even where the first choice is the opponent's.
        """
        return advice.openings(self, tablesdsl.load(self.ruleset if ruleset is None else ruleset))

    def to_dict(self) -> dict[str, Any]:
        """All but the weights, as plain data."""
        about = {"agent": self.name, "fingerprint": self._network.fingerprint, "digest": self.digest}
        told = self._history.to_dict()
        verdicts = {"beats_greedy": self.beats_greedy, "still_improving": self.still_improving}
        strength = {name: value for name, value in told["curve"][-1].items() if name != "after"}
        return about | told | {"strength": strength} | verdicts | {"sentence": str(self)}

    def __str__(self) -> str:
        return self._history.sentence

    def __repr__(self) -> str:
        return f"<LearntPlayer of {self.ruleset}: {self.strength} against greedy>"

    @property
    def _network(self) -> Network:
        return self.networks[0]


def learn(
    ruleset: Loadable,
    *,
    games: int | None = None,
    seed: int = 0,
    start: LearntPlayer | str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> LearntPlayer:
    """A player that has learnt a variant by playing it against itself. It is kept in the cache.

    The default number of `games` takes about a minute. `start` is a player, or its file, to go on from.
    """
    game, agent = tablesdsl.load(ruleset), LearntAgent(seed=seed, budget=games)
    if rules_of(game).all(SeriesRotation):
        raise TablesError(
            f"{game.name} is a series of games. Learn each by its own name, or play the series with the agent"
            " 'learnt', which learns them all."
        )
    first = None if start is None else _start_for(game, start)
    spec = TrainingSpec(
        rules_of(game), game.label, rules_of(game).fingerprint, agent.seed, agent.budget, first
    )
    for error in learn_all([spec], thread_count(jobs), progress):
        raise error
    return LearntPlayer.of(spec, *learnt(spec))


def player_bytes(player: LearntPlayer) -> bytes:
    """The contents of its file."""
    return archive_of(player._network, player._history)


def only_players(players: Iterable[LearntPlayer]) -> AbstractContextManager[None]:
    """For a while, these take the place of the cache, and no other player is trained."""
    by_rules = (player for player in players if player.path is None)
    return supplied({(p._network.fingerprint, p.seed, p.budget): (p._network, p._history) for p in by_rules})


def _start_for(game: Game, start: LearntPlayer | str | os.PathLike[str]) -> Network:
    if not isinstance(start, LearntPlayer | str | os.PathLike):
        raise AgentError(f"start is a learnt player or the path of one, not {start!r}.")
    player = start if isinstance(start, LearntPlayer) else LearntPlayer.load(start)
    if player._network.weights.shape != Inputs(rules_of(game)).shape:
        raise AgentError(
            f"{game.label} cannot start from the player of {player.ruleset}: they differ in their points,"
            " pieces or counters."
        )
    return player._network
