"""How a network's weights, and the records that the learner's functions work on, lie in memory.

The weights are rows of UNITS 32-bit floats. A position is first turned into a *view*: a row of small counts,
as the side that decides next sees them. Each count has rows of its own, and a count of n adds the first n.
"""

from __future__ import annotations

from simulate._engine.kernel.abi import Fixed

UNITS = 128
ROW_BYTES = 4 * UNITS

# The outputs. Plays are chosen by the first: the score to come, counting for less the further off it is.
# The others only report: the score undiscounted, and wins less losses.
CHOICE, POINTS, WINS = OUTPUTS = range(3)
MEASURES = 7  # real inputs, from the ruleset's function `measure`
MEASURE_ROOM = 8  # they are worked on as one vector

# The rows. The first holds no weights, but each measure's centre, then its scale, then the unit of score.
CONSTANTS_ROW, OUTPUT_ROW = 0, 1  # an output has a row for each colour
BIAS_ROW = OUTPUT_ROW + 2 * len(OUTPUTS)
MEASURE_ROW = BIAS_ROW + 1
COUNT_ROW = MEASURE_ROW + MEASURES
SCORE_UNIT = 2 * MEASURES

# A view has the decider's pieces, then the opponent's, then TURN_BYTES for the turn, then the counters.
LARGEST_NUMBER = 24  # the turn's first bytes count the numbers to play; larger ones count as this
IS_BLACK, IN_PLAY, IS_NOT_THROWER, IS_NOT_MOVER, THROWS_AGAIN, HAS_PASSED = range(25, 31)
TURN_BYTES = 32
EXACT_LEVELS = 16  # a counter's value is told exactly up to this, and then in four steps to each doubling
LEVELS = 84


class NetworkRecord:
    """One thread's use of a network."""

    weights: int  # 0 for a player that is not learnt
    depth: Fixed
    discount: int  # the address of a real number
    measure: Fixed  # the ruleset's function
    measures: int  # room for what it writes
    inputs: int  # and for the same as floats, centred and scaled
    changes: int  # room for the rows in which a view differs from the last, as `add_rows` takes them
    hidden: int  # room for the hidden layer
    first_rows: int  # for each count of a view, and one more
    pieces_at: Fixed  # in a state
    side_bytes: Fixed
    view_bytes: Fixed
    counters: int  # CounterRecords
    counter_count: Fixed
    tells_colours: Fixed
    this_view: int
    last_views: int  # for each side, the view that was valued last
    last_sums: int  # and the sum of its rows
    blank: int  # a view of nothing


class CounterRecord:
    """Where a counter is in a state, for White as the decider and for Black."""

    for_white: int
    for_black: int
    initial: int
    is_for_the_turn: int


class Recording:
    """The positions that some games went through."""

    choose_line: Fixed  # the function that the recorder stands in for
    play_games: int
    origins: int  # for each game, the state from which it begins, or 0
    start: int  # room for an OpeningRecord
    logs: int  # a GameLog for each game
    log: int  # that of the game in hand
    states: int  # `room` for each game
    room: int
    turn: int  # in which a state was last recorded


class GameLog:
    """One recorded game."""

    states: int
    count: int
    is_cut_short: int
    winner: int
    score: int
    ending: int
