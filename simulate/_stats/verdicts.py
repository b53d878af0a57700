"""Whether a game can be played: each finding with its reason, and a game that shows it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import InitVar, dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from simulate._stats.intervals import critical_z, share, wilson
from simulate._stats.metrics import DEADLOCK, TURN_LIMIT, UNFINISHED, metric
from simulate._stats.wording import estimate_text, percent
from tablesdsl._game import engine_of, rules_of
from tablesdsl._ir import Ending, Frame, Known, MoveRule, Pips, Points, Rules, Side, Transfer, Zone, walk
from tablesdsl._reference import EvalContext
from tablesdsl._text import counted

if TYPE_CHECKING:
    from simulate._stats.summary import Summary
    from tablesdsl import Game

OFTEN = 0.05  # of games unfinished
MOSTLY = 0.5
LOPSIDED = 0.55
ADVANTAGE_ALPHA = 0.001  # the chance of a false advantage in one test
SWEEP_ALPHA = 0.05  # and in a whole sweep
FOREGONE = 0.9
HEAD_START = 2  # times as far to go
FEW_CHOICES = 0.1
CONTACT_GAMES = 30  # with fewer, a lack of hits says nothing

TITLES = {
    "never_ends": "Never ends",
    "deadlocks": "Deadlocks",
    "decided_by_setup": "Decided by the set-up",
    "no_choices": "No real choices",
    "lopsided": "Lopsided",
    "uneven_start": "Uneven start",
    "no_contact": "The sides never meet",
    "no_return": "Hit pieces never return",
    "unreached_ending": "An ending is never reached",
}


@dataclass(frozen=True)
class RuleFacts:
    """What the verdicts need to know from the rules themselves. A summary keeps it."""

    fingerprint: str
    readings: dict[str, str]
    distances: tuple[int, int]  # White's and Black's from winning, at the start
    in_pips: bool
    pieces: int
    can_hit: bool  # a pin is no hit
    bar_is_final: bool  # pieces are sent to the bar, and no move leaves it
    fallbacks: frozenset[str]  # endings that only say what happens at a deadlock
    row: int  # points in a row of the board
    symmetrical: bool  # the rules are certainly the same for both colours, but perhaps for who begins


def facts_of(game: Game) -> RuleFacts:
    rules = rules_of(game)
    distance, start = engine_of(game).evaluator.of(rules.distance), engine_of(game).start(0)
    leaves_bar = any(move.origin is Zone.BAR for move in rules.all(MoveRule))
    on_landing = (node for node in walk(rules.hooks("landing")) if isinstance(node, Transfer))
    return RuleFacts(
        rules.fingerprint,
        game.readings,
        (distance(EvalContext(start, 0)), distance(EvalContext(start, 1))),
        isinstance(rules.distance, Pips),
        rules.pieces,
        any(move.pieces.side is Side.ENEMY and move.destination != move.origin for move in on_landing),
        "bar" in rules.holdings and not leaves_bar,
        frozenset(ending.rule for ending in rules.all(Ending) if ending.events == ("deadlock",)),
        rules.all(Points)[0].row,
        _is_symmetrical(rules),
    )


def _is_symmetrical(rules: Rules) -> bool:
    """Whether each side sees the same routes and start, and no rule names a colour or a point's number."""
    board = rules.board
    views = []
    for side, setup in enumerate(rules.setups):
        own, other = board.routes[side], board.routes[1 - side]
        piles = [(board.slot_of[side][pile.place], pile.state, pile.count) for pile in setup.piles]
        if any(isinstance(pile.place, int) and pile.place not in own for pile in setup.piles):
            return False
        views.append((sorted(piles), [own.index(point) if point in own else None for point in other]))
    told_apart = (Frame.BOARD, Known.MOVER_IS_WHITE)
    fields = (value for node in rules.nodes(object) for value in getattr(node, "__dict__", {}).values())
    return views[0] == views[1] and not any(value is mark for value in fields for mark in told_apart)


@dataclass(frozen=True)
class Verdict:
    """A finding that something is wrong with a game.

    `serious` marks a game that cannot be played as it stands; the rest are cautions.
    """

    kind: str
    serious: bool
    reason: str
    game: int
    replay: str  # the command that shows that game
    about: str = ""  # the ending concerned, if any
    at_limit: bool = False  # its games were stopped, so they may only be long
    judged: InitVar[Summary | None] = None  # no field, so that a verdict stays plain data

    def __post_init__(self, judged: Summary | None) -> None:
        object.__setattr__(self, "judged", judged)

    def _ipython_display_(self) -> None:
        from simulate._board import display_verdict

        display_verdict(self)

    @property
    def title(self) -> str:
        return "Outlasts the turn limit" if self.at_limit else TITLES[self.kind]

    @property
    def has_example(self) -> bool:
        """Whether `game` shows it. No game can show an ending that never came about."""
        return self.kind != "unreached_ending"

    def __str__(self) -> str:
        return f"{self.title}: {self.reason}" + f" See game {self.game}." * self.has_example


# The kind, whether it is serious, the reason, the kind of game that shows it, and perhaps what it is about.
_Finding: TypeAlias = tuple[str, bool, str, str] | tuple[str, bool, str, str, str]


def judge(summary: Summary) -> tuple[Verdict, ...]:
    """The verdicts, serious ones first."""
    verdicts = [
        _cite(summary, *finding)
        for look in (_unfinished, _start, _advantage, _contact, _unreached)
        for finding in look(summary)
    ]
    if probe := summary.with_choices:
        verdicts += [_cite(probe, *finding) for finding in _choices(probe)]
    order = list(TITLES)
    return tuple(sorted(verdicts, key=lambda verdict: (not verdict.serious, order.index(verdict.kind))))


def _cite(summary: Summary, kind: str, serious: bool, reason: str, example: str, about: str = "") -> Verdict:
    examples = summary.tally.examples
    number = examples.get(example, examples["any"])
    if summary.recipe.matches:
        reason = reason.replace(" games", " matches")
    is_mostly_stuck = summary.tally.ended_by(DEADLOCK) > MOSTLY * summary.games
    at_limit = kind == "never_ends" and not is_mostly_stuck
    return Verdict(kind, serious, reason, number, summary.recipe.replay(number), about, at_limit, summary)


def _of_games(count: int, games: int) -> str:
    estimate = share(count, games)
    interval = f"{percent(estimate.low)} to {percent(estimate.high)}"
    return f"{count:,} of {counted(games, 'game')} ({percent(estimate.value)}%, {interval})"


def _unfinished(summary: Summary) -> Iterator[_Finding]:
    games, limit = summary.games, summary.recipe.turn_limit
    stuck, stopped = (summary.tally.ended_by(name) for name in UNFINISHED)
    if stopped:
        reason = f"{_of_games(stopped, games)} were still going at the limit of {counted(limit, 'turn')}"
        reason += f", and {stuck:,} more were deadlocked." if stuck else "."
        yield "never_ends", stopped + stuck > OFTEN * games, reason, f"ending.{TURN_LIMIT}"
    elif stuck > MOSTLY * games:
        yield "never_ends", True, f"{_of_games(stuck, games)} could reach no ending.", f"ending.{DEADLOCK}"
    if stuck:
        reason = f"in {_of_games(stuck, games)} neither player could ever move again, and no ending applied."
        yield "deadlocks", stuck > OFTEN * games, reason, f"ending.{DEADLOCK}"


def _start(summary: Summary) -> Iterator[_Finding]:
    facts = summary.facts
    if facts is None or facts.distances[0] == facts.distances[1]:
        return
    white, black = facts.distances
    reason = f"White starts with {white:,}{' pips' * facts.in_pips} to go and Black with {black:,}."
    ahead = "white" if white < black else "black"
    if facts.in_pips and max(white, black) >= HEAD_START * min(white, black):
        if min(white, black) == facts.pieces:
            reason += f" {ahead.title()} has only to bear off."
        yield "decided_by_setup", True, reason, ahead
    else:
        yield "uneven_start", False, reason, ahead


def _advantage(summary: Summary) -> Iterator[_Finding]:
    if len(set(summary.agents)) > 1:  # the better player should win
        return
    tally, wins = summary.tally, summary.tally.count("completion")
    seats = [("white_share", ("white", "White"), ("black", "Black"))]
    if tally.either_begins:  # or the seat is the colour over again
        seats.append(("first_share", ("first", "the first mover"), ("second", "the second mover")))
    decided = any(kind == "decided_by_setup" for kind, *_ in _start(summary))
    z = critical_z(min(ADVANTAGE_ALPHA, SWEEP_ALPHA / (len(seats) * summary.swept_among)))
    for name, *sides in seats if wins else ():
        count = tally.count(name)
        example, who = sides[2 * count < wins]
        best = share(max(count, wins - count), wins)
        sure_of = wilson(best.value, wins, z)[0]
        if tally.by_training:  # then the interval is wider than the count alone would make it
            seen = summary[name]
            low, high = (1 - seen.high, 1 - seen.low) if 2 * count < wins else (seen.low, seen.high)
            best, sure_of = replace(best, low=low, high=high), min(sure_of, low)
        reason = f"{who} takes {estimate_text(metric(name), best)} of the {counted(wins, 'win')}."
        if sure_of >= FOREGONE and not decided:
            yield "decided_by_setup", True, reason, example
        elif best.value >= LOPSIDED and sure_of > 0.5:
            yield "lopsided", False, reason, example


def _contact(summary: Summary) -> Iterator[_Finding]:
    facts = summary.facts
    if facts is None or "hits" not in summary:
        return
    tally = summary.tally
    if hits := tally.count("hits"):
        hit_ends_game = any(tally.ended_by(name) == hits for name in tally.endings)
        if facts.bar_is_final and not hit_ends_game:
            yield "no_return", False, "pieces are hit to the bar, and no rule lets them enter again.", "hit"
    elif facts.can_hit and summary.games >= CONTACT_GAMES:
        yield "no_contact", False, f"the rules allow hits, but {summary.games:,} games had none.", "any"


def _unreached(summary: Summary) -> Iterator[_Finding]:
    tally, games = summary.tally, summary.games
    never = f"none of {counted(games, 'game')} (so in at most {percent(share(0, games).high)}%)"
    own = [ending for ending in tally.endings if ending not in UNFINISHED]
    reached = [ending for ending in own if tally.ended_by(ending)]
    for ending in own:
        if reached and ending not in reached and not (summary.facts and ending in summary.facts.fallbacks):
            reason = f"{ending} came about in {never} with {summary.recipe.players} play."
            yield "unreached_ending", False, reason, f"ending.{reached[0]}", ending


def _choices(summary: Summary) -> Iterator[_Finding]:
    choices = summary["real_choices"]
    games = f"{counted(summary.games, 'game')} of {summary.recipe.players} play"
    if not choices.known:
        yield "no_choices", True, f"no move was made in {games}.", "any"
    elif choices.high < FEW_CHOICES:
        some = estimate_text(metric("real_choices"), choices)
        yield "no_choices", True, f"in {games}, {some} of the turns with a move offered a choice.", "forced"
