"""Ten times the text should take about ten times as long: python benchmarks/scaling.py."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

import tablesdsl
from tablesdsl._checks.variants import check_ruleset

MOST = 15  # the greatest ratio that still counts as about ten


def lines(form: str) -> Callable[[int], str]:
    return lambda count: "\n".join(form.replace("N", str(number)) for number in range(count))


# Each kind of text, with a count whose tenfold is still within the limits.
KINDS: dict[str, tuple[Callable[[int], str], int]] = {
    "remarks": (lines("# Remark N, on what the source may mean."), 2_000),
    "notes and sources": (lines('note "Remark N." source "Work N" second hand'), 1_500),
    "definitions": (lines("define dN = own pieces on step 3 > N"), 1_500),
    "marked items": (lines("topic landing { keep hit_to_bar interpreted }"), 200),
    "rules": (lines("topic landing { rule rN: forbid landing when own pieces on target > N + 4 }"), 22),
    "examples": (lines('example "N" { white throws 6-5 expect legal 1/7 7/12 }'), 200),
    "steps of one example": (
        lambda count: f'example "x" {{ {lines("white has 15 on 1 white throws 6-5")(count)} }}',
        200,
    ),
}


def seconds(text: str) -> float:
    """The least of three tries. Each has a text of its own, since a text is parsed only once."""
    times = []
    for attempt in range(3):
        start = time.process_time()
        report = check_ruleset(tablesdsl.parse(f"extends standard # {attempt}\n{text}"), {})
        times.append(time.process_time() - start)
        assert not report.faults, report.faults[0]
    return min(times)


def main() -> int:
    print("| Text | Bytes | Seconds | Ten times the text | Ratio |\n| --- | --- | --- | --- | --- |")
    ratios = []
    for kind, (text, count) in KINDS.items():
        small, large = seconds(text(count)), seconds(text(10 * count))
        ratios.append(large / small)
        print(
            f"| {kind} | {len(text(count)):,} | {small:.3f} | {large:.3f} | {large / small:.1f} |", flush=True
        )
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
