"""Keeps a game in a file, as its throws and moves, and takes it up again."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import NoneType
from typing import Any

import platformdirs

import tablesdsl
from simulate._engine import OneAgent
from simulate._play.match import InteractiveGame, Step
from simulate._play.notation import NUMBERINGS
from tablesdsl import Game, Move, Position, Ruleset, TablesError
from tablesdsl._english import is_library_path
from tablesdsl._files import write_atomically
from tablesdsl._game import rules_of, state_of
from tablesdsl._paths import user_path
from tablesdsl._reference import Phase, Token
from tablesdsl._resolve import shipped_document

FORMAT, VERSION = "tablesdsl game", 1
WITH_START = 2  # the version of a game that begins at a position of its own, which version 1 cannot hold

# The parts of a file, with the types that each may have.
_Fields = dict[str, tuple[type, ...]]
_GAME_FIELDS: _Fields = {
    "ruleset": (str,),
    "path": (str, NoneType),
    "readings": (dict,),
    "fingerprint": (str,),
    "agents": (list,),
    "seed": (int,),
    "first": (str, NoneType),
    "own_dice": (bool,),
    "steps": (list,),
}
_STEP_FIELDS: _Fields = {"dice": (list,), "moves": (list,), "typed": (bool,)}
_MOVE_FIELDS: _Fields = {
    "source": (int, str, NoneType),
    "target": (int, str, NoneType),
    "die": (int,),
    "hit": (bool,),
    "kind": (str,),
    "rule": (str, NoneType),
    "label": (str, NoneType),
}
_RARE_MOVE_FIELDS = {"pieces": 1, "step": None}  # written only where they differ from these
_START_FIELDS: _Fields = {"pieces": (dict,), "mover": (str,), "vars": (dict,), "turn": (dict,)}
# The rest of a `State`, since a start may be in the middle of a turn.
_TURN_FIELDS: _Fields = {
    **dict.fromkeys(
        ("thrower", "decider", "phase", "group", "moves", "lost", "ending", "winner", "score"), (int,)
    ),
    **dict.fromkeys(("again", "opening", "passed"), (bool,)),
    **dict.fromkeys(("faces", "tokens"), (list,)),
}


class SaveFile:
    """The file in which a game is kept. One that nobody named lasts only until its game ends."""

    def __init__(
        self, match: InteractiveGame, asked: str | None, resumed: str | None, folder: Path | None = None
    ) -> None:
        self.match = match
        named = resumed if asked is None else asked
        self._is_temporary = named is None
        self.path = self._unused(folder or Path()) if named is None else user_path(named)
        if asked is None:
            return
        if self.path.exists() and not (resumed and self.path.samefile(user_path(resumed))):
            raise TablesError(
                f"{asked} exists already. Go on with it by --resume, or save under another name."
            )
        self._write()

    def save(self) -> None:
        try:
            self._write()
        except TablesError:
            self.path = self._unused(platformdirs.user_data_path("tablesdsl"))
            self._write()

    def keep(self) -> str:
        """Saves the game for good, and says where."""
        self._is_temporary = False
        self.save()
        return f"Saved as {self.path}, and kept up to date there."

    def finish(self) -> None:
        if self._is_temporary:
            self.path.unlink(missing_ok=True)
        else:
            self.save()

    def _unused(self, folder: Path) -> Path:
        stem = f"{self.match.game.name}-game"
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.json" for n in itertools.count(1))
        return next(path for path in paths if not path.exists())

    def _write(self) -> None:
        write_atomically(self.path, self.text(), keep_copy=False)

    def text(self) -> str:
        match, ruleset = self.match, self.match.game.ruleset
        document = {
            "format": FORMAT,
            "version": VERSION,
            "ruleset": ruleset.name,
            "path": None if is_library_path(ruleset.path) else str(Path(ruleset.path).absolute()),
            "readings": match.game.readings,
            "fingerprint": rules_of(match.game).fingerprint,
            "agents": list(match.players),
            "seed": match.seed,
            "first": match.first,
            "own_dice": match.own_dice,
            "numbering": match.numbering,
            "steps": [_step_dict(entry.step) for entry in match.history],
        }
        if match.start:
            document |= {"version": WITH_START, "start": _start_dict(match.start)}
        return json.dumps(document) + "\n"


def resume(
    path: str,
    warn: Callable[[str], None],
    ruleset: Ruleset | None = None,
    players: Sequence[OneAgent] | None = None,
) -> InteractiveGame:
    """`ruleset` and `players` stand in for those that the file names, which may exist only in a notebook."""
    try:
        saved = json.loads(user_path(path).read_bytes())
    except json.JSONDecodeError as error:
        if FORMAT in error.doc:
            raise TablesError(f"{path} is damaged at line {error.lineno}, column {error.colno}.") from None
        saved = None
    except (ValueError, RecursionError):
        saved = None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise TablesError(f"{path} is not a game saved by 'tablesdsl play'.")
    if saved.get("version") not in (VERSION, WITH_START):
        raise TablesError(
            f"{path} is in version {saved.get('version')!r} of the format,"
            f" and this program reads {VERSION} and {WITH_START}."
        )
    if part := next(_malformed(saved), None):
        raise TablesError(f"{path} is damaged: {part} is missing or malformed.")
    if ruleset and ruleset.name != saved["ruleset"]:
        raise TablesError(f"{path} holds a game of {saved['ruleset']}, not of {ruleset.name}.")
    try:
        ruleset = ruleset or _ruleset(saved, user_path(path))
        return _replayed(saved, ruleset, players or saved["agents"], warn)
    except TablesError as error:
        raise TablesError(f"{path} cannot be taken up again: {error}") from None
    except ValueError:  # such as a path that no system allows
        raise TablesError(f"{path} is damaged: a part of the game is malformed.") from None


def _malformed(saved: dict[str, Any]) -> Iterator[str]:
    """The faulty parts. Only the first may be asked for, since each check relies on those before it."""
    yield from _mistyped(saved, _GAME_FIELDS, "the game")
    if [type(agent) for agent in saved["agents"]] != [str, str]:
        yield "'agents' of the game"
    if saved.get("numbering", "board") not in NUMBERINGS:
        yield "'numbering' of the game"
    if saved["version"] == WITH_START:
        yield from _mistyped(saved.get("start"), _START_FIELDS, f"the start that version {WITH_START} has")
        yield from _mistyped(saved["start"]["turn"], _TURN_FIELDS, "the start")
    for number, step in enumerate(saved["steps"], 1):
        yield from _mistyped(step, _STEP_FIELDS, f"step {number}")
        if not (step["dice"] or step["moves"]) or any(type(die) is not int for die in step["dice"]):
            yield f"the throw or the play of step {number}"
        for move in step["moves"]:
            yield from _mistyped(move, _MOVE_FIELDS, f"a move in step {number}")
            if move["kind"] not in ("move", "name", "decline"):
                yield f"'kind' of a move in step {number}"


def _mistyped(part: object, fields: _Fields, name: str) -> Iterator[str]:
    if not isinstance(part, dict):
        yield name
    else:
        yield from (f"'{key}' of {name}" for key in fields if type(part.get(key, ...)) not in fields[key])


def _ruleset(saved: dict[str, Any], path: Path) -> Ruleset:
    if saved["path"] is None:
        return Ruleset(shipped_document(saved["ruleset"]))
    own = Path(saved["path"])
    beside = path.parent / own.name  # it may have been moved together with the game
    return tablesdsl.ruleset(beside if beside.exists() and not own.exists() else own)


def _replayed(
    saved: dict[str, Any], ruleset: Ruleset, players: Sequence[OneAgent], warn: Callable[[str], None]
) -> InteractiveGame:
    game = ruleset.game(saved["readings"])
    start = _start(game, saved["start"]) if saved["version"] == WITH_START else None
    match = InteractiveGame(game, players, saved["seed"], saved["first"], start, saved["own_dice"])
    match.numbering = saved.get("numbering", "board")
    if rules_of(match.game).fingerprint != saved["fingerprint"]:
        warn(
            "the rules have changed since this game was saved; it goes on only if its moves are still legal."
        )
    for step in saved["steps"]:
        names = (*_MOVE_FIELDS, *_RARE_MOVE_FIELDS)
        moves = tuple(Move(**{name: move[name] for name in names if name in move}) for move in step["moves"])
        match.take(Step(tuple(step["dice"]), moves, step["typed"]))
    return match


def _start_dict(start: Position) -> dict[str, object]:
    turn = {name: getattr(state_of(start), name) for name in _TURN_FIELDS}
    return {"pieces": start.to_dict(), "mover": start.mover, "vars": start.vars, "turn": turn}


def _start(game: Game, saved: dict[str, Any]) -> Position:
    state, turn = state_of(game.position(saved["pieces"], saved["mover"], saved["vars"])), saved["turn"]
    shape = [type(part) for part in Token(0, 0, 0)]
    if any(not isinstance(token, list) or list(map(type, token)) != shape for token in turn["tokens"]):
        raise ValueError
    tokens = tuple(Token(*token) for token in turn["tokens"])
    rules = rules_of(game)
    if (
        not {turn["thrower"], turn["decider"]} <= {0, 1}
        or not 0 <= turn["ending"] < max(len(game.endings), 1)
        or turn["winner"] < 0
        or any(type(face) is not int for face in turn["faces"])
        or any(min(t) < 0 or t.left > rules.most_numbers or t.label >= len(rules.labels) for t in tokens)
    ):
        raise ValueError
    held = {name: turn[name] for name in _TURN_FIELDS}
    held |= {"tokens": tokens, "faces": tuple(turn["faces"]), "phase": Phase(turn["phase"])}
    return Position(game, replace(state, **held))


def _step_dict(step: Step) -> dict[str, object]:
    moves = [
        {name: value for name, value in vars(move).items() if (name, value) not in _RARE_MOVE_FIELDS.items()}
        for move in step.moves
    ]
    return {"dice": list(step.dice), "moves": moves, "typed": step.typed}
