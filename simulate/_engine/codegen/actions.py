"""The functions that list the actions of a state and apply one."""

from __future__ import annotations

import operator
from dataclasses import replace
from itertools import product
from typing import TypeGuard

from simulate._engine.codegen import moves, tokens
from simulate._engine.codegen.builder import Value
from simulate._engine.codegen.code import bounded
from simulate._engine.codegen.effects import row_of, run_hooks
from simulate._engine.codegen.expressions import EmitContext
from simulate._engine.codegen.places import mask_of
from simulate._engine.codegen.record import Record, Target
from simulate._engine.codegen.turns import judge, with_token
from simulate._engine.kernel import abi as at
from tablesdsl._ir import Forbid, MoveRule, Place, commuting_condition, expressions as x
from tablesdsl._reference import DECLINING, NAMING

_SOURCE_STEP = x.Spot(x.Frame.OWN, x.Fact(x.Known.SOURCE))
_ENEMIES_MET = x.Count(x.Pieces(x.Side.ENEMY, None), x.Spot(x.Frame.OWN, x.Fact(x.Known.TARGET)))


def write_list(target: Target) -> None:
    """list(state, entries) writes the candidates, and returns their total weight; 0 if there are none."""
    code = target.module.function("list", "pp")
    record, rules = Record(target, code), target.rules
    end, total = code.variable(0), code.variable(0)

    def add_entry(index: Value, way: int, sources: Value) -> None:
        weight = record.token(index, "left")
        action = code.either(code.shift_up(index, at.TOKEN_SHIFT), way << at.RULE_SHIFT)
        total.value = code.add(total.value, code.mul(code.count_bits(sources), weight))
        words = (sources, code.either(action, code.shift_up(weight, at.WEIGHT_SHIFT)), total.value)
        entry = code.address(code.arguments[1], end.value)
        for place, word in enumerate(words):
            code.output(word, code.address(entry, 8 * place))
        end.value = code.add(end.value, code.select(code.compare("!=", sources, 0), at.ENTRY_BYTES, 0))

    if rules.has_naming:
        named = tokens.to_be_named(record)
        with code.when(code.compare(">=", named, 0)):
            add_entry(named, NAMING, mask_of(rules.face_values))
            code.give(total.value)
    last_in_hand, is_optional = code.variable(0), code.variable(True)
    must_move = code.variable(0)  # the sources of the moves that are not optional
    ways = rules.all(MoveRule)
    has_optional_moves = any(move.optional for move in ways)
    changing = [
        end,
        total,
        *[last_in_hand, is_optional] * rules.has_options,
        *[must_move] * has_optional_moves,
    ]

    def add_moves(index: Value) -> None:
        for way, sources in moves.each_allowed(with_token(record, index)):
            add_entry(index, way, sources)
            if has_optional_moves and not ways[way].optional:
                must_move.value = code.either(must_move.value, sources)
        if rules.has_options:
            last_in_hand.value = index
            is_optional.value = code.both(is_optional.value, record.flag(index, at.OPTIONAL))

    tokens.for_each_in_hand(record, add_moves, *changing)
    if rules.has_options:
        may_decline = code.either(
            is_optional.value, has_optional_moves and code.compare("=", must_move.value, 0)
        )
        with code.when(code.both(may_decline, code.compare(">", total.value, 0))):
            add_entry(last_in_hand.value, DECLINING, 1)
    code.give(total.value)


def write_note_forbids(target: Target) -> None:
    """note_forbids(state, notes) notes each rule without which there would be one more candidate."""
    code = target.module.function("note_forbids", "pp")
    record, forbids = Record(target, code, code.arguments[1]), target.rules.all(Forbid)
    if target.rules.has_naming:
        with code.when(code.compare(">=", tokens.to_be_named(record), 0)):
            code.give()
    with code.each_bit(tokens.in_hand(record)) as index:
        m, ways = with_token(record, index), target.rules.all(MoveRule)

        def by_shape(binding: list[Forbid]) -> list[Value]:
            found = {move.shape: code.variable(0) for move in ways}
            for way, sources in moves.each_allowed(m, binding):
                found[ways[way].shape].value = code.either(found[ways[way].shape].value, sources)
            return [sources.value for sources in found.values()]

        allowed = by_shape(list(forbids))
        for rule in dict.fromkeys(forbid.rule for forbid in forbids):
            removed: Value = 0
            for without, with_it in zip(
                by_shape([f for f in forbids if f.rule != rule]), allowed, strict=True
            ):
                removed = code.either(removed, code.both(without, code.invert(with_it)))
            record.note(rule, code.compare("!=", removed, 0))


def write_apply(target: Target) -> None:
    """apply(state, notes, action, judging) takes a listed action, and returns how many pieces it hit."""
    code = target.module.function("apply", "ppii")
    _, notes, action, _ = code.arguments
    record, rules = Record(target, code, notes), target.rules
    index, way, source = _parts_of(record, action)
    if rules.has_options:
        with code.when(code.compare("=", way, DECLINING)):
            tokens.lose_group(record)
            code.give()
    if rules.has_naming:
        with code.when(code.compare("=", way, NAMING)):
            tokens.hand_over(record, index)
            record.set_token(index, "value", source)
            record.set_token(index, "flags", code.both(record.token(index, "flags"), ~(3 << at.NAMER_SHIFT)))
            tokens.next_group(record)
            code.give()
    if not rules.all(MoveRule):
        return
    if target.specialised and len(rules.all(MoveRule)) > 1:  # most moves are by the first rule
        with code.when(code.compare("=", way, 0)):
            _make_move(replace(with_token(record, index), way=0), index, source)
    _make_move(replace(with_token(record, index), way=way), index, source)


def _make_move(m: EmitContext, index: Value, source: Value) -> None:
    """The rest of `apply`, for an action that moves a piece."""
    record, code, rules = m.record, m.record.code, m.record.rules
    _, notes, _, judging = code.arguments
    m = _move_piece(m, index, source)
    hit = code.variable(0)
    if rules.hooks("landing"):
        with code.when(m.value(x.Fact(x.Known.LANDING))):
            before = m.value(_ENEMIES_MET)
            run_hooks(m, "landing")
            hit.value = code.greater(code.sub(before, m.value(_ENEMIES_MET)), 0)
    m = m.knowing({x.Known.PIECES_HIT: hit.value})
    commutes = commuting_condition(rules)
    if commutes in (x.TRUE, x.FALSE):
        run_hooks(m, "move")
    else:
        with code.when(code.invert(m.value(commutes))):
            code.output(code.narrow(1, "i8"), code.address(notes, at.ORDER_NOTE))
            run_hooks(m, "move")
    if rules.has_groups:
        with code.when(code.compare("=", tokens.in_hand(record), 0)):
            tokens.next_group(record)
    if rules.endings("move"):
        with code.when(code.compare("!=", judging, 0)):
            judge(m, "move")
    code.give(hit.value)


def write_key_changes(target: Target) -> None:
    """key_changes(state, salts, entry, changes) writes, by source, what a listed move adds to a line's key.

    A key counts all that `commuting_condition` says a state follows from, each thing by a random word.
    Where the condition can fail, a second row counts the rest: the counters, and whether this move may hit.
    """
    code = target.module.function("key_changes", "pppp")
    _, salts, entry, changes = code.arguments
    record, rules, size = Record(target, code), target.rules, target.layout.size

    def salt(number: Value) -> Value:
        return code.load("i64", code.address(salts, code.mul(number, 8)))

    index, way, _ = _parts_of(record, code.load("i64", code.address(entry, 8)))
    spending = with_token(record, index)
    can_fail = commuting_condition(rules) != x.TRUE
    counters: Value = 0
    for place, (counter, side) in enumerate(product(rules.counters if can_fail else (), (0, 1))):
        counted = code.mul(record.counter(counter, side), salt(target.layout.counters + place))
        counters = code.add(counters, counted)
    for number, move in enumerate(rules.all(MoveRule)):
        with code.when(code.compare("=", way, number)):
            with code.each_bit(code.load("i64", entry)) as source:
                _, reached, count, row, slot, to_row, to_slot = _shift(
                    replace(spending, way=number), move, source
                )
                shift = code.sub(salt(code.add(to_row, to_slot)), salt(code.add(row, slot)))
                change = code.add(salt(index), code.mul(shift, count))
                rest = counters
                if rules.hooks("landing") and x.Known.LANDING in move.traits:
                    met = spending.knowing({x.Known.TARGET: reached}).value(_ENEMIES_MET)
                    meets = code.shift_down(code.add(met, 255), 8)  # LLVM would make a jump of a test
                    change = code.add(change, code.mul(salt(code.add(reached, size)), meets))
                    rest = code.add(rest, code.mul(salt(code.add(reached, size + at.SOURCES)), meets))
                for line, word in enumerate((change, rest) if can_fail else (change,)):
                    code.output(word, code.address(changes, code.mul(code.add(source, line * at.SOURCES), 8)))
            code.give()


def _parts_of(record: Record, action: Value) -> list[Value]:
    """An action's token, move rule and source."""
    code = record.code
    return [code.both(code.shift_down(action, by), 255) for by in (at.TOKEN_SHIFT, at.RULE_SHIFT, 0)]


def _move_piece(m: EmitContext, index: Value, source: Value) -> EmitContext:
    """Spends the number and moves the piece. Returns the context with the move's source and target."""
    record, code = m.record, m.record.code
    found: list[Value] = []
    for way, move in enumerate(record.rules.all(MoveRule)):
        these, is_taken = _shift(replace(m, way=way), move, source), code.compare("=", m.way, way)
        found = [code.select(is_taken, new, old) for new, old in zip(these, found or these, strict=True)]
        record.note(move.rule, is_taken)
    record.spend(index)
    record.move_pieces(*found[2:])
    if isinstance(m.way, int) and _is_own_step(record.rules.all(MoveRule)[m.way].destination):
        # A copy, since other rules may share the value, and the bounds hold only of a move by this one.
        found[1] = bounded(code.op("add", found[1], 0, operator.add), 1, record.rules.board.steps)
    return m.knowing({x.Known.SOURCE: found[0], x.Known.TARGET: found[1]})


def _shift(m: EmitContext, move: MoveRule, source: Value) -> list[Value]:
    """The source and the target of a move by one rule, then the arguments of `move_pieces` that make it."""
    record, code = m.record, m.record.code
    aimed = m.knowing({x.Known.SOURCE: source})
    origin = _SOURCE_STEP if move.origin is None or move.leaves_own_step else move.origin
    left, from_slot = _listed_place(aimed, move.pieces.side, origin)
    if record.rules.board.passes > 1:
        from_slot = moves.slot_left(aimed, move, origin)
    reached, to_slot = _listed_place(
        aimed.knowing({x.Known.SOURCE: left}), move.becoming.side, move.destination
    )
    if move.stays and move.pieces.side is move.becoming.side:
        to_slot = from_slot
    row = row_of(m, move.pieces)
    # The slot of a rule that is not taken may lie anywhere, and must not be read.
    count = move.together or record.count(code.add(row, code.clamp(from_slot, 0, record.layout.nowhere)))
    return [left, reached, count, row, from_slot, row_of(m, move.becoming), to_slot]


def _is_own_step(place: Place) -> TypeGuard[x.Spot]:
    return isinstance(place, x.Spot) and place.frame is x.Frame.OWN


def _listed_place(m: EmitContext, side: x.Side, place: Place) -> tuple[Value, Value]:
    """The step and the slot of a place that is known to exist, since the action was listed."""
    if _is_own_step(place):
        step = m.value(place.at)
        return step, step if side is x.Side.OWN else moves.slot(m, side, place)
    return moves.step(m, place), moves.slot(m, side, place)
