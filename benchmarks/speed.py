"""The table of docs/performance.md, or the parts of it that are named. Run it on an idle machine."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import peers
from measuring import COMMAND, Results, rates, run_command, seconds, warm_up

import simulate
import tablesdsl
from simulate._engine.codegen import machine

ROUNDS, BUDGET = 7, 0.4
SLOW_ROUNDS, LEARNING_GAMES = 3, 10_000
_PEERS = {"OpenSpiel": peers.open_spiel_game, "the gnubg-nn loop": peers.gnubg_game}
_AGENTS = {
    "backgammon": ("random", "uniform", "greedy", "learnt", "expectimax", "rollout"),
    "emperador": ("random", "greedy"),
}
_RATIOS = (
    ("backgammon, `random`", "OpenSpiel"),
    ("backgammon, `uniform`", "the gnubg-nn loop"),
    ("emperador, `greedy`", "OpenSpiel"),
)
_SLOWEST_READING = "tokkadille:crossing=always_pairs"
_LEARN = f"""
import time, simulate
simulate.learn("emperador", games=1, progress=False)  # compiles
start = time.process_time()
player = simulate.learn("emperador", games={LEARNING_GAMES}, jobs=1, progress=False)
print(time.process_time() - start, player.digest)
"""


def side_by_side(results: Results) -> None:
    """The engines take turns, so that a busy moment falls on all alike; each figure is a median."""

    def ours(game: tablesdsl.Game, agent: str) -> float:
        return rates(game, agent, BUDGET)[0]

    contenders: dict[str, Callable[[], float]] = {}
    for name, agents in _AGENTS.items():
        for agent in agents:
            warm_up(game := tablesdsl.load(name), agent)
            contenders[f"{name}, `{agent}`"] = partial(ours, game, agent)
    for peer, make_game in _PEERS.items():
        try:
            contenders[peer] = partial(peers.games_a_second, make_game(), BUDGET)
        except ImportError as error:
            print(f"| {peer} | {error.name} is not installed |")
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(ROUNDS)]
    for name in contenders:
        results.add(name, median(each[name] for each in rounds), "games/s")
    for name, peer in _RATIOS:
        if peer in contenders:
            results.add(
                f"{name}, against {peer}", median(each[name] / each[peer] for each in rounds), "times"
            )


def library(results: Results) -> None:
    names = [name for name in tablesdsl.names() if tablesdsl.ruleset(name).playable]
    speeds = {name: rates(tablesdsl.load(name), "random", BUDGET / 4)[1] / 1e6 for name in names}
    unit = "million moves/s"
    results.add(f"`random`, the median of the {len(names)} playable rulesets", median(speeds.values()), unit)
    # One short timing can be far off, so the slowest few are timed again.
    suspects = [*sorted(names, key=speeds.__getitem__)[:8], _SLOWEST_READING]
    again = {name: rates(tablesdsl.load(name), "random", 2 * BUDGET)[1] / 1e6 for name in suspects}
    slowest = min(suspects[:-1], key=again.__getitem__)
    results.add(f"`random`, the slowest ruleset: `{slowest}`", again[slowest], unit)
    what = f"`random`, the slowest single change of a reading: `{_SLOWEST_READING}`"
    results.add(what, again[_SLOWEST_READING], unit)


def threads(results: Results) -> None:
    def taken(jobs: int) -> float:
        return seconds(lambda: simulate.run("backgammon", games=100_000, jobs=jobs))

    results.add("two threads against one", median(taken(1) / taken(2) for _ in range(ROUNDS)), "times")


def learning(results: Results, baseline: str | None = None) -> None:
    """`baseline` is the Python of another version of this package, which learns the same player in turn."""

    def learn(python: str) -> tuple[float, str]:
        with tempfile.TemporaryDirectory() as folder:
            variables = os.environ | {"TABLESDSL_PLAYERS": folder}
            said = subprocess.check_output([python, "-c", _LEARN], cwd=folder, env=variables, text=True)
        return float(said.split()[0]), said.split()[1]

    pythons = [sys.executable, *([str(Path(baseline).absolute())] if baseline else [])]
    rounds = [[learn(python) for python in pythons] for _ in range(SLOW_ROUNDS)]
    results.add(f"learning emperador from {LEARNING_GAMES:,} games", median(r[0][0] for r in rounds), "s")
    if baseline:
        weights = "the same weights" if all(now[1] == old[1] for now, old in rounds) else "OTHER WEIGHTS"
        ratio = median(old[0] / now[0] for now, old in rounds)
        results.add(f"learning against the baseline, with {weights}", ratio, "times as fast")


def new_variants(results: Results) -> None:
    """Each text is new to the process, and no machine code is kept, so that all is done afresh."""
    for name in _AGENTS:
        waits = []
        for number in range(2 * ROUNDS):
            text = f"{tablesdsl.ruleset(name).text}\ntopic endings {{ rule stake: score {number + 4} }}"
            machine.recent.clear()
            start = time.perf_counter()
            simulate.run(tablesdsl.parse(text), games=1)
            waits.append(1000 * (time.perf_counter() - start))
        results.add(f"a new variant of {name}, from text to first game", median(waits), "ms")


def commands(results: Results) -> None:
    for words in ("--help", "check emperador"):
        waits = [run_command([*COMMAND, *words.split()])[0] for _ in range(ROUNDS)]
        results.add(f"`tablesdsl {words}`", median(waits), "s")
    words, pairs = "run emperador --games 10000", []
    for _ in range(SLOW_ROUNDS):
        with tempfile.TemporaryDirectory() as empty:
            pairs.append([run_command([*COMMAND, *words.split()], TABLESDSL_CACHE=empty) for _ in range(2)])
    results.add(f"`tablesdsl {words}`", median(second[0] for _, second in pairs), "s")
    results.add("its peak memory", median(second[1] for _, second in pairs), "MB")
    results.add("the same with an empty cache", median(first[0] for first, _ in pairs), "s")
    results.add("that first run against the second", median(a[0] / b[0] for a, b in pairs), "times as long")


def strength(results: Results) -> None:
    for weaker, stronger, games in (
        ("random", "greedy", 10_000),
        ("greedy", "expectimax", 2_000),
        ("greedy", "rollout", 600),
    ):
        rung = simulate.ladder("backgammon", agents=[weaker, stronger], games=games).rungs.iloc[0]
        what = f"backgammon, wins of `{stronger}` against `{weaker}` in {games:,} games"
        results.add(what, 100 * rung["share"], f"% ({100 * rung['low']:.1f} to {100 * rung['high']:.1f})")


def main() -> None:
    # The commands come first: a child's peak memory is never less than its parent's.
    parts = (commands, new_variants, side_by_side, library, threads, learning, strength)
    names = [part.__name__ for part in parts]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(names))
    parser.add_argument("--baseline", metavar="PYTHON", help="that of another version, to compare learning")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(names):
        parser.error(f"there is no part named {min(unknown)}")
    results = Results(targets=False)
    for part in parts:
        if part.__name__ in (arguments.parts or names):
            if part is learning:
                learning(results, arguments.baseline)
            else:
                part(results)


if __name__ == "__main__":
    main()
