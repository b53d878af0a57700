"""The options that the commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Container
from typing import Any

from simulate._defaults import GAMES, SEED, SEPARATE, SHARED, TURN_LIMIT
from simulate._engine import KINDS


def whole_number(least: int) -> Callable[[str], int]:
    """An argparse type. It takes 10,000 and 10_000 as people write them."""

    def read(text: str) -> int:
        groups = text.replace("_", ",").split(",")
        if all(group.isdecimal() for group in groups) and all(len(group) == 3 for group in groups[1:]):
            number = int("".join(groups)[:100])
            if number >= least:
                return number
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of {least} or more")

    return read


_PLAY_OPTIONS: dict[str, dict[str, Any]] = {
    "games": {
        "type": whole_number(1),
        "default": GAMES,
        "metavar": "N",
        "help": "games to play (default: %(default)s)",
    },
    "agents": {
        "default": "random",
        "metavar": "A[,B]",
        "help": f"White's and Black's, from {', '.join(KINDS)} (default: %(default)s)",
    },
    "seed": {
        "type": whole_number(0),
        "default": SEED,
        "metavar": "S",
        "help": "one seed gives the same games",
    },
    "first": {
        "type": str.casefold,
        "choices": ("white", "black"),
        "help": "who begins, skipping the opening",
    },
    "turn_limit": {
        "type": whole_number(1),
        "default": TURN_LIMIT,
        "metavar": "N",
        "help": "stop a game after this many turns (default: %(default)s)",
    },
    "jobs": {"type": whole_number(1), "metavar": "J", "help": "threads to use (default: one for each core)"},
    "store": {"metavar": "DIR", "help": "keep finished games here, and play only what is missing"},
    "scheduler": {"metavar": "ADDRESS", "help": "spread the games over the Dask cluster at this address"},
}
_OPTIONS: dict[str, dict[str, Any]] = {
    **_PLAY_OPTIONS,
    "dice": {
        "type": str.casefold,
        "choices": (SHARED, SEPARATE),
        "default": SHARED,
        "help": "play all on the same dice (the default), or each on its own as release 0.1.0 did",
    },
    "metrics": {
        "default": "",
        "metavar": "M[,M...]",
        "help": "also gather choices, lead, points, rules or all; these slow the games down",
    },
    "label": {
        "nargs": 2,
        "action": "append",
        "metavar": ("NAME", "TEXT"),
        "help": "a short label for a variant, a reading, an ending or READING=VALUE; may be repeated",
    },
    "json": {"action": "store_true", "help": "print one JSON document, for programs"},
}


def add_options(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(f"--{name.replace('_', '-')}", **_OPTIONS[name])


def add_play_options(parser: argparse.ArgumentParser, without: Container[str] = ()) -> None:
    add_options(parser, *(name for name in _PLAY_OPTIONS if name not in without))


def play_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those options, as keywords for `simulate.run` and its like."""
    return {name: getattr(args, name) for name in _PLAY_OPTIONS if hasattr(args, name)}
