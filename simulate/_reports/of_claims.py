"""A short account of the evidence, for the reports of other commands. It plays no games."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from simulate._runs import spec_of
from simulate._stats import command
from simulate._studies import Design
from tablesdsl._document import Block, Finding, Findings, Table
from tablesdsl._dossier import FAILS, ClaimVerdict, Dossier, dossier_of, judge
from tablesdsl._english import claim_finding
from tablesdsl._errors import TablesError
from tablesdsl._game import Game, Ruleset
from tablesdsl._text import listing

_Judged: TypeAlias = tuple[Game, Dossier, list[ClaimVerdict]]
_NOT_TRIED = "Claims about play were not tried here, and may fail."


class JudgedVariants:
    """The variants of a study that have a dossier, each held against its claims about rules and positions."""

    def __init__(self, variants: Iterable[tuple[Ruleset, Mapping[str, str]]]) -> None:
        self._judged, self._faults = _judged(variants)

    def digest(self) -> list[Block]:
        """The claims that each fails; nothing if none has a dossier."""
        return [*self._faults, *(_blocks(self._judged, not self._faults) if self._judged else ())]

    def warning(self, are_all: bool = True) -> str:
        """For a first screen, if any goes against its source. They are counted if they `are_all` played."""
        failing, fault = [game.label for game, _, failed in self._judged if failed], self._faults[:1]
        if not failing:
            return " ".join(fault)
        many = f"{len(failing):,} of the variants" if are_all else "Several variants"
        which = listing(failing) if len(failing) <= 2 else many
        go = "goes" if len(failing) == 1 else "go"
        return " ".join([f"{which} {go} against some claim that the sources make about the rules.", *fault])


def _judged(variants: Iterable[tuple[Ruleset, Mapping[str, str]]]) -> tuple[list[_Judged], list[str]]:
    """Each variant that has a dossier, with the claims that it fails; and the faults met."""
    judged: dict[str, _Judged] = {}
    faults: list[str] = []
    for ruleset, readings in variants:
        try:
            dossier = dossier_of(ruleset)
        except TablesError as fault:
            faults.append(f"The dossier of {ruleset.name} could not be read: {fault}")
            continue
        if dossier is None or (game := _game_of(ruleset, readings)) is None:
            continue
        try:
            judged[spec_of(ruleset, game.label)] = game, dossier, _failed(dossier, game)
        except TablesError as fault:
            faults.append(f"The claims could not be tried on {game.label}: {fault}")
    return list(judged.values()), list(dict.fromkeys(faults))


def single_changes(design: Design) -> list[tuple[Ruleset, dict[str, str]]]:
    """A sweep's baseline, and each change of one reading from it."""
    ruleset = design.base.ruleset
    baseline = {**design.base.readings, **{name: values[0] for name, values in design.levels.items()}}
    changes = [{name: value} for name, values in design.levels.items() for value in values[1:]]
    return [(ruleset, baseline | change) for change in [{}, *changes]]


def _game_of(ruleset: Ruleset, readings: Mapping[str, str]) -> Game | None:
    try:
        return ruleset.game(readings)
    except TablesError:  # the report has already said that this variant cannot be played
        return None


@lru_cache(maxsize=256)
def _failed(dossier: Dossier, game: Game) -> list[ClaimVerdict]:
    return [verdict for verdict in judge(dossier, game) if verdict.verdict == FAILS]


def _blocks(judged: Sequence[_Judged], is_complete: bool) -> Iterator[Block]:
    first = judged[0][0].ruleset
    more = Finding(
        "For the positions, the claims about play, and every combination of readings:",
        command=command(["tablesdsl", "evidence", spec_of(first, first.name), "--all-readings"]),
    )
    failing = {dossier: None for _, dossier, failed in judged if failed}
    if not failing:
        which = "variant" if is_complete else "other variant"
        yield f"No {which} with a dossier fails a claim about rules or positions. {_NOT_TRIED}"
        return
    rows = [[game.label, ", ".join(v.claim.id for v in failed) or "none"] for game, _, failed in judged]
    caption = "Each variant against its dossier's claims about rules and positions."
    yield Table(
        "evidence", caption, ["Variant", "Failed claims about rules or positions"], rows, note=_NOT_TRIED
    )
    tests = {
        verdict.claim: next(test.test for test in verdict.tests if test.verdict == FAILS)
        for _, _, failed in judged
        for verdict in failed
    }
    claims = [
        claim_finding(claim, dossier.name * (len(failing) > 1), [Finding(f"{tests[claim]}.", "It expects:")])
        for dossier in failing
        for claim in dossier.claims.values()
        if claim in tests
    ]
    yield Findings([*claims, more])
