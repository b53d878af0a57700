"""Times `tablesdsl diff` between a ruleset's default and each variant that differs from it in one reading.

    python benchmarks/diff.py RULESET

The target is a test position for every pair, in under 10 seconds each, the start of Python included.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time

import tablesdsl
from simulate._cli.output import print_table

TARGET_SECONDS = 10


def timed_diff(a: str, b: str) -> tuple[str | None, float, float]:
    """Where the test position came from, if any, and the command's seconds by the clock and of CPU."""
    began, spent = time.perf_counter(), sum(os.times()[2:4])
    call = [sys.executable, "-m", "simulate", "diff", a, b, "--json"]
    found = json.loads(subprocess.run(call, check=True, capture_output=True).stdout)["test_position"]
    return found and found["origin"], time.perf_counter() - began, sum(os.times()[2:4]) - spent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ruleset")
    name = parser.parse_args().ruleset
    readings = tablesdsl.ruleset(name).readings.values()
    choices = [f"{reading.name}={value}" for reading in readings for value in reading.values[1:]]
    results = {choice: timed_diff(name, f"{name}:{choice}") for choice in choices}
    rows = [
        (choice, origin or "none found", f"{seconds:.1f}", f"{cpu:.1f}")
        for choice, (origin, seconds, cpu) in results.items()
    ]
    print_table(("reading", "test position", "seconds", "CPU"), rows, right={2, 3})
    return int(any(origin is None or seconds >= TARGET_SECONDS for origin, seconds, _ in results.values()))


if __name__ == "__main__":
    sys.exit(main())
