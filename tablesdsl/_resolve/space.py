"""The space of variants: which readings a ruleset has, its own and those that its borrowed rules need."""

from __future__ import annotations

import re
from dataclasses import replace

from tablesdsl._ir import Provenance
from tablesdsl._resolve.document import ParsedFile
from tablesdsl._resolve.lineage import unknown_reading
from tablesdsl._resolve.readings import Reading, preferring, settled
from tablesdsl._resolve.scope import Scope
from tablesdsl._syntax import Node, nodes_in

_MENTIONS = ("name", "opponents_name", "choice_is", "used", "named_amount")


class Space:
    """All the readings of a ruleset."""

    def __init__(self, root: Scope, member: Scope | None = None) -> None:
        """`member` is a game of a series, whose topics lie under those of `root`."""
        self._root = root
        self._all: dict[str, Reading] = {}
        self._public: dict[tuple[Scope, str], str] = {}
        self._visited: set[tuple[Scope, Node]] = set()
        self._scopes = [root]
        self.mentioned: set[str] = set()  # the names that the root's rules reach

        for statement in root.document.all("reading"):
            self._need(root, statement.parts[1].text)
        for scope in filter(None, (root, member)):
            for topic in scope.topics:
                self._visit_topic(scope, topic)
        for scope in reversed(self._scopes):
            self._apply_preferences(scope)
        place = {name: index for index, name in enumerate(root.readings)}
        ordered = sorted(self._all.items(), key=lambda pair: place.get(pair[0], len(place)))
        self.readings = {name: reading for name, reading in ordered if len(reading.options) > 1}

    def reading(self, scope: Scope, name: str) -> Reading | None:
        """The reading that a name means in a scope, settled or not."""
        public = self._public.get((scope, name))
        if public is None and scope is self._root and name in self._all:
            public = name
        return self._all[public] if public else scope.readings.get(name)

    def _visit_topic(self, scope: Scope, topic: str) -> None:
        for layer in scope.topics.get(topic, ()):
            if layer.items:
                self._visit(scope, layer.items, layer.document)
            for node in nodes_in(layer.statement, "borrowed_topic", "use_all"):
                donor = scope.donor(node.parts[-2], layer.document, node.parts[-1])
                if donor not in self._scopes:
                    self._scopes.append(donor)
                self._visit_topic(donor, topic)

    def _visit(self, scope: Scope, start: Node, document: ParsedFile) -> None:
        waiting = [(scope, start)]
        while waiting:
            scope, text = waiting.pop()
            if (scope, text) in self._visited:
                continue
            self._visited.add((scope, text))
            for node in nodes_in(text, "reading", "use", *_MENTIONS):
                if node.kind == "reading" and node.parts[1].text not in scope.lineage.dropped_readings:
                    self._need(scope, node.parts[1].text)
                elif node.kind == "use" and node.parts[-1]:
                    donor = scope.donor(node.parts[-1], document)
                    found = (find_rule(donor, used.parts[0].text) for used in node.parts[:-1])
                    waiting += [(donor, rule) for rule in found if rule]
                elif node.kind in _MENTIONS:
                    name = node.parts[0].text
                    self.mentioned.add(name)
                    target = (scope.rules if node.kind == "used" else scope.definitions).get(name)
                    if node.kind in ("choice_is", "named_amount") or (node.kind != "used" and target is None):
                        self._need(scope, name)
                    elif target:
                        waiting.append((scope, target))

    def _need(self, scope: Scope, name: str) -> None:
        if name not in scope.readings or (scope, name) in self._public:
            return
        reading = scope.readings[name]
        public = name
        if scope is not self._root:
            rival = self._all.get(name) or self._root.readings.get(name)
            if len(reading.options) == 1 or (rival and set(rival.values) != set(reading.values)):
                public = f"{re.sub(r'[^0-9a-z]+', '_', scope.document.name.casefold())}_{name}"
            if not scope.document.is_library:
                borrowed = Provenance("borrowed", donor=scope.document.name)
                options = tuple(replace(option, provenance=borrowed) for option in reading.options)
                reading = replace(reading, options=options)
            if len(reading.options) == 1:
                return
        self._public[scope, name] = public
        if scope is self._root or public not in self._all:
            self._all[public] = replace(reading, name=public)

    def _apply_preferences(self, scope: Scope) -> None:
        for statement, mark in scope.lineage.preferences:
            name, value = statement.parts
            if name.text in self._all:
                kept = mark if scope is self._root else None
                reading = preferring(self._all[name.text], value, kept)
                self._all[name.text] = settled(reading) if statement.kind == "settle" else reading
            elif statement in self._root.document.statements:
                raise unknown_reading(name, self._all)


def find_rule(scope: Scope, name: str) -> Node | None:
    """A rule that can be used by name: one defined at the top of a file, or else inside a topic."""
    inside = (
        node
        for layers in scope.topics.values()
        for layer in reversed(layers)
        for node in layer.statement.walk()
        if node.kind in ("rule", "ending") and node.parts[0].text == name
    )
    return scope.rules.get(name) or next(inside, None)
