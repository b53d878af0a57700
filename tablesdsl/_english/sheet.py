"""A sheet to play from: every rule of play, with the aim of the game first."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablesdsl._document import Block, Diagram, Item, Section
from tablesdsl._english import framing
from tablesdsl._english.rules import Said, say_rules
from tablesdsl._game import Ruleset, resolve_variant
from tablesdsl._ir import TOPICS, Ending, SeriesRotation
from tablesdsl._lower import known_rules
from tablesdsl._resolve import Variant
from tablesdsl._text import listing

_BEFORE_PLAY = ("equipment", "routes", "setup", "opening")
_HEADINGS = {"aim": "The aim of the game", **framing.HEADINGS}
_LATER_HEADINGS = {**_HEADINGS, "setup": "The start"}  # only a part of the first game's "Setting up"
_BEARING_OFF = "To bear a piece off is to take it off the board, as the rules below allow."
_DEADLOCK = "If no throw would let either player move, and no ending holds, these rules give no result."


def playing_sections(ruleset: Ruleset, variant: Variant, literal: bool, names: bool) -> list[Section]:
    """Of a rotation, the first game in full, and then the topics in which each other game differs."""
    first = _Sheet(variant, literal, names).topics()
    setting_up = [block for topic in _BEFORE_PLAY for block in first[topic]]
    setting_up.sort(key=lambda block: isinstance(block, Diagram))
    sections = [
        Section(_HEADINGS[topic], setting_up if topic == "setup" else blocks)
        for topic, blocks in first.items()
        if topic == "setup" or topic not in _BEFORE_PLAY
    ]
    for member, (name, _) in list(enumerate(variant.rotation))[1:]:
        other = _Sheet(resolve_variant(ruleset, variant.choices, member), literal, names).topics()
        changed = [
            Section(_LATER_HEADINGS[topic], _in_words(blocks) or ["This game has no such rules."])
            for topic, blocks in other.items()
            if _in_words(blocks) != _in_words(first[topic])
        ]
        but = ", but each part below takes the place of the first game's" * bool(changed)
        sections.append(
            Section(f"Game {member + 1}: {name.text}", [f"It is played like the first{but}.", *changed])
        )
    return sections


class _Sheet:
    """The rules of one game, by topic."""

    def __init__(self, variant: Variant, literal: bool, names: bool) -> None:
        self._holes = variant.holes
        self._names = names
        self._known = known_rules(variant)
        self._rules: defaultdict[str, list[Said]] = defaultdict(list)
        for said in say_rules(self._known, literal).values():
            topic = "endings" if _endings(said) else framing.section_of(said.rule)
            self._rules[topic].append(_for_a_sheet(said))

    def topics(self) -> dict[str, list[Block]]:
        parts = {"aim": self._aim(), "series": self._topic("series")}
        parts |= {topic: self._topic(topic) for topic in TOPICS if topic not in ("endings", "series")}
        return {topic: list(blocks) for topic, blocks in {**parts, "endings": self._stopping()}.items()}

    def _aim(self) -> Iterator[Block]:
        rules = _ways_to_win_first(self._rules["endings"])
        yield from map(self._item, rules)
        if any(re.search(r"\b(bears?|borne) off", said.text) for said in rules):
            yield _BEARING_OFF
        if "endings" in self._holes:
            yield "The rest is unknown." if rules else "This is unknown."
        elif not self._known.rules.all(Ending):
            yield "No rule ends the game."

    def _stopping(self) -> Iterator[Block]:
        if endings := self._known.rules.all(Ending):
            is_judged = "endings" in self._holes or any(map(_at_deadlock, endings))
            frame = framing.of_topic("endings", self._known)
            yield " ".join(["The endings are listed under the aim.", *frame, *[_DEADLOCK] * (not is_judged)])

    def _topic(self, topic: str) -> Iterator[Block]:
        rules, is_unknown = self._rules[topic], topic in self._holes
        if is_unknown and not rules:
            return
        frame = framing.of_topic(topic, self._known)
        if topic in (*_BEFORE_PLAY, "series") and not self._names:
            frame, rules = [*frame, *(said.whole for said in rules)], []
        if frame:
            yield " ".join(frame)
        yield from map(self._item, rules)
        if is_unknown:
            yield "The rest is unknown."
        yield from framing.topic_diagrams(topic, self._known)

    def _item(self, said: Said) -> Item:
        detail = f"Exactly: {said.exactly}" if said.exactly else ""
        return Item(said.text, note=said.rule.name * self._names, detail=detail)


def _in_words(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Diagram)]


def _for_a_sheet(said: Said) -> Said:
    match said.rule.clauses:
        case (SeriesRotation(_, games),):
            order = f"The games go in rotation: {listing(games)}."
            return replace(said, text=f"{order} The rules below are the first one's, and the others follow.")
    return said


def _endings(said: Said) -> list[Ending]:
    return [clause for clause in said.rule.clauses if isinstance(clause, Ending)]


def _at_deadlock(ending: Ending) -> bool:
    return "deadlock" in ending.events


def _ways_to_win_first(rules: Sequence[Said]) -> list[Said]:
    """Endings that can hold at the same moment stay in their order, since the first of them counts."""
    leading: list[Said] = []
    for at_deadlock in (False, True):
        rivals = [said for said in rules if any(_at_deadlock(end) == at_deadlock for end in _endings(said))]
        leading += reversed(list(itertools.dropwhile(_has_no_winner, reversed(rivals))))
    rest = [said for said in rules if said not in leading]
    return [*leading, *sorted(rest, key=lambda said: bool(_endings(said)))]


def _has_no_winner(said: Said) -> bool:
    return all(ending.verdict in ("draw", "void") for ending in _endings(said))
