"""Expressions in English: a condition as a clause, a number or a place as a noun phrase."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import assert_never

from tablesdsl._english import vocabulary
from tablesdsl._english.vocabulary import COMPARATORS
from tablesdsl._english.wordings import PLACEHOLDER, Wordings
from tablesdsl._english.words import grouped, joined, numbered, plain, quoted, spelt, tidy
from tablesdsl._ir import expressions as x

_ROLES = re.compile(r"\b[Tt]he (player|mover|opponent)\b")
# Words that tie a wording to one side in a way that swapping the two roles would miss.
_ONE_SIDED = re.compile(r"\b(steps?|enemy|own|winner|loser|thrower|White|Black|route|home|table|other)\b")
_COUNTING = re.compile(PLACEHOLDER.pattern + r"( (?:pieces|points|steps|numbers|moves|pips|turns|throws)\b)?")
_THE_MOVE = (x.Known.SOURCE, x.Known.TARGET)


@dataclass(frozen=True)
class Phraser:
    """A writer of expressions in English. Without `wordings`, every definition is spelt out."""

    wordings: Wordings | None = None
    own: str = "the player"
    enemy: str = "the opponent"
    variables: Mapping[int, tuple[str, x.Frame | None]] = field(default_factory=dict)  # by depth

    def value(self, value: x.Value) -> str:
        if isinstance(value, x.Spot | x.Stretch):
            return self.place(value)
        return self.clause(value) if x.is_truth(value) else self.number(value)

    def fill(self, wording: str, values: Mapping[str, x.Value]) -> str:
        def filled(found: re.Match[str]) -> str:
            words, noun = self.value(values[found[1]]), found[2] or ""
            return words + (noun.removesuffix("s") if words == "1" else noun)

        return _COUNTING.sub(filled, wording)

    def for_colour(self, colour: str) -> Phraser:
        return replace(self, own=colour.title(), enemy="White" if colour == "black" else "Black")

    def who(self, side: x.Side) -> str:
        return self.enemy if side is x.Side.ENEMY else self.own

    # ---- Conditions

    def clause(self, expr: x.Expr, holds: bool = True) -> str:
        """That the condition holds, or that it does not."""
        no = "" if holds else "not "
        match expr:
            case x.Truth(value):
                return "it is any time" if value == holds else "the impossible happens"
            case x.Not(operand):
                return self.clause(operand, not holds)
            case x.Named(body):
                wording = self._worded(expr)
                if wording and (holds or not _is_simple(body)):
                    return wording if holds else f"it is not so that {grouped(wording)}"
                return self.clause(body, holds)
            case x.Or(x.CanPlay(_, ability)) if _is_either_player(expr):
                either = "either" if holds else "neither"
                return f"{either} player could {ability} with any number of the dice"
            case x.And() | x.Or():
                needs_all = isinstance(expr, x.And) == holds
                parts = [self.clause(*part) for part in self._chain(expr, holds, needs_all)]
                return joined(parts, "and" if needs_all else "or")
            case x.Compare(operator, left, right):
                return self._comparison(operator if holds else COMPARATORS[operator].opposite, left, right)
            case x.Fact(known):
                return vocabulary.TRUTHS[known][not holds].format(own=self.own)
            case x.CounterValue():
                return self.counter(expr) if holds else f"it is not so that {grouped(self.counter(expr))}"
            case x.AllIn(pieces, where):
                in_play = "" if x.counted_by_all_in(where) is x.Zone.ANYWHERE else " still in play"
                return f"{no}all {self._owned(pieces)}{in_play} are {self.located(where) or 'somewhere'}"
            case x.Within(x.Spot(x.Frame.OWN, x.Fact(known)), stretch) if known in _THE_MOVE:
                verb = vocabulary.MOVE_VERBS[known]
                return f"the move {verb + 's' if holds else 'does not ' + verb} {self.located(stretch)}"
            case x.Within(spot, stretch):
                among = "" if stretch.first == stretch.last else "among "
                return f"{self.place(spot)} is {no}{among}{self.place(stretch)}"
            case x.MoveIs(rule):
                return f"the move is {no}made under the rule called {quoted(rule)}"
            case x.DieIs(label):
                return f"the number is {no}played as {quoted(label)}"
            case x.CanPlay(side, ability, die):
                some = "some" if holds else "any"
                number = self.operand(die) if die else f"{some} number of the dice"
                return f"{self.who(side)} could {no}{ability} with {number}"
            case x.Choose(condition, then, otherwise):
                first, second = (grouped(self.clause(part, holds)) for part in (then, otherwise))
                return f"{first} if {grouped(self.clause(condition))}, and otherwise {second}"
            case x.Quantified(kind):
                domain, inner = self.ranging(expr.variable, expr.first, expr.last, expr.body)
                if kind == "any":
                    some = "a" if holds else "no"
                    return f"there is {some} {domain} for which {grouped(inner.clause(expr.body))}"
                every = "every" if holds else "some"
                return f"for {every} {domain}, {grouped(inner.clause(expr.body, holds))}"
        assert not isinstance(expr, x.OnlyNumber)
        assert_never(expr)

    def _chain(self, expr: x.Expr, holds: bool, needs_all: bool) -> Iterator[tuple[x.Expr, bool]]:
        """The parts of a run of 'and' or of 'or', each with whether it must hold."""
        if isinstance(expr, x.Not) and not _is_either_player(expr.operand):
            yield from self._chain(expr.operand, not holds, needs_all)
        elif isinstance(expr, x.And | x.Or) and (isinstance(expr, x.And) == holds) == needs_all:
            yield from self._chain(expr.left, holds, needs_all)
            yield from self._chain(expr.right, holds, needs_all)
        else:
            yield expr, holds

    def _comparison(self, operator: str, left: x.Expr, right: x.Expr) -> str:
        if isinstance(left, x.Number) and not isinstance(right, x.Number):
            operator, left, right = COMPARATORS[operator].mirrored, right, left
        match left, right:
            case x.Count(pieces, where), x.Number(number):
                amount, is_one = vocabulary.amount(operator, number)
                kind = f"{_state(pieces)}piece{'s' * (not is_one)}"
                if pieces.side is x.Side.BOTH:
                    verb = "is" if is_one else "are"
                    return tidy(f"there {verb} {amount} {kind} of either colour {self.located(where)}")
                return tidy(f"{self.who(pieces.side)} has {amount} {kind} {self.located(where)}")
            case x.Fact(x.Known.PIECES_HIT), x.Number(0) if operator in (">", "<="):
                return "the move hits" if operator == ">" else "the move does not hit"
            case x.Fact(known), _ if known in _THE_MOVE:
                place = self.place(x.Spot(x.Frame.OWN, right))
                return f"the move {vocabulary.MOVE_VERBS[known]}s {COMPARATORS[operator].of_places} {place}"
        return f"{self.number(left)} {COMPARATORS[operator].of_numbers} {self.number(right)}"

    def ranging(self, variable: x.Bound, first: x.Expr, last: x.Expr, body: object) -> tuple[str, Phraser]:
        """What a variable runs over, and the phraser for the text inside."""
        inside = list(x.walk(body))
        spots = (part for part in inside if isinstance(part, x.Spot) and part.at == variable)
        frame = next((spot.frame for spot in spots), None)
        noun = {None: "number", x.Frame.BOARD: "point"}.get(frame, "step")
        has_others = any(isinstance(part, x.Bound) and part != variable for part in inside)
        is_alone = not (self.variables or has_others)
        letter = chr(ord("A") + len(self.variables) % 26)
        name = f"that {noun}" if is_alone else f"{noun} {letter}" if frame else letter
        whose = f" of {self.enemy}'s route" if frame is x.Frame.ENEMY else ""
        limits = f"from {self.operand(first)} to {self.operand(last)}"
        inner = replace(self, variables={**self.variables, variable.depth: (name, frame)})
        return f"{noun}{'' if is_alone else ' ' + letter}{whose} {limits}", inner

    # ---- Numbers

    def number(self, expr: x.Expr) -> str:
        match expr:
            case x.Number(value):
                return str(value)
            case x.Named(body):
                return self._worded(expr) or self.number(body)
            case x.Fact(known):
                return vocabulary.NUMBERS[known]
            case x.Bound(depth):
                return self.variables[depth][0]
            case x.CounterValue():
                return self.counter(expr)
            case x.Count(pieces, where):
                return tidy(f"the number of {self._owned(pieces)} {self.located(where)}")
            case x.EndPiece(side, foremost):
                return f"the step of {self.who(side)}'s {'foremost' if foremost else 'rearmost'} piece"
            case x.Renumbered(spot, x.Frame.BOARD):
                return f"the number on the board of {self.place(spot)}"
            case x.Renumbered(spot, frame):
                return f"{self.who(x.Side(frame.value))}'s step at {self.place(spot)}"
            case x.Pips(side):
                return f"the number of pips that {self.who(side)} has to go"
            case x.Showing(value, pending):
                showing = "unplayed numbers equal to" if pending else "dice showing"
                return f"the number of {showing} {self.operand(value)}"
            case x.Arithmetic("lesser" | "greater" as which, left, right):
                return f"the {which} of {self.operand(left)} and {self.operand(right)}"
            case x.Arithmetic(operator, left, right):
                inner = left.operator if isinstance(left, x.Arithmetic) else ""
                first = self.number(left) if {operator, inner} <= {"+", "-"} else self.operand(left)
                return vocabulary.ARITHMETIC[operator].format(first, self.operand(right))
            case x.Choose(condition, then, otherwise):
                test = grouped(self.clause(condition))
                return f"({self.operand(then)} if {test}, and otherwise {self.operand(otherwise)})"
            case x.Quantified(kind):
                domain, inner_phraser = self.ranging(expr.variable, expr.first, expr.last, expr.body)
                body_words = grouped(inner_phraser.value(expr.body))
                if kind == "count":
                    return f"the count of every {domain} for which {body_words}"
                return f"the {'total' if kind == 'sum' else 'least'}, over every {domain}, of {body_words}"
        assert not isinstance(expr, x.OnlyTruth)
        assert_never(expr)

    def operand(self, expr: x.Expr) -> str:
        """A number that stands inside a calculation."""
        words = self.number(expr)
        is_compound = isinstance(x.bare(expr), x.Arithmetic | x.Quantified)
        return f"({words})" if is_compound else grouped(words)

    def counter(self, value: x.CounterValue) -> str:
        counter, for_opponent = value.counter, value.side is x.Side.ENEMY
        if counter.wording and not PLACEHOLDER.search(counter.wording):
            wording = tidy(counter.wording)
            cast = self._cast(wording, for_opponent)
            return cast or f"{self._cast(wording, False)} (as kept for {self.enemy})"
        owner = "the" if value.side is x.Side.BOTH else f"{self.who(value.side)}'s"
        return f"{owner} {quoted(counter.name)} {'marker is up' if counter.is_flag else 'count'}"

    def own_counter(self, counter: x.Counter) -> str:
        """The player's, or the one that both share."""
        side = x.Side.OWN if counter.lifetime == "player" else x.Side.BOTH
        return self.counter(x.CounterValue(counter, side))

    # ---- Places

    def place(self, place: x.Where) -> str:
        if isinstance(place, x.Zone):
            return vocabulary.ZONES[place][0]
        if isinstance(place, x.Stretch) and place.first == place.last:
            place = x.Spot(place.frame, place.first)
        noun = "point" if place.frame is x.Frame.BOARD else "step"
        whose = f"{self.enemy}'s " if place.frame is x.Frame.ENEMY else ""
        if isinstance(place, x.Stretch):
            numbers = f"{whose}{noun}s {self.operand(place.first)} to {self.operand(place.last)}"
            numbers = f"{whose}{numbered(noun, place.listed())}" if place.gaps else numbers
            is_worded = self.wordings and place.wording and not PLACEHOLDER.search(place.wording)
            return f"{tidy(place.wording or '')} ({numbers})" if is_worded else numbers
        match place.at:
            case x.Number(number):
                return f"{whose}{noun} {number}"
            case x.Fact(known) if known in vocabulary.PLACES and place.frame is x.Frame.OWN:
                return vocabulary.PLACES[known]
            case x.Bound(depth) if self.variables[depth][1] is place.frame:
                return self.variables[depth][0]
            case x.EndPiece(side) if side.value == place.frame.value:
                return self.number(place.at)
            case x.Arithmetic("+" | "-" as sign, x.Fact(known) as start, by) if (
                known in _THE_MOVE and not whose and noun == "step"
            ):
                distance = (
                    f"{spelt(by.value)} step{'s' * (by.value != 1)}"
                    if isinstance(by, x.Number)
                    else f"as many steps as {self.operand(by)}"
                )
                way = "beyond" if sign == "+" else "before"
                return f"the point {distance} {way} {self.place(x.Spot(place.frame, start))}"
        return f"{whose or 'the '}{noun} given by {self.operand(place.at)}"

    def located(self, where: x.Where) -> str:
        return vocabulary.ZONES[where][1] if isinstance(where, x.Zone) else f"on {self.place(where)}"

    def _owned(self, pieces: x.Pieces) -> str:
        owner = "both players'" if pieces.side is x.Side.BOTH else f"{self.who(pieces.side)}'s"
        return f"{owner} {_state(pieces)}pieces"

    # ---- Wordings

    def _worded(self, named: x.Named) -> str | None:
        found = self.wordings.of_definition(named) if self.wordings and named.wording else None
        wording = found and self._cast(found[0], named.for_opponent)
        if not (found and wording):
            return None
        words = self.fill(wording, found[1])
        # A user's wording has been read against nothing, so its meaning goes with it.
        return words if found[2] else f"{words} (that is, {self.value(named.body)})"

    def _cast(self, wording: str, for_opponent: bool) -> str | None:
        """The wording with our names for the two sides; None if it cannot safely be turned round."""
        if for_opponent and (_ONE_SIDED.search(PLACEHOLDER.sub("", wording)) or not _ROLES.search(wording)):
            return None
        own, enemy = (self.enemy, self.own) if for_opponent else (self.own, self.enemy)
        return _ROLES.sub(lambda role: enemy if role[1] == "opponent" else own, wording)


def _state(pieces: x.Pieces) -> str:
    return f"{plain(pieces.state)} " if pieces.state else ""


def _is_simple(expr: x.Expr) -> bool:
    return not any(
        isinstance(part, x.And | x.Or | x.Quantified | x.Choose | x.Arithmetic) for part in x.walk(expr)
    )


def _is_either_player(expr: x.Expr) -> bool:
    match expr:
        case x.Or(x.CanPlay(x.Side.OWN, ability, None), x.CanPlay(x.Side.ENEMY, same, None)):
            return ability == same
    return False
