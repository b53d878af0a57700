"""Code for which single moves the move rules allow and the prohibitions leave."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablesdsl import _limits
from tablesdsl._ir import expressions as x
from tablesdsl._ir.clauses import Forbid, MoveRule
from tablesdsl._ir.effects import Place
from tablesdsl._native import expressions, masks
from tablesdsl._native.builder import Value
from tablesdsl._native.code import bounded
from tablesdsl._native.places import mask_of
from tablesdsl._native.record import Record

_SOURCE, _TARGET = x.Known.SOURCE, x.Known.TARGET


def any_step() -> x.Spot:
    return x.Spot(x.Frame.OWN, x.Fact(_SOURCE))


def slot(m: expressions.Moment, side: x.Side, place: Place) -> Value:
    if isinstance(place, x.Zone):
        return m.record.rules.board.zone_slots(place)[0]
    return m.places.slot(side, place.frame, m.value(place.at))


def exists(m: expressions.Moment, place: Place) -> Value:
    return isinstance(place, x.Zone) or m.record.code.between(
        m.value(place.at), 1, m.places.size(place.frame)
    )


def step(m: expressions.Moment, place: Place) -> Value:
    """A place as `source` and `target` give it: the mover's step, the one after the last for off, else 0."""
    if isinstance(place, x.Zone):
        return m.record.rules.board.off_slot if place is x.Zone.OFF else 0
    return m.places.renumber(place.frame, m.value(place.at), x.Frame.OWN)


def allowed(m: expressions.Moment, way: int, forbids: Sequence[Forbid] | None = None) -> Value:
    """The mask of the sources from which one move rule can spend the die; bit 0 if it has a fixed origin."""
    code, rules = m.record.code, m.record.rules
    move = rules.all(MoveRule)[way]
    binding = [forbid for forbid in (rules.all(Forbid) if forbids is None else forbids) if forbid.binds(move)]
    conditions = [move.condition, *(x.Not(forbid.condition) for forbid in binding)]
    m = replace(m, way=way)
    if move.origin is not None:
        count = m.places.count_in_slot(
            move.pieces.side, move.pieces.state, slot(m, move.pieces.side, move.origin)
        )
        found = code.variable(0)
        with code.when(code.compare(">", count, 0)):
            found.value = code.number(_permits(m.knowing({_SOURCE: step(m, move.origin)}), move, conditions))
        return found.value
    sources = code.both(
        m.places.occupied(m.places.view(move.pieces, x.Frame.OWN)), m.places.numbers(x.Frame.OWN)
    )
    if m.record.target.masks and (aimed := _aimed(m, move.destination, sources)):
        lanes, sources = aimed
        for condition in conditions:
            sources = lanes.where(condition, sources)
        return sources
    found = code.variable(0)
    with code.each_bit(sources, found) as source:
        permitted = code.number(_permits(m.knowing({_SOURCE: source}), move, conditions))
        found.value = code.either(found.value, code.shift_up(permitted, source))
    return found.value


def each_allowed(
    m: expressions.Moment, forbids: Sequence[Forbid] | None = None
) -> Iterator[tuple[int, Value]]:
    """Each move rule with its sources. A move that two rules allow belongs to the first."""
    code = m.record.code
    taken: dict[object, Value] = {}
    for way, move in enumerate(m.record.rules.all(MoveRule)):
        sources, earlier = allowed(m, way, forbids), taken.get(move.shape, 0)
        taken[move.shape] = code.either(earlier, sources)
        yield way, code.both(sources, code.invert(earlier))


def can_play(record: Record, side: Value, ability: str, die: Value | None) -> Value:
    name = f"can_{ability.replace(' ', '_')}_{'any' if die is None else 'one'}"
    if name not in record.target.module.functions:
        _write_can_play(
            Record(record.target, record.target.module.function(name, "pii", private=True)),
            ability,
            die is None,
        )
    return record.code.compare("!=", record.code.call(name, record.pointer, side, die or 0), 0)


def _write_can_play(record: Record, ability: str, with_any_face: bool) -> None:
    code = record.code
    _, side, given = code.arguments

    def playable(die: Value) -> Value:
        m = expressions.Moment(record, bounded(side, 0, 1), {x.Known.DIE: die}, fresh=True)
        sources: Value = 0
        for way, move in enumerate(record.rules.all(MoveRule)):
            if move.serves(ability):
                sources = code.either(sources, allowed(m, way))
        return code.compare("!=", sources, 0)

    found = code.variable(False)
    if with_any_face:
        with code.each_bit(mask_of(record.rules.face_values), until=found) as face:
            found.value = playable(face)
    else:
        found.value = code.both(
            code.between(given, 1, _limits.TOKEN), playable(code.clamp(given, 1, _limits.TOKEN))
        )
    code.give(code.number(found.value))


def _permits(m: expressions.Moment, move: MoveRule, conditions: list[x.Expr]) -> Value:
    aimed = m.knowing({_TARGET: step(m, move.destination)})
    permitted = exists(m, move.destination)
    for condition in conditions:
        permitted = m.record.code.both(permitted, aimed.value(condition))
    return permitted


def _aimed(m: expressions.Moment, destination: Place, sources: Value) -> tuple[masks.Lanes, Value] | None:
    """The lanes of a move from any step, and the sources that have a target; None if targets follow no shift."""
    code, lanes = m.record.code, masks.Lanes(m, {_SOURCE: 0})
    if isinstance(destination, x.Zone) or not lanes.varies(destination):
        aimed = masks.Lanes(m.knowing({_TARGET: step(m, destination)}), {_SOURCE: 0})
        return aimed, code.select(exists(m, destination), sources, 0)
    if destination.frame is not x.Frame.OWN or (offset := lanes.offset(destination.at)) is None:
        return None
    on_route = lanes.shifted(m.places.numbers(x.Frame.OWN), offset)
    return masks.Lanes(m, {_SOURCE: 0, _TARGET: offset}), code.both(sources, on_route)
