"""One piece of work: some games of one variant. It carries all that it needs, so it can be sent anywhere."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import tablesdsl
from simulate._engine import (
    REAL,
    TRAINING,
    UNFINISHED,
    CancelFlag,
    GameRunner,
    PythonAgent,
    RunOptions,
    column_names,
)
from simulate._runs import matches
from simulate._runs.plan import Plan
from tablesdsl import Game, TablesError
from tablesdsl._game import rules_of
from tablesdsl._ir import COLOURS, Rules

# Raise this with any change that makes a seed give other rows: stores are keyed by it.
ENGINE_VERSION = 1

_this_thread = threading.local()


@dataclass(frozen=True)
class Work:
    """All that it takes to play a chunk of a run.

    `rules` has one variant, or each game of a rotation. Python agents are shown the `games` too.
    """

    rules: tuple[Rules, ...]
    games: tuple[Game | None, ...]
    settings: tuple[RunOptions, ...]  # one for each training seed; they take the games in turn
    in_matches: bool
    version: tuple[str, int] = (tablesdsl.__version__, ENGINE_VERSION)

    @property
    def endings(self) -> tuple[str, ...]:
        return matches.ENDINGS if self.in_matches else self.rules[0].ending_names


def work_of(plan: Plan, cancel: CancelFlag | None = None) -> Work:
    games = plan.members
    settings = plan.lineups(cancel).settings if plan.options.has_learnt else (plan.options,)
    has_python = any(isinstance(agent, PythonAgent) for agent in plan.options.agents)
    shown = games if has_python else (None,) * len(games)
    return Work(tuple(map(rules_of, games)), shown, settings, plan.is_of_matches)


def play_chunk(work: Work, numbers: range, cancel: CancelFlag | None = None) -> pd.DataFrame:
    return _frame(work, numbers, _rows(work, numbers, cancel))


def play_packed(work: Work, numbers: range) -> bytes:
    """The chunk as bare integers, to be sent to a computer that may have another pandas or NumPy."""
    return _rows(work, numbers, None).astype("<i8").tobytes()


def unpack(work: Work, numbers: range, packed: bytes) -> pd.DataFrame:
    return _frame(work, numbers, np.frombuffer(packed, "<i8").astype(np.int64).reshape(len(numbers), -1))


def _rows(work: Work, numbers: range, cancel: CancelFlag | None) -> NDArray[np.int64]:
    if work.version != (tablesdsl.__version__, ENGINE_VERSION):
        raise TablesError(
            f"a worker has tablesdsl {tablesdsl.__version__}, and this computer {work.version[0]}."
        )
    count = len(work.settings)
    with _runners(work, cancel) as runners:
        parts = [
            runners[first % count].rows(numbers[place::count]) for place, first in enumerate(numbers[:count])
        ]
    if count == 1:
        return parts[0]
    rows = np.empty((len(numbers), parts[0].shape[1] + 1), np.int64)
    for place, part in enumerate(parts):
        rows[place::count, :-1], rows[place::count, -1] = part, numbers[place] % count
    return rows


@contextmanager
def _runners(work: Work, cancel: CancelFlag | None) -> Iterator[list[GameRunner | matches.Matches]]:
    """One for each training seed. A thread keeps them for its next chunk, since they take time to set up.

    They are not kept after a fault, nor without `cancel`, which only the threads that end with a run have.
    """
    key = work.in_matches, *map(id, (cancel, *work.rules, *work.games, *work.settings))
    last_key, _, runners = vars(_this_thread).pop("kept", (None, None, []))
    if key != last_key:
        runners = [
            matches.Matches(work.rules, work.games, options, cancel)
            if work.in_matches
            else GameRunner(work.rules[0], options, work.games[0], cancel)
            for options in work.settings
        ]
    yield runners
    if cancel:
        _this_thread.kept = key, work, runners  # with the work, so that no other objects get those ids


@lru_cache(maxsize=64)
def categories(names: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(names))


def _frame(work: Work, games: range, rows: NDArray[np.int64]) -> pd.DataFrame:
    """The table that a user sees."""
    figures = matches.COLUMNS if work.in_matches else column_names(work.rules[0], work.settings[0].metrics)
    names = [*figures, *[TRAINING] * (len(work.settings) > 1)]
    data: dict[str, Any] = {"game": np.arange(games.start, games.stop, dtype=np.int64)}
    for name, column in zip(names, np.ascontiguousarray(rows.T), strict=True):
        if name:
            data[name] = column.view(np.float64) if name in REAL else column
    for name in ("first", "winner"):
        sides = np.where(data[name] < len(COLOURS), data[name], -1)
        data[name] = pd.Categorical.from_codes(sides, dtype=categories(COLOURS), validate=False)
    known = (*work.endings, *UNFINISHED)
    endings = data["ending"] % len(known)
    data["ending"] = pd.Categorical.from_codes(endings, dtype=categories(known), validate=False)
    return pd.DataFrame(data, index=pd.RangeIndex(games.start, games.stop), copy=False)
