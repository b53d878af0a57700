"""Sets up the records through which the kernel uses a network."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate._engine.codegen.program import Program
from simulate._engine.kernel.learning import records as r
from simulate._engine.kernel.memory import dtype_of
from simulate._engine.network import Inputs, Network, aligned


@lru_cache(maxsize=4)
def _inputs_of(program: Program) -> Inputs:
    """Each chunk of a run has a session of its own, and would go through all the rules again."""
    return Inputs(program.rules)


class Evaluators:
    """The networks that value positions. White's and Black's, for one thread. It owns their memory."""

    def __init__(self, program: Program) -> None:
        self._program, self._inputs = program, _inputs_of(program)
        self.records = np.zeros(2, dtype_of(r.NetworkRecord))
        self._kept: dict[tuple[int, str], NDArray[Any]] = {}
        self.address = int(self.records.ctypes.data)

    def seat(self, side: int, network: Network, depth: int) -> None:
        inputs, layout = self._inputs, self._program.layout
        if network.weights.shape != inputs.shape or network.weights.dtype != np.float32:
            raise AssertionError(f"weights of shape {network.weights.shape} for inputs of {inputs.shape}")
        weights = aligned(network.weights)
        arrays: dict[str, NDArray[Any]] = {
            "weights": weights,
            "discount": np.array([network.discount]),
            "first_rows": inputs.first_rows.astype(np.int64),
            "counters": np.array(inputs.counters, np.int64),
        }
        sizes = {
            **dict.fromkeys(("measures", "inputs"), 8 * r.MEASURE_ROOM),
            "changes": 16 * len(weights),
            "hidden": r.ROW_BYTES,
            **dict.fromkeys(("this_view", "blank"), inputs.view_bytes),
            "last_views": 2 * inputs.view_bytes,
            "last_sums": 2 * r.ROW_BYTES,
        }
        arrays |= {name: aligned(np.zeros(size // 4, np.float32)) for name, size in sizes.items()}
        self._kept |= {(side, name): array for name, array in arrays.items()}
        fields = {name: array.ctypes.data for name, array in arrays.items()} | {
            "depth": depth,
            "measure": self._program.functions("learning")["measure"],
            "pieces_at": layout.rows,
            "side_bytes": layout.side_bytes,
            "view_bytes": inputs.view_bytes,
            "counter_count": len(inputs.counters),
            "tells_colours": inputs.tells_colours,
        }
        for name, value in fields.items():
            self.records[name][side] = value
