"""A value network's weights, and the inputs that a ruleset gives it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate._engine.codegen.layout import Layout
from simulate._engine.kernel.learning import records as r
from tablesdsl._ir import Rules, effects as e, expressions as x

_NUMBERS_OF_A_KIND = 8  # that are told apart, among those still to play
_INPUT_SPREAD, _OUTPUT_SPREAD = 0.03, 0.2  # of the first weights


@dataclass(frozen=True, eq=False)
class Network:
    """The weights learnt for one variant. `discount` is what a turn's delay leaves of a score."""

    fingerprint: str
    weights: NDArray[np.float32]
    discount: float

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        content = f"{self.fingerprint} {self.discount!r}".encode() + self.weights.astype("<f4").tobytes()
        return hashlib.sha256(content).hexdigest()[:16]


class Inputs:
    """What a network sees of a state. It follows from the state's layout, so it suits any rules."""

    def __init__(self, rules: Rules) -> None:
        self._layout = layout = Layout(rules)
        self.tells_colours = _tells_colours(rules)
        self.counters: list[tuple[int, int, int, bool]] = []  # as records.CounterRecord has them
        levels: list[int] = []
        for index, counter in enumerate(rules.counters):
            white = layout.counters + 8 * index
            places = (
                [(white, white + 4), (white + 4, white)] if counter.lifetime == "player" else [(white, white)]
            )
            self.counters += [(*pair, counter.initial, counter.lifetime == "turn") for pair in places]
            levels += [1 if counter.is_flag else r.LEVELS] * 2 * len(places)
        most = rules.pieces * (2 if rules.owners_change else 1)
        pieces = [most if slot < rules.board.slots else 0 for slot in range(layout.width)]
        turn = [_NUMBERS_OF_A_KIND if place <= r.LARGEST_NUMBER else 1 for place in range(r.TURN_BYTES)]
        counts = [*pieces * 2 * len(rules.states), *turn, *levels]
        counts += [0] * (-len(counts) % 64)
        self.view_bytes = len(counts)
        self.first_rows = np.cumsum([r.COUNT_ROW, *counts])
        self.shape = int(self.first_rows[-1]), r.UNITS

    def first_weights(
        self, seed: int, centres: Sequence[float], deviations: Sequence[float], score_unit: float
    ) -> NDArray[np.float32]:
        """Weights to train from, given each measure's mean and standard deviation.

        Rows that few positions add start at 0, so that what training never meets does no harm.
        """
        bits = np.random.PCG64(seed).random_raw(self.shape[0] * r.UNITS)
        noise = (bits >> np.uint64(40)).reshape(self.shape) / 2**23 - 1
        spreads = np.zeros(self.shape[0])
        spreads[r.BIAS_ROW : r.COUNT_ROW] = _INPUT_SPREAD
        for place in range(2 * self._layout.side_bytes):
            first, end = self.first_rows[place : place + 2]
            spreads[first : min(first + 3, end)] = _INPUT_SPREAD
        weights: NDArray[np.float32] = (noise * spreads[:, None]).astype(np.float32)
        weights[r.OUTPUT_ROW : r.OUTPUT_ROW + 2] = noise[r.OUTPUT_ROW] * _OUTPUT_SPREAD
        scales = [1 / deviation if deviation else 0.0 for deviation in deviations]
        weights[r.CONSTANTS_ROW, : r.SCORE_UNIT + 1] = [*centres, *scales, score_unit]
        return weights

    def record_for(self, network: Network) -> dict[str, int | NDArray[Any]]:
        """Fields of a `NetworkRecord`, for one thread. An array stands for its address."""
        if network.weights.shape != self.shape or network.weights.dtype != np.float32:
            raise AssertionError(f"weights of shape {network.weights.shape} for inputs of {self.shape}")
        sizes = {
            **dict.fromkeys(("measures", "inputs"), 8 * r.MEASURE_ROOM),
            "changes": 16 * len(network.weights),
            "hidden": r.ROW_BYTES,
            **dict.fromkeys(("this_view", "blank"), self.view_bytes),
            "last_views": 2 * self.view_bytes,
            "last_sums": 2 * r.ROW_BYTES,
        }
        return {
            **{name: aligned(np.zeros(size // 4, np.float32)) for name, size in sizes.items()},
            "weights": aligned(network.weights),
            "discount": np.array([network.discount]),
            "first_rows": self.first_rows.astype(np.int64),
            "counters": np.array(self.counters, np.int64),
            "counter_count": len(self.counters),
            "pieces_at": self._layout.rows,
            "side_bytes": self._layout.side_bytes,
            "view_bytes": self.view_bytes,
            "tells_colours": self.tells_colours,
        }


def aligned(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """The same weights, copied if need be so that each row begins on a cache line."""
    if weights.ctypes.data % 64 == 0 and weights.flags.c_contiguous:
        return weights
    block = np.empty(weights.size + 16, np.float32)
    start = -block.ctypes.data % 64 // 4
    copy = block[start : start + weights.size].reshape(weights.shape)
    copy[:] = weights
    return copy


def _tells_colours(rules: Rules) -> bool:
    """Whether the same position could be worth more to one colour than to the other."""
    board = rules.board
    meetings = [[board.slot_of[1 - side][place] for place in board.places[side]] for side in (0, 1)]
    return (
        meetings[0] != meetings[1]
        or (bool(rules.nodes(e.SetUpAgain)) and rules.setups[0].piles != rules.setups[1].piles)
        or any(fact.known is x.Known.MOVER_IS_WHITE for fact in rules.nodes(x.Fact))
        or any(getattr(node, "frame", None) is x.Frame.BOARD for node in x.walk(rules.clauses))
    )
