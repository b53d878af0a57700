"""The conversation at the prompt."""

from __future__ import annotations

import io
import re
import sys
from contextlib import suppress
from typing import TextIO

import tablesdsl
from simulate._play.commentary import ending_words, hint, play_words, step_words
from simulate._play.illegal_moves import why_refused
from simulate._play.match import HUMAN, InteractiveGame, Step
from simulate._play.notation import Blocked, Numbering, read_dice, read_hops, resolve, shortcut, spell
from simulate._play.saving import SaveFile
from simulate._stats import command
from tablesdsl import TablesError
from tablesdsl._diagrams import draw_text, position_scene, status, throw_words
from tablesdsl._document import wrapped
from tablesdsl._english import runs, sentence
from tablesdsl._game import rules_of
from tablesdsl._ir import SeriesTarget

HELP = """\
Type one move or a whole play, by the numbers on the board as it is drawn:
  1/4 1/6     two moves             bar/3  hand/3  22/off   entering, bearing off
  1/9         one piece, by as many numbers as it takes
  1/4(2)      the same move twice   22/off with 6           by that number
  name 5      names a number        decline                 gives up optional numbers
25 and 0 may stand for the bar and off. A star marks a hit: 1/4*/9.
Or one of these:
  moves   list the legal moves      undo    take back the last thing typed
  hint    suggest a play            auto    make that play
  board   draw the board again      rules   print the rules
  save    keep the game in a file   quit    save it and stop"""
_LEARN = "'tablesdsl learn'"
_MOST_JOINED = 3  # with more numbers to play, there are too many plays to look through
_PASS = re.compile(r"\(?(pass|no (move|play)|(cannot|can['’]t) move)\)?\.?")


class Dialogue:
    """The prompt of one game in the terminal."""

    def __init__(self, match: InteractiveGame, file: SaveFile, out: TextIO) -> None:
        self._match, self._file, self._out = match, file, out
        self._drawn: object = None

    def run(self) -> None:
        """However it stops, a game that is not over is saved."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        try:
            self._greet()
            self._play()
        except EOFError:
            pass
        finally:
            self._close()

    def _greet(self) -> None:
        match, rules = self._match, rules_of(self._match.game)
        self._say(
            f"{match.game.ruleset.title}. Type 'help' for what you can type, and 'rules' for the rules."
        )
        for colour, player, route in zip(("White", "Black"), match.players, rules.board.routes, strict=True):
            way = f" Route: {', then '.join(runs(route))}." * (match.numbering == "board")
            self._say(f"{colour} ({colour[0]}): {player}.{way}")
        if match.numbering == "mover":
            self._say(
                f"Points are counted from the mover's side: each travels from {rules.board.steps} to 1."
            )
        if rules.all(SeriesTarget):
            self._say("This is one game, not a whole match.")

    def _play(self) -> None:
        match = self._match
        while True:
            position = match.position
            if match.ending:
                self._draw()
                self._say(ending_words(match))
                if not match.is_begun:
                    return
                answer = self._ask("Type 'undo' to go back, or press Enter to leave: ")
                if answer.casefold() not in ("undo", "u"):
                    return
                self._undo()
            elif not position.pending and not match.own_dice:
                self._take(Step(match.next_dice()))
            elif position.pending and match.player != HUMAN:
                self._take(Step(moves=match.advice()))
            else:
                self._prompt()

    def _prompt(self) -> None:
        with suppress(TablesError):  # play can go on, and leaving tries again
            self._file.save()
        self._draw()
        line = self._ask(f"{status(self._match.position).rstrip('.')}> ")
        try:
            self._obey(line)
        except Blocked as blocked:
            for answer in why_refused(blocked, self._numbering):
                self._say(answer)
        except TablesError as error:
            self._say(sentence(str(error)))

    def _obey(self, line: str) -> None:
        match line.casefold():
            case "help" | "h" | "?":
                print(HELP, file=self._out)
            case "moves" | "m":
                self._moves()
            case "undo" | "u":
                self._undo()
            case "hint":
                for advice in hint(self._match, _LEARN, self._match.numbering)[1]:
                    self._say(advice)
            case "auto":
                self._take(Step(moves=hint(self._match, _LEARN)[0], typed=True))
            case "board":
                self._drawn = None
            case "rules":
                print(tablesdsl.explain(self._match.game), file=self._out)
                self._drawn = None
            case "save":
                self._say(self._file.keep())
            case "quit" | "q" | "exit":
                raise EOFError
            case words if _PASS.fullmatch(words):
                self._pass()
            case _ if line:
                self._enter(line)

    def _enter(self, line: str) -> None:
        game, position = self._match.game, self._match.position
        if not position.pending:
            try:
                dice = read_dice(line)
            except TablesError:
                example = throw_words(rules_of(game).throws[1 % len(rules_of(game).throws)])
                raise TablesError(f"type the throw, such as {example}, or 'help'.") from None
            self._take(Step(dice, typed=True))
            return
        hops = read_hops(line)
        if hops is None:
            example = self._example_move()
            raise TablesError(f"that is not a move or a command. Type a move such as {example}, or 'help'.")
        moves = resolve(game, position, hops, self._numbering)
        self._take(Step(moves=moves, typed=True))
        if len(hops) == 1 and (direct := shortcut(game, position, moves)):
            alone = f"{play_words(position, [direct], self._match.numbering)} with {direct.die}"
            self._say(f"That was taken as the whole play. For one move only, type 'undo' and then '{alone}'.")

    def _take(self, step: Step) -> None:
        self._match.take(step)
        self._say(step_words(self._match, len(self._match.history) - 1, self._match.numbering))

    # ---- Commands

    def _moves(self) -> None:
        game, position = self._match.game, self._match.position
        legal = game.moves(position)
        shown = [(move,) for move in self._numbering.moves(legal)]
        # A move needs its number too where, without it, it would be read as a whole play.
        plays = game.plays(position) if legal and len(position.pending) <= _MOST_JOINED else []
        joined = {(m.source, m.target) for play in plays if (m := shortcut(game, position, play.moves))}
        words = (
            f"{one[0]} with {move.die}" if (move.source, move.target) in joined else spell(one, shown)
            for move, one in zip(legal, shown, strict=True)
        )
        self._say(f"Legal now: {', '.join(dict.fromkeys(words)) or 'only a throw'}.")

    def _pass(self) -> None:
        """Gives up optional numbers. A throw that cannot be played has passed by itself."""
        game, position = self._match.game, self._match.position
        if declining := [move for move in game.moves(position) if move.kind == "decline"]:
            self._take(Step(moves=(declining[0],), typed=True))
            return
        for entry in reversed(self._match.history):
            if entry.is_blocked:
                self._say(f"{entry.player.title()} has passed.")
                return
            if entry.step.typed:
                break
        if not position.pending:
            raise TablesError("the dice must be thrown first.")
        example = self._example_move()
        raise TablesError(f"{position.decider.title()} cannot pass while there is a move, such as {example}.")

    def _undo(self) -> None:
        self._say("Taken back." if self._match.undo() else "There is nothing to take back.")

    # ---- Speaking and listening

    @property
    def _numbering(self) -> Numbering:
        return Numbering(self._match.position, self._match.numbering)

    def _example_move(self) -> str:
        match = self._match
        return play_words(match.position, match.game.moves(match.position)[:1], match.numbering)

    def _close(self) -> None:
        if self._match.ending:
            self._file.finish()
            return
        try:
            self._file.save()
        except TablesError:
            print(f"\nCopy this into a file, for --resume:\n{self._file.text()}", file=self._out)
            raise
        resume = command(["tablesdsl", "play", "--resume", str(self._file.path)])
        print(f"\nThe game is saved. Go on with: {resume}", file=self._out)

    def _draw(self) -> None:
        position = self._match.position
        if position != self._drawn:
            print(f"\n{draw_text(self._numbering.scene(position_scene(position)))}", file=self._out)
            self._drawn = position

    def _say(self, text: str) -> None:
        indent = " " * (len(text) - len(text.lstrip()))
        print(wrapped(text, indent, indent), file=self._out)

    def _ask(self, prompt: str) -> str:
        if sys.stdin is None:
            raise EOFError
        if self._out is sys.stdout and sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives input() line editing)
            return input(prompt).strip()
        print(prompt, end="", file=self._out, flush=True)
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        if not sys.stdin.isatty():  # nothing has echoed it
            self._say(line.strip()[:200])
        return line.strip()
