"""All that the board shows at one moment. board.js has the same types, and draws them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from tablesdsl import Game, Move, Position, TablesError
from tablesdsl._diagrams import HOLDINGS, Scene, Stack, describe_stack, position_scene, wooden_drawing
from tablesdsl._english import runs
from tablesdsl._game import game_of, rules_of, state_of
from tablesdsl._ir import COLOURS

Place: TypeAlias = int | str
Light: TypeAlias = Literal["", "source", "selected", "target"]


@dataclass(frozen=True)
class Control:
    """A button, menu or field. Using it sends its `action` with its value."""

    kind: Literal["button", "menu", "field", "slider", "text"]
    action: str
    label: str
    value: str = ""
    options: Sequence[tuple[str, str]] = ()  # of a menu: each value, and its words
    most: int = 0  # of a slider
    enabled: bool = True
    pressed: bool | None = None  # of a button that stays down


@dataclass(frozen=True)
class Hotspot:
    """A place that can be clicked."""

    key: str
    label: str
    box: tuple[float, ...]  # left, top, width and height, in hundredths of the picture
    light: Light


class Picture:
    """A scene on the wooden board, with the dice and the last moves."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self._drawing = scene, wooden_drawing(scene)
        self._parts = [self._drawing.pieces(*pile) for pile in scene.stacks.items()]
        points = sorted(point for row in scene.rows for point in row if point)
        self._places: dict[str, tuple[Place, int]] = {spot_key(point, 0): (point, 0) for point in points}
        self._places |= {spot_key(tray, side): (tray, side) for tray in scene.holdings for side in (0, 1)}

    @classmethod
    def of(cls, position: Position) -> Picture:
        picture, state = cls(position_scene(position)), state_of(position)
        picture.add_dice(game_of(position), position.dice, state.thrower, position.pending)
        return picture

    def add_dice(self, game: Game, faces: Sequence[int], side: int, left: Sequence[int]) -> None:
        """A die is dimmed once its number is played, where the numbers are those of the dice."""
        are_sticks = set(rules_of(game).dice.faces) == {0, 1}
        are_numbers = bool(left) and set(left) <= set(faces) and not are_sticks
        spent = [are_numbers and faces[:i].count(face) >= left.count(face) for i, face in enumerate(faces)]
        self._parts.append(self._drawing.dice(faces, spent, side, are_sticks))

    def add_arrow(self, side: int, move: Move) -> None:
        if move.source and move.target:
            self._parts.append(self._drawing.arrow(side, move.source, move.target))

    def svg(self, caption: str = "") -> str:
        return self._drawing.frame("".join(self._parts), self.scene.describe(), caption)

    def spots(self, lights: Mapping[str, Light]) -> list[Hotspot]:
        width, height = self._drawing.size
        spots = []
        for key, (place, side) in self._places.items():
            x, y, across, down = self._drawing.box(place, side)
            box = tuple(round(100 * n, 2) for n in (x / width, y / height, across / width, down / height))
            spots.append(Hotspot(key, self._describe(key), box, lights.get(key, "")))
        return spots

    def place_of(self, key: str) -> Place:
        if key not in self._places:
            raise TablesError(f"this board has no place {key!r}.")
        return self._places[key][0]

    def stacks_at(self, key: str) -> list[Stack]:
        """Those of a point, or of one side's tray."""
        place = self.place_of(key)
        return [stack for stack in self.scene.stacks.get(place, ()) if spot_key(place, stack.side) == key]

    def _describe(self, key: str) -> str:
        place, side = self._places[key]
        held = "; ".join(
            f"{COLOURS[stack.side].title()} has {describe_stack(stack, place)}"
            for stack in self.stacks_at(key)
        )
        if isinstance(place, str):
            return held or f"{COLOURS[side].title()} has none {HOLDINGS[place]}"
        mark = self.scene.marks.get(place)
        return (held or f"Point {place}, empty") + (f" ({mark})" if mark else "")


@dataclass
class View:
    """The picture, and the words and controls round it."""

    title: str
    detail: str
    picture: Picture
    status: str
    spots: Sequence[Hotspot] = ()
    choices: Sequence[Control] = ()  # what can be done now, other than by clicking a place
    tools: Sequence[Control] = ()
    panel: Sequence[Control] = ()
    notice: Sequence[str] = ()
    lists: Sequence[tuple[str, Sequence[str]]] = ()  # each with its heading
    log: Sequence[str] = ()
    caption: str = ""  # what a still picture must say besides the status
    is_refusal: bool = False  # whether the notice says why something was not done
    is_waiting: bool = False  # for an agent, which plays when the browser sends "go on"


class Mode(Protocol):
    """One use of the board: playing, replaying, or setting up."""

    @property
    def position(self) -> Position: ...

    def view(self) -> View: ...

    def act(self, action: str, value: str) -> Mode:
        """Does what a control asks, and returns the mode that the board is then in."""


def spot_key(place: Place | None, side: int) -> str:
    return str(place) if isinstance(place, int) else f"{COLOURS[side]} {place}"


def route_words(game: Game) -> str:
    routes = zip(COLOURS, rules_of(game).board.routes, strict=True)
    return " ".join(f"{colour.title()} travels {', then '.join(runs(route))}." for colour, route in routes)


def title_of(game: Game) -> str:
    changed = game.label.partition(":")[2].replace(",", ", ")
    return game.ruleset.title + f" ({changed})" * bool(changed)


def unknown_action(action: str) -> TablesError:
    return TablesError(f"'{action}' cannot be done now.")
