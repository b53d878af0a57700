"""Code for places and for the pieces on them, as one side sees the board."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce

from simulate._engine.codegen.builder import Value
from simulate._engine.codegen.code import bounded
from simulate._engine.codegen.record import Record
from tablesdsl._ir import Board, expressions as x

_Tables = tuple[tuple[int, ...], ...]  # for each mover, an entry for each number from 0


def mask_of(bits: Iterable[int]) -> int:
    return sum(1 << bit for bit in set(bits))


def sides_of(side: x.Side) -> tuple[x.Side, ...]:
    return (x.Side.OWN, x.Side.ENEMY) if side is x.Side.BOTH else (side,)


@lru_cache(maxsize=256)
def _slot_tables(board: Board, frame: x.Frame, side: x.Side, nowhere: int, which: int) -> _Tables:
    """The side's slot for one pass of each point: `which` is 0 for the first."""
    return tuple(
        (
            nowhere,
            *(
                (*board.slots_on[mover ^ (side is x.Side.ENEMY)][point], nowhere)[which]
                for point in board.numbering(frame, mover)
            ),
        )
        for mover in (0, 1)
    )


@lru_cache(maxsize=256)
def _number_tables(board: Board, frame: x.Frame, other: x.Frame, which: int) -> _Tables:
    """The number in the other frame of one pass of each point, or 0. In its own frame a number stays."""

    def renumbered(mover: int, number: int, point: int) -> int:
        numbers = [n for n, there in enumerate(board.numbering(other, mover), 1) if there == point]
        return number if frame is other else (*numbers, 0, 0)[which]

    return tuple(
        (0, *(renumbered(mover, *place) for place in enumerate(board.numbering(frame, mover), 1)))
        for mover in (0, 1)
    )


def _is_plain(tables: _Tables) -> bool:
    return all(table[1:] == tuple(range(1, len(table))) for table in tables)


class Places:
    """A writer of code for places, from one side's view."""

    def __init__(self, record: Record, mover: Value) -> None:
        self._record, self._code, self._mover = record, record.code, mover
        self._board, self._layout = record.rules.board, record.layout

    def side(self, side: x.Side) -> Value:
        return bounded(self._code.differ(self._mover, 1), 0, 1) if side is x.Side.ENEMY else self._mover

    def by_mover(self, if_white: Value, if_black: Value) -> Value:
        if str(if_white) == str(if_black):
            return if_white
        return self._code.select(self._code.compare("=", self._mover, 0), if_white, if_black)

    def size(self, frame: x.Frame) -> int:
        return self._board.points if frame is x.Frame.BOARD else self._board.steps

    def numbers(self, frame: x.Frame) -> int:
        """The mask of the numbers that name a place."""
        return (2 << self.size(frame)) - 2

    def slot(self, side: x.Side, frame: x.Frame, number: Value) -> Value:
        """Where a side's piece is put on a place; the empty slot if the number names none."""
        if x.is_own_route(side, frame):
            steps = (self._layout.nowhere, *range(1, self._board.steps + 1))
            return self._look_up((steps, steps), number)
        return self.slots_on(side, frame, number)[0]

    def slots_on(self, side: x.Side, frame: x.Frame, number: Value) -> list[Value]:
        """A side's slot for each pass of a point; the empty slot for one that it does not make."""
        return [self._look_up(tables, number) for tables in self._slots(frame, side)]

    def renumber(self, frame: x.Frame, number: Value, other: x.Frame, which: int = 0) -> Value:
        return self._look_up(_number_tables(self._board, frame, other, which), number)

    def renumbered(self, frame: x.Frame, other: x.Frame) -> Value:
        """A vector with each place's number in the other frame, in the lane of its number in this one."""
        tables = _number_tables(self._board, frame, other, 0)
        return self.by_mover(*(self._code.padded("i8", table) for table in tables))

    def passes(self, frame: x.Frame, other: x.Frame) -> range:
        """The values of `which` under which a place can have a number in the other frame."""
        return range(1 if other in (frame, x.Frame.BOARD) else self._board.passes)

    def renumber_stretch(self, stretch: x.Stretch, first: int, last: int, other: x.Frame) -> Value:
        """A fixed stretch as a mask of the numbers that its places have in another frame."""
        frame = stretch.frame
        layers = [_number_tables(self._board, frame, other, which) for which in self.passes(frame, other)]
        return self._mask(layers, stretch.numbers(first, last, self.size(frame)), 0)

    def count_on(self, pieces: x.Pieces, frame: x.Frame, number: Value) -> Value:
        total: Value = 0
        for side in sides_of(pieces.side):
            for slot in self.slots_on(side, frame, number):
                total = self._code.add(total, self.count_in_slot(side, pieces.state, slot))
        return total

    def count_in_slot(self, side: x.Side, state: str | None, slot: Value) -> Value:
        total: Value = 0
        for name in [state] if state else self._record.rules.states:
            offset = self._code.add(self._record.row(self.side(side), name), slot)
            total = self._code.add(total, self._record.count(offset))
        return total

    def row(self, side: x.Side, state: str | None) -> Value:
        return self._record.counts(self.side(side), state)

    def view(self, pieces: x.Pieces, frame: x.Frame) -> Value:
        """A vector with each place's count in the lane of its number. Other lanes mean nothing."""
        views = []
        for side in sides_of(pieces.side):
            for tables in self._slots(frame, side):
                row = self.row(side, pieces.state)
                if not _is_plain(tables):
                    padding = [self._layout.nowhere] * (self._layout.width - len(tables[0]))
                    row = self.by_mover(*(self._code.permute(row, [*table, *padding]) for table in tables))
                views.append(row)
        return reduce(lambda total, view: self._code.op("add", total, view), views)

    def occupied(self, vector: Value) -> Value:
        return self._code.compare_lanes(">", vector, 0)

    def in_zone(self, pieces: x.Pieces, zone: x.Zone) -> Iterator[tuple[Value, Value]]:
        """For each side concerned, a vector of counts and the mask of the lanes that lie in the zone."""
        for side in sides_of(pieces.side):
            yield self.row(side, pieces.state), mask_of(self._board.zone_slots(zone))

    def in_stretch(
        self, pieces: x.Pieces, stretch: x.Stretch, first: Value, last: Value
    ) -> Iterator[tuple[Value, Value]]:
        """As `in_zone`. For a fixed stretch the vectors are the sides' own rows."""
        frame, code = stretch.frame, self._code
        if isinstance(first, int) and isinstance(last, int):
            numbers, nowhere = stretch.numbers(first, last, self.size(frame)), self._layout.nowhere
            for side in sides_of(pieces.side):
                is_own = x.is_own_route(side, frame)
                slots = mask_of(numbers) if is_own else self._mask(self._slots(frame, side), numbers, nowhere)
                yield self.row(side, pieces.state), slots
            return
        lanes = code.both(code.bits_between(first, last), self.numbers(frame))
        if self._board.passes == 1:
            yield self.view(pieces, frame), lanes
            return
        for side in sides_of(pieces.side):
            slots = lanes if x.is_own_route(side, frame) else self._slots_of_lanes(side, frame, lanes)
            yield self.row(side, pieces.state), slots

    def _slots_of_lanes(self, side: x.Side, frame: x.Frame, lanes: Value) -> Value:
        """A view would count twice a point that the stretch passes twice."""
        code = self._code
        slots = code.variable(0)
        with code.each_bit(lanes, slots) as number:
            for slot in self.slots_on(side, frame, number):
                slots.value = code.either(slots.value, code.shift_up(1, slot))
        return slots.value

    def steps_held(self, side: x.Side, state: str | None = None) -> Value:
        """The mask of a side's steps. Pieces that wait have bit 0, and those off the bit after the last."""
        code, beyond = self._code, self._board.off_slot + 1
        slots = self.occupied(self.row(side, state))
        if self._board.has_out:
            slots = code.both(slots, (1 << self._board.slots - 1) - 1)
        waiting = code.number(code.compare("!=", code.shift_down(slots, beyond), 0))
        return code.either(code.both(slots, (1 << beyond) - 1), waiting)

    def _slots(self, frame: x.Frame, side: x.Side) -> list[_Tables]:
        """The tables for each pass."""
        board, nowhere = self._board, self._layout.nowhere
        return [_slot_tables(board, frame, side, nowhere, which) for which in range(board.passes)]

    def _mask(self, layers: Sequence[_Tables], numbers: Sequence[int], blank: int) -> Value:
        """The entries that some tables have for the numbers, other than `blank`."""
        entries = ({tables[mover][n] for tables in layers for n in numbers} - {blank} for mover in (0, 1))
        return self.by_mover(*map(mask_of, entries))

    def _look_up(self, tables: _Tables, number: Value) -> Value:
        code, size = self._code, len(tables[0]) - 1
        if isinstance(number, int):
            return self.by_mover(*(table[number if 0 <= number <= size else 0] for table in tables))
        is_place = code.between(number, 1, size)
        if _is_plain(tables):
            return code.select(is_place, number, tables[0][0])
        if all(table[1:] == tuple(range(size, 0, -1)) for table in tables):
            return code.select(is_place, code.sub(size + 1, number), tables[0][0])
        index = code.select(is_place, number, 0)
        if tables[0] != tables[1]:
            index = code.add(index, code.mul(self._mover, size + 1))
        table = code.module.table(bytes(tables[0] + tables[1]))
        return code.number(code.load("i8", code.address(table, index)))
