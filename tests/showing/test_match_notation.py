"""Every legal backgammon play, written as match records write it, is read back as that play.

`python tests/showing/test_match_notation.py 3000` tries that many turns, and prints the counts.
"""

import random
import sys
from collections import Counter
from functools import cache
from types import SimpleNamespace

import tablesdsl
from simulate._play.notation import Numbering, read_hops, resolve


def turns(game, seed):
    """The turns of random games, one game after another."""
    chance, position = random.Random(seed), game.start()
    while True:
        thrown = game.throw(position, (chance.randint(1, 6), chance.randint(1, 6)))
        plays = game.plays(thrown)
        yield thrown, plays
        position = chance.choice(plays).result
        position = game.start() if position.outcome else position


def last_turns(game, seed):
    """Positions in which Black bears off past White's blots, which random games seldom reach."""
    chance = random.Random(seed)
    while True:
        black = Counter(chance.choices(range(1, 9), [4] * 6 + [1] * 2, k=chance.randint(1, 5)))
        white = Counter(point for point in chance.sample(range(1, 7), 2) if point not in black)
        pieces = {"black": {**black, "off": 15 - black.total()}, "white": {**white, 20: 15 - white.total()}}
        thrown = game.throw(game.position(pieces, "black"), (chance.randint(1, 6), chance.randint(1, 6)))
        yield thrown, game.plays(thrown)


def written(play, mover, stars, as_numbers):
    """Each piece's moves are joined, but for points where it hits; the highest first, and repeats counted."""

    def own(place):
        return (
            {"bar": 25, "off": 0}[place]
            if isinstance(place, str)
            else place
            if mover == "black"
            else 25 - place
        )

    def name(point):
        board = point if mover == "black" else 25 - point
        return str(point if as_numbers else {25: "bar", 0: "off"}.get(point, board))

    hits, paths = {own(move.target) for move in play.moves if move.hit}, []
    for move in play.moves:
        source, target = own(move.source), own(move.target)
        path = next((path for path in paths if path[-1] == source), None)
        if path is None:
            paths.append([source, target])
        else:
            path[-1:] = [source, target] if source in hits else [target]
    words = []
    for path, times in sorted(Counter(map(tuple, paths)).items(), reverse=True):
        stops = [name(path[0]), *(name(point) + "*" * (stars and point in hits) for point in path[1:])]
        hits -= set(path[1:])
        words.append("/".join(stops) + f"({times})" * (times > 1))
    return " ".join(words)


def read_back(turns, count, seed, every=1):
    backgammon, counts, wrong = tablesdsl.load("backgammon"), Counter(), []
    for turn, (position, plays) in zip(range(count), turns(backgammon, seed), strict=False):
        if turn % every:
            continue
        counts["turns"] += 1
        # The plays of one turn ask the same of the rules again and again.
        game = SimpleNamespace(
            **{name: cache(getattr(backgammon, name)) for name in ("moves", "apply", "plays")}
        )
        for play in (play for play in plays if play.moves):
            counts["plays"] += 1
            kind = ("board", "mover")[counts["plays"] % 2]
            numbering = Numbering(position, kind)
            for text in {written(play, position.mover, stars, kind == "mover") for stars in (True, False)}:
                counts.update(["texts", *(sign for sign in ("*", "(", "bar", "off") if sign in text)])
                after = position
                try:
                    for move in resolve(game, position, read_hops(text), numbering):
                        after = game.apply(after, move)
                except tablesdsl.TablesError as error:
                    after = error
                if after != play.result:
                    wrong.append((position, kind, text, after))
    return counts, wrong


def test_every_play_is_read_back():
    counts, wrong = read_back(turns, 150, seed=1, every=5)
    assert not wrong
    assert all(counts[sign] for sign in ("*", "(", "bar", "off"))


def test_every_play_in_bearing_off_is_read_back():
    counts, wrong = read_back(last_turns, 150, seed=1)
    assert not wrong and counts["off"] and counts["*"]


if __name__ == "__main__":
    for source in (turns, last_turns):
        counts, wrong = read_back(source, int(sys.argv[1]), seed=2)
        print(source.__name__, dict(counts), f"{len(wrong)} misread", *wrong[:10], sep="\n")
