"""`tablesdsl replay`: one game of a run."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from simulate._cli.options import add_options, add_play_options, play_options, whole_number
from simulate._cli.output import print_json
from simulate._engine import agent_pair
from simulate._play import record_dict, replay_page, transcript
from simulate._runs import replay
from tablesdsl._errors import TablesError
from tablesdsl._files import write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help="a name or a path, perhaps with readings")
    parser.add_argument(
        "--game", type=whole_number(0), default=0, metavar="N", help="its number in the run, from 0"
    )
    add_play_options(parser, without=("games", "jobs", "store", "scheduler"))
    parser.add_argument("--boards", action="store_true", help="draw the board after every turn")
    parser.add_argument(
        "--out", metavar="FILE", help="write an .html page that steps through the game, or a .txt"
    )
    add_options(parser, "json")


def execute(args: argparse.Namespace) -> int:
    suffix = None if args.out is None else Path(args.out).suffix.casefold()
    if suffix not in (None, ".html", ".htm", ".txt"):
        raise TablesError(f"--out needs a file whose name ends in .html or .txt, not '{args.out}'.")
    record = replay(args.ruleset, args.game, **play_options(args))
    agents = [agent.name for agent in agent_pair(args.agents)]
    title = f"{record.game.ruleset.title}, game {args.game}"
    recipe = f"Ruleset {record.game.label}, seed {args.seed}. White: {agents[0]}. Black: {agents[1]}."
    if suffix in (".html", ".htm"):
        write_atomically(args.out, replay_page(record, title, recipe))
    elif suffix or not args.json:
        text = "\n\n".join(transcript(record, f"{title}. {recipe}", args.boards))
        if suffix:
            write_atomically(args.out, text + "\n")
        else:
            print(text)
    if suffix:
        print(f"Wrote {args.out}.", file=sys.stderr)
    if args.json:
        played = {"ruleset": record.game.label, "game": args.game, **play_options(args), "agents": agents}
        print_json(played | record_dict(record))
    return 0
