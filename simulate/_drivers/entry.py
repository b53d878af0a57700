"""Compiles the drivers on first use, and keeps the result on disk."""

from __future__ import annotations

import hashlib
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numba

import tablesdsl
from simulate._drivers.agents import choose_line
from simulate._drivers.games import play_games
from simulate._drivers.legality import cost_after, keep_legal
from simulate._drivers.plays import list_plays
from tablesdsl._limits import LEG
from tablesdsl._locations import cache_folder

_UNITS = (cost_after, keep_legal, list_plays, choose_line, play_games)
_LOCK = threading.Lock()
_CONSTANTS = (
    "_native/layout.py",
    "_reference/state.py",
    "_reference/turns.py",
)


def drivers() -> dict[str, Any]:
    """Each large function by name, with its `.address` and its `.ctypes`."""
    with _LOCK:
        return _compiled()


@cache
def _compiled() -> dict[str, Any]:
    folder = cache_folder() / f"drivers-{_sources_digest()}"
    if len(list(folder.rglob("*.nbc"))) < len(_UNITS):
        print(
            "Compiling the engine for this computer. This happens once, and takes about half a minute.",
            file=sys.stderr,
        )
    # Their loops are short, so unrolling or vectorising them costs minutes and gains nothing.
    ours = {
        "CACHE_DIR": str(folder),
        "OPT": type(numba.config.OPT)(2),
        "LOOP_VECTORIZE": 0,
        "SLP_VECTORIZE": 0,
    }
    users = {name: getattr(numba.config, name) for name in ours}
    vars(numba.config).update(ours)
    try:
        compile_unit = numba.cfunc(
            numba.int64(*[numba.int64] * 4), cache=True, error_model="numpy", _nrt=False
        )
        return {unit.__name__: compile_unit(unit) for unit in _UNITS}
    finally:
        vars(numba.config).update(users)


def _sources_digest() -> str:
    """Numba notices a change only in a function's own file, so the cache is named after all the sources."""
    here, language = Path(__file__).parent, Path(tablesdsl.__file__).parent
    paths = [
        *sorted(set(here.glob("*.py")) - {here / "session.py"}),
        here.parent / "_runs/chance.py",
        here.parent / "_runs/columns.py",
    ]
    digest = hashlib.sha256(f"{here} {sys.version} {numba.__version__} {LEG}".encode())
    for path in [*paths, *(language / name for name in _CONSTANTS)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
