"""The difference between two variants, as a document."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import get_args

from tablesdsl._diagrams import start_scene
from tablesdsl._diff.changes import Change, find_changes
from tablesdsl._diff.pair import Pair
from tablesdsl._diff.search import Searched, WitnessSearch
from tablesdsl._diff.witness import LETTERS, Witness
from tablesdsl._document import Block, Document, Item, Report, Section
from tablesdsl._english import HEADINGS, board_diagram, rule_item
from tablesdsl._errors import TablesError
from tablesdsl._game import (
    Game,
    Loadable,
    Ruleset,
    engine_of,
    label_of,
    open_with_readings,
    resolve_variant,
    rules_of,
)
from tablesdsl._ir import Fact, Known, SetUpAgain, clauses as c
from tablesdsl._lower import known_rules
from tablesdsl._resolve import Variant
from tablesdsl._text import listing

_UNSHOWABLE = "which the play of one throw cannot show"
_BEYOND_A_THROW: dict[type, str] = {
    c.Points: "how the board is laid out",
    c.Dice: "which throws can fall",
    c.Setup: "how the pieces are set out",
    c.Opening: "how the game is begun",
    c.Distance: "how progress is measured",
    **dict.fromkeys(get_args(c.SeriesClause), "how a match is played"),
}


def diff(a: Loadable, b: Loadable, /, *, seed: int = 0, effort: int = 1) -> Difference:
    """The rules that differ, and a position and a throw that show it. `effort` multiplies the search."""
    for name, value, least in (("seed", seed, 0), ("effort", effort, 1)):
        if not isinstance(value, int) or value < least:
            raise TablesError(f"{name} must be a whole number of {least} or more, not {value!r}.")
    return Difference(a, b, seed, effort)


class Difference(Document):
    """Where two variants differ. `tablesdsl.diff` makes one."""

    def __init__(self, a: Loadable, b: Loadable, seed: int, effort: int) -> None:
        rulesets, named = zip(*map(open_with_readings, (a, b)), strict=True)
        variants, self._changes, self._subtitle = _first_that_differ(rulesets, named)
        are_namesakes = rulesets[0].name == rulesets[1].name and rulesets[0].path != rulesets[1].path
        self._labels = [
            label_of(ruleset, variant.choices) + f" ({ruleset.path})" * are_namesakes
            for ruleset, variant in zip(rulesets, variants, strict=True)
        ]
        titles = list(dict.fromkeys(ruleset.title for ruleset in rulesets))
        self._title = " against ".join(titles) if len(titles) > 1 else f"{titles[0]}: two variants"
        is_playable = not any(variant.holes or variant.root.document.is_library for variant in variants)
        self._games = list(map(Game, rulesets, variants)) if is_playable else []
        self._searched = Searched()
        self._obstacle = self._find_obstacle()
        self._witness = None if self._obstacle else self._search(seed, effort)

    def to_dict(self) -> dict[str, object]:
        return {
            "a": self._labels[0],
            "b": self._labels[1],
            "topics": [change.to_dict() for change in self._changes],
            "test_position": self._witness.to_dict() if self._witness else None,
            "why_none": None if self._witness else self._why_none(),
            "searched": asdict(self._searched),
        }

    def _find_obstacle(self) -> str | None:
        """Why no position and throw can be tried in both games."""
        if not self._changes:
            return "No search was made, as no rule differs in what it does."
        if not self._games:
            return "No search was made: a game with unknown topics cannot be played."
        a, b = (rules_of(game) for game in self._games)
        totals = [sum(engine_of(game).start(0).counts) for game in self._games]
        unlike = {
            "their boards differ": a.board.points != b.board.points,
            "they have different numbers of pieces": totals[0] != totals[1],
            "their dice have no throw in common": not any(map(any, set(a.throws) & set(b.throws))),
        }
        reasons = [reason for reason, holds in unlike.items() if holds]
        if reasons:
            return f"No position and throw belong to both games, as {listing(reasons)}."
        asks_about_the_start = any(
            rules.nodes(SetUpAgain) or Fact(Known.OPENING_THROW) in rules.nodes(Fact) for rules in (a, b)
        )
        if self._kinds() <= _BEYOND_A_THROW.keys() - {c.Dice} and not asks_about_the_start:
            return f"No search was made. The two differ only in {listing(self._beyond())}, {_UNSHOWABLE}."
        return None

    def _kinds(self) -> set[type]:
        """Of the clauses that differ."""
        rules = (said.rule for change in self._changes for side in change.sides for said in side)
        return {type(clause) for rule in rules for clause in rule.clauses}

    def _beyond(self) -> list[str]:
        return list(dict.fromkeys(words for kind, words in _BEYOND_A_THROW.items() if kind in self._kinds()))

    def _search(self, seed: int, effort: int) -> Witness | None:
        pair = Pair(*self._games)
        differing = [
            {said.rule.name: said for change in self._changes for said in change.sides[side]}
            for side in (0, 1)
        ]
        search = WitnessSearch(pair, differing, seed, effort)
        find, self._searched = search.run(), search.searched
        return Witness(pair, find, differing) if find else None

    def _why_none(self) -> str:
        if self._obstacle:
            return self._obstacle
        done = self._searched
        sentences = [
            f"None was found in {done.turns:,} turns of {done.games:,} random games, {done.examples:,} "
            f"positions from examples and {done.constructed:,} constructed positions.",
            *[f"{done.passed_over:,} throws had too many plays to compare."] * bool(done.passed_over),
        ]
        if beyond := self._beyond():
            sentences.append(f"They differ in {listing(beyond)}, {_UNSHOWABLE}.")
        sentences.append("That does not prove that the two play alike: a greater effort searches further.")
        return " ".join(sentences)

    def _report(self) -> Report:
        report = Report(self._title, self._subtitle)
        report.blocks += (
            Item(label, f"{letter}:") for letter, label in zip(LETTERS, self._labels, strict=True)
        )
        changes: list[Block] = [_change_section(change) for change in self._changes]
        report.add("Rules that differ", *(changes or ["None."]))
        report.add("Test position", *(self._witness.blocks() if self._witness else self._without_witness()))
        return report

    def _without_witness(self) -> Iterator[Block]:
        yield self._why_none()
        starts = [start_scene(rules_of(game)) for game in self._games]
        if starts[:1] != starts[1:]:
            for letter, scene in zip(LETTERS, starts, strict=True):
                yield board_diagram(scene, f"The start of {letter}.")


def _first_that_differ(
    rulesets: Sequence[Ruleset], named: Sequence[Mapping[str, str]]
) -> tuple[list[Variant], list[Change], str]:
    """The variants and their changes. Of rotations, the first games that differ, and words for that."""
    for member in itertools.count():
        variants = [resolve_variant(*pair, member) for pair in zip(rulesets, named, strict=True)]
        known = list(map(known_rules, variants))
        games = min(sum(len(each.games) for each in one.rules.all(c.SeriesRotation)) for one in known)
        if (changes := find_changes(*known)) or member + 1 >= games:
            break
    which = f"This is game {member + 1} of the rotation, the first in which they differ."
    return variants, changes, which if changes and games else ""


def _change_section(change: Change) -> Section:
    section = Section(HEADINGS[change.topic] + ": the same rules in another order" * change.reordered)
    for letter, rules, is_unknown in zip(LETTERS, change.sides, change.unknown, strict=True):
        section.blocks += (rule_item(said, f"{letter}:") for said in rules)
        if is_unknown or not rules:
            section.blocks.append(Item("Unknown." if is_unknown else "No such rule.", f"{letter}:"))
    return section
