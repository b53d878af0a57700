"""Random play of every ruleset on one core. With --each-reading, also each single change that is slow."""

from __future__ import annotations

import sys

from measuring import hardware, rates

import tablesdsl

TARGET = 1_000_000  # moves a second


def main() -> None:
    print(f"{hardware()}\n\n| ruleset | games/s | million moves/s |\n|---|---|---|")
    for ruleset in filter(lambda ruleset: ruleset.playable, map(tablesdsl.ruleset, tablesdsl.names())):
        changes = [
            {name: value} for name, reading in ruleset.readings.items() for value in reading.values[1:]
        ]
        for readings in [{}, *(changes if "--each-reading" in sys.argv else [])]:
            game = ruleset.game(readings)
            games, moves = rates(game, "random", 0.1 if readings else 0.4)
            if moves < TARGET or not readings:
                print(
                    f"| {game.label} | {games:,.0f} | {moves / 1e6:.2f}{' (slow)' * (moves < TARGET)} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
