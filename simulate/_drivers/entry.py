"""The one way into the drivers. Numba compiles it on first use, and keeps the result on disk."""

from __future__ import annotations

import hashlib
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numba

import tablesdsl
from simulate._drivers.agents import choose_line
from simulate._drivers.desk import PLAYER_BYTES, desk_at, head, player_at
from simulate._drivers.games import play_games
from tablesdsl._locations import cache_folder

PLAY_GAMES, CHOOSE_LINE = 0, 1
_LOCK = threading.Lock()
_CONSTANTS = (
    "_limits.py",
    "_native/layout.py",
    "_native/judging.py",
    "_reference/state.py",
    "_reference/turns.py",
)


def _drive(address: int, task: int) -> int:
    d = desk_at(address)
    if task == CHOOSE_LINE:
        return choose_line(d, player_at(d.players + head(d.state).decider * PLAYER_BYTES))
    play_games(d)
    return 0


def driver() -> Callable[[int, int], int]:
    with _LOCK:
        return _compiled()


@cache
def _compiled() -> Callable[[int, int], int]:
    folder = cache_folder() / f"drivers-{_sources_digest()}"
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        drive = numba.njit(nogil=True, cache=True, _nrt=False)(_drive)
    finally:
        numba.config.CACHE_DIR = users_folder
    if not any(folder.rglob("*.nbc")):
        print(
            "Compiling the engine for this computer. This happens once, and takes up to a minute.",
            file=sys.stderr,
        )
    drive.compile((numba.int64, numba.int64))
    drive.disable_compile()
    return drive  # type: ignore[no-any-return]


def _sources_digest() -> str:
    """Numba notices a change only in this file, so the cache is named after all that is compiled into it."""
    here, language = Path(__file__).parent, Path(tablesdsl.__file__).parent
    paths = [*sorted(here.glob("*.py")), here.parent / "_runs/chance.py", here.parent / "_runs/columns.py"]
    digest = hashlib.sha256(f"{here} {sys.version} {numba.__version__}".encode())
    for path in [*paths, *(language / name for name in _CONSTANTS)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
