"""A game's record in words, for programs, and as a page that steps through it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from simulate._runs import GameRecord, Turn
from tablesdsl import Move, Outcome, Position
from tablesdsl._diagrams import (
    Drawing,
    draw_text,
    drawing_of,
    outcome_words,
    position_scene,
    throw_words,
    unplayed_words,
)
from tablesdsl._document import Diagram, Report, escape_html, wrapped
from tablesdsl._game import state_of
from tablesdsl._reference import VOID

UNFINISHED_WORDS = {
    "deadlock": "Deadlock: no throw would let either player move, and the rules have no answer.",
    "turn_limit": "The game was stopped at the turn limit, unfinished.",
}
_MOVE_KEYS = ("kind", "source", "target", "die", "hit")
_BUTTONS = {
    "first": "Start",
    "turn-back": "&laquo; Turn",
    "back": "&lsaquo; Back",
    "on": "Next &rsaquo;",
    "turn-on": "Turn &raquo;",
    "last": "End",
}


def _start(record: GameRecord) -> Position:
    return record.turns[0].before if record.turns else record.game.start()


def turn_words(turn: Turn) -> str:
    """Says whose pieces move, where they are not the thrower's."""
    words, side = [], turn.thrower
    for move, mover in zip(turn.moves, (position.mover for position in turn.positions), strict=True):
        words += [f"[{mover.title()}'s pieces]"] * (mover != side) + [str(move)]
        side = mover
    void = " (the game is void, and starts again)" * (state_of(turn.after).winner == VOID)
    played = " ".join(words) or ("saved" if turn.after.saved else "no move")
    return f"{turn.thrower.title()} {throw_words(turn.dice)}: {played}{void}"


def result_words(record: GameRecord) -> str:
    outcome = Outcome(record.ending, record.winner, record.score)
    return UNFINISHED_WORDS.get(record.ending) or f"{outcome_words(outcome)}."


def transcript(record: GameRecord, title: str, boards: bool) -> Iterator[str]:
    """The paragraphs of the game as text. Without `boards`, only the first and last are drawn."""
    yield wrapped(title)
    yield draw_text(position_scene(_start(record)))
    lines = [
        wrapped(turn_words(turn), f"{number:>4}. ", " " * 6) for number, turn in enumerate(record.turns, 1)
    ]
    if boards:
        for line, turn in zip(lines, record.turns, strict=True):
            yield f"{line}\n{draw_text(position_scene(turn.after))}" if turn.moves else line
    elif lines:
        yield "\n".join(lines)
        yield draw_text(position_scene(record.turns[-1].after))
    yield result_words(record)


def record_dict(record: GameRecord) -> dict[str, object]:
    return {
        "ending": record.ending,
        "winner": record.winner,
        "score": record.score,
        "start": record.game.start().to_dict(),
        "turns": [
            {
                "thrower": turn.thrower,
                "dice": list(turn.dice),
                "moves": [{key: getattr(move, key) for key in _MOVE_KEYS} for move in turn.moves],
                "position": turn.after.to_dict(),
            }
            for turn in record.turns
        ],
    }


class ReplayFrame(NamedTuple):
    """One moment of a recorded game, with the move or the throw that led to it."""

    turn: int
    caption: str
    position: Position
    move: Move | None = None
    thrown: Turn | None = None  # the position is then the one before the throw


def replay_frames(record: GameRecord) -> Iterator[ReplayFrame]:
    """The start, each throw, each move, and the end."""
    start = _start(record)
    yield ReplayFrame(0, "The start.", start)
    for number, turn in enumerate(record.turns, 1):
        said = f"Turn {number}. {turn.thrower.title()} throws {throw_words(turn.dice)}"
        blocked = "" if turn.moves else f", and {unplayed_words(turn.after)}"
        yield ReplayFrame(number, f"{said}{blocked}.", turn.before, thrown=turn)
        for count, (move, position) in enumerate(zip(turn.moves, turn.positions, strict=True), 1):
            yield ReplayFrame(number, f"{said}: {' '.join(map(str, turn.moves[:count]))}", position, move)
    end = record.turns[-1].after if record.turns else start
    yield ReplayFrame(len(record.turns) + 1, result_words(record), end)


def _film(record: GameRecord, drawing: Drawing) -> tuple[list[str], list[tuple[int, str, list[int]]]]:
    """Each pile and arrow drawn once; and each frame's turn, caption, and the indices of what it shows."""
    pieces = cache(drawing.pieces)
    parts: dict[str, int] = {}
    frames = []
    for turn, caption, position, move, _ in replay_frames(record):
        arrow = ""
        if move and move.source and move.target:
            arrow = drawing.arrow(state_of(position).mover, move.source, move.target)
        drawn = [*(pieces(*pile) for pile in position_scene(position).stacks.items()), arrow]
        frames.append((turn, caption, [parts.setdefault(part, len(parts)) for part in drawn]))
    return list(parts), frames


def replay_page(record: GameRecord, title: str, recipe: str) -> str:
    drawing = drawing_of(position_scene(_start(record)))
    parts, frames = _film(record, drawing)
    data = json.dumps({"parts": parts, "frames": frames}, separators=(",", ":")).replace("<", "\\u003c")
    board = drawing.frame("".join(parts[index] for index in frames[0][2]), "The board")
    buttons = "".join(
        f'<button type="button" id="{name}">{words}</button>' for name, words in _BUTTONS.items()
    )
    turns = "".join(
        f'<li><button type="button">{escape_html(turn_words(turn))}</button></li>' for turn in record.turns
    )
    script = files(__package__).joinpath("replay.js").read_text(encoding="utf-8")
    player = (
        f'<div class="replay"><div>{board}<p id="caption" aria-live="polite">The start.</p>'
        f'<div class="controls">{buttons}</div>'
        f'<input id="frame" type="range" min="0" max="{len(frames) - 1}" value="0" aria-label="Move">'
        '<p class="detail">The left and right arrow keys step by moves; with Shift, by turns.</p></div>'
        f'<div><ol id="turns">{turns}</ol><p>{escape_html(result_words(record))}</p></div></div>'
        f'<script type="application/json" id="film">{data}</script><script>{script}</script>'
    )
    return Report(title, recipe, [Diagram(player, text="")]).html()
