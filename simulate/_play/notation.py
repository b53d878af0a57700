"""Reads a play as a person types it, and finds the legal moves that it stands for."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tablesdsl import Game, IllegalMoveError, Move, Position, TablesError
from tablesdsl._diagrams import Scene
from tablesdsl._game import game_of, rules_of
from tablesdsl._ir import COLOURS
from tablesdsl._text import listing

_STOP = r"(?:\d{1,3}|bar|hand|off)"
_ITEM = re.compile(
    rf"[\s,;]*(?:(?P<path>{_STOP}(?:\*?\s*[/–-]\s*{_STOP})+\*?)"
    r"(?:\s*\(\s*(?P<times>[1-9]\d?)\s*\)(?P<star>\*)?)?(?:\s+with\s+(?:a\s+)?(?P<die>\d{1,3}))?"
    r"|(?:name|naming)\s+(?P<named>\d{1,3})|(?P<decline>decline))(?=[\s,;.]|$)[\s,;.]*"
)
_MOST_TRIED = 3_000  # positions, in looking for another order than the one typed
_MOST_COMPARED = 4  # numbers left to play
_MOST_SHOWN = 4
NUMBERINGS = ("board", "mover")


class Numbering:
    """The board's own numbers, or the mover's, which count down along the route to 1."""

    def __init__(self, position: Position, kind: str = "board") -> None:
        board = rules_of(game_of(position)).board
        self._numbers = {point: point for point in range(1, board.points + 1)}
        self.beyond = board.points + 1  # with 0, what match records write for the bar and off
        if kind == "mover":
            route = board.routes[COLOURS.index(position.mover)]
            unvisited = [point for point in self._numbers if point not in route]
            self.beyond = len(route) + 1
            self._numbers = {point: number for number, point in enumerate(reversed(route), 1)}
            self._numbers |= {point: number for number, point in enumerate(unvisited, self.beyond + 1)}
        self._points = {number: point for point, number in self._numbers.items()}

    def point(self, number: int) -> int | None:
        return self._points.get(number)

    def called(self, place: int | str | None) -> int | str | None:
        return self._numbers[place] if isinstance(place, int) else place

    def moves(self, moves: Sequence[Move]) -> tuple[Move, ...]:
        """The moves with these numbers, to be shown and not played."""
        return tuple(replace(m, source=self.called(m.source), target=self.called(m.target)) for m in moves)

    def scene(self, scene: Scene) -> Scene:
        return replace(
            scene,
            rows=tuple(tuple(point and self._numbers[point] for point in row) for row in scene.rows),
            stacks={self.called(place) or place: stacks for place, stacks in scene.stacks.items()},
        )


class Hop(NamedTuple):
    """One piece from one place to another, by one number or several; or naming or declining a number."""

    source: int | str | None
    target: int | str | None
    hit: bool = False
    die: int | None = None
    kind: str = "move"

    def as_move(self) -> Move:
        return Move(self.source, self.target, self.die or 0, self.hit, self.kind)  # type: ignore[arg-type]

    def __str__(self) -> str:
        return str(self.as_move())


class MoveSequence(NamedTuple):
    """Some legal moves, and the position that they leave."""

    moves: tuple[Move, ...]
    after: Position

    @property
    def hits(self) -> frozenset[int | str | None]:
        return frozenset(move.target for move in self.moves if move.hit)


class Blocked(TablesError):
    """The refusal of a typed move. No legal moves answer to `hop`, once the moves of `way` are made."""

    def __init__(self, hop: Hop, way: MoveSequence) -> None:
        super().__init__(f"{hop} is not legal.")
        self.hop, self.way = hop, way


def read_dice(text: str) -> tuple[int, ...]:
    """The faces of a typed throw, highest first."""
    if not re.fullmatch(r"\d{1,3}([\s,-]+\d{1,3})*", text.strip()):
        raise TablesError("type the number on each die, as in 6-5.")
    return tuple(sorted(map(int, re.findall(r"\d+", text)), reverse=True))


def read_hops(text: str) -> list[Hop] | None:
    """None if the text is not a play."""
    hops: list[Hop] = []
    text, at = text.casefold(), 0
    while at < len(text):
        if not (item := _ITEM.match(text, at)):
            return None
        at = item.end()
        if not item["path"]:
            hops.append(
                Hop(None, None, die=int(item["named"]), kind="name")
                if item["named"]
                else Hop(None, None, kind="decline")
            )
            continue
        stops = [
            (int(stop) if stop.isdecimal() else stop, star)
            for stop, star in re.findall(rf"({_STOP})(\*?)", item["path"] + (item["star"] or ""))
        ]
        die = int(item["die"]) if item["die"] else None
        path = [
            Hop(source, target, bool(star), die) for (source, _), (target, star) in itertools.pairwise(stops)
        ]
        hops += path + [hop._replace(hit=False) for hop in path] * (int(item["times"] or 1) - 1)
    return hops or None


def _on_board(hops: list[Hop], position: Position, numbering: Numbering) -> list[Hop]:
    """The hops in board points. A number just past either end is the bar (or the hand), or off."""
    held = position.to_dict()[position.mover]
    on_bar = held["bar"] - sum(hop.source == "bar" for hop in hops)

    def place(typed: int | str | None, outside: str) -> int | str | None:
        if not isinstance(typed, int):
            return typed
        if typed in (0, numbering.beyond):
            return outside
        if (point := numbering.point(typed)) is None:
            raise TablesError(f"there is no point {typed}.")
        return point

    placed = []
    for hop in hops:
        source = place(hop.source, "hand" if held.get("hand") and on_bar <= 0 else "bar")
        on_bar -= source == "bar" != hop.source
        placed.append(hop._replace(source=source, target=place(hop.target, "off")))
    return placed


def resolve(game: Game, position: Position, hops: list[Hop], numbering: Numbering) -> tuple[Move, ...]:
    """The moves that the typed hops mean, if they come to one result.

    Of several ways, those count that hit as the stars say; then a whole play goes before a part of one,
    and fewer moves before more.
    """
    hops = _on_board(hops, position, numbering)
    try:
        ways = _follow(game, position, hops)
    except Blocked:
        if not (ways := _in_any_order(game, position, hops)):
            raise
    stars = {hop.target for hop in hops if hop.hit}

    def rank(way: MoveSequence) -> tuple[int, int, bool, int]:
        # A star on a point where nothing is hit stands for a hit on the way there.
        unmarked, spare = len(way.hits - stars), len(stars - way.hits)
        return abs(unmarked - spare), unmarked, _goes_on(position, way.after), len(way.moves)

    best = min(map(rank, ways))
    distinct = distinct_ways(game, [way for way in ways if rank(way) == best])
    if len(distinct) > 1:
        shown = [numbering.moves(way.moves) for way in distinct]
        spelt = [spell(moves, shown) for moves in shown[:_MOST_SHOWN]]
        raise TablesError(
            f"That can be played in more than one way. Type {listing((repr(s) for s in spelt), 'or')}."
        )
    return distinct[0].moves


def shortcut(game: Game, position: Position, moves: tuple[Move, ...]) -> Move | None:
    """A single move that does what all of one piece's `moves` do, and leaves a number to play."""
    if len(moves) < 2 or any(a.target != b.source or a.hit for a, b in itertools.pairwise(moves)):
        return None
    ends = moves[0].source, moves[-1].target
    direct = (
        move for move in game.moves(position) if move.kind == "move" and (move.source, move.target) == ends
    )
    return next((move for move in direct if _goes_on(position, game.apply(position, move))), None)


def spell(moves: tuple[Move, ...], among: Sequence[tuple[Move, ...]]) -> str:
    """The moves as they can be typed, with their numbers if that is needed to tell them from the others."""
    words = list(map(str, moves))
    if sum(list(map(str, other)) == words for other in among) > 1:
        words = [f"{move} with {move.die}" if move.kind == "move" else str(move) for move in moves]
    return " ".join(words)


def journeys(game: Game, start: Position, source: int | str | None) -> Iterator[MoveSequence]:
    """Every way in which one piece can go on from `source`, the shortest first."""
    ways, seen = [MoveSequence((), start)], set()
    for moves, position in ways:
        at = moves[-1].target if moves else source
        if at == "off" or position.decider != start.decider:
            continue
        for move in game.moves(position):
            if move.kind == "move" and move.source == at:
                way = MoveSequence((*moves, move), game.apply(position, move))
                if (way.after, move) not in seen:
                    seen.add((way.after, move))
                    ways.append(way)
                    yield way


def distinct_ways(game: Game, ways: Sequence[MoveSequence]) -> list[MoveSequence]:
    """The first way to each position; only one if the choice between them would make no difference."""
    distinct = [way for index, way in enumerate(ways) if all(way.after != w.after for w in ways[:index])]
    return distinct[:1] if distinct[1:] and _come_to_the_same(game, [w.after for w in distinct]) else distinct


def _follow(game: Game, start: Position, hops: list[Hop]) -> list[MoveSequence]:
    ways = [MoveSequence((), start)]
    for hop in hops:
        further: dict[object, MoveSequence] = {}
        for moves, position in ways:
            for more, after in _answers(game, position, hop) if position.decider == start.decider else ():
                way = MoveSequence(moves + more, after)
                further.setdefault((after, way.hits), way)
        if not further:
            raise Blocked(hop, ways[0])
        ways = sorted(further.values(), key=lambda way: len(way.moves))
    return ways


def _in_any_order(game: Game, start: Position, hops: list[Hop]) -> list[MoveSequence]:
    """The ways in which the pieces may take turns, as two must that both enter and go on."""
    whole: list[MoveSequence] = []
    begun, seen = [(MoveSequence((), start), Counter(hop._replace(hit=False) for hop in hops))], set()
    for (moves, position), left in begun:
        if len(begun) > _MOST_TRIED:
            raise TablesError("that cannot be played in the order typed. Type it a few moves at a time.")
        for move in game.moves(position) if position.decider == start.decider else ():
            for hop in left:
                if (hop.kind, hop.source) != (move.kind, move.source) or hop.die not in (None, move.die):
                    continue
                rest = left - Counter([hop])
                if move.target != hop.target:
                    if hop.die is not None:
                        continue
                    rest[hop._replace(source=move.target)] += 1
                way = MoveSequence((*moves, move), game.apply(position, move))
                if not rest:
                    whole.append(way)
                elif (key := (way.after, way.hits, frozenset(rest.items()))) not in seen:
                    seen.add(key)
                    begun.append((way, rest))
    return whole


def _goes_on(start: Position, after: Position) -> bool:
    return bool(after.pending) and not after.outcome and after.decider == start.decider


def _answers(game: Game, position: Position, hop: Hop) -> list[MoveSequence]:
    if hop.kind != "move":
        moves = (m for m in game.moves(position) if m.kind == hop.kind and hop.die in (None, m.die))
        return [MoveSequence((move,), game.apply(position, move)) for move in moves]
    ways = [
        way
        for way in journeys(game, position, hop.source)
        if way.moves[-1].target == hop.target
        and (hop.die is None or [move.die for move in way.moves] == [hop.die])
    ]
    if not ways and hop.die:
        with suppress(IllegalMoveError):  # a move that wins may be allowed without being listed
            move = hop._replace(hit=False).as_move()
            return [MoveSequence((move,), game.apply(position, move))]
    return ways


def _come_to_the_same(game: Game, positions: list[Position]) -> bool:
    """Whether they differ only in numbers left that would make no difference."""
    if not all(p.pending and p.to_dict() == positions[0].to_dict() for p in positions):
        return False
    if len(positions[0].pending) > _MOST_COMPARED:
        return False
    return len({frozenset(play.result for play in game.plays(position)) for position in positions}) == 1
