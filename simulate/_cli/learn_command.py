"""`tablesdsl learn`: train a player by self-play, and say how well it plays."""

from __future__ import annotations

import argparse
from pathlib import Path

import tablesdsl
from simulate._cli.options import add_options, whole_number
from simulate._cli.output import print_json
from simulate._engine import PLAYER_SUFFIX
from tablesdsl._errors import TablesError
from tablesdsl._files import check_writable
from tablesdsl._paths import user_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ruleset", metavar="RULESET")
    parser.add_argument(
        "--games", type=whole_number(1), metavar="N", help="games to learn from (default: about a minute's)"
    )
    parser.add_argument(
        "--seed", type=whole_number(0), default=0, metavar="S", help="one seed gives the same player"
    )
    parser.add_argument("--start", metavar=f"FILE{PLAYER_SUFFIX}", help="go on from this saved player")
    parser.add_argument("--openings", action="store_true", help="also show the best play of each first throw")
    add_options(parser, "jobs")
    parser.add_argument("--out", metavar=f"FILE{PLAYER_SUFFIX}", help="also save the player here")
    add_options(parser, "json")


def execute(args: argparse.Namespace) -> int:
    from simulate._learning import learn
    from simulate._reports import player_report
    from simulate._studies import records

    game = tablesdsl.load(args.ruleset)
    out = None if args.out is None else _destination(args.out)
    player = learn(game, games=args.games, seed=args.seed, start=args.start, jobs=args.jobs)
    if out:
        player.save(out)
    openings = player.at_depth(2).openings(game) if args.openings else None
    if args.json:
        print_json(player.to_dict() | ({} if openings is None else {"openings": records(openings)}))
    else:
        print(player_report(player, args.ruleset, args.out or player.name, openings).text())
    return 0


def _destination(given: str) -> Path:
    """Finds the path unusable before the training, not after."""
    from simulate._learning import check_replaceable

    path = user_path(given)
    check_replaceable(path)
    check_writable(path, path.parent)
    if "," in path.name:
        raise TablesError(f"'{given}' could not be named in --agents, where a comma parts White from Black.")
    return path
