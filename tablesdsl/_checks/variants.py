"""Finds the faults of a ruleset, also those that show under only some values of its readings."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from tablesdsl._checks.examples import try_example
from tablesdsl._checks.names import missed_edits, undefined_names
from tablesdsl._errors import RulesetError, Span
from tablesdsl._game.game import Game
from tablesdsl._game.ruleset import Ruleset
from tablesdsl._lower.facts import has_equipment
from tablesdsl._lower.rules import lower_known
from tablesdsl._resolve.variant import Variant
from tablesdsl._syntax.tree import Node

_MOST_COMBINATIONS = 64  # tried for the readings on which one piece of text depends


@dataclass
class Report:
    variants: int = 0  # how many were tried
    examples: int = 0
    faults: list[RulesetError] = field(default_factory=list)

    def add(self, fault: RulesetError, context: str = "") -> None:
        if not any(
            known.span == fault.span and known.message.endswith(fault.message) for known in self.faults
        ):
            self.faults.append(RulesetError(context + fault.message, fault.span, fault.path))


class KnownPart(Game):
    """The rules that a variant has, playable as far as they go, for the sake of a fragment's examples."""

    def __init__(self, ruleset: Ruleset, variant: Variant) -> None:
        self._ruleset, self._variant, self._rules = ruleset, variant, lower_known(variant)


def check_ruleset(ruleset: Ruleset, chosen: dict[str, str]) -> Report:
    """`chosen` readings are tried beside the usual variants."""
    report = Report()
    edits: dict[Span, bool | None] = {}
    for choices in _variants(ruleset, chosen):
        report.variants += 1
        try:
            if not choices:
                ruleset.stalls()
            for variant in _members(ruleset, choices):
                edits |= {span: found or edits.get(span) for span, found in variant.edits.items()}
                if has_equipment(variant.entries) or not (variant.holes or ruleset._document.is_library):
                    lower_known(variant)
        except RulesetError as fault:
            named = " and ".join(f"{name} is {value}" for name, value in choices.items())
            report.add(fault, f"if {named}, " if named else "")
    if not report.faults:
        for misspelt in (*missed_edits(ruleset, edits), *undefined_names(ruleset)):
            report.add(misspelt)
    if not report.faults:
        _try_examples(ruleset, report)
    return report


def _variants(ruleset: Ruleset, chosen: dict[str, str]) -> Iterator[dict[str, str]]:
    """The default, each single change, and what else it takes to reach all the text; as changes only."""
    readings = ruleset.readings
    singles = [(name,) for name in readings]
    groups = [
        tuple(name for name in readings if name in names)
        for document in ruleset._scope.chain
        for statement in document.all("topic", "rule", "ending", "define")
        for names in _governing(statement, frozenset())
    ]
    seen: list[dict[str, str]] = []
    for group in dict.fromkeys([(), *singles, *groups]):
        combinations = itertools.product(*(readings[name].values for name in group))
        for values in itertools.islice(combinations, _MOST_COMBINATIONS):
            changes = {n: v for n, v in zip(group, values, strict=True) if v != readings[n].default}
            if changes not in seen:
                seen.append(changes)
                yield changes
    if chosen not in seen:
        yield chosen


def _governing(node: Node, outer: frozenset[str]) -> Iterator[frozenset[str]]:
    """The sets of readings that together decide whether some text is in force."""
    if node.kind == "reading":
        outer |= {node.parts[1].text}
        yield outer
    elif node.kind == "conditional":
        outer |= {test.parts[0].text for test in node.parts[0].walk() if test.kind == "choice_is"}
        yield outer
    elif node.kind in ("rule", "ending", "define"):
        subjects = (test.parts[0] for test in node.walk() if test.kind == "is_value")
        yield outer | {subject.parts[0].text for subject in subjects if subject.kind == "name"}
        return
    for part in node.parts:
        if isinstance(part, Node):
            yield from _governing(part, outer)


def _members(ruleset: Ruleset, choices: dict[str, str]) -> Iterator[Variant]:
    """The variant, or of a rotation each of its games."""
    variant = ruleset._variant(choices)
    yield variant
    rotation = next((entry.node.parts for entry in variant.entries if entry.node.kind == "series_games"), ())
    yield from (ruleset._variant(choices, member) for member in range(1, len(rotation)))


def _try_examples(ruleset: Ruleset, report: Report) -> None:
    examples = ruleset._document.all("example")
    game = None
    for example in examples:
        report.examples += 1
        try:
            game = game or KnownPart(ruleset, ruleset._variant())
            for unmet in try_example(example, game):
                report.add(unmet, f'the example "{example.parts[0].text}" fails: ')
        except RulesetError as fault:
            report.add(fault)
