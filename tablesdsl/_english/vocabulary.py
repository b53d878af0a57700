"""The English for the language's own words."""

from __future__ import annotations

from typing import NamedTuple

from tablesdsl._english.words import spelt
from tablesdsl._ir import Known, Zone

NUMBERS = {
    Known.SOURCE: "the step on which the move starts",
    Known.TARGET: "the step on which the move ends",
    Known.DIE: "the number played",
    Known.PIECES_HIT: "the number of pieces that the move hits",
    Known.HIGHEST_DIE: "the highest die",
    Known.MIDDLE_DIE: "the middle die",
    Known.LOWEST_DIE: "the lowest die",
    Known.TOTAL: "the total of the dice",
    Known.MOVES_MADE: "the number of moves made in this turn",
    Known.NUMBERS_LEFT: "the count of numbers still to play",
    Known.NUMBERS_LOST: "the count of numbers lost in this turn",
}
PLACES = {
    Known.SOURCE: "the point of departure",
    Known.TARGET: "the point of arrival",
    Known.DIE: "the step that the number names",
}
MOVE_VERBS = {Known.SOURCE: "start", Known.TARGET: "end"}

# Each truth as it holds, and as it fails.
TRUTHS = {
    Known.ENTERING: ("the move enters a piece", "the move does not enter a piece"),
    Known.LANDING: ("the move lands on a point", "the move does not land on a point"),
    Known.BEARING_OFF: ("the move bears a piece off", "the move does not bear a piece off"),
    Known.LEAVING_BAR: ("the piece comes from the bar", "the piece does not come from the bar"),
    Known.LEAVING_HAND: ("the piece comes from the hand", "the piece does not come from the hand"),
    Known.OPENING_THROW: ("this is the opening throw", "this is not the opening throw"),
    Known.MOVER_IS_WHITE: ("{own} is White", "{own} is Black"),
    Known.MOVER_IS_THROWER: ("{own} threw the dice", "{own} did not throw the dice"),
}

# Each zone as a noun, and as where a piece is.
ZONES = {
    Zone.BAR: ("the bar", "on the bar"),
    Zone.HAND: ("the hand", "in hand"),
    Zone.OFF: ("the pieces borne off", "borne off"),
    Zone.OUT: ("the pieces out of the game", "out of the game"),
    Zone.BOARD: ("the board", "on the board"),
    Zone.IN_PLAY: ("play", "still in play"),
    Zone.ANYWHERE: ("anywhere", ""),
}


class Comparator(NamedTuple):
    """A sign of comparison: the signs that it turns into, and its English."""

    opposite: str  # when the comparison is denied
    mirrored: str  # when its two sides change places
    of_numbers: str
    of_places: str
    of_pieces: str


COMPARATORS = {
    "=": Comparator("!=", "=", "is", "on", "exactly {}"),
    "!=": Comparator("=", "!=", "is not", "elsewhere than on", "other than exactly {}"),
    "<": Comparator(">=", ">", "is less than", "before", "fewer than {}"),
    "<=": Comparator(">", ">=", "is at most", "no later than on", "at most {}"),
    ">": Comparator("<=", "<", "is more than", "beyond", "more than {}"),
    ">=": Comparator("<", "<=", "is at least", "no earlier than on", "{} or more"),
}
ARITHMETIC = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "/": "{} divided by {} (rounded down)",
    "mod": "the remainder when {} is divided by {}",
}


def amount(operator: str, number: int) -> tuple[str, bool]:
    """How many pieces a comparison asks for, and whether the noun after it is singular."""
    if (operator, number) in (("=", 0), ("<=", 0), ("<", 1)):
        return "no", True
    if (operator, number) in (("!=", 0), (">", 0), (">=", 1)):
        return "at least one", True
    return COMPARATORS[operator].of_pieces.format(spelt(number) if number else "zero"), number == 1
