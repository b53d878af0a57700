"""Play rulesets many times, and draw conclusions from the games."""

from typing import TYPE_CHECKING

from tablesdsl._lazy import exporter

if TYPE_CHECKING:
    from simulate._agents import Agent as Agent
    from simulate._agents import AgentError as AgentError
    from simulate._runs.record import GameRecord as GameRecord
    from simulate._runs.record import replay as replay
    from simulate._runs.run import run as run
    from simulate._runs.series import matches as matches
    from simulate._runs.store import StoreError as StoreError
    from simulate._runs.store import load as load

_HOMES = {
    "Agent": "._agents",
    "AgentError": "._agents",
    "GameRecord": "._runs.record",
    "StoreError": "._runs.store",
    "load": "._runs.store",
    "matches": "._runs.series",
    "replay": "._runs.record",
    "run": "._runs.run",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)
    __getattr__ = exporter(__name__, _HOMES)


def __dir__() -> list[str]:
    return list(_HOMES)
