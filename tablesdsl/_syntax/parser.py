"""Runs a grammar's table over a source, and returns the syntax tree."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeAlias

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source, Span, listing, suggestion
from tablesdsl._syntax.lexer import Lexer
from tablesdsl._syntax.table import ABSENT, END, PART, Reduction, load_table
from tablesdsl._syntax.tree import Node, Word

_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a whole number",
    "DECIMAL": "a number",
    "STRING": "text in quotation marks",
    "FILE": "the name of a file",
    "CLAIM": "a claim such as E1",
    "DATE": "a date such as 1283",
    END: "the end of the file",
}

# What has been read: a word, a node or a list of parts, with its start, its end and its depth.
_Piece: TypeAlias = tuple[Any, int, int, int]


class Parser:
    """One grammar of grammar/, with the rule at which its files start."""

    def __init__(self, grammar: str, start: str) -> None:
        self._table = load_table(grammar, start)
        self.keywords = self._table.keywords

    def parse(self, source: Source) -> Node:
        actions, reductions = self._table.actions, self._table.reductions
        lexer = Lexer(source, self.keywords)
        states: list[int] = [self._table.first_state]
        pieces: list[_Piece] = []
        while True:
            terminal, word = lexer.next(actions[states[-1]])
            before = states[:]
            while (action := actions[states[-1]].get(terminal)) is not None and action < 0:
                reduction = reductions[~action]
                kept = len(pieces) - reduction[1]
                pieces[kept:] = [_reduce(reduction, pieces[kept:], word.span)]
                states[kept + 1 :] = [actions[states[kept]][reduction[0]]]
                if terminal == END and states[-1] == self._table.last_state:
                    tree: Node = pieces[0][0]
                    return tree
            if action is None:
                accepted = [other for other in actions[before[-1]] if self._accepts(before, other)]
                raise self._unexpected(terminal, word, accepted)
            states.append(action)
            pieces.append((word, word.span.start, word.span.end, 0))
            if len(states) > 10 * _limits.NESTING:
                raise _too_deep(word.span)

    def _accepts(self, states: list[int], terminal: str) -> bool:
        """The table alone cannot say: it may reduce for a word that it then refuses."""
        actions, states = self._table.actions, states[:]
        while (action := actions[states[-1]].get(terminal)) is not None and action < 0:
            name, length = self._table.reductions[~action][:2]
            del states[len(states) - length :]
            states.append(actions[states[-1]][name])
            if terminal == END and states[-1] == self._table.last_state:
                return True
        return action is not None

    def _unexpected(self, terminal: str, word: Word, accepted: Iterable[str]) -> RulesetError:
        spelling = {name: text for text, name in self.keywords.items()}
        words = sorted(spelling[name] for name in accepted if name in spelling)
        kinds = sorted(_DESCRIPTIONS[name] for name in accepted if name in _DESCRIPTIONS)
        found = "the file ends too soon" if terminal == END else f"'{word.span.text}' cannot stand here"
        near = suggestion(word.text, words)
        if "Did you" not in near:
            near = f" What could come next: {listing([*kinds, *map(repr, words)], 'or')}."
        return RulesetError(f"{found}.{near}", word.span)


def _reduce(reduction: Reduction, pieces: list[_Piece], ahead: Span) -> _Piece:
    name, _, kind, gives_way, layout = reduction
    parts: list[Any] = []
    for way, index in layout:
        if way == ABSENT:
            parts.append(None)
        elif way == PART:
            parts.append(pieces[index][0])
        elif parts:
            parts += pieces[index][0]
        else:
            parts = pieces[index][0]  # a long list grows in place
    written = [piece for piece in pieces if piece[2] > piece[1]]
    start, end = (written[0][1], written[-1][2]) if written else (ahead.start, ahead.start)
    depth = max([piece[3] for piece in pieces], default=0)
    if name.startswith("_"):
        return parts, start, end, depth
    if gives_way and len(parts) == 1:
        return parts[0], start, end, depth
    span = Span(ahead.source, start, end)
    if depth > _limits.NESTING:
        raise _too_deep(span)
    return Node(kind, tuple(parts), span), start, end, depth + 1


def _too_deep(span: Span) -> RulesetError:
    return RulesetError(f"this is nested more than {_limits.NESTING} deep, which is the limit.", span)


@cache
def ruleset_parser() -> Parser:
    return Parser("tables", "ruleset")
