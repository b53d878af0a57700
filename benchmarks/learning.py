"""How well and how fast players learn. Name any of the parts; with none, backgammon and emperador are run.

Players come from the cache if they are there, and then their training is not timed. To time it, set
TABLESDSL_PLAYERS to an empty folder. The library takes about ten minutes of one core.
"""

from __future__ import annotations

import argparse
import random
import resource
import sys
import time
from collections.abc import Callable

from measuring import Results, rates, warm_up

import simulate
import tablesdsl
from simulate._engine import CancelFlag, GameRunner, RunOptions, Stream, program_of
from simulate._learning import ready
from simulate._learning.exploring import GREEDY, profile_of
from simulate._learning.strength import margin
from simulate._stats import FEW_CHOICES
from tablesdsl._game import engine_of, rules_of
from tablesdsl._ir import SeriesRotation
from tablesdsl._reference import State

SHORTER = 10  # the library's budgets are the default divided by this
LIBRARY_PAIRS, MATCH_GAMES = 500, 2_000


def timed(results: Results, ruleset: str, seed: int = 0) -> simulate.LearntPlayer:
    simulate.learn(ruleset, games=1)  # compiles
    wall, processor = time.perf_counter(), time.process_time()
    player = simulate.learn(ruleset, seed=seed)
    if time.process_time() - processor > 2:
        what = f"{ruleset}, seed {seed}: learning from {player.games:,} games"
        results.add(what, time.perf_counter() - wall, "s")
        results.add("the same, in processor time", time.process_time() - processor, "s")
    return player


def backgammon(results: Results) -> None:
    player = timed(results, "backgammon")
    results.add("backgammon: against greedy", player.strength.points, "points a game")
    games = simulate.run("backgammon", games=10_000, agents=player)
    results.add("gammons or more in self-play (27% is published)", 100 * (games["score"] > 1).mean(), "%")
    warm_up(game := tablesdsl.load("backgammon"), "learnt")
    results.add("games between learnt players", rates(game, "learnt", 3)[0], "a second", 5_000)


def gnubg(results: Results, agent: str) -> None:
    """Against GNU Backgammon's choice at 0 plies, which needs the extra `peers`."""
    import gnubg_nn

    game = tablesdsl.load("backgammon")
    options = ready(RunOptions.parse(agents=agent), game)
    engine, session = engine_of(game), GameRunner(rules_of(game), options).session
    slots, wins = rules_of(game).board.slots, 0

    def pieces(state: State, side: int) -> tuple[int, ...]:
        """From the last step back to the bar, as GNU Backgammon counts."""
        return tuple(state.counts[side * slots : side * slots + 25][::-1])

    for number in range(MATCH_GAMES):
        dice = random.Random(number // 2)  # each sequence is played twice, with seats swapped
        state, faces = engine.start(number % 2), dice.sample(range(1, 7), 2)
        while True:
            side, board = state.thrower, (pieces(state, 0), pieces(state, 1))
            if side == 0:
                engine.begin(state, (max(faces), min(faces)))
                for action in session.choose(state, Stream(0, 0, 0)):
                    engine.apply(state, action)
            elif gnubg_nn.moves(board, *faces):
                black, white = gnubg_nn.board_from_position_key(gnubg_nn.best_move(board, *faces, b=1)[1])
                for start, held in ((0, white), (slots, black)):
                    state.counts[start : start + 26] = *held[::-1], 15 - sum(held)
            if not any(pieces(state, side)):
                wins += side == 0
                break
            state = State(state.counts, state.counters, 1 - side, 1 - side, 1 - side)
            faces = dice.choices(range(1, 7), k=2)
    what = f"{agent}: wins in {MATCH_GAMES:,} games against GNU Backgammon"
    results.add(what, 100 * wins / MATCH_GAMES, "%", 41)


def emperador(results: Results) -> None:
    primes = []
    for seed in range(3):
        player = timed(results, "emperador", seed)
        games = simulate.run("emperador", games=2_000, agents=player)
        shares = 100 * games["ending"].value_counts(normalize=True)
        results.add(f"emperador, seed {seed}: against greedy", player.strength.points, "points a game", 1.65)
        results.add("at the turn limit against greedy", 100 * player.strength.at_limit, "%", most=0.5)
        results.add("unfinished in self-play", shares["deadlock"] + shares["turn_limit"], "%", most=0.5)
        results.add("primes in self-play", shares["prime"], "%")
        results.add("ties in self-play", shares["tie"], "%")
        primes.append(shares["prime"])
    results.add("range of the seeds' shares of primes", max(primes) - min(primes), "points", most=10)


def library(results: Results, names: list[str]) -> None:
    worse, better, with_choices = 0, 0, 0
    for name in names:
        game = tablesdsl.load(name)
        if rules_of(game).all(SeriesRotation):
            continue
        program, cancel = program_of(rules_of(game)), CancelFlag()
        player = simulate.learn(game, games=profile_of(program, cancel).budget // SHORTER, progress=False)
        gain = margin(program, player.networks[0], GREEDY, LIBRARY_PAIRS, 0, cancel)
        counted = simulate.summarise(simulate.run(game, games=50, metrics="choices"), game)
        has_choices = counted["real_choices"].value >= FEW_CHOICES
        notes = ", few choices" * (not has_choices) + f", {gain.at_limit:.1%} at the limit" * (
            gain.at_limit > 0
        )
        print(f"| {name}, {player.games:,} games | {gain}{notes} | | |", flush=True)
        worse, better = worse + (gain.high < 0), better + (has_choices and gain.low > 0)
        with_choices += has_choices
    results.add("rulesets in which it is worse than greedy", worse, "", most=1)
    results.add(
        f"of {with_choices} with real choices, it is better in", 100 * better / max(with_choices, 1), "%", 90
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="backgammon, emperador, library, gnubg")
    parser.add_argument("--agent", default="learnt", help="that plays against GNU Backgammon")
    parser.add_argument("--only", help="rulesets of the library, with commas between")
    options = parser.parse_args()
    playable = [name for name in tablesdsl.names() if tablesdsl.ruleset(name).playable]
    parts: dict[str, Callable[[Results], None]] = {
        "backgammon": backgammon,
        "emperador": emperador,
        "gnubg": lambda results: gnubg(results, options.agent),
        "library": lambda results: library(results, options.only.split(",") if options.only else playable),
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    results = Results()
    for part in options.parts or ["backgammon", "emperador"]:
        parts[part](results)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    results.add("peak memory", peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), "MB", most=1_000)


if __name__ == "__main__":
    main()
