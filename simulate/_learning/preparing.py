"""Finds the players that learnt agents stand for, before their games are played."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from simulate._engine import AgentError, CancelFlag, LearntAgent, Player, RunOptions, thread_count
from simulate._learning.cache import TrainingSpec, cached, learn_all, learnt
from simulate._learning.player import LearntPlayer
from tablesdsl import Game
from tablesdsl._game import rules_of


@dataclass(frozen=True)
class Lineups:
    """A run's options for each training seed, with networks in place, and the players that have them."""

    settings: tuple[RunOptions, ...]
    players: tuple[LearntPlayer, ...]


def trainings_for(agents: Sequence[Player], games: Sequence[Game]) -> Iterator[TrainingSpec]:
    """The trainings that the agents need, to play a variant or each game of a series."""
    for agent in agents:
        if isinstance(agent, LearntAgent) and agent.path is None and not agent.networks:
            for seed in range(agent.seed, agent.seed + agent.seeds):
                yield from (
                    TrainingSpec(rules_of(g), g.label, rules_of(g).fingerprint, seed, agent.budget)
                    for g in games
                )


def lineups(options: RunOptions, games: Sequence[Game], cancel: CancelFlag | None = None) -> Lineups:
    """Players that are not in the cache learn now, on one thread: `learn_all` is the quicker way."""
    settings = []
    players: dict[str, LearntPlayer] = {}
    for training in range(options.trainings):
        agents = list(options.agents)
        for side, agent in enumerate(agents):
            if isinstance(agent, LearntAgent):
                one = replace(agent, seed=agent.seed + training % agent.seeds, seeds=1)
                found = _players(one, games, cancel)
                players |= {player.digest: player for player in found}
                agents[side] = LearntAgent(depth=agent.depth, networks=tuple(p.networks[0] for p in found))
        settings.append(replace(options, agents=(agents[0], agents[1])))
    return Lineups(tuple(settings), tuple(players.values()))


def ready(options: RunOptions, game: Game, number: int = 0) -> RunOptions:
    """The options with which game `number` of a run is played. Any learning shows its progress."""
    white, black = (
        player_for(replace(a, seed=a.seed + number % a.seeds), game) if isinstance(a, LearntAgent) else a
        for a in options.agents
    )
    return replace(options, agents=(white, black))


def player_for(agent: LearntAgent, game: Game) -> LearntPlayer:
    """The player that an agent stands for in a variant; of several training seeds, the first's."""
    agent = replace(agent, seeds=1)
    for error in learn_all(trainings_for([agent], [game]), thread_count(None)):
        raise error
    return _players(agent, [game], None)[0].at_depth(agent.depth)


def player_at_hand(game: Game) -> LearntPlayer | None:
    """The variant's default player, if it is in the cache and has been shown to beat greedy."""
    (spec,) = trainings_for([LearntAgent()], [game])
    found = cached(spec)
    return LearntPlayer.of(spec, *found) if found and found[1].beats_greedy else None


def _players(agent: LearntAgent, games: Sequence[Game], cancel: CancelFlag | None) -> list[LearntPlayer]:
    if agent.path is None and not agent.networks:
        return [LearntPlayer.of(spec, *learnt(spec, cancel)) for spec in trainings_for([agent], games)]
    player = agent if isinstance(agent, LearntPlayer) else LearntPlayer.load(agent.path or "")
    for game in games:
        if rules_of(game).fingerprint != player.networks[0].fingerprint:
            other = (
                "its rules have since changed" if player.ruleset == game.label else f"this is {game.label}"
            )
            raise AgentError(
                f"the player '{agent.name}' learnt {player.ruleset}, and {other}."
                " The agent 'learnt' learns whatever rules it is given."
            )
    return [player]
