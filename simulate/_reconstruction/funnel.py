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
from simulate._reconstruction.fragment import Fragment
from simulate._reconstruction.screening import Screen, play_signature
from simulate._reconstruction.search import Combination, CombinationSearch
from simulate._stats import Summary
from tablesdsl import Game
from tablesdsl._dossier import FAILS, PlayTest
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

    def __init__(self, fragment: Fragment, holes: Sequence[Hole], screen: Screen, fair: float | None) -> None:
        self.survivors: list[Survivor] = []
        self.examined = 0
        self.space = math.prod(len(hole.choices) for hole in holes)
        self._fragment, self._holes, self._screen, self._fair = fragment, holes, screen, fair
        self._drafter = Drafter(fragment)
        self._seen: set[Hashable] = set()
        claims = fragment.dossier.claims.values() if fragment.dossier else ()
        self._asks_play = any(isinstance(test, PlayTest) for claim in claims for test in claim.tests)
        tests = ["compile", "distinct", "claims", "playable"]
        tests += ["fair"] * (fair is not None) + ["play_claims"] * self._asks_play
        self._lost: dict[str, Counter[str]] = {name: Counter() for name in tests}
        self._left_out = "beyond the budget"

    def run(self, search: CombinationSearch, budget: int, advance: Callable[[int], object]) -> None:
        while self.examined < budget:
            batch = search.take(min(_BATCH, budget - self.examined))
            if not batch:
                self._left_out = "not reached with so few donors"
                break
            self.examined += len(batch)
            games = {combination: game for combination in batch if (game := self._unplayed(combination))}
            for survivor in self._played(games):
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

    def _unplayed(self, combination: Combination) -> Game | None:
        """The game, if it passes the tests that need no play."""
        try:
            game = self._drafter.ruleset(combination.loans).game()
        except TablesError as error:
            self._lost["compile"][faults.cause_of(error)] += 1
            return None
        content = game_content(rules_of(game))
        is_new = content not in self._seen
        self._seen.add(content)
        passes = (
            self._passes("distinct", None if is_new else "the rules of an earlier candidate")
            and self._passes("claims", faults.unmet_claim(self._fragment, game))
            and self._passes("playable", faults.why_incompatible(self._fragment, game, self._screen.strict))
        )
        return game if passes else None

    def _played(self, games: dict[Combination, Game]) -> list[Survivor]:
        results = dict(zip(games, self._screen.playable(list(games.values())), strict=True))
        self._lost["playable"].update(result for result in results.values() if isinstance(result, str))
        alive = [
            Survivor(key, play_signature(found), not faults.unfinished(found))
            for key, found in results.items()
            if isinstance(found, Summary)
        ]
        if self._fair is not None:
            reasons = self._screen.lopsided([games[one.combination] for one in alive], self._fair)
            alive = [one for one, reason in zip(alive, reasons, strict=True) if self._passes("fair", reason)]
        if self._asks_play:
            heard = self._screen.claims([games[one.combination] for one in alive])
            reasons = [
                next((f"it fails claim {v.claim.id}" for v in verdicts if v.verdict == FAILS), None)
                for verdicts in heard
            ]
            alive = [one for one, why in zip(alive, reasons, strict=True) if self._passes("play_claims", why)]
        return alive

    def _passes(self, stage: str, reason: str | None) -> bool:
        if reason:
            self._lost[stage][reason] += 1
        return not reason
