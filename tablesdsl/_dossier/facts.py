"""Tests about the rules: equipment, routes, set-up, opening, and what a throw gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from tablesdsl._english import consecutive
from tablesdsl._examples import pieces_of, pile_words
from tablesdsl._game import Game, engine_of, read_throw, rules_of
from tablesdsl._ir import clauses as c
from tablesdsl._lower import examples as ex
from tablesdsl._reference import State
from tablesdsl._resolve import colours_of
from tablesdsl._syntax import Node, parts_of
from tablesdsl._text import listing

C = TypeVar("C", bound=c.Clause)

_OPENING_PLAYS = {
    "playing both die": "both dice",
    "playing that throw": "that throw",
    "throwing afresh": "fresh",
}
_PLAY_WORDS = {"both dice": "plays both dice", "that throw": "plays that throw", "fresh": "throws afresh"}


class Unknown(Exception):
    """The ruleset is a fragment, and leaves the matter open."""


class FactChecker:
    """The tests of rules, one method each. A method gives what the rules say instead, or None."""

    def __init__(self, clauses: Sequence[c.Clause], game: Game | None) -> None:
        """A fragment has no `game`."""
        self._clauses = clauses
        self._game = game

    @property
    def game(self) -> Game:
        if self._game is None:
            raise Unknown
        return self._game

    def stated(self, kind: type[C], colour: str | None = None) -> C:
        for clause in self._clauses:
            if isinstance(clause, kind) and getattr(clause, "colour", None) == colour:
                return clause
        raise Unknown

    def points(self, test: Node) -> str | None:
        board, row = self.stated(c.Points), _numbers(test.parts[1])
        is_met = board.count in _numbers(test.parts[0]) and row in ([], [board.row])
        return None if is_met else f"the board has {board.count} points in rows of {board.row}"

    def pieces(self, test: Node) -> str | None:
        count = self.stated(c.PieceCount).count
        return None if count in _numbers(test.parts[0]) else f"a side has {count} pieces"

    def dice(self, test: Node) -> str | None:
        dice, (counts, faces) = self.stated(c.Dice), test.parts
        if counts and dice.count not in _numbers(counts):
            return f"a throw has {dice.count} {'die' if dice.count == 1 else 'dice'}"
        is_met = not faces or sorted(_runs(faces, len(dice.faces) + 1)) == [*dice.faces]
        return None if is_met else f"the faces are {listing(dice.faces)}"

    def dice_matter(self, test: Node) -> str | None:
        states = map(self._thrown, rules_of(self.game).distinct_throws)
        effects = ((state.tokens, state.counts, state.phase) for state in states)
        usual = next(effects)
        is_met = any(other != usual for other in effects)
        return None if is_met else "every throw gives the same numbers to play"

    def route(self, test: Node) -> str | None:
        for colour in colours_of(test.parts[0]):
            points = self.stated(c.Route, colour).points
            if list(points) != _runs(test.parts[1], len(points) + 1):
                return f"{colour} travels {_as_runs(points)}"
        return None

    def setup(self, test: Node) -> str | None:
        """Pieces count where they stand, whatever their state."""
        start = self.game.start().to_dict()
        for colour, wanted in pieces_of(ex.Placement(test.span, *test.parts), self.game).items():
            if (found := _by_place(start[colour])) != _by_place(wanted):
                return f"{colour} starts with {listing(pile_words(found))}"
        return None

    def begins(self, test: Node) -> str | None:
        first = rules_of(self.game).opening.first
        return None if first == test.parts[0].phrase else f"{first or 'the higher throw'} begins"

    def throw_off(self, test: Node) -> str | None:
        opening, play = rules_of(self.game).opening, test.parts[0]
        if opening.first:
            return f"{opening.first} always begins"
        is_met = not play or _OPENING_PLAYS[play.phrase] == opening.play
        return None if is_met else f"the winner of the throw-off {_PLAY_WORDS[opening.play]}"

    def gives(self, test: Node) -> str | None:
        state = self._thrown(read_throw(rules_of(self.game), _numbers(test.parts[0])))
        given = [token.value for token in state.tokens for _ in range(token.left)]
        return None if sorted(given) == sorted(_numbers(test.parts[1])) else f"it gives {listing(given)}"

    def match(self, test: Node) -> str | None:
        for target in rules_of(self.game).all(c.SeriesTarget):
            is_met = target.points in _numbers(test.parts[0])
            return None if is_met else f"a match is to {target.points} points"
        return "there is no match, only single games"

    def _thrown(self, faces: tuple[int, ...]) -> State:
        engine = engine_of(self.game)
        return engine.thrown(engine.start(0), faces)


def _numbers(node: Node | None) -> list[int]:
    return [int(word.text) for word in parts_of(node)]


def _runs(node: Node, enough: int) -> list[int]:
    """It stops once it has `enough` numbers, since a short file can name more than memory holds."""
    numbers: list[int] = []
    for run in node.parts:
        first, last = (int((end or run.parts[0]).text) for end in run.parts)
        numbers += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        if len(numbers) >= enough:
            break
    return numbers


def _as_runs(points: Iterable[int]) -> str:
    return ", ".join(f"{run[0]}..{run[-1]}" if run[1:] else str(run[0]) for run in consecutive(points))


def _by_place(side: Mapping[str, int | Mapping[str, int]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for place, held in side.items():
        counts += Counter({place: held} if isinstance(held, int) else held)
    return counts
