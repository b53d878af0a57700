"""A folder of finished games, so that long work survives.

    DIR/tablesdsl-store.json      the format version
    DIR/KEY/run.json              what was played; KEY is a digest of all that decides the games
    DIR/KEY/FIRST.parquet         a chunk, named after its first game

Every file is written whole under another name and then renamed, and one seed always gives the same rows. So
a run that is killed leaves only whole chunks, and two runs at once can only write the same thing twice.
"""

from __future__ import annotations

import hashlib
import json
import os
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from simulate._agents import PythonAgent
from simulate._files import replacing, write_atomically
from simulate._runs.chunks import ENGINE_VERSION, Work
from simulate._runs.columns import UNFINISHED
from simulate._runs.faults import StoreError
from simulate._runs.frames import categories
from simulate._runs.plan import Plan
from tablesdsl import TablesError
from tablesdsl._ir.clauses import COLOURS

FORMAT = 1
_MARKER, _ABOUT = "tablesdsl-store.json", "run.json"


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder)
        if _read_json(self._folder / _MARKER) is None:
            _write_json(self._folder / _MARKER, {"format": FORMAT})
        _check_format(self._folder)

    def shelf(self, plan: Plan, work: Work) -> Shelf:
        if any(isinstance(agent, PythonAgent) for agent in plan.setting.agents):
            raise StoreError(
                "games of a Python agent cannot be stored: nothing would tell when its code changed."
            )
        deciding = plan.setting.describe() | {
            "rules": [rules.fingerprint for rules in work.rules],
            "metrics": plan.setting.metrics,
            "aside": plan.aside,
            "in_matches": work.in_matches,
            "chunk_size": plan.chunk_size,
            "engine_version": ENGINE_VERSION,
        }
        # The label too, so that two variants that happen to play alike are both there to be loaded.
        key = hashlib.sha256(json.dumps([deciding, plan.game.label], sort_keys=True).encode()).hexdigest()[
            :24
        ]
        about = (
            plan.describe()
            | deciding
            | {"readings": plan.game.readings, "endings": work.endings, "format": FORMAT}
        )
        if _read_json(self._folder / key / _ABOUT) is None:
            _write_json(self._folder / key / _ABOUT, about)
        return Shelf(self._folder / key, work.endings)


class Shelf:
    """The chunks of one run."""

    def __init__(self, folder: Path, endings: tuple[str, ...]) -> None:
        self._folder = folder
        self._types = {"first": COLOURS, "winner": COLOURS, "ending": (*endings, *UNFINISHED)}

    def read(self, first: int) -> pd.DataFrame | None:
        """The games kept from `first` on; None if the chunk is missing or damaged."""
        try:
            data = self.path(first).read_bytes()
            frame: pd.DataFrame = (
                pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True).read().to_pandas()
            )
            frame.index = pd.RangeIndex(first, first + len(frame))
            if frame.empty or not (frame["game"].to_numpy() == frame.index).all():
                return None
            for name, values in self._types.items():
                frame[name] = frame[name].astype(object).astype(categories(values))
        except (OSError, ValueError, KeyError, pa.ArrowException):
            return None
        return frame

    def write(self, frame: pd.DataFrame) -> None:
        first = int(frame["game"].iloc[0])
        kept = self.read(first)
        if kept is not None and len(kept) >= len(frame):
            return  # another run was quicker
        try:
            with replacing(self.path(first)) as scratch:
                pq.write_table(
                    pa.Table.from_pandas(frame, preserve_index=False), scratch, write_page_checksum=True
                )
        except TablesError as error:
            raise StoreError(f"{error} The games already in the store are safe.") from error

    def path(self, first: int) -> Path:
        return self._folder / f"{first:012}.parquet"


def load(store: str | os.PathLike[str], /) -> pd.DataFrame:
    """Every game in a store, one a row, after columns that say which run it belongs to."""
    folder = Path(store)
    _check_format(folder)
    frames = [frame for run in sorted(folder.glob("*/")) for frame in _load_run(run)]
    if not frames:
        raise StoreError(f"the store {folder} holds no games yet.")
    games = pd.concat(frames, ignore_index=True)
    readings = [name for name in games.columns if name.startswith("reading.")]
    leading = ["run", "ruleset", *readings, "white_agent", "black_agent"]
    games = games.astype(dict.fromkeys([*leading, "ending"], "category"))
    ordered = games[[*leading, *(name for name in games.columns if name not in leading)]]
    return ordered.sort_values(["ruleset", "run", "game"], ignore_index=True)


def _load_run(folder: Path) -> list[pd.DataFrame]:
    about, paths = _read_json(folder / _ABOUT), sorted(folder.glob("[0-9]*.parquet"))
    if about is None:
        if paths:
            warnings.warn(
                f"{folder} is left out: its {_ABOUT} is damaged. Repeat that run to mend it.", stacklevel=3
            )
        return []
    if about["aside"]:
        return []
    shelf, frames = Shelf(folder, tuple(about["endings"])), []
    for path in paths:
        frame = shelf.read(int(path.stem)) if path.stem.isdecimal() else None
        if frame is None:
            warnings.warn(f"{path} is damaged, and is left out. Repeat that run to mend it.", stacklevel=3)
        else:
            frames.append(frame)
    run = {
        "run": folder.name,
        "ruleset": about["ruleset"],
        "white_agent": about["agents"][0],
        "black_agent": about["agents"][1],
    }
    run |= {f"reading.{name}": value for name, value in about["readings"].items()}
    labels = {name: pd.Categorical([value]) for name, value in run.items()}
    if not frames:
        return []
    games = pd.concat(frames, ignore_index=True)
    repeated = {name: label.repeat(len(games)) for name, label in labels.items()}
    return [games.assign(**repeated, seed=about["seed"], turn_limit=about["turn_limit"])]


def _check_format(folder: Path) -> None:
    marker = _read_json(folder / _MARKER)
    if marker is None:
        raise StoreError(f"{folder} is not a store of games: it has no readable {_MARKER}.")
    if marker.get("format") != FORMAT:
        raise StoreError(
            f"the store {folder} has format {marker.get('format')}, which needs a newer tablesdsl."
        )


def _read_json(path: Path) -> dict[str, Any] | None:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return content if isinstance(content, dict) else None


def _write_json(path: Path, content: dict[str, Any]) -> None:
    try:
        write_atomically(path, json.dumps(content, indent=1))
    except TablesError as error:
        raise StoreError(str(error)) from error
