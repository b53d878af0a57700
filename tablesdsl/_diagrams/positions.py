"""A position as a diagram, with a line that says where the game stands."""

from __future__ import annotations

from tablesdsl._diagrams.scene import Scene, state_scene
from tablesdsl._diagrams.svg import draw_svg
from tablesdsl._diagrams.text import draw_text
from tablesdsl._game import Outcome, Position, game_of, rules_of, state_of
from tablesdsl._text import listing


def position_scene(position: Position) -> Scene:
    return state_scene(rules_of(game_of(position)), state_of(position))


def position_text(position: Position) -> str:
    return f"{draw_text(position_scene(position))}\n{status(position)}"


def position_svg(position: Position) -> str:
    return draw_svg(position_scene(position), status(position), captioned=True)


def status(position: Position) -> str:
    if position.outcome:
        return f"{outcome_words(position.outcome)}."
    player = position.decider.title()
    if not position.pending:
        return f"{player} to throw{f', with {listing(position.saved)} saved' * bool(position.saved)}."
    known = [number for number in position.pending if number]
    numbers = listing([*known, *["a number yet to be named"] * (0 in position.pending)])
    whose = f" with {position.mover.title()}'s pieces" if position.mover != position.decider else ""
    return f"{player} to play {numbers}{whose}."


def outcome_words(outcome: Outcome) -> str:
    ending = outcome.ending.replace("_", " ")
    if outcome.winner:
        return f"{outcome.winner.title()} wins {outcome.score} ({ending})"
    return f"No winner ({ending})"


def throw_words(dice: tuple[int, ...]) -> str:
    return "-".join(map(str, dice))


def unplayed_words(after: Position) -> str:
    """What the thrower did with a throw that left this position, and gave no move."""
    return "saves the throw" if after.saved else "cannot move"
