"""The board as a game between people and agents."""

from __future__ import annotations

from collections.abc import Sequence

from simulate._board.readings import READING, LegalPlays, carried_over, reading_menus, with_reading
from simulate._board.selection import Selection
from simulate._board.setting_up import SettingUp
from simulate._board.view import Control, Mode, Picture, View, route_words, title_of, unknown_action
from simulate._engine import KINDS, LEARNT
from simulate._play import (
    HUMAN,
    InteractiveGame,
    Numbering,
    SaveFile,
    Step,
    ending_words,
    hint,
    read_dice,
    read_hops,
    resolve,
    step_words,
)
from tablesdsl import Game, Move, Position, TablesError
from tablesdsl._diagrams import status
from tablesdsl._game import state_of
from tablesdsl._ir import COLOURS

_LOGGED = 6  # steps


class Playing:
    """A game on the board. The dice are thrown as soon as they are due, unless people throw their own."""

    def __init__(
        self,
        match: InteractiveGame,
        file: SaveFile | None = None,
        notice: Sequence[str] = (),
        back: Mode | None = None,
    ) -> None:
        """`back` is the replay from which this game branches off."""
        self._file, self._back = file, back
        self._earlier: list[InteractiveGame] = []  # the games that this one replaced, which undo returns to
        self._panel = ""
        self._notice = list(notice)
        self._hinted: tuple[Move, ...] = ()
        self._plays_before: LegalPlays | None = None  # under the reading that was just given up
        self._is_paused = False
        self._begin(match)
        self._throw()

    @property
    def position(self) -> Position:
        return self.match.position

    def act(self, action: str, value: str) -> Mode:
        if action in ("click", "drag", "drop", "panel"):
            self._notice = []
        elif action != "go on":
            self._forget()
        if action == "set up":
            return SettingUp(self.match.position, self._new_game, self)
        if action == "back" and self._back:
            return self._back
        self._do(action, value)
        return self

    def view(self) -> View:
        match, picture = self.match, self._picture()
        selection = self._selection() if self._is_persons_choice else None
        log = range(max(len(match.history) - _LOGGED, 0), len(match.history))
        is_listing = self._panel == "readings" and (match.position.pending or self._plays_before)
        return View(
            title_of(match.game),
            route_words(match.game),
            picture,
            self._status(),
            picture.spots(selection.lights() if selection else {}),
            self._choices(),
            self._tools(),
            {"readings": reading_menus(match.game), "players": self._player_menus()}.get(self._panel, []),
            self._notice,
            self._legal_plays().lists(self._plays_before) if is_listing else (),
            [step_words(match, index) for index in log],
            is_waiting=self._is_agents_choice and not self._is_paused,
        )

    # ---- Doing

    def _do(self, action: str, value: str) -> None:
        match action:
            case "click":
                self._click(value)
            case "drag":
                source, _, target = value.partition("/")
                self._open_selection().drop()
                self._click(source)
                self._click(target)
            case "drop":
                self._selection().drop()
            case "choose":
                self._play(self._open_selection().chosen(value))
            case "type":
                self._type(value.strip())
            case "go on":
                self._go_on()
            case "undo":
                self._undo()
            case "hint":
                self._open_selection().drop()
                self._hinted, self._notice = hint(self.match, "simulate.learn")
            case "save":
                self._notice = [self._save()]
            case "new":
                self._new_game(self.match.game)
            case "panel":
                self._panel = "" if value == self._panel else value
            case "white" | "black":
                self._seat(COLOURS.index(action), value)
            case "dice":
                self.match.own_dice = value == "own"
                self._throw()
            case _ if action.startswith(READING):
                self._change_reading(with_reading(self.match.game, action, value))
            case _:
                raise unknown_action(action)

    def _click(self, key: str) -> None:
        selection = self._open_selection()
        if moves := selection.click(self._picture().place_of(key)):
            self._play(moves)
        elif selection.is_ambiguous:
            self._notice = ["That can be played in more than one way. Choose which."]
        elif selection.lights().get(key) == "target":
            self._notice = ["Click it again to play it where it stands."]
        elif selection.is_stuck:
            self._notice = ["That piece has no legal move. Click where you would put it, to see why."]

    def _type(self, text: str) -> None:
        match, position = self.match, self.match.position
        if self._is_persons_throw:
            self._take(Step(read_dice(text), typed=True))
        elif hops := read_hops(text):
            self._open_selection()
            self._play(resolve(match.game, position, hops, Numbering(position)))
        else:
            raise TablesError("type a move as from/to, such as 1/7, bar/3 or 22/off.")

    def _play(self, moves: tuple[Move, ...]) -> None:
        self._take(Step(moves=moves, typed=True))

    def _go_on(self) -> None:
        self._is_paused, self._plays_before = False, None
        if self._is_agents_choice:
            self.match.take(Step(moves=self.match.advice()))
        self._throw()

    def _take(self, step: Step) -> None:
        self.match.take(step)
        self._forget()
        self._throw()

    def _throw(self) -> None:
        """Throws until somebody has a choice. Then saves, if games are being saved, and names a new file."""
        match = self.match
        while not (match.own_dice or match.position.pending or match.ending):
            match.take(Step(match.next_dice()))
        if self._file and (self._file.match is match or match.is_begun):
            path = self._file.path
            said = self._save()
            if self._file.path != path:
                self._notice.append(said)

    def _save(self) -> str:
        """Says where. A game that people have moved in is never overwritten by another."""
        file = self._file or SaveFile(self.match, None, None)
        if file.match is not self.match:
            spare = None if file.match.is_begun else str(file.path)
            file = SaveFile(self.match, None, spare, file.path.parent)
        said = file.keep()
        self._file = file
        return said

    def _undo(self) -> None:
        if not self.match.undo() and self._earlier:
            self._begin(self._earlier.pop())
        self._throw()

    def _seat(self, side: int, name: str) -> None:
        seats = list(self.match.seats)
        seats[side] = name
        self.match.seat(seats)
        self._throw()

    def _change_reading(self, game: Game) -> None:
        before = self._legal_plays()
        self._replace(carried_over(self.match, game))
        if self.match.history or (self.match.start and self.match.start.pending):
            # Nothing moves on by itself, so that one reading after another can be tried here.
            self._plays_before, self._is_paused = before, True
        else:
            self._throw()

    def _new_game(self, game: Game, start: Position | None = None, dice: tuple[int, ...] = ()) -> Mode:
        match = InteractiveGame(game, self.match.seats, None, self.match.first, start, self.match.own_dice)
        if dice:
            match.take(Step(dice))
        self._replace(match)
        self._throw()
        return self

    def _replace(self, match: InteractiveGame) -> None:
        self._earlier.append(self.match)
        self._begin(match)

    def _begin(self, match: InteractiveGame) -> None:
        self.match = match
        self._selected: Selection | None = None
        self._plays: tuple[Position, LegalPlays] | None = None

    def _forget(self) -> None:
        self._notice, self._is_paused = [], False
        self._hinted, self._plays_before = (), None

    # ---- Where the game stands

    @property
    def _is_persons_choice(self) -> bool:
        return bool(self.match.position.pending) and not self.match.ending and self.match.player == HUMAN

    @property
    def _is_agents_choice(self) -> bool:
        return bool(self.match.position.pending) and not self.match.ending and self.match.player != HUMAN

    @property
    def _is_persons_throw(self) -> bool:
        return self.match.own_dice and not self.match.position.pending and not self.match.ending

    def _selection(self) -> Selection:
        if self._selected is None or self._selected.position is not self.match.position:
            self._selected = Selection(self.match.position)
        return self._selected

    def _open_selection(self) -> Selection:
        if not self._is_persons_choice:
            raise TablesError("it is not your move.")
        return self._selection()

    def _legal_plays(self) -> LegalPlays:
        if self._plays is None or self._plays[0] is not self.match.position:
            self._plays = self.match.position, LegalPlays(self.match)
        return self._plays[1]

    # ---- Showing

    def _picture(self) -> Picture:
        match, picture = self.match, Picture.of(self.match.position)
        for move in self._hinted:
            picture.add_arrow(state_of(match.position).mover, move)
        # An agent's play stays marked until a person has moved.
        for index in reversed(range(len(match.history) * (not self._hinted))):
            step = match.history[index].step
            if step.moves:
                for move in step.moves * (not step.typed):
                    picture.add_arrow(state_of(match.before(index)).mover, move)
                break
        return picture

    def _status(self) -> str:
        match = self.match
        if match.ending:
            return ending_words(match)
        if self._is_paused and not match.position.pending:
            return "No more can be played of this throw."
        return status(match.position) + f" That is the {match.player} agent." * self._is_agents_choice

    def _choices(self) -> list[Control]:
        if self._is_persons_choice:
            return self._selection().choices()
        if self._is_persons_throw:
            return [Control("field", "type", "Type the throw")]
        return [Control("button", "go on", "Go on")] * (self._is_paused and not self.match.ending)

    def _tools(self) -> list[Control]:
        panels = ["readings"] * bool(self.match.game.readings) + ["players"]
        return [
            Control("button", "undo", "Undo", enabled=bool(self._earlier) or self.match.is_begun),
            Control("button", "hint", "Hint", enabled=self._is_persons_choice),
            Control("button", "save", "Save"),
            Control("button", "new", "New game"),
            Control("button", "set up", "Set up"),
            *[Control("button", "back", "Back to the record")] * bool(self._back),
            *(Control("button", "panel", name.title(), name, pressed=name == self._panel) for name in panels),
            *[Control("field", "type", "Type a move")] * (not self._is_persons_throw),
        ]

    def _player_menus(self) -> list[Control]:
        words = {HUMAN: "a person", LEARNT: "learnt (it may first take a minute or two to learn)"}
        menus = [
            Control("menu", colour, colour.title(), player, [(name, words.get(name, name)) for name in names])
            for colour, player in zip(COLOURS, self.match.players, strict=True)
            for names in [dict.fromkeys([HUMAN, *KINDS, player])]
        ]
        dice = [("board", "thrown by the board"), ("own", "typed in")]
        return [*menus, Control("menu", "dice", "Dice", "own" if self.match.own_dice else "board", dice)]
