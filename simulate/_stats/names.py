"""What tables and figures call variants, readings and endings: the user's labels, or the ruleset's words."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from simulate._stats.metrics import metric
from simulate._stats.result import Result
from tablesdsl._errors import TablesError
from tablesdsl._text import suggestion

if TYPE_CHECKING:
    from simulate._stats.summary import Summary
    from tablesdsl import Ruleset

_PLURALS = {"game": "games", "match": "matches", "game or match": "games or matches"}


@dataclass(frozen=True)
class Names:
    """The words for the parts of one result. `labels` are the user's own, by the name that each replaces."""

    labels: Mapping[str, str] = field(default_factory=dict)
    unit: str = "game"  # what a row of its runs stands for

    @classmethod
    def of(cls, summaries: Iterable[Summary]) -> Names:
        units = {"match" if summary.recipe.matches else "game" for summary in summaries}
        return cls(unit=" or ".join(sorted(units)) or "game")

    def counted(self, rows: int) -> str:
        """Such as '1 game' or '2,000 matches'."""
        return f"{rows:,} {self.unit if rows == 1 else _PLURALS[self.unit]}"

    def in_unit(self, text: str) -> str:
        """Our own words about games, said of matches where those were played."""
        text = re.sub(r"(?<=\ba )game\b", self.unit, text)
        plural = _PLURALS[self.unit]
        return re.sub(r"\bgames\b", plural, text).replace("Games", plural.capitalize())

    def variant(self, label: str) -> str:
        return self.labels.get(label) or self.labels.get(label.partition(":")[2]) or label

    def runs(self, summaries: Sequence[Summary]) -> list[str]:
        """Each run's variant, and its agents too unless all have the same."""
        several = len({summary.agents for summary in summaries}) > 1
        return [self.variant(s.ruleset) + f", {s.recipe.players}" * several for s in summaries]

    def question(self, ruleset: Ruleset, reading: str) -> str:
        return self.labels.get(reading) or _tidy(ruleset.readings[reading].question or reading)

    def meaning(self, ruleset: Ruleset, reading: str, value: str) -> str:
        """What an option says. It is empty if the ruleset has no words for it."""
        written = ruleset.readings[reading].option(value).meaning
        return self.labels.get(f"{reading}={value}") or _tidy(written or "")

    def option(self, ruleset: Ruleset, reading: str, value: str) -> str:
        """What an option says, and its name as a command takes it."""
        meaning = self.meaning(ruleset, reading, value)
        return f"{meaning} ({reading}={value})" if meaning else f"{reading}={value}"

    def short(self, name: str) -> str:
        """The user's label for a reading, or for an option as `reading=value`, or else that name."""
        return self.labels.get(name, name)

    def value(self, reading: str, value: str) -> str:
        """An option's label or value, to stand beside its reading."""
        return self.labels.get(f"{reading}={value}", value)

    def ending(self, name: str) -> str:
        return self.labels.get(name) or metric(f"ending.{name}").label.removeprefix("Ended by ")

    def metric(self, name: str) -> str:
        family, _, ending = name.partition(".")
        is_labelled = family == "ending" and ending in self.labels
        return f"Ended by {self.labels[ending]}" if is_labelled else self.in_unit(metric(name).label)


class LabelledResult(Result):
    """A result whose variants, readings, options and endings the user can give short labels."""

    @cached_property
    def names(self) -> Names:
        return Names.of(self._runs())

    def _runs(self) -> Sequence[Summary]:
        return ()

    def labelled(self, labels: Mapping[str, str]) -> Self:
        """A copy whose text, reports and plots use these labels. Its DataFrames and JSON keep the names.

        A key is the name of a variant, a reading or an ending, or an option written as `reading=value`.
        """
        if not isinstance(labels, Mapping):
            raise TablesError(f"labels are a dictionary of names and their labels, not {labels!r}.")
        known = dict.fromkeys(self._nameable())
        for name, label in labels.items():
            if name not in known:
                raise TablesError(f"there is nothing called '{name}' to label.{suggestion(str(name), known)}")
            if not isinstance(label, str) or not label.strip():
                raise TablesError(f"the label for '{name}' must be some text.")
        twin = copy.copy(self)
        object.__setattr__(twin, "names", replace(self.names, labels={**self.names.labels, **labels}))
        return twin

    def _nameable(self) -> Iterable[str]:
        for summary in self._runs():
            yield summary.ruleset
            yield from summary.tally.endings
        for ruleset in {id(s.source): s.source for s in self._runs() if s.source}.values():
            yield from readings_and_options(ruleset)


def readings_and_options(ruleset: Ruleset) -> Iterable[str]:
    for name, reading in ruleset.readings.items():
        yield name
        yield from (f"{name}={value}" for value in reading.values)


def _tidy(text: str) -> str:
    return " ".join(text.split())
