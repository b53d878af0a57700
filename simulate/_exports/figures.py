"""The figures of a result, and the differences between two sets of them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from simulate._stats import Result
from tablesdsl._text import plain_data

# Processors differ in the last digits of what is computed from the games. Counts must agree exactly.
_RELATIVE, _ABSOLUTE = 1e-6, 1e-9
# Sentences round their figures, and name files, which move. What they tell is under other keys too.
_NOT_FIGURES = frozenset(
    (
        "cause",
        "detail",
        "doubts",
        "error",
        "path",
        "reason",
        "replay",
        "sentence",
        "text",
        "version",
        "warnings",
    )
)
_NAMING = ("ruleset", "agent", "id", "stage", "topic", "donor", "reading", "stronger", "metric", "kind")
ABSENT = "(absent)"


class ChangedFigure(NamedTuple):
    """A figure, by the way to it in the result's JSON, with its two values."""

    figure: str
    exported: Any
    rerun: Any


def figures_of(result: Result) -> Any:
    """What `--json` prints, less the sentences and the paths."""
    return _figures(plain_data(result.to_dict()))


def _figures(value: Any, key: str = "") -> Any:
    if key == "failures" and isinstance(value, list):
        # A ruleset that could not be opened is named by its path, and is not in the export.
        return [_figures(entry) if entry["agents"] else None for entry in value]
    if isinstance(value, list):
        return [_figures(inner) for inner in value]
    if isinstance(value, dict):
        return {
            name: _figures(inner, name)
            for name, inner in value.items()
            if name not in _NOT_FIGURES or not isinstance(inner, str | list | None)
        }
    return value


def count_numbers(value: Any) -> int:
    if isinstance(value, dict | list):
        return sum(map(count_numbers, value.values() if isinstance(value, dict) else value))
    return type(value) in (int, float)


def changed_figures(old: Any, new: Any, may_gain: bool, way: tuple[str, ...] = ()) -> Iterator[ChangedFigure]:
    """With `may_gain`, a key that only the new figures have is passed over: versions may add some."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old if may_gain else new | old:
            yield from changed_figures(old.get(key, ABSENT), new.get(key, ABSENT), may_gain, (*way, key))
    elif isinstance(old, list) and isinstance(new, list):
        for index in range(max(len(old), len(new))):
            one, other = (entries[index] if index < len(entries) else ABSENT for entries in (old, new))
            yield from changed_figures(one, other, may_gain, (*way, _name(one, index)))
    elif not _agree(old, new):
        values = ("(several)" if isinstance(value, dict | list) else value for value in (old, new))
        yield ChangedFigure(" / ".join(way), *values)


def _name(entry: Any, index: int) -> str:
    fields = entry if isinstance(entry, dict) else {}
    words = [fields[key] for key in _NAMING if isinstance(fields.get(key), str)]
    return f"{index + 1} ({', '.join(words)})" if words else str(index + 1)


def _agree(old: Any, new: Any) -> bool:
    if isinstance(new, float) and (type(old) is float or (type(old) is int and abs(old) < 2**63)):
        return math.isclose(old, new, rel_tol=_RELATIVE, abs_tol=_ABSOLUTE)
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)
