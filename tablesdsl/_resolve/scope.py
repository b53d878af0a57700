"""A file as one ruleset uses it: the names that it sees, its readings, and the files that lend to it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source, Span, add_note, reworded
from tablesdsl._resolve.document import ParsedFile
from tablesdsl._resolve.library import is_shipped, referred_document, standard
from tablesdsl._resolve.lineage import lineage_of, unknown_reading
from tablesdsl._resolve.readings import preferring, settled
from tablesdsl._syntax import Node, Word


class Scope:
    """A file together with its ancestors."""

    def __init__(self, document: ParsedFile, host: Scope | None = None) -> None:
        """`host` is the scope that borrows from this one, if any."""
        self.document = document
        self._borrowers: tuple[ParsedFile, ...] = (*host._borrowers, document) if host else (document,)
        self.lineage = lineage = lineage_of(document)
        self.chain, self.topics, self.adopt = lineage.chain, lineage.topics, lineage.adopt
        self.readings = dict(lineage.readings)
        common = lineage_of(standard())
        self.states = common.states | lineage.states
        outer = host if host and document.is_library else common
        self.definitions: dict[str, Node] = dict(outer.definitions)
        self.rules: dict[str, Node] = dict(outer.rules)
        if document is not standard():  # whose names must not override those of a host
            self.definitions |= lineage.definitions
            self.rules |= lineage.rules
        self.donors: dict[tuple[ParsedFile, Node | None], Scope] = {}
        self._referred: dict[tuple[str, ParsedFile], ParsedFile] = {}
        self._mentions: dict[tuple[Word, ParsedFile], ParsedFile] = {}
        self._borrowings: Iterator[int] = host._borrowings if host else iter(range(_limits.BORROWINGS))

    def sources(self) -> Iterator[Source]:
        """The text of this file, and of those that it has so far been found to extend or borrow from."""
        yield from (document.source for document in reversed(self.chain))
        for donor in self.donors.values():
            yield from donor.sources()

    def references(self) -> Iterator[tuple[ParsedFile, Word, ParsedFile]]:
        """Each name of another file that has so far been followed, between the files that it joins."""
        for parent, heir in itertools.pairwise(self.chain):
            if name := heir.word("extends"):
                yield heir, name, parent
        yield from ((referrer, name, referred) for (name, referrer), referred in self._mentions.items())
        for donor in self.donors.values():
            yield from donor.references()

    def inherited(self, kind: str) -> Node | None:
        """The nearest statement of a kind, such as `place`."""
        return next(filter(None, (ancestor.one(kind) for ancestor in reversed(self.chain))), None)

    def inherited_texts(self, kind: str) -> tuple[str, ...]:
        """What the statements of a kind say, in the nearest file that has any."""
        return next(filter(None, (ancestor.texts(kind) for ancestor in reversed(self.chain))), ())

    def donor(self, name: Word, referrer: ParsedFile, settings: Node | None = None) -> Scope:
        """The scope of a file that `referrer` borrows from."""
        if (name.text, referrer) not in self._referred:
            self._referred[name.text, referrer] = referred_document(name, referrer)
        document = self._mentions[name, referrer] = self._referred[name.text, referrer]
        if (document, settings) not in self.donors:
            if document in self._borrowers:
                raise RulesetError(f"'{name.text}' borrows from itself, through this file.", name.span)
            if len(self._borrowers) > _limits.BORROWING_DEPTH:
                raise RulesetError(
                    f"borrowing goes more than {_limits.BORROWING_DEPTH} files deep.", name.span
                )
            if next(self._borrowings, None) is None:
                message = f"the files borrow from each other more than {_limits.BORROWINGS} times in all"
                raise RulesetError(f"{message}, which is the limit.", name.span)
            donor = Scope(document, self)
            for setting in settings.parts if settings else ():
                donor._settle(*setting.parts)
            self.donors[document, settings] = donor
        return self.donors[document, settings]

    def settle_all(self) -> None:
        self.readings = {name: settled(reading) for name, reading in self.readings.items()}

    def _settle(self, name: Word, value: Word) -> None:
        if name.text not in self.readings:
            raise unknown_reading(name, self.readings)
        self.readings[name.text] = settled(preferring(self.lineage.unsettled[name.text], value, None))


def with_both_places(
    fault: RulesetError, root: Scope, topic: str, brought: Span | None = None
) -> RulesetError:
    """Shows both places of a fault in text that a file takes from another.

    The user cannot mend shipped text, so a fault there is reported where the user's file takes it up.
    """
    source = root.document.source
    if fault.span is None or fault.span.source == source:
        return fault
    taken = brought if brought and brought.source == source else _taking(root, topic)
    if taken is None:
        return fault
    if not is_shipped(fault.span.source):
        return add_note(fault, "that text is taken up here.", taken)
    name = topic.replace("_", " ")
    message = f"what this brings into the topic '{name}' does not fit your game: {fault.message}"
    if taken in (statement.span for statement in root.document.all("extends")):
        message += f" State that rule anew, in 'topic {topic} {{ ... }}'."
    return add_note(reworded(fault, message, taken), "this is the text that it brings.", fault.span)


def _taking(root: Scope, topic: str) -> Span | None:
    """The statement by which a file has a topic's text from elsewhere."""
    for layer in root.topics.get(topic, ()):
        if layer.document is root.document and layer.statement.kind == "borrowed_topic":
            return layer.statement.span
    extends = root.document.one("extends")
    return extends.span if extends else None
