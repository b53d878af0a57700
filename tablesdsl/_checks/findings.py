"""What an example can say of a position: where the pieces are, who has won, who throws next."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tablesdsl._errors import RulesetError
from tablesdsl._game.game import Game
from tablesdsl._game.position import Position
from tablesdsl._ir.clauses import COLOURS
from tablesdsl._ir.expressions import FREE
from tablesdsl._lower.clauses import POSITION, check_subjects
from tablesdsl._lower.environment import whole
from tablesdsl._lower.expressions import truth
from tablesdsl._lower.facts import lower_piles
from tablesdsl._lower.rules import free_environment
from tablesdsl._reference.meaning import Moment
from tablesdsl._resolve.variant import colours_of
from tablesdsl._syntax.tree import Node


def one_colour(players: Node) -> str:
    if players.phrase not in COLOURS:
        raise RulesetError("name one player here: 'white' or 'black'.", players.span)
    return players.phrase


def pieces_of(setup: Node, game: Game) -> dict[str, dict[Any, Any]]:
    """The sides that a `... has ...` names, in the form of `Position.to_dict`, without empty places."""
    env = free_environment(game._variant, game._rules)
    sides: dict[str, dict[Any, Any]] = {}
    for colour in colours_of(setup.parts[0]):
        side = sides[colour] = {}
        for pile in lower_piles(setup.parts[1], COLOURS.index(colour), game._rules.pieces, env, True):
            if pile.count:
                places = side if pile.state == FREE else side.setdefault(pile.state, {})
                places[str(pile.place)] = places.get(str(pile.place), 0) + pile.count
    return sides


def value_of(statement: Node) -> tuple[str, str, int]:
    """The holder, the name and the value in a `white's counter is 3`."""
    holder, name, value = statement.parts
    owner = holder.phrase.removesuffix("'s") if holder.kind == "colours" else "game"
    return owner, name.text, whole(value)


def holds(finding: Node, position: Position, thrower: str) -> bool:
    """A condition after `where` is read from the side of the thrower."""
    game, outcome = position._game, position.outcome
    match finding.kind:
        case "setup":
            found = position.to_dict()
            return all(
                wanted == {place: count for place, count in found[colour].items() if count}
                for colour, wanted in pieces_of(finding, game).items()
            )
        case "holds_value":
            holder, name, value = value_of(finding)
            return position.vars.get(holder, {}).get(name) == value
        case "won":
            players, score, ending = finding.parts
            return (
                outcome is not None
                and outcome.winner == one_colour(players)
                and (score is None or outcome.score == whole(score))
                and (ending is None or outcome.ending == ending.text)
            )
        case "drawn":
            ending = finding.parts[0]
            return (
                outcome is not None and not outcome.winner and (not ending or outcome.ending == ending.text)
            )
        case "goes_on":
            return outcome is None
        case "throws_next":
            return outcome is None and position.mover == one_colour(finding.parts[0])
    condition = truth(finding.parts[0], free_environment(game._variant, game._rules))
    check_subjects(condition, POSITION, finding)
    return bool(game._engine.meaning.of(condition)(Moment(position._state, COLOURS.index(thrower))))


def pile_words(places: Mapping[str, Any], state: str = "") -> list[str]:
    """One side of `Position.to_dict` in the words of an example, such as '2 pinned on 8'."""
    names = {"bar": "on the bar", "hand": "in hand", "off": "off"}
    words = []
    for place, held in places.items():
        if isinstance(held, dict):
            words += pile_words(held, f"{place} ")
        elif held:
            words.append(f"{held} {state}{names.get(place, f'on {place}')}")
    return words


def describe(position: Position) -> str:
    """A position in the words of an example."""
    sides = [
        f"{colour} has {', '.join(pile_words(side)) or 'none'}" for colour, side in position.to_dict().items()
    ]
    state = str(position.outcome or f"{position.mover} throws next") if not position.pending else ""
    return "; ".join(filter(None, [*sides, state]))
