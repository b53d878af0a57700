"""What a file and those that it extends say together: their names, readings and layers of topics."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, add_note, combine_errors
from tablesdsl._ir import FREE, TOPICS, Provenance
from tablesdsl._resolve.document import ParsedFile
from tablesdsl._resolve.library import referred_document, standard
from tablesdsl._resolve.readings import Reading, preferring, read_reading, settled
from tablesdsl._syntax import Node, Word, nodes_in, text_of
from tablesdsl._text import suggestion


@dataclass(frozen=True, eq=False)
class Layer:
    """What one file says of one topic."""

    statement: Node  # a topic, a borrowed topic or an unknown topic
    document: ParsedFile
    mark: Provenance | None
    generation: int  # 0 for the furthest ancestor

    @property
    def name(self) -> Node:
        """The topic's name, where this file writes it."""
        name: Node = self.statement.parts[1]
        return name

    @property
    def items(self) -> Node | None:
        return self.statement.parts[2] if self.statement.kind == "topic" else None


class Lineage:
    """A file after its ancestors. All the scopes of that file share it, so it is never changed."""

    def __init__(self, *chain: ParsedFile) -> None:
        self.chain = chain
        self.definitions: dict[str, Node] = {}
        self.rules: dict[str, Node] = {}
        self.states = {FREE}
        self.readings: dict[str, Reading] = {}
        self.unsettled: dict[str, Reading] = {}  # the readings with all their options
        self.declarations: dict[str, list[Node]] = {}
        self.dropped_readings: set[str] = set()
        self.preferences: list[tuple[Node, Provenance | None]] = []
        self.topics: dict[str, list[Layer]] = {}
        self.inherited_marks: dict[ParsedFile, Provenance] = {}
        self._faults: list[RulesetError] = []

        for generation, ancestor in enumerate(chain):
            if ancestor is chain[-1] or ancestor is not standard():  # every scope has the standard names
                self._learn_names(ancestor)
            self._learn_readings(ancestor)
            self._learn_topics(ancestor, generation)
        if self._faults:
            raise combine_errors(self._faults)

    def adopt(self, mark: Provenance, document: ParsedFile) -> Provenance:
        """What an ancestor's mark means here: its claims hold only where the evidence is the same."""
        evidence = text_of(document.word("evidence"))
        for heir in () if document.is_library else self.chain[self.chain.index(document) + 1 :]:
            cited = text_of(heir.word("evidence")) or evidence
            if cited != evidence and not heir.has_parents_claims:
                if mark.standing in ("assumed", "borrowed"):
                    return replace(mark, claims=())
                return Provenance("borrowed", donor=document.name, unchecked=mark.unchecked)
            evidence = cited
        return replace(mark, second_hand=True) if mark.claims and self._is_second_hand else mark

    @cached_property
    def _is_second_hand(self) -> bool:
        sources = next(filter(None, (ancestor.all("source") for ancestor in reversed(self.chain))), None)
        return sources is not None and all(source.parts[1] for source in sources)

    def _learn_names(self, document: ParsedFile) -> None:
        self.states |= {statement.parts[0].text for statement in document.all("piece_state")}
        for kinds, known in (
            (("define", "region", "counter"), self.definitions),
            (("rule", "ending"), self.rules),
        ):
            seen: set[str] = set()
            for statement in document.all(*kinds):
                name = declared_name(statement)
                if name.text in seen:
                    twice = RulesetError(f"'{name.text}' is defined twice in this file.", name.span)
                    self._faults.append(
                        add_note(twice, "it is also here.", declared_name(known[name.text]).span)
                    )
                seen.add(name.text)
                known[name.text] = statement

    def _learn_readings(self, document: ParsedFile) -> None:
        seen: set[str] = set()
        for statement in document.all("reading", "topic"):
            for node in nodes_in(statement, "reading", "drop_reading"):
                if node.kind == "drop_reading":
                    self.dropped_readings.add(node.parts[0].text)
                    continue
                name = node.parts[1]
                if name.text in seen:
                    raise RulesetError(
                        f"the reading '{name.text}' is declared twice in this file.", name.span
                    )
                seen.add(name.text)
                if len(seen) > _limits.READINGS:
                    message = f"this file has more than {_limits.READINGS} readings, which is the limit."
                    raise RulesetError(message, name.span)
                self.dropped_readings.discard(name.text)
                earlier = self.unsettled.get(name.text)
                reading = read_reading(node, lambda mark: self.adopt(mark, document), earlier)
                self.unsettled[name.text] = reading
                self.readings[name.text] = settled(reading) if document.is_library else reading
                self.declarations.setdefault(name.text, []).append(node)
        for statement, mark in document.marked():
            for name in statement.parts if statement.kind == "leave_open" else ():
                if name.text not in self.readings:
                    raise unknown_reading(name, self.readings)
                self.readings[name.text] = self.unsettled[name.text]
            if statement.kind in ("settle", "prefer"):
                adopted = mark and self.adopt(mark, document)
                name, value = statement.parts
                if name.text in self.readings:
                    reading = preferring(self.unsettled[name.text], value, adopted)
                    self.unsettled[name.text] = reading
                    self.readings[name.text] = settled(reading) if statement.kind == "settle" else reading
                else:  # it may yet come with a borrowed topic
                    self.preferences.append((statement, adopted))

    def _learn_topics(self, document: ParsedFile, generation: int) -> None:
        seen: set[str] = set()
        for statement, mark in document.marked():
            if statement.kind == "extends" and mark:
                self.inherited_marks |= dict.fromkeys(self.chain[:generation], self.adopt(mark, document))
            if not statement.kind.endswith("topic"):
                continue
            adds = statement.kind == "topic" and statement.parts[0] is None
            try:
                name = topic_name(statement.parts[1])
            except RulesetError as fault:
                self._faults.append(fault)
                if len(self._faults) >= _limits.FAULTS:
                    return
                continue
            if not adds and name in seen:
                message = f"this would discard what the file has already said of the topic '{name}'."
                raise RulesetError(f"{message} Put it first, or take one of them out.", statement.span)
            seen.add(name)
            inherited = self.topics.get(name, [])
            fills = statement.kind == "borrowed_topic" and not statement.parts[0] and _has_gap(inherited)
            self.topics[name] = inherited if adds or fills else []
            self.topics[name].append(Layer(statement, document, mark, generation))


def _has_gap(layers: list[Layer]) -> bool:
    """Whether the last file to speak of a topic knows only part of it."""
    latest = (layer for layer in layers if layer.generation == layers[-1].generation)
    return any(node.kind == "unknown" for layer in latest for node in layer.statement.walk())


def declared_name(statement: Node) -> Word:
    name: Word = statement.parts[statement.kind == "counter"]
    return name


def topic_name(node: Node) -> str:
    word, off = node.parts
    name: str = word.text + ("_off" if off else "")
    if name not in TOPICS:
        raise RulesetError(f"there is no topic '{name}'.{suggestion(name, TOPICS)}", node.span)
    return name


def unknown_reading(name: Word, known: dict[str, Reading]) -> RulesetError:
    return RulesetError(f"there is no reading '{name.text}'.{suggestion(name.text, known)}", name.span)


def lineage_of(document: ParsedFile) -> Lineage:
    """The ancestors are looked up each time, since one may have been edited."""
    chain = [document]
    while name := chain[0].word("extends"):
        parent = referred_document(name, chain[0])
        if parent in chain:
            raise RulesetError(f"'{name.text}' extends itself, through this file.", name.span)
        if len(chain) > _limits.BORROWING_DEPTH:
            raise RulesetError(
                f"files extend each other more than {_limits.BORROWING_DEPTH} deep.", name.span
            )
        chain.insert(0, parent)
    return _lineage(*chain)


_lineage = lru_cache(maxsize=256)(Lineage)
