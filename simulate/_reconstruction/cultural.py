"""Reads a user's figures of cultural closeness, however a spreadsheet saved them."""

from __future__ import annotations

import csv
import math
import os
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from tablesdsl._dossier import Dossier
from tablesdsl._errors import TablesError
from tablesdsl._paths import OWN_ENDING, user_path
from tablesdsl._syntax import folded, read_source

Figures: TypeAlias = Mapping[str, float] | str | os.PathLike[str]

_WORDS = re.compile(r"[^\W\d_]{2}|^\D+$")  # what a heading has, and a mistyped figure such as O.9 has not


def name_key(name: str) -> str:
    """One form for 'My Game' and 'my-game.tables'."""
    return re.sub(r"[\s_‐‑–-]+", "-", folded(OWN_ENDING.sub("", name)))


def figure_for(name: str, figures: Mapping[str, float]) -> float | None:
    key = name_key(name)
    alike = (figure for given, figure in figures.items() if name_key(given) == key)
    return figures.get(name, next(alike, None))


def cultural_figures(
    dossier: Dossier | None, given: Figures | None, games: Iterable[str]
) -> tuple[dict[str, float], str]:
    """The user's figures or else the dossier's, and their credit. Scales differ, so they are never mixed."""
    if given is None:
        return (dict(dossier.closeness), dossier.closeness_credit or "") if dossier else ({}, "")
    if isinstance(given, Mapping):
        figures = {str(name): checked_figure(figure, f"for {name}") for name, figure in given.items()}
        return figures, "the figures given"
    if not isinstance(given, str | os.PathLike):
        raise TablesError(f"cultural figures are a CSV file, or a table of names and figures, not {given!r}.")
    return read_figures(given, games), os.fspath(given)


def read_figures(path: str | os.PathLike[str], games: Iterable[str]) -> dict[str, float]:
    """The figures by name. A line that begins with one of `games` is never taken for a heading."""
    rows, known = _rows(path), set(map(name_key, games))
    # A heading is the first line with two cells, and a title may stand above it.
    first = next((index for index, (_, row) in enumerate(rows) if any(row[1:])), None)
    if first is not None and _WORDS.search(rows[first][1][1]):
        starts = (name_key(re.sub(r"\s+[\d.,]+$", "", row[0])) for _, row in rows[: first + 1])
        if known.isdisjoint(starts):
            rows = rows[first + 1 :]
    figures: dict[str, float] = {}
    earlier: dict[str, tuple[int, float]] = {}
    for line, row in rows:
        if len(row) < 2 or not row[0] or any(row[2:]):
            raise TablesError(
                f"line {line} of {path} must be a name, a comma and a figure, and no more: NAME,0.85."
                " With decimal commas, put a semicolon after every name: NAME;0,85"
            )
        name, text = row[:2]
        if not text:
            continue
        figures[name] = checked_figure(text, f"on line {line} of {path}")
        other_line, other = earlier.setdefault(name_key(name), (line, figures[name]))
        if other != figures[name]:
            raise TablesError(
                f"{name} has two figures in {path}, on lines {other_line} and {line}. Keep one."
            )
    return figures


def checked_figure(given: float | str, where: str) -> float:
    try:
        # Python would read 0_1 as 1.
        figure = float(given.replace(",", ".").replace("_", " ") if isinstance(given, str) else given)
    except (TypeError, ValueError):
        figure = math.nan
    if not 0 <= figure <= 1:
        raise TablesError(f"the cultural figure {where} must be a number from 0 to 1, not {given!r}.")
    return figure


def _rows(path: str | os.PathLike[str]) -> list[tuple[int, list[str]]]:
    """The cells of each line that has any, with its number."""
    lines = [
        (number, line.strip(" "))
        for number, line in enumerate(read_source(user_path(path)).text.split("\n"), 1)
        if not re.match(r"\s*#|sep=.$", line)  # a remark, or Excel's note of its separator
    ]
    # A comma may be a decimal one, so another separator wins if it stands on as many lines.
    separator = max(";\t,", key=lambda sign: sum(sign in line.strip() for _, line in lines))
    rows = []
    for number, line in lines:
        try:
            cells = [
                cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            ]
        except csv.Error:
            raise TablesError(f"line {number} of {path} is too long to be a name and a figure.") from None
        if any(cells):
            rows.append((number, cells))
    filled = sorted({column for _, cells in rows for column, cell in enumerate(cells) if cell})
    if len(filled) < 2:
        return rows
    return [(number, [cells[column] for column in filled if column < len(cells)]) for number, cells in rows]
