"""Misspelt names that playing would never stumble on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tablesdsl._errors import RulesetError, Span, suggestion
from tablesdsl._game.ruleset import Ruleset
from tablesdsl._syntax.tree import Node, Word


def missed_edits(ruleset: Ruleset, edits: Mapping[Span, bool | None]) -> Iterator[RulesetError]:
    """A misspelt name after `drop` or `replace` would leave the old rule in force."""
    for span, found in edits.items():
        if not found and span.source is ruleset._document.source:
            near = suggestion(span.text, {*ruleset._scope.rules} - {span.text})
            yield RulesetError(f"this topic has no rule '{span.text}' here, under any reading.{near}", span)


def undefined_names(ruleset: Ruleset) -> Iterator[RulesetError]:
    """Also in text that no variant uses. A library may leave names to the games that take it up."""
    if ruleset._document.is_library:
        return
    known = {*ruleset._scope.definitions, *ruleset._scope.readings, *ruleset.readings}
    for statement in ruleset._document.statements:
        nodes = list(statement.walk())
        names = known | {word.text for node in nodes for word in _declared(node)}
        for node in nodes:
            if node.kind in ("name", "opponents_name") and (name := node.parts[0]).text not in names:
                message = f"'{name.text}' has not been defined.{suggestion(name.text, sorted(names))}"
                yield RulesetError(message, name.span)


def _declared(node: Node) -> list[Word]:
    declares = node.kind in ("parameters", "quantified", "loop")
    return [part for part in node.parts if isinstance(part, Word)] if declares else []
