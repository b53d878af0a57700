"""`tablesdsl compare`: set variants side by side, and say what differs."""

from __future__ import annotations

import argparse

from simulate._cli import results
from simulate._cli.options import add_options, add_play_options, play_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rulesets", nargs="+", metavar="RULESET", help="each is tested against the first")
    parser.add_argument("--each-reading", action="store_true", help="add every change of one reading")
    parser.add_argument("--all-pairs", action="store_true", help="test every variant against every other")
    parser.add_argument(
        "--agents",
        action="append",
        metavar="A[,B...]",
        help="play every variant with each of these on both sides, such as random,greedy;"
        " A/B seats A as White and B as Black. With one variant, they are what is compared (default: random)",
    )
    parser.add_argument(
        "--ladder", default="", metavar="A,B[,...]", help="measure skill with these agents, weakest first"
    )
    add_play_options(parser, without=("agents",))
    add_options(parser, "dice", "metrics", "label")
    results.add_result_options(parser, out="for each variant and agent")


def execute(args: argparse.Namespace) -> int:
    from simulate._studies import compare

    agents = ",".join(args.agents or ["random"])
    results.check_destinations(args)
    with results.writing_table(args) as append:
        comparison = compare(
            args.rulesets,
            **{**play_options(args), "agents": agents},
            metrics=args.metrics,
            dice=args.dice,
            each_reading=args.each_reading,
            all_pairs=args.all_pairs,
            ladder=args.ladder,
            progress=True,
        )
        if append:
            append(comparison.table)
    return results.deliver(comparison, args, comparison.failures)
