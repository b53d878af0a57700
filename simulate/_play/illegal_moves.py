"""Why a typed move is not legal: the rule in English, and the source on which it rests."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from simulate._play.notation import Blocked, Hop, Numbering, journeys
from tablesdsl import Game, IllegalMoveError, Move, Position, TablesError
from tablesdsl._diagrams import HOLDINGS, position_scene
from tablesdsl._dossier import Dossier, dossier_of
from tablesdsl._english import say_rules, sentence
from tablesdsl._game import game_of, rules_of, state_of, variant_of
from tablesdsl._ir import COLOURS, MoveRule, Zone
from tablesdsl._lower import known_rules
from tablesdsl._text import listing

_MOST_NUMBERS = 8  # with more to play, only single moves are explained


def why_refused(blocked: Blocked, numbering: Numbering) -> Iterator[str]:
    """The lines of the answer."""
    hop, (made, position) = blocked.hop, blocked.way
    game = game_of(position)
    bans: dict[str, dict[str, None]] = {}
    for move, rule in _refusals(position, hop):
        if not _only_allows(game, rule):
            bans.setdefault(rule, {})[str(numbering.moves([move])[0])] = None
    typed = hop._replace(source=numbering.called(hop.source), target=numbering.called(hop.target))
    after = f"After {' '.join(map(str, numbering.moves(made)))}, " * bool(made)
    refused = f"{after}{typed} is not legal"
    for rule, moves in bans.items():
        is_direct = list(moves) == [str(typed._replace(hit=False))]
        yield f"{refused}:" if is_direct else f"{refused}, because of {listing(moves)} on the way:"
        yield from _cited(game, rule)
    if not bans:
        reason, *rules = _plainly(position, hop, numbering)
        yield f"{refused}: {reason}."
        for rule in rules:
            yield from _cited(game, rule)
    if made:
        yield "None of that was played."


def is_forbidden(position: Position, hop: Hop) -> bool:
    """Whether the dice would allow the move, were it not for a rule."""
    return any(not _only_allows(game_of(position), rule) for _, rule in _refusals(position, hop))


def _refusals(position: Position, hop: Hop) -> Iterator[tuple[Move, str]]:
    if hop.kind != "move":
        tries = [(position, hop.as_move())]
    else:
        dice = dict.fromkeys([hop.die] if hop.die else position.pending)
        tries = [(position, Move(hop.source, hop.target, die)) for die in dice if die]
    found = list(_refused(tries))
    if hop.kind == "move" and hop.die is None and not any(_leads(position, move) for move, _ in found):
        found = list(_refused(_stages(position, hop))) or found
    yield from found


def _refused(tries: list[tuple[Position, Move]]) -> Iterator[tuple[Move, str]]:
    for position, move in tries:
        try:
            game_of(position).apply(position, move)
        except IllegalMoveError as refusal:
            # That a number must wait is no reason, if it would not take the piece there anyway.
            if refusal.rule and (_leads(position, move) or not _must_wait(position, move)):
                yield move, refusal.rule


def _stages(start: Position, hop: Hop) -> list[tuple[Position, Move]]:
    """The single moves by which the piece might have made its way."""
    if len(start.pending) > _MOST_NUMBERS:
        return []
    game = game_of(start)
    stops = [
        (start, hop.source),
        *((way.after, way.moves[-1].target) for way in journeys(game, start, hop.source)),
    ]
    route = rules_of(game).board.routes[COLOURS.index(start.mover)]
    ahead: list[int | str] = [*route, "off"]
    stages = []
    for position, at in stops:
        here, there, numbers = _step(start, at), _step(start, hop.target), position.pending
        if here is None or there is None or position.decider != start.decider:
            continue
        for size in range(1, len(numbers) + 1):
            for chosen in (c for c in set(itertools.combinations(numbers, size)) if sum(c) == there - here):
                stages += [(position, Move(at, ahead[here + die - 1], die)) for die in chosen if die]
    return stages


def _leads(position: Position, move: Move) -> bool:
    here, there = _step(position, move.source), _step(position, move.target)
    return (
        here is not None
        and there is not None
        and (there - here == move.die or (move.target == "off" and there - here < move.die))
    )


def _step(position: Position, place: int | str | None) -> int | None:
    route = rules_of(game_of(position)).board.routes[COLOURS.index(position.mover)]
    steps: dict[int | str | None, int] = {"bar": 0, "hand": 0, "off": len(route) + 1}
    return (steps | {point: step for step, point in enumerate(route, 1)}).get(place)


def _plainly(position: Position, hop: Hop, numbering: Numbering) -> list[str]:
    """The reason where no rule forbids the move, but none allows it; then the rules that come nearest."""
    game = game_of(position)
    moves = game.moves(position)
    if not moves:
        return ["the turn is over before it"]
    if hop.kind != "move":
        return [f"there is no such number to {hop.kind} now"]
    if moves[0].kind == "name":
        return [f"a number must be named first, as in '{moves[0]}'"]
    if not has_piece(position, hop.source):
        return [no_piece_words(position, numbering.called(hop.source))]
    numbers = f"a {hop.die}" if hop.die else listing(number for number in position.pending if number)
    rules = dict.fromkeys(way.rule for way in rules_of(game).all(MoveRule) if _is_like(way, hop))
    return [f"it cannot be done with {numbers}" if rules else "this game has no such move", *rules]


def _only_allows(game: Game, rule: str) -> bool:
    return all(isinstance(clause, MoveRule) for clause in rules_of(game).rule(rule).clauses)


def _cited(game: Game, rule: str) -> Iterator[str]:
    if (said := say_rules(known_rules(variant_of(game))).get(rule)) is None:
        return
    mark, dossier = said.rule.provenance, _dossier(game)
    yield f"  {said.whole} [{mark}]"
    claims = [dossier.claims[claim] for claim in mark.claims if claim in dossier.claims] if dossier else []
    if dossier and claims:
        yield f"  Source: {sentence(dossier.sources[0] if dossier.sources else dossier.title)}"
    elif mark.standing in ("attested", "interpreted") and game.ruleset.sources:
        yield f"  Source: {sentence(game.ruleset.sources[0])}"
    for claim in claims:
        yield f"  {claim.id}{f' ({claim.location})' if claim.location else ''}: {claim.statement}"


def _dossier(game: Game) -> Dossier | None:
    with suppress(TablesError):  # a faulty dossier must not stop a game
        return dossier_of(game.ruleset)
    return None


def _must_wait(position: Position, move: Move) -> bool:
    state = state_of(position)
    groups = {token.group for token in state.tokens if token.left and token.value == move.die}
    return move.kind == "move" and bool(groups) and state.group not in groups


def has_piece(position: Position, place: int | str | None) -> bool:
    """Whether the mover has one there, in any state and on either pass."""
    stacks = position_scene(position).stacks.get(place or "", ())
    return any(stack.side == state_of(position).mover for stack in stacks)


def no_piece_words(position: Position, place: int | str | None) -> str:
    where = HOLDINGS[place] if isinstance(place, str) else f"on point {place}"
    return f"{position.mover.title()} has no piece {where}"


def _is_like(way: MoveRule, hop: Hop) -> bool:
    """Whether a way of moving has the same kind of ends as the hop."""
    ends = zip((way.origin, way.destination), (hop.source, hop.target), strict=True)
    return all(end.value == place if isinstance(end, Zone) else isinstance(place, int) for end, place in ends)
