"""Why a move is not legal, with the rule responsible."""

from __future__ import annotations

from collections.abc import Iterator

from tablesdsl._errors import IllegalMoveError
from tablesdsl._game.moves import Move, make_move
from tablesdsl._ir import COLOURS, Duty, GiveNumbers, NamingDuty, TurnBan, walk
from tablesdsl._reference import Action, Engine, EvalContext, Phase, PreparedMove, State, Token, spending
from tablesdsl._text import listing

NO_PIECE = "has no piece there"


def is_meant(asked: Move, move: Move) -> bool:
    """Whether `asked`, which may leave out its rule and label, stands for `move`."""
    return (
        (asked.kind, str(asked.source), str(asked.target)) == (move.kind, str(move.source), str(move.target))
        and (asked.die == move.die or asked.kind == "decline")
        and asked.rule in (None, move.rule)
        and asked.label in (None, move.label)
        and asked.pieces == move.pieces
        and asked.step in (None, move.step)
    )


def refusal(engine: Engine, state: State, move: Move) -> IllegalMoveError:
    reason, rule = reason_against(engine, state, move)
    with_die = f" with a {move.die}" if move.kind == "move" else ""
    return IllegalMoveError(f"{move}{with_die} is not legal: {reason}.", rule)


def reason_against(engine: Engine, state: State, move: Move) -> tuple[str, str | None]:
    if state.phase is not Phase.PLAY:
        return "the game is over" if state.phase is Phase.OVER else "the dice have not been thrown", None
    for action in engine.candidates(state):
        if is_meant(move, make_move(engine, state.copy(), action)):
            rule = filtering_rule(engine, state, action)
            remark = _already_broken(engine, state, rule)
            return f"the rule '{rule}' allows no play that begins so{remark}", rule
    if move.kind != "move":
        return f"there is no such number to {move.kind} now", None
    waiting = [token for token in state.tokens if token.left]
    in_hand = [token for token in waiting if token.group == state.group]
    if any(token.namer for token in in_hand):
        return "a number must be named first", None
    for token in in_hand:
        if token.value == move.die:
            return _forbidding_rule(engine, spending(state, token), move)
    numbers = listing(dict.fromkeys(token.value for token in in_hand), "or")
    if any(token.value == move.die for token in waiting):
        rule = _ordering_rule(engine, state)
        return f"by the rule '{rule}', the {numbers} must be played first", rule
    return f"the number to play is {numbers}", None


def _ordering_rule(engine: Engine, state: State) -> str:
    """The rule that put this throw's numbers in order: the last to do so when the throw is made again."""
    ordering = [hook for hook in engine.rules.hooks("throw") if any(map(_makes_a_group, walk(hook)))]
    for hook in reversed(ordering):
        trial = state.copy()
        trial.tokens, trial.lost = (Token(1, 1, 0),), 0
        engine.moves.effects.of(hook.effects)(EvalContext(trial, trial.thrower))
        if any(token.group for token in trial.tokens):
            return hook.rule
    return ordering[-1].rule


def _makes_a_group(node: object) -> bool:
    return isinstance(node, GiveNumbers) and node.sequence in ("then", "afterwards")


def _already_broken(engine: Engine, state: State, rule: str) -> str:
    m = EvalContext(state, state.mover)
    bans = (ban for ban in engine.rules.all(TurnBan) if ban.rule == rule and ban.strict)
    if state.moves or not any(engine.evaluator.of(ban.condition)(m) for ban in bans):
        return ""
    return (
        ": the position already breaks it, so only a play that mends it is legal "
        "(the standard rule 'never_worsen' forbids only making things worse)"
    )


def filtering_rule(engine: Engine, state: State, action: Action) -> str:
    """The duty or ban that strikes out a candidate."""
    rules = engine.rules
    names = [clause.rule for kind in (TurnBan, Duty, NamingDuty) for clause in rules.all(kind)]
    # A later duty only decides between the plays that the earlier ones leave, so it is asked first.
    return next((name for name in reversed(names) if action in engine.legal(state, name)), names[0])


def prohibitions(engine: Engine, state: State, move: Move) -> Iterator[str]:
    """Every rule that forbids the single move, where `refusal` names only the first."""
    for token in state.tokens:
        if token.left and token.value == move.die:
            m = spending(state, token)
            for way in _ways_to(engine, m, move):
                yield from (rule for rule, forbidden in way.forbids if forbidden(m))


def _ways_to(engine: Engine, m: EvalContext, move: Move) -> Iterator[PreparedMove]:
    """The move rules that lead from the move's source to its target, each with `m` aimed by it."""
    for way in engine.moves.ways:
        for source in way.sources(m) if (way.move.together == 1) == (move.pieces == 1) else ():
            places = way.aim(m, source)
            if places and tuple(map(str, places)) == (str(move.source), str(move.target)):
                yield way


def _forbidding_rule(engine: Engine, m: EvalContext, move: Move) -> tuple[str, str | None]:
    unmet: str | None = None
    for way in _ways_to(engine, m, move):
        if not way.condition(m):
            unmet = unmet or way.move.rule
            continue
        for rule, forbidden in way.forbids:
            if forbidden(m):
                return f"the rule '{rule}' forbids it", rule
        for avoid, holds in way.avoids.items():
            if holds(m):
                rule = avoid.rule
                return f"the rule '{rule}' allows it only where that number has no other move", rule
    if unmet:
        return f"the rule '{unmet}' does not allow it here", unmet
    place = {str(place): place for place in engine.rules.board.slots_on[m.mover]}.get(str(move.source))
    if place is None:
        return f"the board has no place {move.source}", None
    held = [name for name in engine.rules.states if engine.evaluator.held(m.state, m.mover, place, name)]
    if not held:
        return f"{COLOURS[m.mover]} {NO_PIECE}", None
    if all(way.move.pieces.state not in held for way in engine.moves.ways):
        return f"that piece is {held[0]}", engine.rules.rule_that_makes(held[0])
    return f"no rule takes a piece from {move.source} to {move.target} with that number", None
