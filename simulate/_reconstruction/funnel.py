"""Takes combinations through the tests, the cheap ones first, and counts what is lost at each."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from simulate._reconstruction import faults
from simulate._reconstruction.answers import Hole
from simulate._reconstruction.content import game_content
from simulate._reconstruction.drafts import Drafter
from simulate._reconstruction.screening import Screen, play_signature
from simulate._reconstruction.search import Combination, CombinationSearch
from tablesdsl import Game
from tablesdsl._errors import TablesError
from tablesdsl._game import rules_of

LABELS = {
    "combinations": "All combinations of donors",
    "merged": "With equal answers merged",
    "examined": "Examined",
    "compile": "Compile",
    "distinct": "Distinct in their rules",
    "claims": "Meet the claims",
    "playable": "Playable",
    "fair": "Not too lopsided",
    "play_claims": "Meet the claims about play",
    "chosen": "Chosen",
}
_BATCH = 24  # fewer than the compiled games that the engine keeps. It must not depend on the number of cores.


@dataclass(frozen=True)
class Stage:
    """`reasons` accounts for all that the stage before had and this one has not."""

    name: str
    count: int
    reasons: dict[str, int]

    @property
    def label(self) -> str:
        return LABELS[self.name]


@dataclass(frozen=True, eq=False)
class Survivor:
    """A combination that has passed the tests."""

    combination: Combination
    play_signature: Hashable
    finishes: bool  # nearly always, in random play


class Funnel:
    """The series of tests that combinations go through, with the count of those that each drops."""

    def __init__(self, holes: Sequence[Hole], screen: Screen) -> None:
        self.survivors: list[Survivor] = []
        self.examined = 0
        self.space = math.prod(len(hole.choices) for hole in holes)
        self._holes, self._screen = holes, screen
        self._drafter = Drafter(screen.fragment)
        self._seen: set[Hashable] = set()
        stages = ["compile", "distinct", *(stage for stage, _ in screen.tests())]
        self._lost: dict[str, Counter[str]] = {stage: Counter() for stage in stages}
        self._left_out = "beyond the budget"

    def run(self, search: CombinationSearch, budget: int, advance: Callable[[int], object]) -> None:
        while self.examined < budget:
            batch = search.take(min(_BATCH, budget - self.examined))
            if not batch:
                self._left_out = "not reached with so few donors"
                break
            self.examined += len(batch)
            for survivor in self._tested(batch):
                self.survivors.append(survivor)
                if survivor.finishes:
                    search.found(survivor.combination)
            advance(len(batch))
        self.survivors.sort(key=lambda survivor: survivor.combination.order)

    def stages(self, chosen: int) -> list[Stage]:
        whole = math.prod(sum(len(answer.donors) for answer in hole.choices) for hole in self._holes)
        losses = {
            "combinations": Counter[str](),
            "merged": Counter({"other donors give the same answers": whole - self.space}),
            "examined": Counter({self._left_out: self.space - self.examined}),
            **self._lost,
            "chosen": Counter({"lower in the order, or too like a better one": len(self.survivors) - chosen}),
        }
        stages = []
        for name, lost in losses.items():
            whole -= lost.total()
            stages.append(Stage(name, whole, dict((+lost).most_common())))
        return stages

    def _tested(self, batch: Sequence[Combination]) -> list[Survivor]:
        games = {combination: game for combination in batch if (game := self._new_game(combination))}
        passed, failures = self._screen.sift(list(games.values()))
        for stage, reason in failures.values():
            self._lost[stage][reason] += 1
        combinations = list(games)
        return [
            Survivor(combinations[index], play_signature(summary), not faults.unfinished(summary))
            for index, summary in passed.items()
        ]

    def _new_game(self, combination: Combination) -> Game | None:
        """The game, if it compiles and has not been met before."""
        try:
            game = self._drafter.ruleset(combination.loans).game()
        except TablesError as error:
            self._lost["compile"][faults.cause_of(error)] += 1
            return None
        content = game_content(rules_of(game))
        if content in self._seen:
            self._lost["distinct"]["the rules of an earlier candidate"] += 1
            return None
        self._seen.add(content)
        return game
