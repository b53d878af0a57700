"""What the benchmarks share: timing, memory, and the table that they print."""

from __future__ import annotations

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import simulate
from simulate._engine.specialising import LONG_RUN
from tablesdsl import Game

COMMAND = [str(Path(sys.executable).parent / "tablesdsl")]


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    name = next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")),
        platform.processor(),
    )
    return f"{name}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def rates(game: Game, agents: str, budget: float) -> tuple[float, float]:
    """Games and moves in a second of one core, through `simulate.run`, over about `budget` seconds."""
    simulate.run(game, games=1, agents=agents)
    games = 4
    while True:
        start = time.process_time()
        moves = int(simulate.run(game, games=games, agents=agents, jobs=1)["moves"].sum())
        used = time.process_time() - start
        if used >= budget / 2:
            return games / used, moves / used
        games = int(games * min(20, budget / max(used, 1e-4))) + 1


def warm_up(game: Game, agents: str) -> None:
    """Plays until the engine has been compiled for these rules and agents, as it is in any long run."""
    start = time.process_time()
    while time.process_time() - start < 1.5 * LONG_RUN:
        rates(game, agents, 1)


def run_command(words: list[str], **variables: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a command."""
    start = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, env=os.environ | variables)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


class Results:
    """Prints a Markdown table, a row as it is measured."""

    def __init__(self, targets: bool = True) -> None:
        self._columns = 4 if targets else 2
        print(f"{hardware()}\n")
        self._print("measure", "result", "target", "met")
        print("|---" * self._columns + "|", flush=True)

    def add(
        self, what: str, value: float, unit: str, least: float | None = None, most: float | None = None
    ) -> None:
        shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        target = f"{least:,} or more" if least else f"under {most:,}" if most else ""
        is_met = value >= least if least else value < most if most else None
        self._print(what, f"{shown} {unit}", target, "" if is_met is None else "yes" if is_met else "NO")

    def _print(self, *cells: str) -> None:
        print(f"| {' | '.join(cells[: self._columns])} |", flush=True)
