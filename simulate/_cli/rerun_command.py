"""`tablesdsl rerun`: repeat an exported study, and say whether the figures are the same."""

from __future__ import annotations

import argparse

from simulate._cli.options import add_options, whole_number
from simulate._cli.output import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a folder that --export wrote")
    parser.add_argument(
        "--jobs", type=whole_number(1), metavar="J", help="threads (default: one for each core)"
    )
    add_options(parser, "json")


def execute(args: argparse.Namespace) -> int:
    from simulate._exports import rerun

    outcome = rerun(args.folder, jobs=args.jobs, progress=True)
    if args.json:
        print_json(outcome.to_dict())
    else:
        print(outcome)
    return 0 if outcome.same else 1
