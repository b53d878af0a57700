"""Compiles each unit of the kernel when it is first needed, and keeps the result on disk.

A unit is a function of up to four integers, of which the first is the address of a context.
"""

from __future__ import annotations

import gc
import hashlib
import inspect
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numba

from simulate._engine.kernel import abi, agents, games, legality, metrics, plays, sampling, turn
from simulate._engine.kernel.learning import choosing, training
from simulate._engine.kernel.primitives import deposits_bits
from tablesdsl._cache import check_writable, read_files, write_files
from tablesdsl._locations import cache_folder

UNITS: dict[str, Callable[..., Any]] = {
    unit.__name__: unit
    for unit in (
        *(games.play_games, games.is_deadlocked, turn.play_checked, turn.follow_script),
        *(legality.cost_after, legality.keep_legal),
        *(plays.list_plays, agents.choose_line, sampling.draw_result, agents.look_ahead),
        *(metrics.note_decision, metrics.take_notes, metrics.observe_turn),
        *(metrics.record_lead, metrics.sum_up_leads),
        *(choosing.choose_learnt, choosing.appraise),
        *(training.choose_recorded, training.play_recorded, training.learn_from),
    )
}
_TEXT = "unit.ll"
_COMPILING = threading.Lock()
_compiled: dict[str, Unit] = {}
_said: set[str] = set()


class Unit(NamedTuple):
    """A unit in machine code."""

    address: int
    call: Callable[..., int]
    text: str  # for LLVM, from which a long run compiles it again
    compiled: Any  # Numba's object, which owns the code


def kernel_functions(names: Iterable[str] = UNITS) -> dict[str, Unit]:
    names = list(names)
    with _COMPILING:
        if missing := [name for name in names if name not in _compiled]:
            folder = cache_folder() / f"kernel-{_DIGEST}"
            for name in missing:
                _compiled[name] = compile_cached(UNITS[name], folder / name)
        return {name: _compiled[name] for name in names}


def compile_cached(unit: Callable[..., Any], folder: Path) -> Unit:
    """Compiles a unit, or loads it from the folder if all that it holds is intact.

    Numba runs whatever its cache holds, damaged or not, so it is given a private copy of checked files.
    """
    kept = read_files(folder)
    problem = None
    if not kept:
        try:
            check_writable(folder)
        except OSError as error:
            problem = error
        note = _not_kept(folder, problem) if problem else "This happens once, in a few seconds."
        _say_once(f"Compiling the part of the engine that this needs. {note}")
    with tempfile.TemporaryDirectory(prefix="tablesdsl-", ignore_cleanup_errors=True) as name:
        copy = Path(name)
        for path, content in kept.items():
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            (copy / path).write_bytes(content)
        compiled = _compile(unit, copy)
        if not compiled.cache_hits:  # Numba gives the text only of what it has just compiled
            (copy / _TEXT).write_bytes(compiled.inspect_llvm().encode())
        files = (*copy.rglob("*.nb[ic]"), copy / _TEXT)
        made = {path.relative_to(copy).as_posix(): path.read_bytes() for path in files}
    if made != kept and not problem:
        try:
            write_files(folder, made)
        except OSError as error:
            _say_once(f"The engine was compiled. {_not_kept(folder, error)}")
    return Unit(compiled.address, compiled.ctypes, made[_TEXT].decode(), compiled)


def _say_once(text: str) -> None:
    if text not in _said:
        _said.add(text)
        print(text, file=sys.stderr)


def _not_kept(folder: Path, error: OSError) -> str:
    return (
        f"It will be compiled every time, because it cannot be kept in {folder.parent} "
        f"({error.strerror or error}). Set TABLESDSL_CACHE to a folder that you can write to."
    )


def _compile(unit: Callable[..., Any], folder: Path) -> Any:
    numba.config.reload_config()  # or Numba, finding a variable changed, would undo what follows
    settings = {
        "CACHE_DIR": str(folder),
        # Their loops are short, so unrolling or vectorising them costs minutes and gains nothing.
        "OPT": type(numba.config.OPT)(2),
        "LOOP_VECTORIZE": 0,
        "SLP_VECTORIZE": 0,
        # Users set these NUMBA_ variables for their own code. The kernel cannot run as plain Python.
        "DISABLE_JIT": 0,
        "BOUNDSCHECK": None,
        "DEBUGINFO_DEFAULT": 0,
        "CACHE_LOCATOR_CLASSES": "",
    }
    users = {name: getattr(numba.config, name) for name in settings}
    vars(numba.config).update(settings)
    declared = inspect.signature(unit)
    result = numba.void if declared.return_annotation == "None" else numba.int64
    was_collecting = gc.isenabled()
    gc.disable()  # Numba makes so many objects that collections would take a good part of the time
    try:
        signature = result(*[numba.int64] * len(declared.parameters))
        return numba.cfunc(signature, cache=True, error_model="numpy", _nrt=False)(unit)
    finally:
        vars(numba.config).update(users)
        if was_collecting:
            gc.enable()


def sources_digest() -> str:
    """Numba notices a change only in a function's own file, so the cache is named after all the sources."""
    here = Path(__file__).parent
    constants = {name: value for name, value in vars(abi).items() if isinstance(value, int)}
    constants["deposits_bits"] = deposits_bits()  # the units' text depends on it
    digest = hashlib.sha256(f"{here} {sys.version} {numba.__version__} {constants}".encode())
    for path in sorted(here.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


_DIGEST = sources_digest()  # of what was imported: the files may be replaced before a unit is compiled
