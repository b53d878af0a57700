"""Effects in English, each as a clause."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from tablesdsl._english.phrases import Phraser
from tablesdsl._english.words import grouped, plain, quoted, spelt
from tablesdsl._ir import effects as e, expressions as x
from tablesdsl._text import listing

_PLAIN = {
    e.ThrowAgain: "the thrower gets another throw after this turn",
    e.LoseRest: "the numbers still to play are lost",
    e.SwapPieces: "the thrower plays this throw with the opponent's pieces",
    e.SetUpAgain: "all the pieces are set out again as at the start",
}
_SEQUENCES = {
    "instead": "the player {} {}, in place of the numbers given so far",
    "also": "the player also {} {}",
    "then": "once every earlier number has been played, and not otherwise, the player {} {}",
    "afterwards": "last, whether or not the earlier numbers could be played, the player {} {}",
}


def effects_phrase(effects: Iterable[e.Effect], say: Phraser) -> str:
    """Several effects inside a longer sentence, in the order in which they happen."""
    phrases = [effect_phrase(effect, say) for effect in effects]
    return f"({'; '.join(phrases)})" if len(phrases) > 1 else next(iter(phrases), "nothing happens")


def effect_phrase(effect: e.Effect, say: Phraser) -> str:
    match effect:
        case e.Branch(condition, then, otherwise):
            first = effects_phrase(then, say)
            if not otherwise:
                return f"if {say.clause(condition)}, then {first}"
            is_open = len(then) == 1 and isinstance(then[0], e.Branch | e.Loop)
            first = f"({first})" if is_open else first
            return f"if {say.clause(condition)}, then {first}, but otherwise {effects_phrase(otherwise, say)}"
        case e.Loop(variable, first_value, last_value, body):
            domain, inner = say.ranging(variable, first_value, last_value, body)
            return f"for each {domain} in turn, {effects_phrase(body, inner)}"
        case e.SetCounter():
            return _setting(effect, say)
        case e.Transfer():
            return _transfer(effect, say)
        case e.GiveNumbers(sequence, numbers, optional, label):
            played = listing(_numbers(item, say) for item in numbers)
            played += f" as {quoted(label)}" if label else ""
            return _SEQUENCES[sequence].format("may play" if optional else "plays", played)
        case e.ThrowAgain() | e.LoseRest() | e.SwapPieces() | e.SetUpAgain():
            return _PLAIN[type(effect)]
    assert_never(effect)


def piece_kind(pieces: x.Pieces) -> str:
    """'piece', with its state unless that is the ordinary one."""
    return "piece" if pieces.state in (None, x.FREE) else f"{plain(pieces.state or '')} piece"


def change_phrase(before: x.Pieces, after: x.Pieces, say: Phraser) -> str:
    """What a piece becomes; empty if it stays as it was."""
    changes = [f"{say.who(after.side)}'s"] * (after.side is not before.side)
    changes += [plain(after.state or x.FREE)] * (after.state != before.state)
    return " and ".join(changes)


def _setting(effect: e.SetCounter, say: Phraser) -> str:
    subject = say.counter(effect.counter)
    if effect.counter.counter.is_flag:
        if isinstance(effect.value, x.Truth):
            counts = "counts from now on" if effect.value.value else "no longer counts"
            return f"it {counts} that {grouped(subject)}"
        return f"it counts that {grouped(subject)} if, and only if, {grouped(say.clause(effect.value))}"
    match effect.value:
        case x.Arithmetic("+", left, right) if left == effect.counter:
            return f"{say.number(right)} is added to {subject}"
    return f"set {subject} to {say.number(effect.value)}"


def _transfer(effect: e.Transfer, say: Phraser) -> str:
    is_one = effect.amount == x.Number(1)
    amount = (
        "all" if effect.amount is None else "one of" if is_one else f"up to {say.operand(effect.amount)} of"
    )
    are, go, become, stay = ("is", "goes", "becomes", "stays") if is_one else ("are", "go", "become", "stay")
    pieces = f"{say.who(effect.pieces.side)}'s {piece_kind(effect.pieces)}s"
    subject = f"{amount} {pieces} {say.located(effect.origin)}"
    change = change_phrase(effect.pieces, effect.becoming, say)
    if effect.origin == effect.destination:
        return f"{subject} {become} {change}" if change else f"{subject} {stay} there"
    leaving: dict[e.Place, str] = {x.Zone.OFF: "borne off", x.Zone.OUT: "out of the game for good"}
    end = effect.destination
    goes = f"{are} {leaving[end]}" if end in leaving else f"{go} to {say.place(end)}"
    return f"{subject} {goes}" + (f" and {become} {change}" if change else "")


def _numbers(numbers: e.Numbers, say: Phraser) -> str:
    match numbers.value:
        case x.Side() as namer:
            what = f"a number of the dice named by {say.who(namer)}"
        case str():
            what = "each die"
        case value:
            what = f"a {value.value}" if isinstance(value, x.Number) else say.operand(value)
    match numbers.times:
        case x.Number(1):
            return what
        case x.Number(times):
            return f"{what} twice" if times == 2 else f"{what} {spelt(times)} times"
    return f"{what} as many times as {say.operand(numbers.times)}"
