"""Decides when the wording of a rule or a definition can stand for its meaning.

A wording is fixed text, and the meaning under it can move: with a parameter, with a reading, or because a
later file redefines a name. So a wording is used only if it shows all of these on which it depends.
"""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from tablesdsl._english.words import plain, tidy
from tablesdsl._errors import RulesetError, Span
from tablesdsl._ir import expressions as x
from tablesdsl._locations import shipped
from tablesdsl._lower import Environment, LoweringContext, lower
from tablesdsl._resolve import ResolvedRule, Scope, free_names, parameters_of, standard, wording_of
from tablesdsl._syntax import Node, Word

PLACEHOLDER = re.compile(r"\{(\w+)\}")


def is_library_path(path: str) -> bool:
    return _lies_in(path, shipped("rulesets"))


@cache
def _lies_in(path: str, folder: Path) -> bool:
    return Path(path).resolve().is_relative_to(folder.resolve())


def is_library_text(span: Span) -> bool:
    """Only the library's wordings have been read against their rules."""
    return is_library_path(span.source.path)


class Wordings:
    """The wordings that one rule can reach."""

    def __init__(self, entry: ResolvedRule, context: LoweringContext) -> None:
        self._entry = entry
        self._context = context

    def of_rule(self) -> str | None:
        return self._sound(self._entry.node, self._entry.scope)

    def of_definition(self, named: x.Named) -> tuple[str, dict[str, x.Value], bool] | None:
        """The wording, the values of its placeholders, and whether it is the library's."""
        for scope in filter(None, (self._entry.scope, self._entry.caller)):
            statement = scope.definitions.get(named.name)
            if statement and statement.kind == "define" and wording_of(statement) == named.wording:
                wording = self._sound(statement, scope)
                reached = _reached(statement, scope)
                if wording is None or any(_is_redefined(name, statement, scope) for name in reached):
                    return None
                shown = self._shown(wording, scope, named.for_opponent) | dict(named.arguments)
                return wording, shown, is_library_text(statement.span)
        return None

    def shown_by_rule(self, wording: str) -> dict[str, x.Value]:
        """The definitions and readings that the rule's wording has as placeholders."""
        return self._shown(wording, self._entry.scope)

    def regions_named(self, wording: str) -> dict[str, x.Value]:
        """The regions that the rule's wording only calls by name, so that they need explaining."""
        statement, scope = self._entry.node, self._entry.scope
        names = [name for name in _reached(statement, scope) if _calls_region(wording, name, scope)]
        return {name: value for name in names if (value := self._value(name, scope)) is not None}

    def _sound(self, statement: Node, scope: Scope) -> str | None:
        wording = wording_of(statement)
        if wording is None:
            return None
        wording, parameters = tidy(wording), parameters_of(statement)
        shown = set(PLACEHOLDER.findall(wording))
        if parameters - shown or shown - parameters - self._shown(wording, scope).keys():
            return None
        # A definition that is shown, and itself tests a reading, shows that reading.
        definitions = (scope.definitions[seen] for seen in shown - parameters if seen in scope.definitions)
        tested = {name for definition in definitions for name in free_names(definition)}
        for name in _reached(statement, scope):
            if name not in scope.definitions:
                if name not in tested:
                    return None  # a reading
            elif _is_redefined(name, statement, scope) and not _calls_region(wording, name, scope):
                return None
        return wording

    def _shown(self, wording: str, scope: Scope, for_opponent: bool = False) -> dict[str, x.Value]:
        values = {name: self._value(name, scope, for_opponent) for name in PLACEHOLDER.findall(wording)}
        return {name: value for name, value in values.items() if value is not None}

    def _value(self, name: str, scope: Scope, for_opponent: bool = False) -> x.Value | None:
        span, context = self._entry.span, self._context
        if name not in scope.definitions and name not in scope.readings:
            return None
        fresh = LoweringContext(context.variant, context.board, context.dice)
        env = Environment(fresh, scope, {}, for_opponent)
        try:
            return lower(Node("name", (Word(name, span),), span), env)
        except RulesetError:  # it takes parameters, or is a reading that is no number
            return None


def _reached(statement: Node, scope: Scope) -> list[str]:
    """The definitions and readings on which a statement depends, other than through a placeholder."""
    shown = set(PLACEHOLDER.findall(wording_of(statement) or ""))
    reached: dict[str, None] = {}
    waiting = [statement]
    while waiting:
        for name in free_names(waiting.pop()):
            if name not in reached and name not in shown:
                reached[name] = None
                waiting += [scope.definitions[name]] if name in scope.definitions else []
    return list(reached)


def _calls_region(wording: str, name: str, scope: Scope) -> bool:
    statement = scope.definitions.get(name)
    is_region = statement is not None and statement.kind == "region" and not parameters_of(statement)
    return is_region and re.search(rf"(?<![\w{{]){plain(name)}(?![\w}}])", wording) is not None


def _is_redefined(name: str, statement: Node, scope: Scope) -> bool:
    """Whether the name means something that the statement's own file could not have seen."""
    seen = {text.span.source for text in standard().statements}
    if statement.span.source not in seen:
        sources = [document.source for document in scope.chain]
        if statement.span.source in sources:
            seen.update(sources[: sources.index(statement.span.source)])
    return scope.definitions[name].span.source not in {*seen, statement.span.source}
