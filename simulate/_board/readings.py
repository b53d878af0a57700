"""Changing a reading in the middle of a game, and what that does to the legal plays."""

from __future__ import annotations

from collections.abc import Sequence

from simulate._board.view import Control
from simulate._engine import SEEDS
from simulate._play import InteractiveGame, Step
from tablesdsl import Game, Position, TablesError
from tablesdsl._game import state_in
from tablesdsl._text import counted

READING = "reading "  # and its name, as the action of a menu
_MOST_LISTED = 40


def reading_menus(game: Game) -> list[Control]:
    return [
        Control(
            "menu",
            READING + name,
            reading.question or name,
            game.readings[name],
            [(o.value, f"{o.value}: {o.meaning}" if o.meaning else o.value) for o in reading.options],
        )
        for name, reading in game.ruleset.readings.items()
    ]


def with_reading(game: Game, action: str, value: str) -> Game:
    return game.ruleset.game(game.readings | {action.removeprefix(READING): value})


def carried_over(match: InteractiveGame, game: Game) -> InteractiveGame:
    """The present turn under other rules: the same pieces and throw, and such of its moves as stay legal."""
    began = _turn_began(match)
    # At the set-up there is nothing to carry over, and the new reading may set the pieces out otherwise.
    start = match.before(began) if began else match.start
    if start:
        try:
            start = Position(game, state_in(game, start))
        except TablesError as error:
            raise TablesError(
                f"this position cannot arise under that reading: {error} Choose it in a new game."
            ) from None
    # Its turns are counted afresh, so with the same seed the throws so far would come again.
    seed = (match.seed + began) % SEEDS
    carried = InteractiveGame(game, match.seats, seed, match.first, start, match.own_dice)
    for step in (entry.step for entry in match.history[began:]):
        try:
            carried.take(Step(step.dice, step.moves))
        except TablesError:
            break
    return carried


def _turn_began(match: InteractiveGame) -> int:
    """The index of the last throw, unless a person has yet to type the next."""
    if match.own_dice and not match.position.pending and match.history and not match.history[-1].is_blocked:
        return len(match.history)
    return max((index for index, entry in enumerate(match.history) if entry.step.dice), default=0)


class LegalPlays:
    """The plays of the numbers pending, one for each way in which they can leave the pieces."""

    def __init__(self, match: InteractiveGame) -> None:
        position = match.position
        self._plays, self._fault = dict[object, str](), ""
        try:
            plays = match.game.plays(position) if position.pending else []
        except TablesError as error:  # there may be too many to list
            plays, self._fault = [], str(error)
        for play in plays:
            if play.moves:
                ending = f" ({play.outcome})" if play.outcome else ""
                self._plays.setdefault((_pieces(play.result), play.outcome), f"{play}{ending}")

    def lists(self, before: LegalPlays | None) -> list[tuple[str, Sequence[str]]]:
        """Headings with their plays; first what differs from `before`."""
        if self._fault:
            return [(f"The plays cannot be listed: {self._fault}", [])]
        lists = [(counted(len(self._plays), "legal play"), list(self._plays.values()))]
        if before and not before._fault:
            lost = [words for key, words in before._plays.items() if key not in self._plays]
            gained = [words for key, words in self._plays.items() if key not in before._plays]
            changes = [(f"{len(lost)} no longer legal", lost), (f"{len(gained)} newly legal", gained)]
            same: list[tuple[str, list[str]]] = [("That change makes no difference to this throw.", [])]
            lists = ([change for change in changes if change[1]] or same) + lists
        return [(heading, _shortened(plays)) for heading, plays in lists]


def _pieces(position: Position) -> str:
    """Without the empty places, since only some variants have a hand."""
    sides = position.to_dict().values()
    return repr([{place: count for place, count in side.items() if count} for side in sides])


def _shortened(plays: list[str]) -> list[str]:
    more = len(plays) - _MOST_LISTED
    return plays[:_MOST_LISTED] + [f"and {more:,} more"] * (more > 0)
