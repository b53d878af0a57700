"""From what a user names to a ruleset or a game."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import TypeAlias

from tablesdsl._errors import RulesetError
from tablesdsl._game.game import Game
from tablesdsl._game.rulesets import Ruleset
from tablesdsl._paths import user_path
from tablesdsl._resolve import open_document, parse_document, shipped_document, shipped_names, understood
from tablesdsl._syntax import folded, make_source
from tablesdsl._text import printable

Loadable: TypeAlias = str | os.PathLike[str] | Ruleset | Game

_WITH_READINGS = re.compile(r"(.+):([^:=/\\.]+=[^:]*)", re.DOTALL)


def names() -> list[str]:
    """The names of the rulesets in the library."""
    return shipped_names()


def library() -> list[Ruleset]:
    """The shipped rulesets, whatever files of the same names are in the working folder."""
    return [Ruleset(shipped_document(name)) for name in shipped_names()]


def load(source: Loadable, /, readings: Mapping[str, object] | None = None, **choices: object) -> Game:
    """One variant of a ruleset, given by name or path, perhaps with readings: `NAME:reading=value,...`."""
    if readings is not None and not isinstance(readings, Mapping):
        raise RulesetError(f"readings must be a table of names and values, not {readings!r}.")
    if isinstance(source, Game) and not readings and not choices:
        return source
    opened, named = open_with_readings(source)
    return opened.game({**named, **(readings or {}), **choices})


def ruleset(source: Loadable, /) -> Ruleset:
    """A ruleset with its readings still open; also one with unknown topics."""
    return open_with_readings(source)[0]


def parse(text: str, /, name: str = "untitled", folder: str | os.PathLike[str] | None = None) -> Ruleset:
    """A ruleset from text. Files that it names are looked for in `folder`, then in the library."""
    if not isinstance(text, str):
        raise RulesetError(f"a ruleset's text is needed here, not {type(text).__name__}.")
    name = printable(name)
    source = make_source(f"{name}.tables", text)
    return Ruleset(parse_document(source, name, None if folder is None else user_path(folder).absolute()))


def open_with_readings(source: Loadable) -> tuple[Ruleset, dict[str, str]]:
    """The ruleset, and the readings that `source` chooses."""
    if isinstance(source, Game):
        return source.ruleset, source.readings
    if isinstance(source, Ruleset):
        return source, {}
    if not isinstance(source, str | os.PathLike):
        raise RulesetError(f"a ruleset is given by its name or its path, not by {source!r}.")
    found = _WITH_READINGS.fullmatch(source) if isinstance(source, str) else None
    opened = Ruleset(open_document(found[1] if found else os.fspath(source)))
    named = _read_choices(found[2]) if found else {}
    return opened, understood(opened.readings, named)


def _read_choices(text: str) -> dict[str, str]:
    choices: dict[str, str] = {}
    for pair in filter(str.strip, text.split(",")):
        name, equals, value = (folded(part.strip()) for part in pair.partition("="))
        if not equals:
            raise RulesetError(f"'{pair.strip()}' is not a choice of reading: write it as reading=value.")
        if choices.setdefault(name, value) != value:
            raise RulesetError(f"the reading '{name}' is given two values, '{choices[name]}' and '{value}'.")
    return choices
