"""`tablesdsl check`: look for faults in rulesets, and try their examples."""

from __future__ import annotations

import argparse
import sys
from typing import Any

from simulate._cli.output import print_json
from tablesdsl._checks.variants import Report, check_ruleset
from tablesdsl._dossier.citations import check_citations
from tablesdsl._dossier.reading import open_dossier
from tablesdsl._errors import RulesetError, listing
from tablesdsl._game.loading import open_with_readings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rulesets", nargs="+", metavar="RULESET", help="a name, or a .tables or .dossier file"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def execute(args: argparse.Namespace) -> int:
    results = []
    for source in args.rulesets:
        report, holes, summary = _check(source)
        results.append(_document(source, report, holes))
        if args.json:
            continue
        for fault in report.faults:
            print(f"error: {fault}", file=sys.stderr)
        print(f"{source}: {_count(len(report.faults), 'fault') if report.faults else summary}.", flush=True)
    if args.json:
        print_json(results)
    return 0 if all(result["ok"] for result in results) else 1


def _check(source: str) -> tuple[Report, tuple[str, ...], str]:
    """The report, the unknown topics, and what to say if there is no fault."""
    report = Report()
    try:
        if source.endswith(".dossier"):
            return report, (), f"no fault in {_count(len(open_dossier(source).claims), 'claim')}"
        ruleset, chosen = open_with_readings(source)
        report = check_ruleset(ruleset, chosen)
        check_citations(ruleset)
        holes = ruleset.holes
    except RulesetError as fault:
        report.add(fault)
        return report, (), ""
    summary = f"no fault in {_count(report.variants, 'variant')}"
    if report.examples:
        summary += f" and {_count(report.examples, 'example')}"
    if holes:
        summary += f", but it cannot be played. Unknown: {listing(hole.replace('_', ' ') for hole in holes)}"
    return report, holes, summary


def _document(source: str, report: Report, holes: tuple[str, ...]) -> dict[str, Any]:
    return {
        "ruleset": source,
        "ok": not report.faults,
        "variants_tried": report.variants,
        "examples_tried": report.examples,
        "unknown": holes,
        "faults": [
            {"path": fault.path, "line": fault.line, "column": fault.column, "message": fault.message}
            for fault in report.faults
        ],
    }


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
