"""Readings: named doubts with their alternatives."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Span
from tablesdsl._ir import UNMARKED, Provenance
from tablesdsl._resolve.document import read_provenance
from tablesdsl._syntax import Node, Word, folded, text_of
from tablesdsl._text import suggestion


@dataclass(frozen=True)
class Option:
    """One value of a reading."""

    value: str
    meaning: str | None
    provenance: Provenance


@dataclass(frozen=True)
class Reading:
    """A doubt. The first option is the default. All the options of a `custom` were really played."""

    name: str
    question: str | None
    options: tuple[Option, ...]
    custom: bool
    span: Span = field(compare=False, repr=False)

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(option.value for option in self.options)

    @property
    def default(self) -> str:
        return self.options[0].value

    def option(self, value: str, span: Span | None = None) -> Option:
        if value not in self.values:
            message = f"the reading '{self.name}' has no value '{value}'.{suggestion(value, self.values)}"
            raise RulesetError(message, span)
        return self.options[self.values.index(value)]


def read_reading(node: Node, adopt: Callable[[Provenance], Provenance], earlier: Reading | None) -> Reading:
    """`earlier` is the declaration that this one overrides; it supplies the words left out here."""
    kind, name, question, *option_nodes = node.parts
    if len(option_nodes) > _limits.OPTIONS:
        raise RulesetError(
            f"this reading has more than {_limits.OPTIONS} options, which is the limit.", name.span
        )
    meanings = {option.value: option.meaning for option in earlier.options} if earlier else {}
    options: dict[str, Option] = {}
    for option in option_nodes:
        value, meaning, items = option.parts
        if value.text in options:
            raise RulesetError(f"the reading '{name.text}' has the option '{value.text}' twice.", value.span)
        marks = (read_provenance(item) for item in items.parts if item.kind == "provenance")
        words = text_of(meaning) or meanings.get(value.text)
        options[value.text] = Option(value.text, words, adopt(next(marks, UNMARKED)))
    asked = text_of(question) or (earlier.question if earlier else None)
    return Reading(name.text, asked, tuple(options.values()), kind.phrase == "custom", name.span)


def preferring(reading: Reading, value: Word, mark: Provenance | None) -> Reading:
    """The reading with another default."""
    chosen = reading.option(value.text, value.span)
    others = (option for option in reading.options if option is not chosen)
    return replace(reading, options=(replace(chosen, provenance=mark or chosen.provenance), *others))


def settled(reading: Reading) -> Reading:
    return replace(reading, options=reading.options[:1])


def choose(readings: Mapping[str, Reading], choices: Mapping[str, object]) -> dict[str, str]:
    """A value for every reading: the one asked for, or the default."""
    return {name: reading.default for name, reading in readings.items()} | understood(readings, choices)


def understood(readings: Mapping[str, Reading], choices: Mapping[str, object]) -> dict[str, str]:
    """The choices as the ruleset spells them, in the order of its readings."""
    chosen: dict[str, str] = {}
    for asked, typed in choices.items():
        name = _as_name(asked)
        if name not in readings:
            near = suggestion(name, readings) if readings else " It has no readings."
            raise RulesetError(f"this ruleset has no reading '{asked}'.{near}")
        chosen[name] = readings[name].option(_as_name(typed)).value
    return {name: chosen[name] for name in readings if name in chosen}


def _as_name(typed: object) -> str:
    """A space or a hyphen inside a name can only mean '_'."""
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", folded(str(typed).strip()))
