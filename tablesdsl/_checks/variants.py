"""Finds the faults of a ruleset, also those that show under only some values of its readings."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from tablesdsl import _limits
from tablesdsl._checks.lints import blocked_starts, oddities
from tablesdsl._checks.traps import Traps
from tablesdsl._errors import LimitError, RulesetError, Span, TablesError, reworded, separately
from tablesdsl._examples import ExampleRunner
from tablesdsl._game import KnownPart, Ruleset, file_of, resolve_variant, scope_of, space_of
from tablesdsl._ir import Rules
from tablesdsl._lower import examples_in, has_equipment, lower_known
from tablesdsl._reference import Turns, starts
from tablesdsl._resolve import (
    Variant,
    governing_readings,
    missed_edits,
    misused_readings,
    undefined_names,
    unused_names,
)

_MOST_COMBINATIONS = 64  # tried for the readings on which one piece of text depends
MOST_VARIANTS = 500


@dataclass
class Diagnostics:
    """What a check tried, and the faults and warnings that it found."""

    variants: int = 0  # how many were tried
    examples: int = 0
    claims: int | None = None  # of a dossier
    holes: tuple[str, ...] = ()  # the unknown topics
    faults: list[RulesetError] = field(default_factory=list)
    warnings: list[RulesetError] = field(default_factory=list)
    has_all_faults: bool = False  # only warnings are still looked for

    @property
    def is_full(self) -> bool:
        return len(self.faults) >= _limits.FAULTS

    def add(self, fault: RulesetError, context: str = "") -> None:
        _keep(self.faults, separately(fault), context)

    def warn(self, warnings: Iterable[RulesetError], context: str = "") -> None:
        _keep(self.warnings, warnings, context)


def _keep(kept: list[RulesetError], found: Iterable[RulesetError], context: str) -> None:
    """What another variant has already shown is not said again."""
    for new in found:
        if len(kept) >= _limits.FAULTS:
            return
        gist = new.message.partition(". ")[0]
        if not any(known.span == new.span and gist in known.message for known in kept):
            kept.append(reworded(new, context + new.message))


def check_ruleset(
    ruleset: Ruleset, chosen: dict[str, str], progress: Callable[[Diagnostics], None] = lambda so_far: None
) -> Diagnostics:
    """`chosen` readings are tried beside the usual variants. `progress` is called after each variant."""
    report, scope, space = Diagnostics(), scope_of(ruleset), space_of(ruleset)
    edits: dict[Span, bool | None] = {}
    topics: dict[str, str] = {}
    lints: list[tuple[Iterable[RulesetError], str]] = []  # put off, since they take most of the time
    waiting = _variants(ruleset, chosen)
    for choices in itertools.islice(waiting, MOST_VARIANTS):
        if report.is_full:
            break
        report.variants += 1
        named = " and ".join(f"{name} is {value}" for name, value in choices.items())
        context = f"if {named}, " if named else ""
        try:
            for variant in _members(ruleset, choices):
                edits |= {span: met or edits.get(span) for span, met in variant.edits.items()}
                topics |= {entry.name: entry.topic for entry in variant.entries}
                found = _check_variant(variant, report, context, by_play=choices in ({}, chosen))
                lints.append((found, context))
            if not choices:
                ruleset.stalls()
        except RulesetError as fault:
            report.add(fault, context)
        progress(report)
    # A rule that is missing here may be one that is at fault, or one of a variant that was not tried.
    is_complete = not report.faults and next(waiting, None) is None
    if not is_complete and not report.faults:
        message = f"only the first {MOST_VARIANTS} variants were tried, which is the limit."
        lints.append(([RulesetError(message, path=ruleset.path)], ""))
    missed = missed_edits(scope, edits, topics) if is_complete else ()
    for misspelt in itertools.islice(itertools.chain(missed, undefined_names(scope, space)), _limits.FAULTS):
        if not any(known.span == misspelt.span for known in report.faults):
            report.add(misspelt)
    if report.faults:
        report.faults.sort(
            key=lambda fault: (fault.path != ruleset.path, fault.span.start if fault.span else 0)
        )
        return report
    doubts = _try_examples(ruleset, report)
    report.has_all_faults = True
    lints += [(unused_names(scope, space), ""), (misused_readings(scope), ""), (doubts, "")]
    for found, context in lints:
        progress(report)
        try:
            report.warn(found, context)
        except RulesetError as fault:
            report.add(fault, context)
    return report


def _check_variant(
    variant: Variant, report: Diagnostics, context: str, by_play: bool
) -> Iterable[RulesetError]:
    """Reports the faults, and returns the warnings, which are looked for only as they are read."""
    for fault in variant.faults:
        report.add(fault, context)
    is_game = not (variant.holes or variant.root.document.is_library or variant.faults)
    if not (is_game or has_equipment(variant.entries)):
        return ()
    rules = lower_known(variant)
    if not is_game:
        return ()
    if by_play:
        with suppress(LimitError):  # it is met again among the warnings
            starts(Turns(rules))
    return _lints(variant, rules, by_play)


def _lints(variant: Variant, rules: Rules, by_play: bool) -> Iterator[RulesetError]:
    yield from oddities(variant, rules)
    yield from Traps(variant, rules)
    if by_play:
        try:
            starts(Turns(rules))
            yield from blocked_starts(variant, rules)
        except LimitError as error:
            yield RulesetError(f"on a first throw, {error}", path=variant.root.document.source.path)


def _variants(ruleset: Ruleset, chosen: dict[str, str]) -> Iterator[dict[str, str]]:
    """The default, each single change, and what else it takes to reach all the text; as changes only."""
    readings = ruleset.readings
    singles = [(name,) for name in readings]
    order = {name: place for place, name in enumerate(readings)}
    groups = [
        tuple(sorted(names & order.keys(), key=order.__getitem__))
        for document in scope_of(ruleset).chain
        for statement in document.all("topic", "rule", "ending", "define")
        for names in governing_readings(statement)
    ]
    yield {}
    if chosen:
        yield chosen
    seen = {frozenset[tuple[str, str]](), frozenset(chosen.items())}
    for group in dict.fromkeys([*singles, *groups]):
        combinations = itertools.product(*(readings[name].values for name in group))
        for values in itertools.islice(combinations, _MOST_COMBINATIONS if len(group) > 1 else None):
            changes = {n: v for n, v in zip(group, values, strict=True) if v != readings[n].default}
            if frozenset(changes.items()) not in seen:
                seen.add(frozenset(changes.items()))
                yield changes


def _members(ruleset: Ruleset, choices: dict[str, str]) -> Iterator[Variant]:
    """The variant, or of a rotation each of its games."""
    variant = resolve_variant(ruleset, choices, lenient=True)
    yield variant
    for member in range(1, len(variant.rotation)):
        yield resolve_variant(ruleset, choices, member, lenient=True)


def _try_examples(ruleset: Ruleset, report: Diagnostics) -> list[RulesetError]:
    """Reports the examples that fail, and returns the warnings."""
    doubts: list[RulesetError] = []
    game = None
    for example in examples_in(file_of(ruleset)):
        if report.is_full:
            break
        report.examples += 1
        try:
            game = game or KnownPart(ruleset, resolve_variant(ruleset))
            runner = ExampleRunner(game)
            for unmet in runner.run(example.steps):
                report.add(unmet, f'the example "{example.title.text}" fails: ')
            doubts += runner.doubts
        except RulesetError as fault:
            report.add(fault)
        except TablesError as error:  # such as a throw with too many results
            report.add(RulesetError(f"this example cannot be tried: {error}", example.title.span))
    return doubts
