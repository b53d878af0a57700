"""`tablesdsl sweep`: play every combination of a ruleset's readings."""

from __future__ import annotations

import argparse

import tablesdsl
from simulate._cli import results
from simulate._cli.options import add_options, add_play_options, play_options, whole_number
from simulate._cli.output import warn
from tablesdsl._syntax import folded


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help="readings that are chosen here stay fixed")
    parser.add_argument(
        "--readings", metavar="R[,R...]", help="vary only these; R=A/B varies one between some of its values"
    )
    parser.add_argument(
        "--sample", type=whole_number(2), metavar="N", help="play N combinations, drawn from the seed"
    )
    add_play_options(parser)
    add_options(parser, "dice", "metrics", "label")
    results.add_result_options(parser, out="a variant")


def execute(args: argparse.Namespace) -> int:
    from simulate._studies import sweep

    results.check_destinations(args)
    with results.writing_table(args) as append:
        swept = sweep(
            args.ruleset,
            readings=None if args.readings is None else _readings(args.readings, args.ruleset),
            sample=args.sample,
            metrics=args.metrics,
            dice=args.dice,
            progress=True,
            **play_options(args),
        )
        if append:
            append(swept.table)
    if swept.design.sampled and args.sample is None:
        warn(
            "there are too many combinations to play unasked, so this is a sample. --sample N sets its size."
        )
    return results.deliver(swept, args, swept.failures)


def _readings(text: str, ruleset: str) -> dict[str, list[str]]:
    known, chosen = tablesdsl.ruleset(ruleset).readings, {}
    for item in filter(str.strip, folded(text).split(",")):
        name, _, values = (part.strip() for part in item.partition("="))
        chosen[name] = values.split("/") if values or name not in known else list(known[name].values)
    return chosen
