"""What an example can say of a position: where the pieces are, who has won, who throws next."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, assert_never

from tablesdsl._diagrams import HOLDINGS
from tablesdsl._game import Game, Position, engine_of, game_of, rules_of, state_of, variant_of
from tablesdsl._ir import COLOURS, FREE, SeriesCounts, SeriesTarget
from tablesdsl._lower import (
    POSITION,
    check_subjects,
    examples as ex,
    free_environment,
    int_literal,
    lower_piles,
    truth,
)
from tablesdsl._reference import EvalContext
from tablesdsl._resolve import colours_of


def pieces_of(setup: ex.Placement, game: Game) -> dict[str, dict[Any, Any]]:
    """The sides that a `... has ...` names, in the form of `Position.to_dict`, without empty places."""
    env = free_environment(variant_of(game), rules_of(game))
    sides: dict[str, dict[Any, Any]] = {}
    for colour in colours_of(setup.players):
        side = sides[colour] = {}
        for pile in lower_piles(setup.piles, COLOURS.index(colour), rules_of(game).pieces, env, True):
            if pile.count:
                places = side if pile.state == FREE else side.setdefault(pile.state, {})
                places[str(pile.place)] = places.get(str(pile.place), 0) + pile.count
    return sides


def is_match_score(held: ex.HeldValue, game: Game) -> bool:
    """Whether `white's score` means the total in a match, as it does unless a counter has that name."""
    rules = rules_of(game)
    is_counter = any(counter.name == held.name for counter in rules.counters)
    is_score = held.holder in COLOURS and held.name == "score"
    return is_score and bool(rules.all(SeriesTarget)) and not is_counter


def match_scores(position: Position, earlier: Mapping[str, int]) -> dict[str, int]:
    """Each player's total in the match: the points of `earlier` games, and of this one so far."""
    counted, outcome = rules_of(game_of(position)).all(SeriesCounts), position.outcome
    return {
        colour: earlier.get(colour, 0)
        + sum(position.vars[colour][counts.counter] for counts in counted)
        + (outcome.score if outcome and outcome.winner == colour else 0)
        for colour in COLOURS
    }


def holds(finding: ex.ResultFact, position: Position, thrower: str, earlier: Mapping[str, int]) -> bool:
    """A condition after `where` is read from the side of the thrower. `earlier` is the score of the match."""
    game, outcome = game_of(position), position.outcome
    match finding:
        case ex.Placement():
            found = position.to_dict()
            return all(
                wanted == {place: count for place, count in found[colour].items() if count}
                for colour, wanted in pieces_of(finding, game).items()
            )
        case ex.HeldValue(_, holder, name, written):
            value = int_literal(written)
            if is_match_score(finding, game):
                return match_scores(position, earlier)[holder] == value
            return position.vars.get(holder, {}).get(name) == value
        case ex.MatchWon(player):
            for target in rules_of(game).all(SeriesTarget):
                scores = match_scores(position, earlier)
                own = scores.pop(ex.one_colour(player))
                is_tested = outcome is not None or target.at_once
                return is_tested and own >= target.points and own > max(scores.values())
            return False
        case ex.GameOver(winner, score, ending):
            return (
                outcome is not None
                and outcome.winner == (ex.one_colour(winner) if winner else None)
                and (score is None or outcome.score == int_literal(score))
                and ending in (None, outcome.ending)
            )
        case ex.GoesOn(following):
            return outcome is None and (following is None or position.mover == ex.one_colour(following))
        case ex.WhereCondition(node, written_condition):
            condition = truth(written_condition, free_environment(variant_of(game), rules_of(game)))
            check_subjects(condition, POSITION, node)
            m = EvalContext(state_of(position), COLOURS.index(thrower))
            return bool(engine_of(game).evaluator.of(condition)(m))
    assert_never(finding)


def pile_words(places: Mapping[str, Any], state: str = "") -> list[str]:
    """One side of `Position.to_dict` in the words of an example, such as '2 pinned on 8'."""
    words = []
    for place, held in places.items():
        if isinstance(held, dict):
            words += pile_words(held, f"{place} ")
        elif held:
            words.append(f"{held} {state}{HOLDINGS.get(place, f'on {place}')}")
    return words


def describe(position: Position) -> str:
    """A position in the words of an example."""
    sides = [
        f"{colour} has {', '.join(pile_words(side)) or 'none'}" for colour, side in position.to_dict().items()
    ]
    state = str(position.outcome or f"{position.mover} throws next") if not position.pending else ""
    return "; ".join(filter(None, [*sides, state]))
