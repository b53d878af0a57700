"""The board as a way to step through a recorded game."""

from __future__ import annotations

from simulate._board.playing import Playing
from simulate._board.view import Control, Mode, Picture, View, title_of, unknown_action
from simulate._play import HUMAN, InteractiveGame, Step, replay_frames
from simulate._runs import GameRecord
from tablesdsl import Position
from tablesdsl._game import side_of, state_of
from tablesdsl._text import counted


class Replaying:
    """A recorded game, shown one throw or move at a time. It opens at the end, for the still picture."""

    def __init__(self, record: GameRecord, about: str = "") -> None:
        self._record, self._about = record, about
        self._frames = list(replay_frames(record))
        self._last = self._at = len(self._frames) - 1

    @property
    def position(self) -> Position:
        return self._frames[self._at].position

    def act(self, action: str, value: str) -> Mode:
        frame = self._frames[self._at]
        if action == "play":
            match = InteractiveGame(self._record.game, (HUMAN, HUMAN), None, None, self.position)
            if frame.thrown:
                match.take(Step(frame.thrown.dice))
            return Playing(match, back=self)
        goals = {
            "first": 0,
            "turn back": self._end_of(frame.turn - 1),
            "back": self._at - 1,
            "next": self._at + 1,
            "turn on": self._end_of(self._frames[min(self._at + 1, self._last)].turn),
            "last": self._last,
        } | ({"frame": int(value)} if value.isdecimal() else {})
        if action not in goals:
            raise unknown_action(action)
        self._at = max(0, min(goals[action], self._last))
        return self

    def view(self) -> View:
        record, frame = self._record, self._frames[self._at]
        picture = Picture.of(frame.position)
        if frame.thrown:
            picture.add_dice(record.game, frame.thrown.dice, side_of(frame.thrown.thrower), ())
        if frame.move:
            picture.add_arrow(state_of(frame.position).mover, frame.move)
        buttons = {
            "first": "Start",
            "turn back": "« Turn",
            "back": "‹ Back",
            "next": "Next ›",
            "turn on": "Turn »",
            "last": "End",
        }
        return View(
            f"{title_of(record.game)}: game {record.number}, of {counted(len(record.turns), 'turn')}",
            self._about,
            picture,
            frame.caption,
            caption=self._about,
            choices=[Control("slider", "frame", "Move", str(self._at), most=self._last)],
            tools=[
                *(Control("button", action, words) for action, words in buttons.items()),
                Control("button", "play", "Play from here", enabled=not frame.position.outcome),
            ],
        )

    def _end_of(self, turn: int) -> int:
        return max((index for index, frame in enumerate(self._frames) if frame.turn <= turn), default=0)
