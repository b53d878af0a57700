"""A test position with the rules responsible for it, as it is shown to a reader and to a program."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from tablesdsl._diagrams import outcome_words, position_scene, throw_words
from tablesdsl._diff.pair import MOST_POSITIONS, Pair, PairedThrow, TurnResult
from tablesdsl._diff.search import Find
from tablesdsl._document import Block, Item, Section
from tablesdsl._english import Phraser, Said, board_diagram, counted, sentence, spelt
from tablesdsl._game import Play, Position, engine_of, game_of, make_move, rules_of, state_of
from tablesdsl._ir import Rule, Rules, clauses as c, expressions as x
from tablesdsl._reference import VOID, Engine

LETTERS = ("A", "B")
_LISTED = 3
# What fixes the layout of a state, and so must outlast the rule that is taken out.
_LAYOUT = ("board", "states", "counters", "labels", "ending_names")
_FACTS = (c.Points, c.PieceCount, c.Dice, c.Route, c.Setup, c.Opening)


class Witness:
    """A position and a throw whose results differ between two games, with the rules responsible."""

    def __init__(self, pair: Pair, find: Find, differing: Sequence[Mapping[str, Said]]) -> None:
        paired = find.paired
        self._pair, self._find = pair, find
        self._blamed = _responsible(pair, paired, differing)
        self._positions = list(map(Position, pair.games, paired.states))
        self._only = _like_with_like(*([self._play(side, r) for r in paired.only(side)] for side in (0, 1)))

    def to_dict(self) -> dict[str, object]:
        find, position = self._find, self._positions[0]
        return {
            "origin": find.origin,
            "example": find.example,
            "position": position.to_dict(),
            "mover": position.mover,
            "dice": list(find.paired.throw),
            "responsible": [
                {"ruleset": LETTERS[side].lower(), "rule": said.rule.name} for side, said in self._blamed
            ],
            **{
                letter.lower(): {
                    "vars": self._positions[side].vars,
                    "opening_throw": find.paired.states[side].opening,
                    "results": len(find.paired.results[side]),
                    "only": [_play_dict(play) for play in self._only[side]],
                }
                for side, letter in enumerate(LETTERS)
            },
        }

    def blocks(self) -> Iterator[Block]:
        position, throw = self._positions[0], throw_words(self._find.paired.throw)
        yield self._origin()
        yield board_diagram(position_scene(position), f"{position.mover.title()} throws {throw}.")
        yield "A move is written from/to in board points, with * for a hit."
        if remembered := self._remembered():
            yield " ".join(remembered)
        for side, letter in enumerate(LETTERS):
            yield Section(f"Under {letter}", list(self._results(side)))
        rules = (
            Item(said.whole, f"{LETTERS[side]}:", str(said.rule.provenance)) for side, said in self._blamed
        )
        yield Section(f"The rule{'s' * (len(self._blamed) > 1)} responsible", list(rules))

    def _results(self, side: int) -> Iterator[Block]:
        only = self._only[side]
        yield _tally(len(self._find.paired.results[side]), len(only), LETTERS[1 - side])
        yield from (Item(_play_words(play)) for play in only[:_LISTED])
        if self._same_moves_leave_other_boards():
            yield board_diagram(position_scene(only[0].result), f"After {only[0]}, under {LETTERS[side]}.")

    def _play(self, side: int, result: TurnResult) -> Play:
        game = self._pair.games[side]
        moves = tuple(make_move(engine_of(game), state.copy(), action) for state, action in result.line)
        return Play(moves, Position(game, result.state))

    def _origin(self) -> str:
        find = self._find
        if find.origin == "constructed":
            return "Random play reached none, so this position was constructed. It may not arise in play."
        if find.origin == "example":
            is_live = self._pair.is_live(find.paired.states)
            over = "" if is_live else " Under one of the two, the game would already have ended."
            return f'Random play reached none, so this position is from the example "{find.example}".{over}'
        start = "" if find.start_of is None else f", from the start of {LETTERS[find.start_of]}"
        when = "the first turn" if find.turn == 1 else f"turn {find.turn}, and both allow every play so far"
        return f"This position was reached in random play{start}. It is {when}."

    def _remembered(self) -> list[str]:
        """The counters and flags that are not as they began."""
        first, second = (list(_counter_notes(position)) for position in self._positions)
        notes = [note if note in second else f"under A, {note}" for note in first]
        notes += [f"under B, {note}" for note in second if note not in first]
        return [sentence(note) for note in notes]

    def _same_moves_leave_other_boards(self) -> bool:
        first, second = self._only
        if not (first and second) or str(first[0]) != str(second[0]):
            return False
        return position_scene(first[0].result).stacks != position_scene(second[0].result).stacks


def _counter_notes(position: Position) -> Iterator[str]:
    counters = {counter.name: counter for counter in rules_of(game_of(position)).counters}
    for holder, values in position.vars.items():
        say = Phraser() if holder == "game" else Phraser().for_colour(holder)
        for name, value in values.items():
            if value != counters[name].initial:
                subject = say.own_counter(counters[name])
                flag = subject if value else f"it is not so that {subject}"
                yield flag if counters[name].is_flag else f"{subject}: {value}"


def _like_with_like(first: list[Play], second: list[Play]) -> tuple[list[Play], list[Play]]:
    """Short plays first, and before those any whose moves the other game also has."""
    shared = set(map(str, first)) & set(map(str, second))

    def order(play: Play) -> tuple[bool, int, str]:
        return str(play) not in shared, len(play.moves), str(play)

    return sorted(first, key=order), sorted(second, key=order)


def _tally(total: int, only: int, other: str) -> str:
    results = f"The throw has {counted(total, 'possible result')}"
    if not only:
        return f"{results}, {'which' if total == 1 else 'all of which'} can happen under {other} too."
    some = "none of which can" if only == total else f"{spelt(only)} of which cannot"
    which = "which cannot" if total == 1 else some
    return f"{results}, {which} happen under {other}{', such as' * (only > _LISTED)}:"


def _play_words(play: Play) -> str:
    if play.outcome is None:
        return f"{play}. {play.result.mover.title()} throws next."
    void = ", and the game is played again" * (state_of(play.result).winner == VOID)
    return f"{play}. {outcome_words(play.outcome)}{void}."


def _play_dict(play: Play) -> dict[str, object]:
    return {
        "play": str(play),
        "position": play.result.to_dict(),
        "next": None if play.outcome else play.result.mover,
        "outcome": play.outcome and vars(play.outcome),
    }


def _responsible(
    pair: Pair, paired: PairedThrow, differing: Sequence[Mapping[str, Said]]
) -> list[tuple[int, Said]]:
    """The rules that cause the difference, with their sides: the throw is played without each in turn."""
    disputed = paired.results[0].keys() ^ paired.results[1].keys()
    decisive, involved, routes, acting = [], [], [], []
    for side, rules in enumerate(map(rules_of, pair.games)):
        for rule in (rule for rule in rules.rules if rule.name in differing[side] and rule.clauses):
            suspect = side, differing[side][rule.name]
            acting.append(suspect)
            if isinstance(rule.clauses[0], _FACTS):
                routes += [suspect for clause in rule.clauses if _is_movers_route(clause, paired)]
                continue
            engine = Engine(_without(rules, rule.name))
            results = pair.results(side, engine, paired.states[side], paired.throw, MOST_POSITIONS)
            changed = disputed if results is None else results.keys() ^ paired.results[side].keys()
            if results is not None and results.keys() == paired.results[1 - side].keys():
                decisive.append(suspect)
            elif changed & disputed:
                involved.append(suspect)
    remembering = [(side, said) for side, said in acting if _uses_counters(said.rule)]
    return decisive or routes + involved or remembering or acting


def _without(rules: Rules, name: str) -> Rules:
    lessened = Rules(tuple(rule for rule in rules.rules if rule.name != name))
    vars(lessened).update({part: getattr(rules, part) for part in _LAYOUT})
    return lessened


def _is_movers_route(clause: c.Clause, paired: PairedThrow) -> bool:
    return isinstance(clause, c.Route) and clause.colour == c.COLOURS[paired.states[0].thrower]


def _uses_counters(rule: Rule) -> bool:
    """Such a rule may have done its work on an earlier turn."""
    return any(isinstance(part, x.Counter) for part in x.walk(rule.clauses))
