"""Trains a network by self-play, with temporal differences.

Training goes in rounds. In each, a batch of games is played with the weights held still, while the last
batch is learnt from. No game and no change of a weight waits on the order in which threads finish, so any
number of them gives the same network.
"""

from __future__ import annotations

import queue
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

from simulate._engine import (
    SEEDS,
    Batch,
    CancelFlag,
    LearntAgent,
    Network,
    Program,
    Recorder,
    RunOptions,
    States,
    Stream,
    aligned,
)
from simulate._learning.exploring import GameProfile, ways_to_endings

_MOST_IN_A_ROUND, _FEWEST_ROUNDS, _SLICES = 128, 256, 4
_WEIGHTS, _ORIGINS, _GAMES, _SEEKING = range(4, 8)  # what a stream of random numbers is for

_FIRST_RATE, _LAST_RATE, _OUTPUT_RATE = 0.035, 0.005, 0.2  # the last is a share of the others
_FIRST_TRACE, _LAST_TRACE = 0.7, 0.3  # lambda
_AVERAGED = 0.1  # the player is a running mean of the weights, over about this share of the games so far
_EXPLORING, _EXPLORING_UNTIL = 0.4, 0.6  # the share of games that begin near an ending, and of the budget
_MOST_SEEKING, _GAMES_A_SEEKING = 2_000, 50  # games spent on looking for each ending


class Training:
    """One network in training."""

    def __init__(
        self,
        program: Program,
        profile: GameProfile,
        games: int,
        seed: int,
        start: Network | None,
        cancel: CancelFlag,
    ) -> None:
        self._program, self._profile, self._cancel = program, profile, cancel
        self._games, self._seed = games, seed
        if start is None:
            key = Stream(seed, 0, _WEIGHTS).state
            weights = program.inputs.first_weights(key, profile.centres, profile.spreads, profile.score_unit)
        else:
            weights = start.weights
        self._learning, self._playing, self._mean = (aligned(weights.copy()) for _ in range(3))
        self._learner = self._recorder(self._learning)
        self._idle: queue.SimpleQueue[Recorder] = queue.SimpleQueue()

    @property
    def network(self) -> Network:
        return Network(self._program.rules.fingerprint, aligned(self._mean.copy()), self._profile.discount)

    def rounds(self, pool: Executor) -> Iterator[int]:
        """Gives the number of games learnt from, after each round."""
        limit, seeking = self._profile.turn_limit, min(self._games // _GAMES_A_SEEKING, _MOST_SEEKING)
        ways = ways_to_endings(self._program, seeking, self._seed_for(_SEEKING), limit, self._cancel)
        size = min(max(self._games // _FEWEST_ROUNDS, _SLICES), _MOST_IN_A_ROUND)
        batch, last = (Batch(self._program, size, 2 * limit) for _ in range(2))
        step = -(-size // _SLICES)
        for start in range(0, self._games + size, size):
            batch.numbers = range(start, min(start + size, self._games))
            self._choose_origins(batch, ways)
            self._playing[:] = self._learning
            slices = [batch.numbers[first : first + step] for first in range(0, len(batch.numbers), step)]
            tasks = [pool.submit(self._learn, last), *(pool.submit(self._play, batch, s) for s in slices)]
            for task in tasks:
                task.result()
            yield last.numbers.stop
            batch, last = last, batch

    def _learn(self, batch: Batch) -> None:
        if not batch.numbers:
            return
        left = 1 - batch.numbers.start / self._games
        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * left
        trace = _LAST_TRACE + (_FIRST_TRACE - _LAST_TRACE) * left * left * left
        self._learner.learn(batch, rate, rate * _OUTPUT_RATE, trace)
        share = min(len(batch.numbers) / (_AVERAGED * batch.numbers.stop), 1.0)
        self._mean += (self._learning - self._mean) * np.float32(share)

    def _play(self, batch: Batch, games: range) -> None:
        try:
            recorder = self._idle.get_nowait()
        except queue.Empty:
            recorder = self._recorder(self._playing)
        recorder.record(batch, games)
        self._idle.put(recorder)

    def _choose_origins(self, batch: Batch, ways: list[States]) -> None:
        batch.origins[:] = 0
        if ways and batch.numbers.start < _EXPLORING_UNTIL * self._games:
            stream = Stream(self._seed, batch.numbers.start, _ORIGINS)
            for index in range(len(batch.numbers)):
                if stream.below(100) < 100 * _EXPLORING:
                    states = ways[stream.below(len(ways))]
                    batch.origins[index] = states[stream.below(len(states))].ctypes.data

    def _recorder(self, weights: NDArray[np.float32]) -> Recorder:
        network = Network(self._program.rules.fingerprint, weights, self._profile.discount)
        agent, seed = LearntAgent(networks=(network,)), self._seed_for(_GAMES)
        options = RunOptions.parse(self._games, agent, seed, turn_limit=self._profile.turn_limit)
        return Recorder(self._program, options, self._cancel)

    def _seed_for(self, purpose: int) -> int:
        """Never the seed itself, or a run with that seed would meet the dice that were trained on."""
        return Stream(self._seed, 0, purpose).below(SEEDS)
