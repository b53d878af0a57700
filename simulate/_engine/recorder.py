"""A session that records the positions of its games, and can learn from them."""

from __future__ import annotations

import ctypes

import numpy as np
from numpy.typing import NDArray

from simulate._engine.codegen.program import Program
from simulate._engine.kernel import abi, context as k
from simulate._engine.kernel.compile import kernel_functions
from simulate._engine.kernel.learning import records as r
from simulate._engine.kernel.memory import dtype_of, fixed_fields
from simulate._engine.options import RunOptions
from simulate._engine.runner import CancelFlag
from simulate._engine.session import Session
from simulate._engine.units import RECORDING

States = NDArray[np.uint8]  # a native state in each row


class Batch:
    """Room for the positions of some games. `logs` has the fields of `records.GameLog`."""

    def __init__(self, program: Program, games: int, room: int) -> None:
        self.states: States = np.zeros((games, room, program.layout.size), np.uint8)
        self.logs = np.zeros(games, dtype_of(r.GameLog))
        self.origins = np.zeros(games, np.int64)  # the address of the state to begin from, or 0
        self.numbers = range(0)  # of its games

    def between_turns(self, index: int) -> States:
        states = self.states[index, : self.logs["count"][index]]
        return states.compress(states[:, abi.HEAD.index("phase")] == abi.THROW, axis=0)


class Recorder(Session):
    """A session that writes the states of its games into a batch."""

    def __init__(self, program: Program, options: RunOptions, cancel: CancelFlag) -> None:
        super().__init__(program, options, cancel)
        self._kernel |= kernel_functions(RECORDING)
        self._recording = np.zeros(1, dtype_of(r.Recording))
        self._recording["choose_line"] = self._context["choose_line"]
        self._recording["start"] = self._allocate("start", k.START_BYTES)
        row_bytes = self._get("row_bytes")
        row = self._allocate("row", row_bytes)
        self._set(
            recording=self._recording.ctypes.data,
            choose_line=self._kernel["choose_recorded"].address,
            row=row,
            rows_end=row + row_bytes,
        )

    def record(self, batch: Batch, games: range) -> None:
        """Plays some of a batch's games."""
        for name in ("origins", "logs", "states"):
            self._recording[name] = getattr(batch, name).ctypes.data
        self._recording["room"] = batch.states.shape[1]

        def play_by(address: int, games: range) -> NDArray[np.void]:
            self._recording["play_games"] = address
            self._set(done=games.start)
            for _ in self._tries():
                self._call("play_recorded", batch.numbers.start, games.stop)
            return batch.logs[games.start - batch.numbers.start :][: len(games)].copy()

        self._by_quickest_code(play_by, games)

    def learn(self, batch: Batch, rate: float, output_rate: float, trace: float) -> None:
        """Changes the weights of White's network. `trace` is the lambda of temporal differences."""
        rates = np.array([rate, output_rate, trace])
        self._call("learn_from", batch.logs.ctypes.data, len(batch.numbers), rates.ctypes.data)

    def measures(self, states: States) -> NDArray[np.int64]:
        """For each state, what the ruleset's function `measure` gives."""
        measure = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)(self._program.functions("learning")["measure"])
        states, found = np.ascontiguousarray(states), np.zeros((len(states), r.MEASURES), np.int64)
        for state, row in zip(states, found, strict=True):
            measure(state.ctypes.data, int(state[abi.HEAD.index("decider")]), row.ctypes.data)
        return found

    def _fixed_fields(self) -> dict[str, int]:
        return super()._fixed_fields() | fixed_fields(r.Recording, self._recording)
