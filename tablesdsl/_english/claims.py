"""The text of the claims that rules cite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tablesdsl._document import Block, Finding, Findings, Section
from tablesdsl._errors import TablesError
from tablesdsl._game import Ruleset
from tablesdsl._ir import Provenance
from tablesdsl._text import listing

if TYPE_CHECKING:
    from tablesdsl._dossier import Claim, Dossier


def claim_finding(claim: Claim, owner: str = "", details: Sequence[Finding] = ()) -> Finding:
    """A claim with its witnesses, its folio and its quotation. `owner` tells one dossier's from another's."""
    caveats = ["at second hand"] * claim.second_hand + ["unchecked"] * claim.unchecked
    about = "; ".join(filter(None, [", ".join(claim.witnesses), claim.location, *caveats]))
    quotation = f" In the source's words: “{claim.quotation}”" if claim.quotation else ""
    return Finding(f"{claim.statement}{quotation}", f"{owner} {claim.id} ({about}):".lstrip(), details)


def dossier_sections(rulesets: Iterable[Ruleset]) -> Iterator[Section]:
    """The claims of each ruleset's dossier. One that cannot be read is left to `check` and `evidence`."""
    dossiers = {}
    for ruleset in rulesets:
        with suppress(TablesError):
            if (dossier := _dossier_of(ruleset)) and dossier.claims:
                dossiers[dossier.text] = dossier
    for dossier in dossiers.values():
        claims = Findings([claim_finding(claim) for claim in dossier.claims.values()])
        yield Section(f"The claims of the dossier “{dossier.title}”", [claims])


class Citations:
    """Gives each claim in full where a document first cites it, and only its number afterwards."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._claims: Mapping[str, Claim] = {}
        self._given: set[str] = set()
        try:
            dossier = _dossier_of(ruleset)
        except TablesError:  # the rules can be explained without it
            self._why_not = "the dossier could not be read; tablesdsl check says why"
        else:
            self._claims = dossier.claims if dossier else {}
            self._why_not = "not in the dossier" if dossier else "the ruleset names no dossier"

    def after(self, marks: Iterable[Provenance]) -> Iterator[Block]:
        """What goes after the rules that bear these marks."""
        cited = _cited(marks)
        found = [name for name in self._claims if name in cited]
        lines = [claim_finding(self._claims[name]) for name in found if name not in self._given]
        if earlier := [name for name in found if name in self._given]:
            lines.append(Finding("see above.", f"{listing(earlier)}:"))
        self._given.update(found)
        if missing := [name for name in cited if name not in self._claims]:
            lines.append(Finding(f"{self._why_not}.", f"{listing(missing)}:"))
        if lines:
            yield Findings(lines)

    def to_list(self, marks: Iterable[Provenance]) -> list[dict[str, object]]:
        return [
            {
                "claim": claim.id,
                "statement": claim.statement,
                "witnesses": list(claim.witnesses),
                "location": claim.location,
                "quotation": claim.quotation,
            }
            for name in _cited(marks)
            if (claim := self._claims.get(name))
        ]


def _dossier_of(ruleset: Ruleset) -> Dossier | None:
    from tablesdsl._dossier import dossier_of  # a layer above, since its tests are put into English

    return dossier_of(ruleset)


def _cited(marks: Iterable[Provenance]) -> list[str]:
    return list(dict.fromkeys(name for mark in marks for name in mark.claims))
