"""`tablesdsl new`: write a commented ruleset to start from."""

from __future__ import annotations

import argparse
import os
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from string import Template

from simulate._stats import command
from tablesdsl._errors import TablesError
from tablesdsl._files import write_atomically
from tablesdsl._game import Ruleset, file_of, open_with_readings, resolve_variant
from tablesdsl._ir import TOPICS
from tablesdsl._locations import shipped
from tablesdsl._paths import user_path
from tablesdsl._resolve import STANDARD, SUFFIX, is_shipped
from tablesdsl._syntax import OPENING_MARKS, find_file, name_of
from tablesdsl._text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=f"the file will be NAME{SUFFIX}")
    parser.add_argument("--like", metavar="RULESET", help="build on this game, and state only what differs")


def execute(args: argparse.Namespace) -> int:
    path = _destination(args.name)
    title = re.sub(f"[{OPENING_MARKS}]", "'", re.sub("[_-]", " ", name_of(path)))
    title = title[0].upper() + title[1:]
    if args.like is None or args.like.casefold() == STANDARD:
        template = (shipped("rulesets") / "templates" / f"new{SUFFIX}").read_text(encoding="utf-8")
        text, is_playable = Template(template).substitute(title=title), True
    else:
        model, chosen = open_with_readings(args.like)
        text, is_playable = "\n".join(_like(title, model, chosen, path.parent)) + "\n", not model.holes
    write_atomically(path, text)
    print(f"Wrote {path}. Open it in a text editor, then try:")
    for verb in ("check", "explain", "run" if is_playable else "reconstruct"):
        print("  " + command(["tablesdsl", verb, str(path)]))
    return 0


def _destination(typed: str) -> Path:
    given = user_path(typed.strip())
    name = name_of(given)
    if not re.search(r"\w", name) or re.search(r'[<>:"|?*]', name) or printable(typed) != typed:
        raise TablesError(f"{typed!r} cannot be the name of a file. Use letters, digits, spaces and hyphens.")
    if name.casefold() == STANDARD:
        raise TablesError(f"'{STANDARD}' is the name of the standard rules: choose another.")
    path = given.with_name(name + SUFFIX)
    if there := (path if os.path.lexists(path) else find_file(path.parent, name, SUFFIX)):
        raise TablesError(f"{there} is there already, and is left as it is. Choose another name.")
    return path


def _like(title: str, model: Ruleset, chosen: dict[str, str], folder: Path) -> Iterator[str]:
    yield from _remark(
        f"This game takes over the rules, the place, the date and the evidence of {model.title}."
    )
    yield "# State here only what differs. Take the # away from a statement to put it in force."
    yield f'game "{title}"'
    yield f'extends "{_reference(model, folder)}"'
    for name, reading in model.readings.items():
        yield ""
        yield from _remark(f"{reading.question or ''} The values: {', '.join(reading.values)}.")
        statement = f"settle {name} as {chosen.get(name, reading.values[-1])}"
        yield statement if name in chosen else f"# {statement}"
    yield ""
    yield "# Inside a topic, a fact such as '12 pieces' overrides the inherited one. 'use NAME' adds a rule,"
    yield "# 'drop NAME' takes one out, and 'replace NAME with use OTHER' does both."
    variant = resolve_variant(model, chosen)
    for topic in TOPICS:
        names = [entry.name for entry in variant.entries if entry.topic == topic]
        if names or topic in variant.holes:
            yield ""
            yield from _remark(f"It has: {', '.join(names)}." if names else "This is unknown.")
            yield f"# topic {topic} {{ }}"


def _reference(model: Ruleset, folder: Path) -> str:
    """How a file in `folder` names the model."""
    if is_shipped(file_of(model).source):
        if other := find_file(folder, model.name, SUFFIX):
            raise TablesError(f"{other} would be taken for the library's '{model.name}'. Rename it first.")
        return model.name
    path = Path(model.path)
    if find_file(path.parent, model.name, SUFFIX) is None:
        raise TablesError(f"another file can build on {path} only if its name ends in {SUFFIX}.")
    return Path(os.path.relpath(path.parent.resolve() / model.name, folder.resolve())).as_posix()


def _remark(text: str) -> list[str]:
    return textwrap.wrap(text.strip(), 110, initial_indent="# ", subsequent_indent="# ")
