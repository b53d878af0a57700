"""Tables games as text: load a ruleset, and ask what its rules allow."""

from typing import TYPE_CHECKING

from tablesdsl._lazy import exporter

__version__ = "0.1.0"

if TYPE_CHECKING:
    from tablesdsl._diff.difference import Difference as Difference
    from tablesdsl._diff.difference import diff as diff
    from tablesdsl._english.explanation import Explanation as Explanation
    from tablesdsl._english.explanation import explain as explain
    from tablesdsl._errors import IllegalMoveError as IllegalMoveError
    from tablesdsl._errors import LimitError as LimitError
    from tablesdsl._errors import PositionError as PositionError
    from tablesdsl._errors import RulesetError as RulesetError
    from tablesdsl._errors import TablesError as TablesError
    from tablesdsl._game.game import Game as Game
    from tablesdsl._game.loading import load as load
    from tablesdsl._game.loading import names as names
    from tablesdsl._game.loading import parse as parse
    from tablesdsl._game.loading import ruleset as ruleset
    from tablesdsl._game.moves import Move as Move
    from tablesdsl._game.moves import Play as Play
    from tablesdsl._game.position import Outcome as Outcome
    from tablesdsl._game.position import Position as Position
    from tablesdsl._game.ruleset import Ruleset as Ruleset

_HOMES = {
    "Difference": "._diff.difference",
    "Explanation": "._english.explanation",
    "Game": "._game.game",
    "IllegalMoveError": "._errors",
    "LimitError": "._errors",
    "Move": "._game.moves",
    "Outcome": "._game.position",
    "Play": "._game.moves",
    "Position": "._game.position",
    "PositionError": "._errors",
    "Ruleset": "._game.ruleset",
    "RulesetError": "._errors",
    "TablesError": "._errors",
    "diff": "._diff.difference",
    "explain": "._english.explanation",
    "load": "._game.loading",
    "names": "._game.loading",
    "parse": "._game.loading",
    "ruleset": "._game.loading",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)
    __getattr__ = exporter(__name__, _HOMES)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
