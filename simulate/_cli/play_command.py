"""`tablesdsl play`: a game in the terminal."""

from __future__ import annotations

import argparse
import sys

import tablesdsl
from simulate._cli.options import add_options, whole_number
from simulate._cli.output import print_json, warn
from simulate._play import NUMBERINGS, Dialogue, InteractiveGame, SaveFile, resume, seats_of
from tablesdsl._text import listing

_OF_A_NEW_GAME = ("ruleset", "seed", "first")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ruleset", metavar="RULESET", nargs="?", help="a name or a path, perhaps with readings"
    )
    parser.add_argument(
        "--agents",
        metavar="A[,B]",
        help="White and Black: 'human' or an agent. One name is your opponent (default: greedy)",
    )
    parser.add_argument("--seed", type=whole_number(0), metavar="S", help="one seed gives the same dice")
    add_options(parser, "first")
    parser.add_argument("--own-dice", action="store_true", help="type in each throw")
    parser.add_argument(
        "--numbering",
        type=str.casefold,
        choices=NUMBERINGS,
        help="'mover' counts the points from the mover's side, as match records do (default: board)",
    )
    parser.add_argument(
        "--save", metavar="FILE", help="keep the game here (default: NAME-game.json, until it ends)"
    )
    parser.add_argument("--resume", metavar="FILE", help="go on with a saved game")
    add_options(parser, "json")
    parser.set_defaults(refuse=parser.error)


def execute(args: argparse.Namespace) -> int:
    if args.resume is None:
        if args.ruleset is None:
            args.refuse("give a RULESET, or --resume FILE")
        game = tablesdsl.load(args.ruleset)
        match = InteractiveGame(game, seats_of(args.agents or "greedy"), args.seed, args.first)
    else:
        if given := [name for name in _OF_A_NEW_GAME if getattr(args, name) is not None]:
            args.refuse(f"a saved game has its own {listing(given)}")
        match = resume(args.resume, warn, players=seats_of(args.agents) if args.agents else None)
    match.own_dice |= args.own_dice
    match.numbering = args.numbering or match.numbering
    file = SaveFile(match, args.save, args.resume)
    Dialogue(match, file, sys.stderr if args.json else sys.stdout).run()
    if args.json:
        print_json({**match.summary(), "saved": str(file.path) if file.path.exists() else None})
    return 0
