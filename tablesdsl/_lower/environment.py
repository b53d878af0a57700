"""What a piece of rule text can see: names, parameters, and whose side it speaks from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Span, add_note
from tablesdsl._ir import Board, Dice, expressions as x
from tablesdsl._resolve import Reading, Scope, Variant
from tablesdsl._syntax import FORMS, Node, Word, parts_of, text_of
from tablesdsl._text import suggestion

# The words that can begin an expression; a definition so named could never be referred to.
_TAKEN = frozenset(
    "all any bearing black count die enemy entering false for foremost greater highest hit if landing last "  # noqa: SIM905
    "leaving lesser lowest middle move mover neither no not numbers opening opponent own pieces pips points "
    "rearmost source step sum target total true white".split()
)


@dataclass
class LoweringContext:
    """What is the same for all the rules of a variant."""

    variant: Variant
    board: Board
    dice: Dice
    size: int = 0
    nesting: int = 0  # of the expression in hand
    mentions: list[tuple[str, Word]] = field(default_factory=list)  # rules, labels and endings named
    consulted: dict[str, str] = field(default_factory=dict)  # the readings that the rule in hand has tested

    def consult(self, reading: Reading) -> None:
        if len(reading.options) > 1:
            self.consulted[reading.name] = self.variant.value(reading)

    def check_depth(self, span: Span, below: int = 0) -> None:
        if self.nesting + below > _limits.NESTING:
            message = (
                f"with its definitions, this is nested more than {_limits.NESTING} deep, which is the limit."
            )
            raise RulesetError(message, span)

    def write_out(self, given: x.Value, span: Span) -> None:
        """A given value counts in full wherever its parameter stands."""
        level: list[object] = [given]
        depth = 0
        while level:
            self.grow(span, len(level))
            self.check_depth(span, depth)
            parts = (part for node in level for part in x.children(node))
            level = [part for part in parts if not isinstance(part, int | str | Enum | None)]
            depth += 1

    def grow(self, span: Span, by: int = 1) -> None:
        self.size += by
        if self.size > _limits.EXPRESSION_SIZE:
            limit = f"{_limits.EXPRESSION_SIZE:,} parts"
            raise RulesetError(
                f"with their definitions written out, the rules pass the limit of {limit}.", span
            )


@dataclass(frozen=True)
class Environment:
    """The names and parameters that a piece of rule text can see."""

    context: LoweringContext
    scope: Scope
    bindings: Mapping[str, x.Value] = field(default_factory=dict)
    for_opponent: bool = False
    depth: int = 0  # of quantifiers and loops
    defining: tuple[str, ...] = ()

    def side(self, side: x.Side) -> x.Side:
        return side.other if self.for_opponent else side

    def frame(self, words: str = "step") -> x.Frame:
        if words == "points":
            return x.Frame.BOARD
        return x.Frame.OWN if (words == "step") != self.for_opponent else x.Frame.ENEMY

    def flipped(self) -> Environment:
        return replace(self, for_opponent=not self.for_opponent)

    def binding(self, name: Word, value: x.Value) -> Environment:
        return replace(self, bindings={**self.bindings, usable_name(name): value}, depth=self.depth + 1)

    def state(self, name: Word | None) -> str | None:
        if name and name.text not in self.scope.states:
            near = suggestion(name.text, sorted(self.scope.states))
            raise RulesetError(
                f"'{name.text}' is not a state that pieces can be in.{near}"
                f" A new one is declared with 'pieces may be {name.text}'.",
                name.span,
            )
        return text_of(name)


def usable_name(name: Word) -> str:
    if FORMS.get(name.text, name.text) in _TAKEN:
        raise RulesetError(
            f"'{name.text}' has its own meaning in conditions; choose another name.", name.span
        )
    return name.text


def bind(name: str, parameters: Node | None, values: list[x.Value], span: Span) -> dict[str, x.Value]:
    names = [usable_name(parameter) for parameter in parts_of(parameters)]
    if len(names) != len(values):
        form = f"{name}({', '.join(names)})" if names else f"{name}, without brackets"
        takes = f"{len(names) or 'no'} value{'s' * (len(names) != 1)}"
        message = f"'{name}' takes {takes}, and is given {len(values) or 'none'}: write {form}."
        if len(values) > len(names) > 0 and any(isinstance(value, x.Spot | x.Stretch) for value in values):
            message += " A list of places is one value only inside brackets of its own, or as a region."
        raise RulesetError(message, span)
    return dict(zip(names, values, strict=True))


@contextmanager
def blaming(call: Span, name: str) -> Iterator[None]:
    """Reports a fault in another file's text where it is called for, since the caller's values caused it."""
    try:
        yield
    except RulesetError as fault:
        if fault.span is None or fault.span.source is call.source:
            raise
        outer = RulesetError(f"'{name}' does not work here: {fault.message}", call)
        raise add_note(outer, f"this is the place in '{name}'.", fault.span) from None


def int_literal(word: Word, least: int = 0, most: int = _limits.NUMBER, what: str = "this number") -> int:
    if len(word.text) > 12 or not least <= int(word.text) <= most:
        raise RulesetError(f"{what} must be from {least:,} to {most:,}.", word.span)
    return int(word.text)
