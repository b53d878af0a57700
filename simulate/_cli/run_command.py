"""`tablesdsl run`: play a ruleset many times, and summarise the games."""

from __future__ import annotations

import argparse

from simulate._cli import results
from simulate._cli.options import add_options, add_play_options, whole_number
from tablesdsl._errors import TablesError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ruleset", metavar="RULESET")
    add_play_options(parser)
    parser.add_argument(
        "--matches", type=whole_number(1), metavar="N", help="play N matches to the ruleset's total instead"
    )
    add_options(parser, "metrics", "label")
    results.add_result_options(parser, out="a game")


def execute(args: argparse.Namespace) -> int:
    from simulate._engine import RunOptions
    from simulate._runs import Plan, VariantSpec, Workers
    from simulate._studies import play

    variant, games = VariantSpec.of(args.ruleset), args.matches or args.games
    options = RunOptions.parse(games, args.agents, args.seed, args.first, args.turn_limit, args.metrics)
    plan = Plan(variant, options, in_matches=bool(args.matches))
    results.check_destinations(args)
    workers = Workers(args.jobs, args.store, args.scheduler, progress=True)
    workers.teach([plan])
    with results.writing_table(args, plan.describe()) as append:
        (summary,) = play([plan], workers, append)
        if isinstance(summary, TablesError):
            raise summary
    return results.deliver(summary, args)
