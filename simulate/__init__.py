"""Play rulesets many times, and draw conclusions from the games."""

from typing import TYPE_CHECKING

from tablesdsl._lazy import exporter

if TYPE_CHECKING:
    from simulate._agents import Agent as Agent
    from simulate._agents import AgentError as AgentError
    from simulate._runs.record import GameRecord as GameRecord
    from simulate._runs.record import replay as replay
    from simulate._runs.run import run as run
    from simulate._runs.run import matches as matches
    from simulate._runs.faults import ClusterError as ClusterError
    from simulate._runs.faults import StoreError as StoreError
    from simulate._runs.store import load as load

_HOMES = {
    "Agent": "._agents",
    "AgentError": "._agents",
    "ClusterError": "._runs.faults",
    "GameRecord": "._runs.record",
    "StoreError": "._runs.faults",
    "load": "._runs.store",
    "matches": "._runs.run",
    "replay": "._runs.record",
    "run": "._runs.run",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)
    __getattr__ = exporter(__name__, _HOMES)


def __dir__() -> list[str]:
    return list(_HOMES)
