"""The players: the built-in agents by name, and Python callables."""

from __future__ import annotations

import operator
import os
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from simulate._engine.kernel import abi
from tablesdsl._errors import TablesError
from tablesdsl._syntax import folded
from tablesdsl._text import listing, suggestion

if TYPE_CHECKING:
    from simulate._engine.network import Network
    from tablesdsl import Game, Play, Position
    from tablesdsl._ir import Rules


class AgentKind(NamedTuple):
    """A row of the table of built-in agents."""

    number: int  # by which the kernel knows it
    chunk_size: int  # games: a few seconds' work at most, since that is what an interruption loses
    evaluates: bool  # whether it scores positions, and so can play for an ending


KINDS = {
    "random": AgentKind(abi.RANDOM, 5_000, evaluates=False),
    "uniform": AgentKind(abi.UNIFORM, 1_000, evaluates=False),
    "greedy": AgentKind(abi.GREEDY, 1_000, evaluates=True),
    "expectimax": AgentKind(abi.EXPECTIMAX, 100, evaluates=True),
    "rollout": AgentKind(abi.ROLLOUT, 20, evaluates=True),
    "learnt": AgentKind(abi.LEARNT, 500, evaluates=False),
}
LEARNT, PLAYER_SUFFIX = "learnt", ".player"
_LEARNT_PARTS = {  # by the word in an agent's text: the field, its range, and what it is
    "seed": ("seed", 0, 2**63, "the training seed"),
    "seeds": ("seeds", 1, 100, "the number of training seeds"),
    "games": ("budget", 1, 10**9, "the number of games to learn from"),
    "depth": ("depth", 1, 2, "the throws that a player looks at"),
}
_SAVED = re.compile(rf"(?is)(.*{re.escape(PLAYER_SUFFIX)})((?:\s*\+[^+/\\]*)*)")
_BEHIND, _ZEAL = "@behind", "zeal="
_USUAL_ZEAL, _MOST_ZEAL = 12, 1_000

Choose: TypeAlias = Callable[["Game", "Position", list["Play"], random.Random], "Play"]


class AgentError(TablesError):
    """An agent that does not exist, that raised an error, or that chose a play that is not legal."""


def is_whole(value: Any, least: int, most: int) -> bool:
    """Whether it is a whole number in a range. NumPy's count, and True and False do not."""
    is_integer = hasattr(value, "__index__") and not isinstance(value, bool)
    return is_integer and least <= operator.index(value) <= most


@dataclass(frozen=True)
class Agent:
    """A built-in agent, perhaps with endings that it plays for: always, or only while it is behind.

    An ending that the variant lacks is an error, unless its name ends in "?". `zeal` is the pips that the
    agent gives up to come one piece nearer to such an ending.
    """

    kind: str
    _: KW_ONLY
    plays_for: Sequence[str] = ()
    when_behind: Sequence[str] = ()
    zeal: int = _USUAL_ZEAL

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", folded(str(self.kind).strip()))
        for field in ("plays_for", "when_behind"):
            given = getattr(self, field)
            names = [given] if isinstance(given, str) else given
            object.__setattr__(self, field, tuple(sorted({folded(str(name).strip()) for name in names})))
        if self.kind in (LEARNT, "learned"):
            raise AgentError("write the agent 'learnt' as plain text, or make one with simulate.learn.")
        if self.kind not in KINDS:
            raise AgentError(f"there is no agent '{self.kind}'.{suggestion(self.kind, KINDS)}")
        if not is_whole(self.zeal, 0, _MOST_ZEAL):
            raise AgentError(f"zeal is a whole number of pips from 0 to {_MOST_ZEAL:,}, not {self.zeal!r}.")
        object.__setattr__(self, "zeal", int(self.zeal))
        if self.zeal != _USUAL_ZEAL and not (self.plays_for or self.when_behind):
            raise AgentError("zeal is for an agent that plays for an ending: name the ending too.")
        if not KINDS[self.kind].evaluates and (self.plays_for or self.when_behind):
            raise AgentError(f"'{self.kind}' weighs nothing, so it cannot play for an ending. Use 'greedy'.")

    @property
    def name(self) -> str:
        """As a command takes it, such as `greedy+tie@behind`."""
        zeal = [] if self.zeal == _USUAL_ZEAL else [f"{_ZEAL}{self.zeal}"]
        return "+".join([self.kind, *self.plays_for, *(name + _BEHIND for name in self.when_behind), *zeal])

    def __str__(self) -> str:
        return self.name

    def aims_in(self, rules: Rules) -> list[tuple[int, bool]]:
        """The index of each ending played for, and whether only while behind."""
        found, endings = [], rules.ending_names
        for name, only_behind in [
            *((n, False) for n in self.plays_for),
            *((n, True) for n in self.when_behind),
        ]:
            if name.removesuffix("?") in endings:
                found.append((endings.index(name.removesuffix("?")), only_behind))
            elif not name.endswith("?"):
                raise AgentError(
                    f"the agent '{self.name}' plays for '{name}', and this variant has no such ending."
                    f"{suggestion(name, endings)} Write '{name}?' to play for it only where there is one."
                )
        return found


@dataclass(frozen=True)
class PythonAgent:
    """A user's function that chooses among the legal plays."""

    choose: Choose

    @property
    def name(self) -> str:
        name = getattr(self.choose, "__name__", type(self.choose).__name__)
        return f"{name} (Python)" if name in KINDS else name


@dataclass(frozen=True, kw_only=True)
class LearntAgent:
    """A player that learns the rules that it is given, or the one saved at `path`.

    `seeds` players, trained from `seed` upwards in `budget` games each, take a run's games in turn. At
    `depth` 2 they look one throw ahead. The engine plays by `networks`, which simulate._learning supplies.
    """

    seed: int = 0
    seeds: int = 1
    budget: int | None = None
    depth: int = 1
    path: str | None = None
    networks: tuple[Network, ...] = ()
    kind: ClassVar[str] = LEARNT

    def __post_init__(self) -> None:
        for word, (field, least, most, what) in _LEARNT_PARTS.items():
            value = getattr(self, field)
            if value is not None or field != "budget":
                if not is_whole(value, least, most):
                    raise AgentError(
                        f"{word}, {what}, is a whole number from {least:,} to {most:,}, not {value!r}."
                    )
                object.__setattr__(self, field, int(value))

    @property
    def name(self) -> str:
        """As a command takes it, such as `learnt+seed=2+games=5000`."""
        parts = [
            f"{word}={getattr(self, field)}"
            for word, (field, *_) in _LEARNT_PARTS.items()
            if getattr(self, field) != getattr(LearntAgent, field) and (self.path is None or field == "depth")
        ]
        return "+".join([self.path or LEARNT, *parts])

    def network_for(self, rules: Rules) -> Network:
        for network in self.networks:
            if network.fingerprint == rules.fingerprint:
                return network
        raise AgentError(f"the player '{self.name}' learnt other rules than these.")


Player: TypeAlias = Agent | LearntAgent | PythonAgent
OneAgent: TypeAlias = str | os.PathLike[str] | Player | Choose
AgentPair: TypeAlias = OneAgent | Sequence[OneAgent]


def agent_pair(agents: AgentPair) -> tuple[Player, Player]:
    """White's and Black's, from one agent for both or from two."""
    given = (
        agents.split(",") if isinstance(agents, str) else agents if isinstance(agents, Sequence) else [agents]
    )
    if len(given) not in (1, 2):
        raise AgentError(f"give one agent for both sides, or White's and Black's; this is {len(given)}.")
    return one_agent(given[0]), one_agent(given[-1])


def is_built_in(text: str) -> bool:
    return folded(text.partition("+")[0].strip()) in (*KINDS, "learned")


def one_agent(agent: OneAgent) -> Player:
    if isinstance(agent, Agent | LearntAgent | PythonAgent):
        return agent
    if callable(agent):
        return PythonAgent(agent)
    if isinstance(agent, os.PathLike):
        return LearntAgent(path=os.fspath(agent))
    if saved := _SAVED.fullmatch(str(agent).strip()):
        return _learnt_agent(saved[2].split("+")[1:], saved[1])
    kind, *parts = (folded(part.strip()) for part in str(agent).split("+"))
    if kind in (LEARNT, "learned"):
        return _learnt_agent(parts, None)
    if kind not in KINDS and os.path.isfile(str(agent)):  # noqa: PTH113 (Path's raises for a long name)
        return LearntAgent(path=str(agent))
    zeals = [part.removeprefix(_ZEAL) for part in parts if part.startswith(_ZEAL)]
    if len(zeals) > 1 or not all(zeal.isdecimal() and len(zeal) < 9 for zeal in zeals):
        raise AgentError(f"in '{agent}', give zeal once, as a whole number of pips: zeal={_USUAL_ZEAL}.")
    aims = [part for part in parts if not part.startswith(_ZEAL)]
    return Agent(
        kind,
        plays_for=[aim for aim in aims if _BEHIND not in aim],
        when_behind=[aim.replace(_BEHIND, "") for aim in aims if _BEHIND in aim],
        zeal=int(zeals[0]) if zeals else _USUAL_ZEAL,
    )


def _learnt_agent(parts: Sequence[str], path: str | None) -> LearntAgent:
    given: dict[str, int] = {}
    words = ["depth"] if path else list(_LEARNT_PARTS)
    for part in parts:
        word, _, value = (text.strip() for text in folded(part).replace("_", "").partition("="))
        if word not in words:
            known = listing([f"+{word}=N" for word in words])
            raise AgentError(f"'{path or LEARNT}' takes {known}, but not '+{part.strip()}'.")
        if _LEARNT_PARTS[word][0] in given or not value.isdecimal() or len(value) > 30:
            raise AgentError(f"after '{path or LEARNT}', give {word} once, as a whole number: {word}=2.")
        given[_LEARNT_PARTS[word][0]] = int(value)
    return LearntAgent(path=path, networks=(), **given)
