"""`simulate.board`, and the display of games that are already played."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import tablesdsl
from simulate._board.playing import Playing
from simulate._board.replaying import Replaying
from simulate._board.session import BoardSession
from simulate._board.view import Mode
from simulate._engine import AgentPair, LearntAgent, OneAgent, checked_seed, one_agent
from simulate._extras import require_notebooks_extra
from simulate._play import HUMAN, InteractiveGame, SaveFile, resume, seats_of
from simulate._runs import GameRecord, replay
from simulate._stats import Summary
from tablesdsl import Game, Position, Ruleset, TablesError
from tablesdsl._english import sentence
from tablesdsl._game import Loadable, game_of, rules_of
from tablesdsl._paths import user_path

if TYPE_CHECKING:
    import pandas as pd

    from simulate._board.widget import BoardWidget
    from simulate._stats import Verdict

_INSTEAD = "Give simulate.replay the run's ruleset, agents and seed."


def board(
    source: Loadable | Position | GameRecord | Summary | pd.DataFrame,
    agents: AgentPair | None = None,
    *,
    seed: int | None = None,
    first: str | None = None,
    save: str | os.PathLike[str] | None = None,
    game: int | None = None,
) -> BoardWidget:
    """A board for a notebook: to play a ruleset, a position or a saved game, or to step through a record.

    `agents` is your opponent, or White and Black; "human" is a person. The game is kept in the file `save`
    after every move, and taken up from there if that file exists. With the table or the summary of a run,
    `game` is the number of the game to step through.
    """
    require_notebooks_extra("simulate.board", "anywidget")
    from simulate._board.widget import BoardWidget

    if isinstance(source, str | os.PathLike | Ruleset | Game | Position | GameRecord):
        if game is not None:
            raise TablesError("'game' picks one game of a run: give it with the run's table or summary.")
    elif hasattr(source, "columns") or hasattr(source, "recipe"):
        source = _game_of_run(source, 0 if game is None else game)
    else:
        kind = type(source).__name__
        raise TablesError(
            f"a board shows a ruleset, a position, a saved game, a record or a run, not {kind}."
        )
    return BoardWidget(BoardSession(open_mode(source, agents, seed, first, save)))


def open_mode(
    source: Loadable | Position | GameRecord,
    agents: AgentPair | None = None,
    seed: int | None = None,
    first: str | None = None,
    save: str | os.PathLike[str] | None = None,
) -> Mode:
    if isinstance(source, GameRecord):
        if any(option is not None for option in (agents, seed, first, save)):
            raise TablesError("a recorded game has its own agents, seed and first player, and is not saved.")
        return Replaying(source)
    seats = None if agents is None else seats_of(agents)
    path = None if save is None else os.fspath(save)
    if isinstance(source, str | os.PathLike) and os.fspath(source).casefold().endswith(".json"):
        if seed is not None or first is not None:
            raise TablesError("a saved game has its own seed and first player.")
        return _resumed(os.fspath(source), path, None, seats)
    start = source if isinstance(source, Position) else None
    game = game_of(source) if isinstance(source, Position) else tablesdsl.load(source)
    if path is not None and user_path(path).exists():
        return _resumed(path, None, game.ruleset, seats)
    if start and first is not None:
        raise TablesError("a position says who is to play, so it takes no 'first'.")
    seats = seats or (("greedy", HUMAN) if start and start.decider == "black" else (HUMAN, "greedy"))
    match = InteractiveGame(game, seats, None if seed is None else checked_seed(seed), first, start)
    return _until_a_person_plays(Playing(match, SaveFile(match, path, None) if path else None))


def _resumed(path: str, copy: str | None, ruleset: Ruleset | None, seats: Sequence[OneAgent] | None) -> Mode:
    warnings: list[str] = []
    if not user_path(path).is_file():
        raise TablesError(f"there is no saved game {path}.")
    match = resume(path, warnings.append, ruleset, seats)
    notice = [f"Taken up from {path}.", *map(sentence, warnings)]
    return _until_a_person_plays(Playing(match, SaveFile(match, copy, path), notice))


def _until_a_person_plays(playing: Playing) -> Mode:
    while HUMAN in playing.match.players and playing.view().is_waiting:
        playing.act("go on", "")
    return playing


def display_record(record: GameRecord, about: str = "") -> None:
    """Shows a game in a notebook: as a widget if that can be had, and as a still picture in any case."""
    session = BoardSession(Replaying(record, about))
    if find_spec("anywidget"):
        from simulate._board.widget import BoardWidget

        _ipython().display(BoardWidget(session))
    else:
        _ipython().display(session.still(), raw=True)


def display_verdict(verdict: Verdict) -> None:
    """Shows the game that a verdict cites, under its words; only the words if that game cannot be had."""
    record = None
    if (run := vars(verdict).get("judged")) and verdict.has_example:
        with suppress(TablesError):
            record = _game_of_run(run, verdict.game)
    if record:
        display_record(record, f"{verdict.title}: {verdict.reason}")
    else:
        print(verdict)


def _ipython() -> Any:
    return import_module("IPython.display")  # only IPython asks for a display, so it is there


def _game_of_run(run: pd.DataFrame | Summary, number: int) -> GameRecord:
    """One game played again. It is refused unless the rules and the players are known to be the run's."""
    from simulate._studies import summarise

    summary = run if isinstance(run, Summary) else summarise(run)
    recipe, game = summary.recipe, _variant(summary)
    if recipe.matches:
        raise TablesError("this is a run of matches, and only a single game can be replayed.")
    _check_players(summary, game)
    return replay(
        game, number, agents=recipe.agents, seed=recipe.seed, first=recipe.first, turn_limit=recipe.turn_limit
    )


def _variant(summary: Summary) -> Game:
    if summary.source and summary.facts:
        chosen = summary.recipe.spec.rpartition(":")[2].split(",")
        game = summary.source.game(dict(pair.split("=") for pair in chosen if "=" in pair))
        if rules_of(game).fingerprint == summary.facts.fingerprint:
            return game
    raise TablesError(f"the rules of {summary.ruleset} are not at hand as they were in this run. {_INSTEAD}")


def _check_players(summary: Summary, game: Game) -> None:
    digests = {training["digest"] for training in summary.trainings}
    for name in summary.agents:
        try:
            agent = one_agent(name)
        except TablesError:
            raise TablesError(f"the agent '{name}' is known here only by its name. {_INSTEAD}") from None
        if isinstance(agent, LearntAgent):
            from simulate._learning import player_for

            if player_for(agent, game).digest not in digests:
                raise TablesError(f"the player '{name}' is not the one that played this run. {_INSTEAD}")
