"""Rules that are legal, but surely not what was meant."""

from __future__ import annotations

from collections.abc import Iterator

from tablesdsl._errors import RulesetError, Span
from tablesdsl._ir import Rules, clauses as c, expressions as x, on_board
from tablesdsl._reference import DECLINING, NAMING, Phase, Turns
from tablesdsl._resolve import Variant
from tablesdsl._text import listing

_MOST_THROWS = 300  # with more, or with rules that remember earlier play, nothing is claimed

Found = Iterator[tuple[str, str]]  # each rule at fault, with the message


def oddities(variant: Variant, rules: Rules) -> Iterator[RulesetError]:
    """What is odd in one variant, as far as that can be seen without playing."""
    lopsided = list(_on_the_last_step(rules)) or _unequal_starts(rules)
    for found in (
        _off_the_route(rules),
        lopsided,
        _shared_points(rules),
        _ranked_by_play(rules),
        _stranded(rules),
        _never_off(rules),
    ):
        yield from (RulesetError(message, place_of(variant, rule)) for rule, message in found)
    if not rules.all(c.Ending):
        message = (
            "the game has no ending, so nobody can win. The usual one is: topic endings { use borne_off }"
        )
        yield RulesetError(message, place_of_topic(variant, "endings"))


def _off_the_route(rules: Rules) -> Found:
    if any(isinstance(move.origin, x.Spot) and not move.leaves_own_step for move in rules.all(c.MoveRule)):
        return  # some rule takes pieces from places that are not steps
    for setup, route in zip(rules.setups, rules.board.routes, strict=True):
        if astray := sorted(_points(setup) - set(route)):
            start = f"{setup.colour.capitalize()} starts with pieces on {_named(astray)}"
            yield setup.rule, f"{start}, which its route does not pass. They can never move."


def _on_the_last_step(rules: Rules) -> Found:
    for setup, route in zip(rules.setups, rules.board.routes, strict=True):
        # A source may well put some pieces there; all of them, or a guess that does, is a slip.
        is_sourced = rules.rule(setup.rule).provenance.standing in ("attested", "interpreted")
        is_slip = len(_points(setup)) == 1 or not is_sourced
        is_there = rules.board.steps in _slots(rules, setup)
        if is_there and is_slip and travels(rules):
            colour = setup.colour.capitalize()
            message = (
                f"{colour} starts with pieces on point {route[-1]}, the last step of its route, so they "
                f"have nowhere to travel. {colour}'s step 1 is point {route[0]}."
            )
            yield setup.rule, message


def _unequal_starts(rules: Rules) -> Found:
    board = rules.board
    white, black = (
        sum(pile.count * board.pips[slots[pile.place]] for pile in setup.piles)
        for setup, slots in zip(rules.setups, board.slot_of, strict=True)
    )
    first, second = map(_points, rules.setups)
    is_mirrored = first == {board.points + 1 - point for point in second}
    if white != black and is_mirrored and board.routes[0] != board.routes[1][::-1]:
        message = f"White starts with {white} pips to go and Black with {black}."
        yield rules.setups[1].rule, f"{message} The start is a mirror image, and the routes are not."


def _shared_points(rules: Rules) -> Found:
    white, black = rules.setups
    is_free = all(pile.state == x.FREE for pile in (*white.piles, *black.piles))
    landings = x.walk(rules.all(c.Forbid))
    is_closed = any(isinstance(node, x.Pieces) and node.side is x.Side.ENEMY for node in landings)
    if is_free and is_closed and (shared := sorted(_points(white) & _points(black))):
        message = (
            f"both sides start with pieces on {_named(shared)}. Points are the same for both players; "
            "steps are counted along each player's own route."
        )
        yield black.rule, message


def _ranked_by_play(rules: Rules) -> Found:
    if any(
        isinstance(part, x.EndPiece | x.Pips | x.Renumbered) or (isinstance(part, x.Showing) and part.pending)
        for part in x.walk(rules.opening.rank)
    ):
        message = (
            "this ranking speaks of more than the dice. It is worked out for White at the start, whoever "
            "has thrown. Rank a throw-off by what the dice show."
        )
        yield rules.opening.rule, message


def _stranded(rules: Rules) -> Found:
    origins = {shift.origin for shift in rules.shifts if isinstance(shift.origin, x.Zone)}
    if x.Fact(x.Known.PIECES_HIT) in x.walk(rules.all(c.Ending)):
        origins.add(x.Zone.BAR)  # a hit may end the game
    for zone, where, rule in (
        (x.Zone.BAR, "on the bar", "enter_by_die"),
        (x.Zone.HAND, "in hand", "enter_from_hand"),
    ):
        if zone.value in rules.holdings and zone not in origins:
            sender = next(clause.rule for clause in rules.clauses if _puts(clause, zone))
            advice = f"The usual one is 'use {rule}'."
            yield sender, f"pieces can be {where}, but no rule lets them enter from there. {advice}"


def _never_off(rules: Rules) -> Found:
    wins = [ending for ending in rules.all(c.Ending) if ending.verdict.endswith("wins")]
    if wins and "off" not in rules.holdings and all(map(_needs_all_off, wins)):
        advice = "The usual ones are: topic bearing_off from standard"
        yield wins[0].rule, f"a player wins by bearing off, but no rule bears a piece off. {advice}"


def travels(rules: Rules) -> bool:
    """Whether pieces go from step to step, as they do not where they are only taken down and borne off."""
    return any(move.origin is None and x.Known.LANDING in move.traits for move in rules.all(c.MoveRule))


def place_of(variant: Variant, rule: str) -> Span:
    """Where the file itself states a rule, or else takes up its topic."""
    entry = next(entry for entry in variant.entries if entry.name == rule)
    is_own = entry.span.source == variant.root.document.source
    return entry.span if is_own else place_of_topic(variant, entry.topic)


def place_of_topic(variant: Variant, topic: str) -> Span:
    document = variant.root.document
    own = [layer.name for layer in variant.root.topics.get(topic, ()) if layer.document is document]
    node = next(iter(own), None) or document.one("extends")
    return node.span if node else Span(document.source, 0, 0)


def _points(setup: c.Setup) -> set[int]:
    places = (on_board(pile.place) for pile in setup.piles if pile.count)
    return {place for place in places if isinstance(place, int)}


def _slots(rules: Rules, setup: c.Setup) -> set[int]:
    slot_of = rules.board.slot_of[c.COLOURS.index(setup.colour)]
    return {slot_of[pile.place] for pile in setup.piles if pile.count}


def _named(points: list[int]) -> str:
    return f"point{'s' * (len(points) > 1)} {listing(points)}"


def _puts(clause: c.Clause, zone: x.Zone) -> bool:
    if isinstance(clause, c.Setup):
        return any(pile.place == zone.value for pile in clause.piles)
    return any(getattr(node, "destination", None) is zone for node in x.walk(clause))


def _needs_all_off(ending: c.Ending) -> bool:
    condition = x.bare(ending.condition)
    return isinstance(condition, x.AllIn) and condition.where is x.Zone.OFF


def blocked_starts(variant: Variant, rules: Rules) -> Iterator[RulesetError]:
    """Warns of a start from which the pieces cannot get going, by trying moves in the reference engine."""
    if len(rules.dice.faces) ** rules.dice.count > _MOST_THROWS:
        return
    engine, place = Turns(rules), place_of_topic(variant, "movement")
    if not any(_can_begin(engine, side) for side in (0, 1)):
        advice = "" if travels(rules) else " No rule moves a piece along: topic movement { use advance }"
        yield RulesetError(f"there is no first move: no throw lets either player move.{advice}", place)
    elif step := _barrier(engine):
        yield RulesetError(f"no piece can get past step {step}, even on an empty board.", place)


def _can_begin(engine: Turns, side: int) -> bool:
    for faces in engine.rules.distinct_throws:
        state = engine.thrown(engine.start(side), faces)
        if state.phase is not Phase.PLAY or engine.candidates(state):
            return True
    return False


def _barrier(engine: Turns) -> int | None:
    """The furthest step that White's pieces can reach, if bearing off needs them to go further."""
    rules, board = engine.rules, engine.rules.board
    asked = list(x.walk((*rules.all(c.Forbid), *rules.all(c.MoveRule))))
    remembers = any(isinstance(node, x.CounterValue) and node.counter.lifetime != "turn" for node in asked)
    if remembers or len(rules.states) > 1 or "off" not in rules.holdings or not travels(rules):
        return None
    slots = _slots(rules, rules.setups[0])
    if not all(1 <= slot <= board.steps for slot in slots):
        return None
    front = max(slots)
    while front <= board.steps - max(rules.face_values):
        # A piece further back may jump what stops the foremost.
        targets = (target for step in range(front, 0, -1) for target in _targets(engine, step))
        beyond = next((target for target in targets if target > front), None)
        if beyond is None:
            return front
        front = beyond
    return None


def _targets(engine: Turns, step: int) -> Iterator[int]:
    """Where a piece can go from a step, with all its fellows beside it and the enemy borne off."""
    rules, board = engine.rules, engine.rules.board
    piles = [(0, x.FREE, board.places[0][step], rules.pieces), (1, x.FREE, "off", rules.pieces)]
    for faces in rules.distinct_throws:
        state = engine.start(0, piles)
        engine.give_numbers(state, faces)
        for action in engine.candidates(state):
            if action.rule == NAMING:
                yield board.off_slot  # a number is to be named, which is not followed up here
            elif action.rule != DECLINING:
                _, context, _, _ = engine.moves.aimed(state, action)
                yield context.target
