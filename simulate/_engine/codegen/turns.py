"""The functions that begin a turn and end it, and that say what it costs to stop."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from simulate._engine.codegen import tokens
from simulate._engine.codegen.builder import Value, typed
from simulate._engine.codegen.effects import run_hooks
from simulate._engine.codegen.expressions import EmitContext
from simulate._engine.codegen.record import TURN, Record, Target
from simulate._engine.kernel import abi as at
from tablesdsl._errors import LimitError
from tablesdsl._ir import clauses as c, expressions as x, throw_is_fixed
from tablesdsl._reference import AVOIDED, FORBIDDEN, NOBODY, VOID, Phase, duty_weights

_BLOCK = "<4 x i64>"


def with_token(record: Record, index: Value) -> EmitContext:
    return EmitContext(
        record, record["mover"], {x.Known.DIE: record.token(index, "value")}, record.label(index)
    )


def write_begin(target: Target) -> None:
    """begin(state, notes, throw) starts a turn. `throw` is an index into the rules' distinct throws."""
    code = target.module.function("begin", "ppi")
    _, notes, throw = code.arguments
    record, rules = Record(target, code, notes), target.rules
    if changes := None if target.watching else _changes_by_throw(target):
        size = target.layout.counters
        row = code.address(target.module.table(changes), code.mul(throw, size))
        for start in range(0, size, 32):
            change = code.load(_BLOCK, code.address(row, start))
            code.output(
                code.op("xor", code.load(_BLOCK, record.at(start), "faces"), change), record.at(start)
            )
        code.forget(TURN)
    else:
        faces = b"".join(bytes(face + 1 for face in fall).ljust(8, b"\0") for fall in rules.distinct_throws)
        shown = code.load("i64", code.address(target.module.table(faces), code.mul(throw, 8)))
        code.store(shown, record.at(at.FACES), "faces")
        record["phase"] = Phase.PLAY.value
        for die in range(rules.dice.count):
            tokens.add(record, record.face(die), 1, 0, 0)
        run_hooks(EmitContext(record, record["thrower"]), "throw")
        tokens.next_group(record)
    judge(EmitContext(record, record["thrower"]), "throw")


def _changes_by_throw(target: Target) -> bytes | None:
    """Where throws mean the same in every position, the bits that each flips in a state between turns."""
    if not throw_is_fixed(target.rules):
        return None
    engine, size = target.reference, target.layout.counters
    blank = int.from_bytes(target.layout.pack_turn(engine.start(0)), "little")
    changes = bytearray()
    for faces in target.rules.distinct_throws:
        state = engine.start(0)
        try:
            engine.give_numbers(state, faces)
        except LimitError:  # a fault only if it is ever thrown
            return None
        changes += (int.from_bytes(target.layout.pack_turn(state), "little") ^ blank).to_bytes(size, "little")
    return bytes(changes)


def write_close(target: Target) -> None:
    """close(state, notes): the numbers left pass to the opponent or are lost, and the turn ends."""
    code = target.module.function("close", "pp")
    record, rules = Record(target, code, code.arguments[1]), target.rules
    if rules.all(c.Passing):
        with code.when(code.compare("=", record["passed"], 0)):
            _pass_on(record)
            with code.when(code.compare(">", record["left"], 0)):
                record["passed"] = 1
                for role in ("mover", "decider"):
                    record[role] = code.differ(record[role], 1)
                tokens.next_group(record)
                code.give()
    if rules.hooks("turn") or rules.endings("turn"):
        tokens.lose(record, lambda index: True)
        m = EmitContext(record, record["thrower"])
        run_hooks(m, "turn")
        judge(m, "turn")
        with code.when(code.compare("=", record["phase"], Phase.OVER.value)):
            code.give()
    _clear_turn(record, code.differ(code.differ(record["thrower"], 1), record["again"]), Phase.THROW)


def _pass_on(record: Record) -> None:
    """Loses the numbers that no rule passes. One that only `may pass` becomes optional."""
    code, clauses = record.code, record.rules.all(c.Passing)
    compulsory = [clause for clause in clauses if not clause.optional]
    if len(compulsory) < len(clauses):
        with record.each_token(writes=("queue",)) as index:
            only_may = code.both(
                _passes(record, index, clauses), code.invert(_passes(record, index, compulsory))
            )
            flags = code.either(record.token(index, "flags"), code.select(only_may, at.OPTIONAL, 0))
            record.set_token(index, "flags", flags)
    tokens.lose(record, lambda index: code.invert(_passes(record, index, clauses)))


def _passes(record: Record, index: Value, clauses: Sequence[c.Passing]) -> Value:
    code, m = record.code, with_token(record, index)
    can_pass = code.both(
        code.compare("=", record.namer(index), 0), code.compare(">", record.token(index, "left"), 0)
    )
    passes: Value = False
    for passing in clauses:
        by_this_rule = code.both(can_pass, m.value(passing.condition))
        record.note(passing.rule, by_this_rule)
        passes = code.either(passes, by_this_rule)
    return passes


def write_skip(target: Target) -> None:
    """skip(state, ignored) gives up a blocked group for a later one, and returns the cost; or else -1."""
    code = target.module.function("skip", "pi")
    record = Record(target, code)
    resumed = tokens.resumed_group(record)
    with code.when(code.compare("!=", resumed, tokens.NO_GROUP)):
        cost = _debt(record, lambda index: code.compare("<", record.token(index, "group"), resumed))
        tokens.lose_group(record)
        code.give(cost)
    code.give(-1)


def write_stop_cost(target: Target) -> None:
    """stop_cost(state, ignored) is what it costs to stop here. `ignored` is the number of a rule, or -1."""
    code = target.module.function("stop_cost", "pi")
    record = Record(target, code)
    avoided: Value = 0
    is_forbidden: Value = False
    for ban in target.rules.all(c.TurnBan):
        broken = _binds(record, ban)
        avoided = code.add(avoided, code.select(broken, AVOIDED, 0))
        is_forbidden = code.either(is_forbidden, ban.strict and broken)
    code.give(code.add(code.select(is_forbidden, FORBIDDEN, avoided), _debt(record, lambda index: True)))


def _binds(record: Record, clause: c.TurnBan | c.Duty) -> Value:
    code = record.code
    is_heeded = code.compare("!=", code.arguments[1], record.rules.names.index(clause.rule))
    return code.both(is_heeded, EmitContext(record, record["mover"]).value(clause.condition))


def _debt(record: Record, is_owed: Callable[[Value], Value]) -> Value:
    code = record.code
    weights: dict[str, Value] = {"numbers": 0, "pips": 0}
    for duty in record.rules.all(c.Duty):
        weight = duty_weights(record.rules)[duty.measure]
        weights[duty.measure] = code.select(_binds(record, duty), weight, weights[duty.measure])
    debt = code.variable(0)
    with record.each_token(debt) as index:
        owed = code.both(is_owed(index), code.invert(record.flag(index, at.OPTIONAL)))
        each = code.add(weights["numbers"], code.mul(weights["pips"], record.token(index, "value")))
        debt.value = code.add(debt.value, code.select(owed, code.mul(each, record.token(index, "left")), 0))
    return debt.value


def write_judge_deadlock(target: Target) -> None:
    """judge_deadlock(state, notes) tries the endings that the ruleset has for a deadlock."""
    code = target.module.function("judge_deadlock", "pp")
    record = Record(target, code, code.arguments[1])
    judge(EmitContext(record, record["thrower"]), "deadlock")


def judge(m: EmitContext, event: c.Event) -> None:
    """Ends the game by the first ending that holds."""
    record, code = m.record, m.record.code
    if not record.rules.endings(event):
        return
    is_over = code.variable(False)
    for ending in record.rules.endings(event):
        with code.when(code.both(code.invert(is_over.value), m.value(ending.condition))):
            is_over.value = True
            record.note(ending.rule)
            record["ending"] = record.rules.ending_names.index(ending.rule)
            record["winner"] = VOID if ending.verdict == "void" else NOBODY
            if ending.verdict.endswith("wins"):
                winner = m.places.side(x.Side.OWN if ending.verdict == "mover wins" else x.Side.ENEMY)
                record["winner"] = winner
                score = record.in_range(_score(m, ending, winner))
                code.output(code.narrow(score, "i32"), record.at(at.SCORE))
    with code.when(is_over.value):
        _clear_turn(record, m.mover, Phase.OVER)


def _score(m: EmitContext, ending: c.Ending, winner: Value) -> Value:
    record, code, won = m.record, m.record.code, EmitContext(m.record, winner)
    plain = best = m.value(ending.score)
    offers = [
        (score.rule, code.select(won.value(score.condition), won.value(score.value), plain))
        for score in record.rules.all(c.Score)
        if score.ending in (None, ending.rule)
    ]
    for _, offer in offers:
        best = code.greater(best, offer)
    for rule, offer in offers if record.target.watching else ():
        record.note(rule, code.both(code.compare("=", offer, best), code.compare(">", offer, plain)))
    return best


def _clear_turn(record: Record, thrower: Value, phase: Phase) -> None:
    code = record.code
    first_word = code.add(code.mul(thrower, 0x010101), phase.value << 24)
    if phase is Phase.OVER:  # the ending, the winner and the score stay
        for offset, value in (
            (0, first_word),
            (at.HEAD.index("tokens"), code.narrow(0, "i32")),
            (at.FACES, 0),
        ):
            code.output(value, record.at(offset))
    else:  # in one piece, since a processor is slow to copy what was just written in parts
        blank = code.constants("i64", [0, NOBODY << 8 * (at.HEAD.index("winner") % 8), 0, 0])
        block = code.pure(_BLOCK, f"insertelement {typed(blank)}, {typed(first_word)}, i32 0", first_word)
        code.output(block, record.at(0))
    for start in range(at.TOKENS, record.layout.counters, 32):
        code.output(code.constants("i64", [0] * 4), record.at(start))
    code.forget(TURN)
    for counter in record.rules.counters:
        if counter.lifetime == "turn":
            record.set_counter(counter, 0, counter.initial)
