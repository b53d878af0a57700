"""Reads a play as a person types it, and finds the legal moves that it stands for."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tablesdsl import Game, Move, Position, TablesError
from tablesdsl._errors import listing

_STOP = r"(?:\d{1,3}|bar|hand|off)"
_ITEM = re.compile(
    rf"[\s,;]*(?:(?P<path>{_STOP}(?:\*?\s*[/-]\s*{_STOP})+\*?)(?:\s*\((?P<times>[1-9]\d?)\))?(?:\s+with\s+(?:a\s+)?(?P<die>\d{{1,3}}))?"
    r"|(?:name|naming)\s+(?P<named>\d{1,3})|(?P<decline>decline))(?=[\s,;.]|$)[\s,;.]*"
)
_MOST_REORDERED = 4  # moves of a play that are tried in other orders than the one typed
_MOST_SHOWN = 4


class Hop(NamedTuple):
    """One piece from one place to another, by one number or several; or naming or declining a number."""

    source: int | str | None
    target: int | str | None
    hit: bool = False
    die: int | None = None
    kind: str = "move"

    def __str__(self) -> str:
        return str(Move(self.source, self.target, self.die or 0, self.hit, self.kind))  # type: ignore[arg-type]


class Way(NamedTuple):
    moves: tuple[Move, ...]
    after: Position


class Blocked(TablesError):
    """No legal moves answer to `hop`, once the moves of `way` are made."""

    def __init__(self, hop: Hop, way: Way) -> None:
        super().__init__(f"{hop} is not legal.")
        self.hop, self.way = hop, way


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
            for stop, star in re.findall(rf"({_STOP})(\*?)", item["path"])
        ]
        die = int(item["die"]) if item["die"] else None
        path = [
            Hop(source, target, bool(star), die) for (source, _), (target, star) in itertools.pairwise(stops)
        ]
        hops += path + [hop._replace(hit=False) for hop in path] * (int(item["times"] or 1) - 1)
    return hops or None


def resolve(game: Game, position: Position, hops: list[Hop]) -> tuple[Move, ...]:
    """The moves meant: the fewest that do it, if they come to one result."""
    try:
        ways = _follow(game, position, hops)
    except Blocked:
        orders = dict.fromkeys(itertools.permutations(hops)) if len(hops) <= _MOST_REORDERED else ()
        ways = [way for order in orders for way in _follow_if_legal(game, position, list(order))]
        if not ways:
            raise
    fewest = min(len(way.moves) for way in ways)
    distinct = list({way.after: way for way in reversed(ways) if len(way.moves) == fewest}.values())[::-1]
    if len(distinct) > 1 and not _come_to_the_same(game, [way.after for way in distinct]):
        spelt = [spell(way.moves, [other.moves for other in distinct]) for way in distinct[:_MOST_SHOWN]]
        raise TablesError(
            f"That can be played in more than one way. Type {listing((repr(s) for s in spelt), 'or')}."
        )
    return distinct[0].moves


def spell(moves: tuple[Move, ...], among: Sequence[tuple[Move, ...]]) -> str:
    """The moves as they can be typed, with their numbers if that is needed to tell them from the others."""
    words = list(map(str, moves))
    if sum(list(map(str, other)) == words for other in among) > 1:
        words = [f"{move} with {move.die}" if move.kind == "move" else str(move) for move in moves]
    return " ".join(words)


def journeys(game: Game, start: Position, source: int | str | None) -> Iterator[Way]:
    """Every way in which one piece can go on from `source`, the shortest first."""
    ways, seen = [Way((), start)], set()
    for moves, position in ways:
        at = moves[-1].target if moves else source
        if at == "off" or position.decider != start.decider:
            continue
        for move in game.moves(position):
            if move.kind == "move" and move.source == at:
                way = Way((*moves, move), game.apply(position, move))
                if (way.after, move) not in seen:
                    seen.add((way.after, move))
                    ways.append(way)
                    yield way


def _follow(game: Game, start: Position, hops: list[Hop]) -> list[Way]:
    ways = [Way((), start)]
    for hop in hops:
        further: dict[Position, Way] = {}
        for moves, position in ways:
            for more, after in _answers(game, position, hop) if position.decider == start.decider else ():
                further.setdefault(after, Way(moves + more, after))
        if not further:
            raise Blocked(hop, ways[0])
        ways = sorted(further.values(), key=lambda way: len(way.moves))
    return ways


def _follow_if_legal(game: Game, start: Position, hops: list[Hop]) -> list[Way]:
    try:
        return _follow(game, start, hops)
    except Blocked:
        return []


def _answers(game: Game, position: Position, hop: Hop) -> list[Way]:
    if hop.kind != "move":
        moves = (m for m in game.moves(position) if m.kind == hop.kind and hop.die in (None, m.die))
        return [Way((move,), game.apply(position, move)) for move in moves]
    ways = [
        way
        for way in journeys(game, position, hop.source)
        if way.moves[-1].target == hop.target
        and (hop.die is None or [move.die for move in way.moves] == [hop.die])
    ]
    # A star can choose between ways, but one too many is only a slip of notation.
    return [way for way in ways if hop.hit and any(move.hit for move in way.moves)] or ways


def _come_to_the_same(game: Game, positions: list[Position]) -> bool:
    """Whether they differ only in numbers left that would make no difference."""
    if not all(p.pending and p.to_dict() == positions[0].to_dict() for p in positions):
        return False
    if len(positions[0].pending) > _MOST_REORDERED:
        return False
    return len({frozenset(play.result for play in game.plays(position)) for position in positions}) == 1
