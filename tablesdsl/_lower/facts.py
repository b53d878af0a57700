"""The facts of a game to IR: board, pieces, dice, routes, set-up, opening and series."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Span, combine_errors
from tablesdsl._ir import Board, SecondPass, SlotPlace, clauses as c, expressions as x
from tablesdsl._lower.environment import Environment, int_literal
from tablesdsl._lower.expressions import number, where
from tablesdsl._lower.values import constant
from tablesdsl._resolve import ResolvedRule, Space, Variant
from tablesdsl._syntax import Node, Word, nodes_in, text_of

_NEEDED = {
    "board": ("how many points the board has", "topic equipment { 24 points }"),
    "pieces": ("how many pieces a side has", "topic equipment { 15 pieces }"),
    "dice": ("how many dice are thrown", "topic equipment { 2 dice }"),
    "white_route": ("White's route", "topic routes { white travels 1..24 }"),
    "black_route": ("Black's route", "topic routes { black travels 24..1 }"),
    "white_start": ("where White's pieces start", "topic setup { white has all on step 1 }"),
    "black_start": ("where Black's pieces start", "topic setup { black has all on step 1 }"),
}


def has_equipment(entries: Iterable[ResolvedRule]) -> bool:
    """Whether there are facts enough for the other rules to have a meaning."""
    return set(_NEEDED) <= {entry.name for entry in entries if entry.is_fact}


def lower_equipment(
    entries: Mapping[str, ResolvedRule], top: Span
) -> tuple[dict[str, c.Clause], Board, c.Dice]:
    """The facts that every other rule is read against, by name."""
    missing = [
        RulesetError(f"the ruleset never says {what}. Add, for example: {example}", top)
        for name, (what, example) in _NEEDED.items()
        if name not in entries or not entries[name].is_fact
    ]
    if len(missing) == len(_NEEDED):
        advice = "Begin with 'extends standard' for a plain game, or let 'tablesdsl new NAME' write a file."
        raise RulesetError(
            f"this file states no game: no board, pieces, dice, routes or start. {advice}", top
        )
    if missing:
        raise combine_errors(missing)
    points = _points(entries["board"].node)
    size = points.count
    pieces = c.PieceCount(
        "pieces", int_literal(entries["pieces"].node.parts[0], 1, _limits.PIECES, "the number of pieces")
    )
    dice = _dice(entries["dice"].node)
    white, black = (_route(entries[f"{colour}_route"].node, colour, size) for colour in c.COLOURS)
    if len(white.points) != len(black.points):
        lengths = f"White's has {len(white.points)} steps and Black's {len(black.points)}"
        raise RulesetError(
            f"the two routes must be equally long; {lengths}.", entries["black_route"].node.span
        )
    if len(set(white.points)) != len(set(black.points)):
        message = "the two routes must pass equally many points twice."
        raise RulesetError(message, entries["black_route"].node.span)
    facts: dict[str, c.Clause] = {fact.rule: fact for fact in (points, pieces, dice, white, black)}
    return facts, Board(size, (white.points, black.points)), dice


def lower_fact(entry: ResolvedRule, pieces: int, env: Environment) -> c.Clause:
    parts = entry.node.parts
    match entry.node.kind:
        case "setup":
            side = int(entry.name.startswith("black"))
            piles = lower_piles(parts[1], side, pieces, env, lent_route=_lent_route(entry, side, env))
            return c.Setup(entry.name, c.COLOURS[side], piles)
        case "begins":
            if parts[0].phrase not in c.COLOURS:
                raise RulesetError(
                    "only one player can begin: 'white', 'black' or 'higher throw'.", parts[0].span
                )
            return c.Opening(entry.name, parts[0].phrase)
        case "throw_off":
            return _throw_off(entry, env)
        case "series_games":
            return c.SeriesRotation(entry.name, tuple(word.text for word in parts))
        case "series_target":
            return c.SeriesTarget(
                entry.name, int_literal(parts[0], 1, 10_000, "a match's total"), bool(parts[1])
            )
        case "series_opener":
            return c.WinnerOpens(entry.name)
        case "series_replay":
            return c.ReplayDraws(entry.name)
    env.context.mentions.append(("counter", parts[0]))
    return c.SeriesCounts(entry.name, parts[0].text)


def _lent_route(setup: ResolvedRule, side: int, env: Environment) -> tuple[int, ...]:
    """The route in the game that a set-up is borrowed from; none if it is not borrowed."""
    variant, donor = env.context.variant, setup.scope
    names_points = any(
        node.kind == "second_pass" or (node.kind == "frame" and node.phrase == "points")
        for node in setup.node.walk()
    )
    if donor is variant.root or not names_points:
        return ()
    shared = {name: variant.space.reading(donor, name) for name in donor.readings}
    choices = {name: variant.value(reading) for name, reading in shared.items() if reading}
    for entry in Variant(donor, Space(donor), choices).entries:
        if entry.name == f"{c.COLOURS[side]}_route" and entry.is_fact:
            return _runs(entry.node.parts[1], 1, _limits.POINTS, "on this board a point")
    return ()


class WrittenPile(NamedTuple):
    """A pile of a set-up as its file gives it, before the board and the number of pieces are known."""

    amount: str
    state: str | None
    place: x.Where
    is_spread: bool  # so many on each of the places


def written_piles(setup: ResolvedRule, env: Environment) -> list[WrittenPile]:
    piles = []
    for amount, state, located in (pile.parts for pile in setup.node.parts[1].parts):
        if located.kind == "second_pass":  # a place cannot tell the passes apart, so the state does
            point = x.Spot(x.Frame.BOARD, x.Number(int_literal(located.parts[0])))
            returning = f"returning {state.text}" if state else "returning"
            piles.append(WrittenPile(amount.phrase, returning, point, False))
            continue
        is_spread = located.kind == "each_place"
        place = where(located.parts[0] if is_spread else located, env)
        piles.append(WrittenPile(amount.phrase, text_of(state), place, is_spread))
    return piles


def lower_piles(
    node: Node,
    side: int,
    pieces: int,
    env: Environment,
    in_example: bool = False,
    lent_route: tuple[int, ...] = (),
) -> tuple[c.Pile, ...]:
    """`all` and `the rest` stand for the pieces that no other pile takes.

    In an example a bare number is a board point, and pieces may have changed sides.
    A point of the `lent_route` stands for the same step of this game's route.
    """
    for named in nodes_in(node, "named_amount"):
        raise RulesetError("in an example, write the number of pieces in figures.", named.span)
    piles = [
        (
            int_literal(amount.parts[0]) if amount.phrase.isdecimal() else None,
            env.state(state) or x.FREE,
            place,
        )
        for amount, state, located in (pile.parts for pile in node.parts)
        for place in _pile_places(located, side, env, in_example, lent_route)
    ]
    counts = [count for count, _, _ in piles]
    placed = sum(filter(None, counts))
    if counts.count(None) > 1:
        raise RulesetError("only one pile can take 'all' or 'the rest'.", node.span)
    miscount = f"this sets out {placed} pieces, and a side has {pieces}."
    if placed > (2 * pieces if in_example and None not in counts else pieces):
        raise RulesetError(miscount, node.span)
    if placed < pieces and None not in counts and not in_example:
        raise RulesetError(f"{miscount} Say where the others are, as in 'the rest in hand'.", node.span)
    return tuple(c.Pile(pieces - placed if n is None else n, state, place) for n, state, place in piles)


def _pile_places(
    node: Node, side: int, env: Environment, in_example: bool, lent_route: tuple[int, ...]
) -> tuple[SlotPlace, ...]:
    board = env.context.board
    if node.kind == "second_pass":
        again = SecondPass(int_literal(node.parts[0]))
        lent_steps = [step for step, point in enumerate(lent_route, 1) if point == again.point]
        if len(lent_steps) == 2:
            if lent_steps[1] > board.steps:
                raise RulesetError(
                    f"this is step {lent_steps[1]}, and this route has {board.steps}.", node.span
                )
            return (board.places[side][lent_steps[1]],)
        if again not in board.slot_of[side]:
            raise RulesetError(f"this side's route does not pass point {again.point} twice.", node.span)
        return (again,)
    if node.kind == "number":
        if not in_example:
            choices = (
                f"'step {node.span.text}' (on the player's route) or 'point {node.span.text}' (on the board)"
            )
            raise RulesetError(f"say whether this is {choices}.", node.span)
        return (int_literal(node.parts[0], 1, board.points, "on this board a point"),)
    is_spread = node.kind == "each_place"
    place = where(node.parts[0] if is_spread else node, env)
    if place in (x.Zone.BAR, x.Zone.HAND, x.Zone.OFF, x.Zone.OUT):
        return (node.kind,)
    if isinstance(place, x.Spot):
        place = x.Stretch(place.frame, place.at, place.at)
    elif not is_spread:
        raise RulesetError(
            "a pile stands on one place. For several alike, write 'on each of ...'.", node.span
        )
    assert isinstance(place, x.Stretch)
    first, last = constant(place.first), constant(place.last)
    if first is None or last is None:
        raise RulesetError("a pile stands on a fixed place, which cannot depend on the play.", node.span)
    frame = place.frame
    numbers = [at for at in range(first, min(last, first + _limits.POINTS) + 1) if at not in place.gaps]
    if frame is x.Frame.BOARD and set(numbers) <= set(lent_route):
        frame, numbers = x.Frame.OWN, [lent_route.index(point) + 1 for point in numbers]
    numbering = board.numbering(frame, side)
    for at in numbers:
        if not 1 <= at <= len(numbering):
            raise RulesetError(f"this is number {at}, and there are only {len(numbering)}.", node.span)
    return tuple(board.places[side][at] if frame is x.Frame.OWN else numbering[at - 1] for at in numbers)


def _runs(node: Node, least: int, most: int, what: str) -> tuple[int, ...]:
    return tuple(number for run in node.parts for number in _run(run, least, most, what))


def _run(run: Node, least: int, most: int, what: str) -> range:
    first, last = (int_literal(end or run.parts[0], least, most, what) for end in run.parts)
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _points(node: Node) -> c.Points:
    count, layout = node.parts
    size = int_literal(count, 1, _limits.POINTS, "the number of points")
    if layout is None or isinstance(layout, Word):
        return c.Points(
            "board", size, int_literal(layout, 1, size, "the length of a row") if layout else (size + 1) // 2
        )
    rows = [_grid_row(row, size) for row in layout.parts if row.kind == "grid_row"]
    width, drawn = max(map(len, rows)), [point for row in rows for point in row]
    if max(width, len(rows)) > _limits.POINTS:
        raise RulesetError(f"a grid has at most {_limits.POINTS} rows and columns.", layout.span)
    for point in range(1, size + 1):
        if drawn.count(point) != 1:
            fault = "more than once" if point in drawn else "nowhere"
            raise RulesetError(
                f"a grid shows each point once, and point {point} is {fault} in it.", layout.span
            )
    marks: dict[int, str] = {}
    for runs, name in (marking.parts for marking in layout.parts if marking.kind == "marking"):
        for point in _runs(runs, 1, size, "on this board a point"):
            if marks.setdefault(point, name.text) != name.text:
                raise RulesetError(f"point {point} already has a mark.", runs.span)
    by_name = {name: tuple(sorted(p for p in marks if marks[p] == name)) for name in marks.values()}
    grid = tuple((*row, *[None] * (width - len(row))) for row in rows)
    return c.Points("board", size, width, grid, tuple(by_name.items()))


def _grid_row(row: Node, size: int) -> list[int | None]:
    squares: list[int | None] = []
    for part in row.parts:
        if part.kind == "run":
            squares += _run(part, 1, size, "on this board a point")
        else:
            squares += [None] * (int_literal(part.parts[0], 1, _limits.POINTS) if part.parts[0] else 1)
    return squares


def _route(node: Node, colour: c.Colour, size: int) -> c.Route:
    points = _runs(node.parts[1], 1, size, "on this board a point")
    point, passes = Counter(points).most_common(1)[0]
    if passes > 2:
        message = f"point {point} is on this route {passes} times; a route may pass a point twice at most."
        raise RulesetError(message, node.span)
    for point, following in itertools.pairwise(points):
        if point == following:
            raise RulesetError(f"this route names point {point} twice in a row.", node.span)
    if size + len(points) - len(set(points)) > _limits.POINTS:
        message = (
            f"with each counted as often as this route passes it, there are more than {_limits.POINTS} points"
        )
        raise RulesetError(f"{message}, which is the limit.", node.span)
    return c.Route(f"{colour}_route", colour, points)


def _dice(node: Node) -> c.Dice:
    count = int_literal(node.parts[0], 1, _limits.DICE, "the number of dice")
    faces = _runs(node.parts[1], 0, _limits.FACE, "a face of a die") if node.parts[1] else (1, 2, 3, 4, 5, 6)
    if not any(faces):
        raise RulesetError("at least one face of the dice must be above 0.", node.span)
    if len(faces) ** count > _limits.THROWS:
        raise RulesetError(
            f"these dice can fall in more than {_limits.THROWS:,} ways, which is the limit.", node.span
        )
    return c.Dice("dice", count, tuple(sorted(faces)))


def _throw_off(entry: ResolvedRule, env: Environment) -> c.Opening:
    play, rank_node = entry.node.parts
    dice = env.context.dice
    rank = number(rank_node, env) if rank_node else None
    for part in x.walk(rank) if rank else ():
        is_of_play = isinstance(part, x.Pieces | x.CounterValue | x.CanPlay | x.MoveIs | x.DieIs)
        if is_of_play or (isinstance(part, x.Fact) and part.known not in x.THROW_FACTS):
            raise RulesetError("a throw-off can be ranked only by what the dice show.", rank_node.span)
    if len(set(dice.faces)) < 2:
        raise RulesetError("these dice always fall alike, so no throw is ever higher.", entry.node.span)
    if play and play.kind == "both_dice":
        if dice.count != 2 or rank:
            message = "'playing both dice' has each player throw one of two dice, and takes no ranking."
            raise RulesetError(message, entry.node.span)
        return c.Opening(entry.name, None, "both dice")
    return c.Opening(entry.name, None, "that throw" if play else "fresh", rank)
