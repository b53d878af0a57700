"""A rule book, made from the rules themselves."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping

from tablesdsl._document import Block, Document, Item, Report, Section
from tablesdsl._english import framing
from tablesdsl._english.claims import Citations
from tablesdsl._english.rules import Said, say_rules
from tablesdsl._english.sheet import playing_sections
from tablesdsl._english.words import plain, sentence, tidy
from tablesdsl._errors import RulesetError
from tablesdsl._game import Loadable, Ruleset, label_of, open_with_readings, resolve_variant
from tablesdsl._lower import known_rules
from tablesdsl._resolve import Option, Reading, Variant
from tablesdsl._text import listing


def explain(
    source: Loadable,
    /,
    readings: Mapping[str, object] | None = None,
    *,
    literal: bool = False,
    names: bool = False,
    short: bool = False,
) -> Explanation:
    """The rules of one variant in English, also if some of its topics are unknown.

    `literal` sets all wordings aside and phrases every rule from its expression. `names` adds the names
    by which a ruleset or a command refers to each rule and reading. `short` gives a sheet to play from, with
    the aim first, and without the standing of each rule, the claims or the open questions.
    """
    if readings is not None and not isinstance(readings, Mapping):
        raise RulesetError(f"readings must be a table of names and values, not {readings!r}.")
    ruleset, named = open_with_readings(source)
    variant = resolve_variant(ruleset, {**named, **(readings or {})})
    return Explanation(ruleset, variant, literal, names, short)


def rule_item(said: Said, label: str, named: bool = False) -> Item:
    note = "; ".join([*[said.rule.name] * named, str(said.rule.provenance)])
    return Item(said.text, label, note, f"Exactly: {said.exactly}" if said.exactly else "")


class Explanation(Document):
    """The rules of a game in English. `tablesdsl.explain` makes one."""

    def __init__(
        self, ruleset: Ruleset, variant: Variant, literal: bool, names: bool, short: bool = False
    ) -> None:
        self._ruleset = ruleset
        self._variant = variant
        self._literal = literal
        self._names = names
        self._short = short
        self._known = known_rules(variant)
        self._said = say_rules(self._known, literal)

    @property
    def rules(self) -> dict[str, str]:
        """The English of each rule, by its name."""
        return {name: said.whole for name, said in self._said.items()}

    def blocks(self) -> list[Block]:
        """All but the title, for a report of your own: `report.add("The rules", *rules.blocks())`."""
        return self._report().blocks

    def to_dict(self) -> dict[str, object]:
        ruleset = self._ruleset
        return {
            "ruleset": label_of(ruleset, self._variant.choices),
            "title": ruleset.title,
            "sources": list(ruleset.sources),
            "readings": dict(self._variant.choices),
            "unknown": list(self._variant.holes),
            "rules": [said.to_dict() for said in self._said.values()],
            "claims": Citations(ruleset).to_list(said.rule.provenance for said in self._said.values()),
            "text": str(self),
        }

    def _report(self) -> Report:
        if self._short:
            return self._sheet()
        numbers, citations = itertools.count(1), Citations(self._ruleset)
        report = Report(self._ruleset.title, blocks=list(self._front()))
        for topic, heading in framing.HEADINGS.items():
            report.add(heading, *self._topic(topic, numbers, citations))
        report.add("Open questions", *self._readings(citations))
        return report

    def _sheet(self) -> Report:
        ruleset = self._ruleset
        sections = playing_sections(ruleset, self._variant, self._literal, self._names)
        report = Report(ruleset.title, self._place_and_date(), [*self._gaps(), *sections], is_sheet=True)
        label = label_of(ruleset, self._variant.choices)
        donors = dict.fromkeys(filter(None, (said.rule.provenance.donor for said in self._said.values())))
        report.add(
            "Where these rules come from",
            *([f"Some or all of them are borrowed, from {listing(donors)}."] if donors else []),
            *(f"Source: {sentence(source)}" for source in ruleset.sources),
            *self._remarks(),
            f"The full explanation of {label} says which rules are attested, and which are assumed.",
        )
        return report

    def _front(self) -> Iterator[Block]:
        yield from filter(None, [self._place_and_date()])
        yield from (Item(source, "Source:") for source in self._ruleset.sources)
        yield from self._remarks()
        yield from self._gaps()
        if self._said:
            cites = any(said.rule.provenance.claims for said in self._said.values())
            yield framing.MARKS + " Each claim is paraphrased under the first rules that cite it." * cites

    def _place_and_date(self) -> str:
        parts = [str(part) for part in (self._ruleset.place, self._ruleset.date) if part]
        return sentence(", ".join(parts)) if parts else ""

    def _remarks(self) -> Iterator[Block]:
        ruleset = self._ruleset
        yield from ruleset.notes
        if changed := [r for r in ruleset.readings.values() if self._variant.choices[r.name] != r.default]:
            yield "These rules depart from the default readings:"
            for reading in changed:
                yield Item(f"{_question(reading)} {self._answer(reading, self._chosen(reading))}")
        if stalls := ruleset.stalls(self._variant.choices):
            yield f"Many games under these rules never end. {stalls}"

    def _gaps(self) -> Iterator[str]:
        if holes := self._variant.holes:
            yield framing.what_is_known({said.rule.topic for said in self._said.values()}, holes, self._known)

    def _topic(self, topic: str, numbers: Iterator[int], citations: Citations) -> Iterator[Block]:
        rules = [said for said in self._said.values() if framing.section_of(said.rule) == topic]
        is_unknown = topic in self._variant.holes
        frame = [] if is_unknown and not rules else framing.of_topic(topic, self._known)
        if not (rules or frame):
            return
        if frame:
            yield " ".join(frame)
        yield from (rule_item(said, f"{next(numbers)}.", self._names) for said in rules)
        if is_unknown:
            yield "The rest is unknown."
        yield from citations.after(said.rule.provenance for said in rules)
        yield from framing.topic_diagrams(topic, self._known)

    def _readings(self, citations: Citations) -> Iterator[Block]:
        readings = self._ruleset.readings.values()
        if readings:
            yield "The sources leave these open. The rules above take the first answer shown to each."
        for reading in readings:
            chosen = self._chosen(reading)
            custom = " (Each of these was really played.)" if reading.custom else ""
            answers: list[Block] = [Item(self._answer(reading, chosen), "Here:", str(chosen.provenance))]
            others = (option for option in reading.options if option is not chosen)
            answers += (Item(self._answer(reading, other), "Or:", str(other.provenance)) for other in others)
            answers += citations.after(option.provenance for option in reading.options)
            yield Section(f"{_question(reading)}{custom}", answers)

    def _chosen(self, reading: Reading) -> Option:
        return reading.option(self._variant.choices[reading.name])

    def _answer(self, reading: Reading, option: Option) -> str:
        words = sentence(tidy(option.meaning or plain(option.value)))
        return f"{words} ({reading.name}={option.value})" if self._names else words


def _question(reading: Reading) -> str:
    return reading.question or f"{plain(reading.name).capitalize()}?"
