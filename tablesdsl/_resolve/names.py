"""The names in a file: those that a statement depends on, those misspelt, and those that nothing uses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from tablesdsl._errors import RulesetError, Span
from tablesdsl._resolve.lineage import declared_name
from tablesdsl._resolve.scope import Scope
from tablesdsl._resolve.space import Space
from tablesdsl._syntax import Node, Word, folded, nodes_in, parts_of, text_of
from tablesdsl._text import suggestion

_MENTIONS = ("name", "opponents_name", "counter_name")


def wording_of(statement: Node) -> str | None:
    """The quoted words of a rule or a definition, if it has any."""
    return text_of(statement.parts[2])


def parameters_of(statement: Node) -> set[str]:
    return set() if statement.kind == "counter" else {word.text for word in parts_of(statement.parts[1])}


def free_names(statement: Node) -> Iterator[str]:
    """The names that a statement uses and does not itself bind."""
    stack = [(statement, parameters_of(statement))]
    while stack:
        node, local = stack.pop()
        words = [part.text for part in node.parts if isinstance(part, Word)]
        if node.kind in _MENTIONS and words[0] not in local:
            yield words[0]
        parts = [part for part in node.parts if isinstance(part, Node)]
        stack += [(part, local) for part in parts[:-1]]
        # A variable is seen only in the body, which comes last.
        stack += [
            (part, local | {words[0]} if node.kind in ("quantified", "loop") else local)
            for part in parts[-1:]
        ]


def governing_readings(node: Node, outer: frozenset[str] = frozenset()) -> Iterator[frozenset[str]]:
    """The sets of readings that together decide whether some text is in force."""
    if node.kind == "reading":
        outer |= {node.parts[1].text}
        yield outer
    elif node.kind == "conditional":
        outer |= {test.parts[0].text for test in node.parts[0].walk() if test.kind == "choice_is"}
        yield outer
    elif node.kind in ("rule", "ending", "define"):
        subjects = (test.parts[0] for test in nodes_in(node, "is_value"))
        yield outer | {subject.parts[0].text for subject in subjects if subject.kind == "name"}
        return
    for part in node.parts:
        if isinstance(part, Node):
            yield from governing_readings(part, outer)


def missed_edits(
    scope: Scope, edits: Mapping[Span, bool | None], topics: Mapping[str, str]
) -> Iterator[RulesetError]:
    """A misspelt name after `drop` or `replace` would leave the old rule in force."""
    for span, found in edits.items():
        if not found and span.source is scope.document.source:
            name = folded(span.text)
            near = suggestion(name, sorted({*scope.rules} - {name}))
            if name in topics:
                near = f" It is in the topic '{topics[name]}'."
            yield RulesetError(f"this topic has no rule '{span.text}' here, under any reading.{near}", span)


def undefined_names(scope: Scope, space: Space) -> Iterator[RulesetError]:
    """Also in text that no variant uses. A library may leave names to the games that take it up."""
    if scope.document.is_library:
        return
    known = {*scope.definitions, *scope.readings, *space.readings}
    for statement in scope.document.statements:
        nodes = list(statement.walk())
        local = {word.text for node in nodes for word in _declared(node)}
        for name in (node.parts[0] for node in nodes if node.kind in ("name", "opponents_name")):
            if name.text not in known and name.text not in local:
                near = suggestion(name.text, sorted(known | local))
                yield RulesetError(f"'{name.text}' has not been defined.{near}", name.span)


def misused_readings(scope: Scope) -> Iterator[RulesetError]:
    """A condition takes `men` for the pieces, even if a reading has that name, and `n (die + 1)` for `n`."""
    for node in (node for statement in scope.document.statements for node in statement.walk()):
        if node.kind == "count" and (name := folded(node.span.text)) in scope.readings:
            yield RulesetError(
                f"here '{name}' counts the pieces of both sides, and is not the reading '{name}'. "
                "Write 'own pieces' for those of one side, or give the reading another name.",
                node.span,
            )
        elif node.kind in ("name", "opponents_name") and any(node.parts[1:]):
            name = node.parts[0].text
            if name in scope.readings and name not in scope.definitions:
                yield RulesetError(
                    f"'{name}' is a reading, so what follows it in brackets is left out. "
                    f"To multiply, write '{name} * (...)'.",
                    node.span,
                )


def unused_names(scope: Scope, space: Space) -> Iterator[RulesetError]:
    """The file's own definitions, rules and readings that have no effect. A library's are for others."""
    document = scope.document
    if document.is_library:
        return
    nodes = [node for statement in document.statements for node in statement.walk()]
    used = space.mentioned | {node.parts[0].text for node in nodes if node.kind == "name"}
    used |= {node.parts[-1].text for node in nodes if node.kind in ("counter_name", "series_points")}
    wordings = (wording_of(node) or "" for node in nodes if node.kind in ("define", "rule", "ending"))
    used |= {name for wording in wordings for name in re.findall(r"\{(\w+)\}", wording)}
    for statement in document.all("define", "region", "counter", "rule", "ending"):
        name = declared_name(statement)
        if name.text in used:
            continue
        if statement.kind in ("rule", "ending"):
            advice = f"Put it inside a topic, or write 'use {name.text}' there."
            yield RulesetError(f"the rule '{name.text}' is not in force. {advice}", name.span)
        else:
            yield RulesetError(f"'{name.text}' is defined, but no rule uses it.", name.span)
    used |= {word for note in document.texts("note") for word in re.findall(r"\w+", folded(note))}
    outside = set(document.all("reading"))
    for reading in (node for node in nodes if node.kind == "reading"):
        name = reading.parts[1]
        if reading in outside and _gives_rules(reading):
            message = (
                f"the rules in the reading '{name.text}' are not in force. Put the reading inside a topic."
            )
            yield RulesetError(message, name.span)
        elif name.text not in used and not any(map(_gives_rules, scope.lineage.declarations[name.text])):
            message = (
                f"the reading '{name.text}' changes nothing: no option holds a rule, and no rule tests it."
            )
            yield RulesetError(f"{message} If that is meant, name it in a note.", name.span)


def _gives_rules(reading: Node) -> bool:
    return any(item.kind != "provenance" for option in reading.parts[3:] for item in option.parts[2].parts)


def _declared(node: Node) -> list[Word]:
    declares = node.kind in ("parameters", "quantified", "loop")
    return [part for part in node.parts if isinstance(part, Word)] if declares else []
