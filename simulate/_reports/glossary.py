"""What a ruleset says that its readings and endings mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import tablesdsl
from simulate._stats import Names, Summary
from tablesdsl._document import Table

GLOSSARY = "What the readings and endings mean"


def ending_rules(summary: Summary) -> dict[str, str]:
    """What the ruleset says of each of its endings."""
    if not (summary.source and summary.facts):
        return {}
    rules: Any = tablesdsl.explain(summary.source, readings=summary.facts.readings).to_dict()["rules"]
    return {rule["name"]: rule["text"] for rule in rules if rule["name"] in summary.tally.endings}


def glossary(summaries: Sequence[Summary], names: Names) -> Iterator[Table]:
    """The ruleset's own words for each reading on which the runs differ, and for each ending."""
    first: dict[str, Summary] = {}
    played: dict[tuple[str, str], set[str]] = {}
    for summary in summaries:
        if summary.source and summary.facts:
            first.setdefault(summary.source.name, summary)
            for reading, value in summary.facts.readings.items():
                played.setdefault((summary.source.name, reading), set()).add(value)
    options, endings = [], []
    for name, summary in first.items():
        assert summary.source
        ruleset, owner = summary.source, f"{name}: " * (len(first) > 1)
        for reading, known in ruleset.readings.items():
            if len(summaries) == 1 or played[name, reading] != {known.default}:
                options.append([owner + names.question(ruleset, reading)])
                values = (value for value in known.values if value in played[name, reading])
                options += ([f"{reading}={each}", names.meaning(ruleset, reading, each)] for each in values)
        endings += [[names.variant(summary.ruleset)]] * (len(summaries) > 1)
        endings += ([names.ending(each).strip('"'), text] for each, text in ending_rules(summary).items())
    if options:
        yield Table("readings", "The readings that were played.", ["Reading", "Meaning"], options, prose=1)
    if endings:
        yield Table("ending-rules", "The ways to end.", ["Ending", "Rule"], endings, prose=1)
