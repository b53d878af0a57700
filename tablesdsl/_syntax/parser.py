"""Runs a Lark grammar over a source, and returns the syntax tree."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source, Span, listing, suggestion
from tablesdsl._locations import cache_folder, shipped
from tablesdsl._syntax.lexer import Lexer
from tablesdsl._syntax.tree import Node, Word

_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a whole number",
    "DECIMAL": "a number",
    "STRING": "text in quotation marks",
    "FILE": "the name of a file",
    "CLAIM": "a claim such as E1",
    "DATE": "a date such as 1283",
    "$END": "the end of the file",
}


class Parser:
    """One grammar of grammar/, with the rule at which its files start."""

    def __init__(self, grammar: str, start: str) -> None:
        self._lark = Lark.open(
            str(shipped("grammar") / f"{grammar}.lark"),
            parser="lalr",
            lexer="basic",
            start=start,
            propagate_positions=True,
            cache=str(cache_folder() / f"{grammar}.parser"),
        )
        self.keywords = {terminal.pattern.value: terminal.name for terminal in self._lark.terminals}

    def parse(self, source: Source) -> Node:
        lexer = Lexer(source, self.keywords)
        parser = self._lark.parse_interactive("")
        size = len(source.text.rstrip())
        end = Token("$END", "", start_pos=size, end_pos=size)
        while True:
            token = lexer.next(parser.choices()) or end
            try:
                tree = parser.feed_token(token)
            except UnexpectedToken:
                raise self._unexpected(source, token, parser.accepts()) from None
            if token is end:
                return _convert(tree, Span(source, 0, size), 0)

    def _unexpected(self, source: Source, token: Token, accepted: Iterable[str]) -> RulesetError:
        span = Span(source, token.start_pos or 0, token.end_pos or 0)
        spelling = {terminal: word for word, terminal in self.keywords.items()}
        words = sorted(spelling[terminal] for terminal in accepted if terminal in spelling)
        kinds = sorted(_DESCRIPTIONS[terminal] for terminal in accepted if terminal in _DESCRIPTIONS)
        found = "the file ends too soon" if token.type == "$END" else f"'{span.text}' cannot stand here"
        near = suggestion(token.value, words)
        if "Did you" not in near:
            near = f" What could come next: {listing([*kinds, *map(repr, words)], 'or')}."
        return RulesetError(f"{found}.{near}", span)


def _convert(tree: Tree[Token], around: Span, depth: int) -> Node:
    source = around.source
    span = around if tree.meta.empty else Span(source, tree.meta.start_pos, tree.meta.end_pos)
    if depth > _limits.NESTING:
        raise RulesetError(f"this is nested more than {_limits.NESTING} deep, which is the limit.", span)
    parts: list[Node | Word | None] = []
    for child in tree.children:
        if isinstance(child, Tree):
            parts.append(_convert(child, span, depth + 1))
        elif child is None:
            parts.append(None)
        else:
            parts.append(Word(child.value, Span(source, child.start_pos or 0, child.end_pos or 0)))
    return Node(str(tree.data), tuple(parts), span)


@cache
def ruleset_parser() -> Parser:
    return Parser("tables", "ruleset")
