"""`tablesdsl evidence`: hold rulesets against the claims of their sources."""

from __future__ import annotations

import argparse

from simulate._cli import results
from simulate._cli.options import add_options, add_play_options, play_options, whole_number
from simulate._defaults import GAMES, ROUNDS, SURVEY_GAMES
from tablesdsl._dossier import WITNESSES
from tablesdsl._text import listing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rulesets", nargs="+", metavar="RULESET", help="a name or a path, perhaps with readings"
    )
    parser.add_argument(
        "--all-readings",
        action="store_true",
        help="also try every combination of the readings not named; those of one name vary together",
    )
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="W[,W...]",
        help=f"leave out the claims that have no other kind of witness: {listing(WITNESSES, 'or')}",
    )
    parser.add_argument("--dossier", metavar="FILE", help="use this dossier, in place of each ruleset's own")
    parser.add_argument(
        "--games",
        type=whole_number(1),
        metavar="N",
        help=f"games for each figure of play (default: {GAMES}, or {SURVEY_GAMES} with --all-readings)",
    )
    parser.add_argument(
        "--rounds",
        type=whole_number(1),
        default=ROUNDS,
        metavar="N",
        help="try an undecided claim up to N times, each with four times the games (default: %(default)s)",
    )
    add_play_options(parser, without=("games", "agents", "first"))
    add_options(parser, "label")
    results.add_result_options(parser)


def execute(args: argparse.Namespace) -> int:
    """A claim that fails is a finding, not a fault, so the status is 0."""
    from simulate._evidence import evidence

    results.check_destinations(args)
    found = evidence(
        args.rulesets,
        all_readings=args.all_readings,
        without=args.without,
        dossier=args.dossier,
        rounds=args.rounds,
        progress=True,
        **play_options(args),
    )
    return results.deliver(found, args)
