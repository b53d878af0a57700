"""A short account of the evidence, for the reports of other commands. It plays no games."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from simulate._reports.blocks import Block, Finding, Findings, Table
from simulate._stats.recipe import command, spec_of
from tablesdsl._dossier.model import Claim, Dossier
from tablesdsl._dossier.reading import dossier_of
from tablesdsl._dossier.verdicts import FAILS, HOLDS, judge
from tablesdsl._errors import TablesError
from tablesdsl._game.game import Game
from tablesdsl._game.ruleset import Ruleset


def digest(variants: Iterable[tuple[Ruleset, Mapping[str, str]]]) -> list[Block]:
    """The claims about rules and positions that each variant fails; nothing if none has a dossier."""
    rows: dict[str, list[object]] = {}
    failed: dict[Claim, Dossier] = {}
    specs: list[str] = []
    faults: list[str] = []
    for ruleset, readings in variants:
        try:
            dossier = dossier_of(ruleset)
        except TablesError as fault:
            faults.append(f"The dossier of {ruleset.name} could not be read: {fault}")
            continue
        if dossier is None:
            continue
        try:
            game = ruleset.game(readings)
        except TablesError:
            continue  # the report has already said that this variant could not be played
        held, fails = _verdicts(dossier, game)
        failed |= dict.fromkeys(fails, dossier)
        rows[spec_of(ruleset, game.label)] = [game.label, held, ", ".join(claim.id for claim in fails) or "-"]
        specs.append(spec_of(ruleset, ruleset.name))
    return [*_blocks(list(rows.values()), failed, specs), *dict.fromkeys(faults)]


@lru_cache(maxsize=256)
def _verdicts(dossier: Dossier, game: Game) -> tuple[int, list[Claim]]:
    verdicts = judge(dossier, game)
    return sum(v.verdict == HOLDS for v in verdicts), [v.claim for v in verdicts if v.verdict == FAILS]


def _blocks(rows: list[list[object]], failed: Mapping[Claim, Dossier], specs: list[str]) -> Iterator[Block]:
    if not rows:
        return
    caption = "Each variant against its dossier's claims about rules and positions."
    yield Table("evidence", caption, ["Variant", "Claims that hold", "Claims that fail"], rows, (1,))
    is_shared = len(set(failed.values())) > 1
    claims = [
        Finding(
            claim.statement, f"{f'{dossier.name} ' * is_shared}{claim.id} ({', '.join(claim.witnesses)}):"
        )
        for dossier in dict.fromkeys(failed.values())
        for claim in dossier.claims.values()
        if claim in failed
    ]
    more = command(["tablesdsl", "evidence", specs[0], "--all-readings"])
    yield Findings(
        [*claims, Finding("For the claims about play, and every combination of readings:", command=more)]
    )
