"""Runs a grammar's table over a source, and returns the syntax tree."""

from __future__ import annotations

import gc
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source, Span, combine_errors
from tablesdsl._syntax.hints import SyntaxFailure, explain_failure, open_brackets, runaway_text
from tablesdsl._syntax.lalr import ABSENT, END, PART, Reduction, load_table
from tablesdsl._syntax.lexer import OPENING_MARKS, Lexer, closing_mark
from tablesdsl._syntax.tree import Node, Word

# What has been read: a word, a node or a list of parts, with its start, its end and its depth.
_Piece: TypeAlias = tuple[Any, int, int, int]

_LANDMARK = re.compile(rf"#[^\n]*|[{{}}{OPENING_MARKS}]|^[^\S\n]*(\w+)", re.MULTILINE)
_OPENS_BLOCK = re.compile(r"[\w ]{0,40}\{")
_NEVER_NESTED = ("topic", "claim")


class Expectation(NamedTuple):
    """What can stand next in an unfinished text, after its `words`."""

    keywords: frozenset[str]
    terminals: frozenset[str]  # these include NAME, CLAIM and FILE
    words: list[Word]


class Parser:
    """One grammar of grammar/, with the rule at which its files start."""

    def __init__(self, grammar: str, start: str) -> None:
        self._table = load_table(grammar, start)
        self.keywords = self._table.keywords
        self._statements = self._spelt(self._accepted([self._table.first_state]))

    def parse(self, source: Source) -> Node:
        """The tree of a whole file. The faults of all its statements are raised together."""
        tree, faults = self.parse_partly(source)
        if faults:
            raise combine_errors(faults)
        return tree

    def parse_partly(self, source: Source) -> tuple[Node, list[RulesetError]]:
        """The tree of the statements that can be read, and the faults of the others."""
        trees: list[Node] = []
        faults: list[RulesetError] = []
        offset: int | None = 0
        while offset is not None and len(faults) < _limits.FAULTS:
            states = [self._table.first_state]
            pieces: list[_Piece] = []
            start = Span(source, offset, offset)
            lexer = Lexer(source, self.keywords, partial(self._accepts, states), offset)
            try:
                with _collector_paused():
                    end = self._run(lexer, states, pieces)
                    trees.append(self._finish(states, pieces, end))
                offset = None
            except RulesetError as fault:
                runaway = runaway_text(lexer.words)
                faults.append(runaway or fault)
                trees.append(self._read_so_far(states, pieces, start))
                offset = None if runaway else self._resumption(source, lexer, fault)
        statements = tuple(statement for tree in trees for statement in tree.parts)
        return Node(trees[0].kind, statements, Span(source, trees[0].span.start, trees[-1].span.end)), faults

    def expected_after(self, source: Source) -> Expectation | None:
        """What could come next at the end of the text. None if its last statement is already at fault."""
        offset: int | None = 0
        for _ in range(_limits.FAULTS):
            if offset is None:
                break
            states = [self._table.first_state]
            lexer = Lexer(source, self.keywords, partial(self._accepts, states), offset)
            try:
                self._run(lexer, states, [], is_unfinished=True)
            except RulesetError as fault:
                offset = self._resumption(source, lexer, fault)
            else:
                accepted = self._accepted(states)
                return Expectation(self._spelt(accepted), accepted, lexer.words)
        return None

    def _read_so_far(self, states: list[int], pieces: list[_Piece], start: Span) -> Node:
        """After a fault, gives up the latest pieces until those that are left make a whole file."""
        while True:
            if self._accepts(states, END):
                with suppress(RulesetError):  # nested too deep
                    return self._finish(states, pieces, start)
            del states[-1], pieces[-1]

    def _resumption(self, source: Source, lexer: Lexer, fault: RulesetError) -> int | None:
        assert fault.span
        read = [word for word in lexer.words if word.span.start < fault.span.start]
        depth = sum(bracket.text == "{" for bracket in open_brackets(read))
        # The word at fault may begin the next statement, if the one before it was left unfinished.
        is_retried = read and (fault.span.text.lower() in self._statements or not fault.span.text.isalnum())
        offset = fault.span.start if is_retried else fault.span.end
        return _next_statement(source.text, offset, depth, self._statements)

    def _run(
        self, lexer: Lexer, states: list[int], pieces: list[_Piece], is_unfinished: bool = False
    ) -> Span:
        """Reads up to the end of the text, and returns that place."""
        actions = self._table.actions
        before = states[:]
        while True:
            terminal, word = lexer.next(actions[states[-1]])
            if terminal == END and (is_unfinished or self._accepts(states, END)):
                return word.span
            before_last, before = before, states[:]
            while (action := actions[states[-1]].get(terminal)) is not None and action < 0:
                self._apply(~action, states, pieces, word.span)
            if action is None:
                accepted = self._accepted(before)
                earlier = lexer.words if terminal == END else lexer.words[:-1]
                for_last = self._spelt(self._accepted(before_last))
                raise explain_failure(
                    SyntaxFailure(word, earlier, self._spelt(accepted), accepted, self._statements, for_last)
                )
            states.append(action)
            pieces.append((word, word.span.start, word.span.end, 0))
            if len(states) > 10 * _limits.NESTING:
                raise _too_deep(word.span)

    def _finish(self, states: list[int], pieces: list[_Piece], ahead: Span) -> Node:
        while states[-1] != self._table.last_state:
            self._apply(~self._table.actions[states[-1]][END], states, pieces, ahead)
        tree: Node = pieces[0][0]
        return tree

    def _apply(self, rule: int, states: list[int], pieces: list[_Piece], ahead: Span) -> None:
        """Reduces the top of the stack by one rule of the grammar."""
        reduction = self._table.reductions[rule]
        kept = len(pieces) - reduction[1]
        pieces[kept:] = [_reduce(reduction, pieces[kept:], ahead)]
        states[kept + 1 :] = [self._table.actions[states[kept]][reduction[0]]]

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

    def _accepted(self, states: list[int]) -> frozenset[str]:
        return frozenset(name for name in self._table.actions[states[-1]] if self._accepts(states, name))

    def _spelt(self, terminals: frozenset[str]) -> frozenset[str]:
        return frozenset(text for text, name in self.keywords.items() if name in terminals)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A tree has no cycles, and searching it for some as it grows doubles the time for a long file."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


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


def _next_statement(text: str, offset: int, depth: int, statements: Container[str]) -> int | None:
    """The start of the next line that surely begins a statement. `depth` brackets are open at `offset`.

    Reading goes on there after a fault, so that one pass finds the next without inventing any.
    """
    while found := _LANDMARK.search(text, offset):
        offset = found.end()
        if found[1]:
            word, is_indented = found[1].lower(), found.start(1) > found.start()
            is_statement = word in statements or _OPENS_BLOCK.match(text, offset)
            if is_statement and (word in _NEVER_NESTED or (depth <= 0 and not is_indented)):
                return found.start(1)
        elif found[0] in "{}":
            depth += 1 if found[0] == "{" else -1
        elif found[0] in OPENING_MARKS:
            close = closing_mark(text, found.start())
            if close is None:
                return None
            offset = close + 1
    return None
