"""The facts of a game in English: equipment, routes, set-up, opening and series."""

from __future__ import annotations

import itertools
from typing import assert_never

from tablesdsl._english.phrases import Phraser
from tablesdsl._english.vocabulary import ZONES
from tablesdsl._english.words import counted, numbered, plain, quoted, runs
from tablesdsl._ir import Board, clauses as c, expressions as x, on_board
from tablesdsl._lower import Environment, written_piles
from tablesdsl._resolve import ResolvedRule
from tablesdsl._text import listing


def fact_sentence(fact: c.Clause, board: Board | None, say: Phraser) -> str:
    """`board` is None if the routes are unknown."""
    match fact:
        case c.Points(_, count, _, grid, markings) if grid:
            marked = (
                f' {numbered("Point", points)} {"have" if points[1:] else "has"} the mark "{name}".'
                for name, points in markings
            )
            rows_drawn = counted(len(grid), "row")
            return f"The board has {counted(count, 'point')}, as squares in {rows_drawn}.{''.join(marked)}"
        case c.Points(_, count, row):
            rows, rest = divmod(count, row)
            if count == 1:
                return "The board has one point."
            more = f" and one of {rest}" if rest else ""
            return f"The board has {count} points, in {counted(rows, 'row')} of {row}{more}."
        case c.PieceCount(_, count):
            return f"Each player has {count} piece{'s' * (count != 1)}."
        case c.Dice(_, count, (0, 1)):
            lots = counted(count, "two-sided die", "two-sided dice")
            return f"The game is played with {lots}, such as sticks: one side counts 1, and the other 0."
        case c.Dice(_, count, faces):
            marks = listing(["a blank (which gives no number)"] * faces.count(0) + runs(filter(None, faces)))
            return f"The game is played with {counted(count, 'die', 'dice')}, marked {marks}."
        case c.Route(_, colour, points):
            way = ", then ".join(runs(points))
            return f"{colour.title()}'s route is point{'s' * (len(points) > 1)} {way}."
        case c.Setup():
            return _setup(fact, board)
        case c.Opening():
            return _opening(fact, say)
        case c.SeriesTarget(_, points, at_once):
            when = "the moment that a player has" if at_once else "after the game in which a player reaches"
            return f"A match is a series of games. It is won {when} {points} point{'s' * (points != 1)}."
        case c.SeriesRotation(_, games):
            return f"The games go in rotation: {listing(games)}. The rules above are those of the first."
        case c.WinnerOpens():
            return "The winner of one game begins the next."
        case c.ReplayDraws():
            return "A drawn game is played again."
        case c.SeriesCounts(_, counter):
            return f"What goes towards the match is each player's {quoted(counter)} count."
    assert not isinstance(fact, c.PlayClause)
    assert_never(fact)


def unplaced_setup(entry: ResolvedRule, env: Environment, say: Phraser) -> str:
    """A set-up as its file gives it, for a game whose board, routes or number of pieces is unknown."""
    phrases = []
    for amount, state, place, is_spread in written_piles(entry, env):
        count = {"all": "all the", "rest": "the rest of the"}.get(amount, amount)
        pieces = f"{plain(state) + ' ' if state else ''}piece{'s' * (count != '1')}"
        where = f"on each of {say.place(place)}" if is_spread else say.located(place)
        phrases.append(f"{count} {pieces} {where}")
    return f"{entry.name.partition('_')[0].title()} starts with {listing(phrases)}."


def _setup(setup: c.Setup, board: Board | None) -> str:
    route = board.places[c.COLOURS.index(setup.colour)][1 : board.off_slot] if board else ()
    phrases = []
    for (count, state, zone), piles in itertools.groupby((pile for pile in setup.piles if pile.count), _kind):
        places = [pile.place for pile in piles]
        points = [point for point in map(on_board, places) if isinstance(point, int)]
        pieces = f"{count} {'' if state == x.FREE else plain(state) + ' '}piece{'s' * (count != 1)}"
        if zone:
            phrases.append(f"{pieces} {ZONES[x.Zone(zone)][1]}")
            continue
        steps = [route.index(place) + 1 for place in places if place in route]
        gloss = f" ({numbered('step', steps)})" if len(steps) == len(points) else ""
        phrases.append(f"{pieces} on {'each of ' * (len(points) > 1)}{numbered('point', points)}{gloss}")
    body = "; ".join(phrases) if any(" and " in phrase for phrase in phrases) else listing(phrases)
    return f"{setup.colour.title()} starts with {body}."


def _kind(pile: c.Pile) -> tuple[int, str, str]:
    return pile.count, pile.state, pile.place if isinstance(pile.place, str) else ""


def _opening(opening: c.Opening, say: Phraser) -> str:
    if opening.first:
        return f"{opening.first.title()} begins."
    if opening.play == "both dice":
        return "Each player throws one die, again if they tie. The higher begins, by playing those two dice."
    rank = f" Throws are ranked by {say.number(opening.rank)}." if opening.rank else ""
    play = "by playing that throw" if opening.play == "that throw" else "with a fresh throw"
    return f"Each player throws, again if they tie. The higher begins, {play}.{rank}"
