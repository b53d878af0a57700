"""The records and constants on which the kernel, the generated code and Python must agree.

The kernel takes every outside constant from here, and its cache key includes their values.
"""

from __future__ import annotations

import inspect
from typing import TypeAlias

from tablesdsl._limits import LEG as LEG
from tablesdsl._reference import (
    FORBIDDEN as FORBIDDEN,
    NAMING as NAMING,
    NOBODY as NOBODY,
    VOID as VOID,
    Phase,
)

Fixed: TypeAlias = int  # a field that stays the same through a run, so that a long one may compile it in


class Head:
    """The start of a state, one byte a field."""

    thrower: int
    mover: int
    decider: int
    phase: int
    group: int
    moves: int
    lost: int
    left: int  # the numbers in the tokens
    tokens: int  # how many there are
    again: int
    opening: int
    passed: int
    ending: int
    winner: int


class RowRecord:
    """The columns that are recorded of every game, one word each. The opt-in metrics follow them."""

    first: int
    winner: int
    ending: int
    score: int
    # Counts, which add up over the turns of a game and the games of a match
    turns: int
    moves: int
    hits: int
    blocked_turns: int
    lost_dice: int


HEAD, ALWAYS = (tuple(inspect.get_annotations(record)) for record in (Head, RowRecord))
THROW, PLAY, OVER = (phase.value for phase in Phase)
DEADLOCKED, AT_LIMIT = -2, -1  # the `ending` of an unfinished game
LEAD_FIGURES = ("lead_changes", "trailed_turns", "last_trailed", "worst_deficit", "final_lead")
LEAD_MARKS = tuple(f"lead.{percent}" for percent in range(0, 101, 5))

# Offsets in a state, after its head
FACES = 16  # a byte a die, highest first: its face plus 1, or 0 between turns
SCORE = 24
TOKENS = 32
TOKEN = ("value", "left", "group", "flags")
OPTIONAL, IN_ANY_CASE, NAMER_SHIFT, LABEL_SHIFT = 1, 2, 2, 4  # in `flags`

# A list of actions is a row of entries: the sources as a mask, the action with source 0 and above it
# the weight of each, and the weight of all entries so far.
ENTRY_BYTES = 24
TOKEN_SHIFT, RULE_SHIFT, WEIGHT_SHIFT = 16, 8, 32
GIVE_UP = -1  # in a line of actions: what cannot be played is given up
NO_RULE = -1
SOURCES = 64  # the bits of a mask

# The notes that functions leave: a fault in byte 0; in ORDER_NOTE, that another order of the same moves might
# have given another state; and from RULE_NOTES a byte for each rule that mattered.
NUMBER_FAULT, THROW_FAULT, OUT_OF_ROOM, STOPPED, BAD_SCRIPT, BAD_CALL = range(1, 7)
ORDER_NOTE, RULE_NOTES = 1, 8

# How a player chooses. choose_line serves those from UNIFORM to just before SCRIPT.
RANDOM, UNIFORM, GREEDY, EXPECTIMAX, ROLLOUT, SCRIPT, LEARNT = range(7)
PIP = 16  # evaluations are whole numbers, in sixteenths of a pip

# The names under which LLVM tells kinds of memory apart. States, lists and rows of numbers are all shared.
TAG_ROOT, SHARED_TAG = "tablesdsl", "shared"

# SplitMix64's constants, and the purposes of a game's three streams of random numbers
STEP = 0x9E3779B97F4A7C15
MULTIPLIERS = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
DICE, CHOICES, LOTS = 1, 2, 3


def signed(word: int) -> int:
    """An unsigned 64-bit word as the signed integer with the same bits."""
    return (word + 2**63) % 2**64 - 2**63
