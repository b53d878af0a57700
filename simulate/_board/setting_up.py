"""The board as a place to set out a position by hand, and to copy it out as an example."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from simulate._board.view import (
    Control,
    Mode,
    Picture,
    Place,
    View,
    route_words,
    spot_key,
    title_of,
    unknown_action,
)
from simulate._play import read_dice
from tablesdsl import Game, Position, TablesError
from tablesdsl._diagrams import state_scene, throw_words
from tablesdsl._english import sentence
from tablesdsl._examples import pile_words
from tablesdsl._game import engine_of, game_of, read_piles, read_throw, rules_of, side_of, state_of
from tablesdsl._ir import COLOURS, FREE, SecondPass, SlotPlace, on_board

_MOVE, _REMOVE = "Move a piece", "Take a piece away"
_AGAIN = ", on its second pass"
_COUNTER = "counter "  # and its holder and name, as the action of a field


class Piece(NamedTuple):
    """A piece of one side, in one state, on one place."""

    side: int
    state: str
    place: SlotPlace


class SettingUp:
    """A position in the making. It may be impossible along the way, and then the board says why."""

    def __init__(
        self,
        position: Position,
        play: Callable[[Game, Position, tuple[int, ...]], Mode],
        back: Mode,
    ) -> None:
        self._game, self._play, self._back = game_of(position), play, back
        self._rules = rules = rules_of(self._game)
        self._pieces = _pieces_of(position)
        self._mover = COLOURS[state_of(position).thrower] if position.pending else position.mover
        self._dice, self._vars = position.dice if position.pending else (), position.vars
        # Where the pieces lie that are not on the board.
        self._reserve = "hand" if "hand" in rules.holdings and "off" not in rules.holdings else "off"
        self._kinds = {
            f"Add {colour}{f' {state}' * (state != FREE)}{_AGAIN * again}": (side, state, again)
            for again in (False, True)[: rules.board.passes]
            for state in rules.states
            for side, colour in enumerate(COLOURS)
        }
        self._tool = _MOVE
        self._held: Piece | None = None

    def act(self, action: str, value: str) -> Mode:
        held, self._held = self._held, None
        match action:
            case "click":
                self._click(value, held)
            case "drag":
                source, _, target = value.partition("/")
                self._move(self._top(source), target)
            case "drop":
                pass
            case "tool" if value in (_MOVE, _REMOVE, *self._kinds):
                self._tool = value
            case "clear":
                self._pieces = Counter(Piece(p.side, FREE, self._reserve) for p in self._pieces.elements())
                self._tool = next(iter(self._kinds))
            case "reset":
                self._pieces, self._vars = _pieces_of(self._game.start()), self._game.start().vars
            case "mover":
                self._mover = COLOURS[side_of(value)]
            case "throw":
                self._dice = read_throw(self._rules, read_dice(value)) if value.strip() else ()
            case "play":
                return self._play(self._game, self.position, self._dice)
            case "cancel":
                return self._back
            case _ if action.startswith(_COUNTER):
                self._set_counter(action.removeprefix(_COUNTER), value.strip())
            case _:
                raise unknown_action(action)
        return self

    def view(self) -> View:
        picture, held = self._picture(), self._held
        try:
            example, fault = example_text(self.position, self._dice), []
        except TablesError as error:
            example, fault = "", [f"Not yet a position of this game. {sentence(str(error))}"]
        return View(
            title_of(self._game),
            route_words(self._game),
            picture,
            "Setting up. "
            + ("Click a piece, and then its place." if self._tool == _MOVE else "Click a place."),
            picture.spots({spot_key(on_board(held.place), held.side): "selected"} if held else {}),
            [
                Control("button", "tool", t, t, pressed=t == self._tool)
                for t in (_MOVE, *self._kinds, _REMOVE)
            ],
            [
                Control("button", "clear", "Empty the board"),
                Control("button", "reset", "Starting position"),
                Control("button", "play", "Play from here", enabled=not fault),
                Control("button", "cancel", "Cancel"),
            ],
            [*self._fields(), Control("text", "example", "As an example", example)],
            fault,
        )

    def _fields(self) -> Iterator[Control]:
        yield Control("menu", "mover", "Who throws", self._mover, [(c, c.title()) for c in COLOURS])
        yield Control("field", "throw", "The throw, if known", throw_words(self._dice))
        for holder, values in self._vars.items():
            for name, value in values.items():
                yield Control("field", f"{_COUNTER}{holder} {name}", f"{holder.title()}'s {name}", str(value))

    def _set_counter(self, key: str, value: str) -> None:
        holder, _, name = key.partition(" ")
        if name not in self._vars.get(holder, {}):
            raise unknown_action(key)
        if not (value.isdecimal() and len(value) < 10):
            raise TablesError(f"{name} must be a whole number, not {value!r}.")
        self._vars[holder][name] = int(value)

    def _click(self, key: str, held: Piece | None) -> None:
        if self._tool == _REMOVE:
            piece = self._top(key)
            self._swap(piece, Piece(piece.side, FREE, self._reserve))
        elif self._tool != _MOVE:
            side, state, again = self._kinds[self._tool]
            place = self._slot(side, self._picture().place_of(key), again)
            spares = (Piece(side, FREE, tray) for tray in (self._reserve, "hand") if tray != place)
            if not (spare := next(filter(self._pieces.get, spares), None)):
                raise TablesError(f"{COLOURS[side].title()} has no piece to spare. Take one away first.")
            self._swap(spare, Piece(side, state, place))
        elif held:
            self._move(held, key)
        else:
            self._held = self._top(key)

    def _move(self, piece: Piece, key: str) -> None:
        place = self._picture().place_of(key)
        if place != on_board(piece.place):
            self._swap(piece, Piece(piece.side, piece.state if isinstance(place, int) else FREE, place))

    def _slot(self, side: int, place: Place, again: bool) -> SlotPlace:
        if not again:
            return place
        if isinstance(place, str) or SecondPass(place) not in self._rules.board.slot_of[side]:
            raise TablesError(f"{COLOURS[side].title()} does not pass there twice.")
        return SecondPass(place)

    def _swap(self, old: Piece, new: Piece) -> None:
        self._pieces = self._pieces - Counter([old]) + Counter([new])

    def _top(self, key: str) -> Piece:
        picture = self._picture()
        place, stacks = picture.place_of(key), picture.stacks_at(key)
        if not stacks:
            raise TablesError("there is no piece there.")
        there = [p for p in self._pieces if (p.side, on_board(p.place)) == (stacks[-1].side, place)]
        return max(there, key=lambda piece: piece.state == stacks[-1].state)

    def _table(self) -> dict[str, dict[str, Any]]:
        table: dict[str, dict[str, Any]] = {colour: {} for colour in COLOURS}
        for (side, state, place), count in self._pieces.items():
            table[COLOURS[side]].setdefault(state, {})[str(place)] = count
        return table

    @property
    def position(self) -> Position:
        return self._game.position(self._table(), self._mover, self._vars)

    def _picture(self) -> Picture:
        state = engine_of(self._game).start(0, read_piles(self._rules, self._table()))
        picture = Picture(state_scene(self._rules, state))
        picture.add_dice(self._game, self._dice, side_of(self._mover), ())
        return picture


def example_text(position: Position, dice: tuple[int, ...]) -> str:
    """It expects nothing, since what should follow is for the source to say."""
    game = game_of(position)
    readings, usual = game.ruleset.readings, game.start().vars
    given = [f"{name} is {value}" for name, value in game.readings.items() if value != readings[name].default]
    lines = [f"given {' and '.join(given)}"] * bool(given)
    lines += (f"{colour} has {', '.join(pile_words(side))}" for colour, side in position.to_dict().items())
    lifetimes = {counter.name: counter.lifetime for counter in rules_of(game).counters}
    for holder, values in position.vars.items():
        for name, value in values.items():
            whose = f"{holder}'s" if holder in COLOURS else lifetimes[name]
            lines += [f"{whose} {name} is {value}"] * (value != usual[holder][name])
    throw = f"{position.mover} throws {throw_words(dice or rules_of(game).throws[-1])}"
    lines.append(throw if dice else f"# Add the throw, as in: {throw}")
    lines.append("# Add what the source says must follow, as in: expect legal 1/7")
    return "".join(['example "A position" {\n', *(f"  {line}\n" for line in lines), "}"])


def _pieces_of(position: Position) -> Counter[Piece]:
    rules, counts = rules_of(game_of(position)), iter(state_of(position).counts)
    slots = (Piece(s, state, p) for s in (0, 1) for state in rules.states for p in rules.board.places[s])
    return +Counter(dict(zip(slots, counts, strict=True)))
