"""What all results can do: print themselves, write a report, and tell an export how to repeat them."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from simulate._engine import Player, PythonAgent, RunOptions
from tablesdsl._document import EqualByContent, Report

if TYPE_CHECKING:
    from simulate._learning import LearntPlayer


@dataclass(frozen=True)
class StudyCall:
    """The kind of a study, and the arguments that decide its figures.

    A variant is a pair: a `Ruleset`, and the readings chosen. `players` are the learnt players that took
    part, or None where only their names are known.
    """

    kind: str
    arguments: Mapping[str, Any]
    players: tuple[LearntPlayer, ...] | None

    @classmethod
    def of(
        cls, kind: str, options: RunOptions, players: Iterable[LearntPlayer] | None, **arguments: Any
    ) -> StudyCall:
        """`arguments` add to the options, and replace any of the same name."""
        shared = options.describe() | {"games": options.games, "metrics": options.metrics}
        shared["agents"] = kept_agents(options.agents)
        return cls(kind, shared | arguments, None if players is None else tuple(players))


class PythonAgentName(str):
    """The name that is kept in place of a user's function, which can be neither pickled nor exported."""


def kept_agents(agents: Iterable[Player]) -> list[Player | PythonAgentName]:
    return [PythonAgentName(agent.name) if isinstance(agent, PythonAgent) else agent for agent in agents]


class Result(EqualByContent):
    """The base of all results of many games."""

    call: StudyCall | None = None  # how to repeat it

    def made_by(self, call: StudyCall) -> Self:
        object.__setattr__(self, "call", call)  # most results are frozen
        return self

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, as `--json` prints it."""

    def _report(self) -> Report:
        from simulate._reports import report_of

        return report_of(self)

    def report(self, path: str | os.PathLike[str]) -> Path:
        """Writes one self-contained HTML page, never over a file of another kind, and gives its path."""
        return self._report().save(path)

    def export(self, folder: str | os.PathLike[str]) -> Path:
        """Writes the report as Markdown, with its tables, its figures and all that `simulate.rerun` needs."""
        from simulate._exports import export

        return export(self, folder)

    def _content(self) -> object:
        return self.to_dict()

    def __str__(self) -> str:
        return self._report().brief().text()

    def _repr_html_(self) -> str:
        return self._report().brief()._repr_html_()
