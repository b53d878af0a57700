"""Joins a ruleset's marks of provenance to the claims of its dossier."""

from __future__ import annotations

from tablesdsl._dossier.reading import dossier_of
from tablesdsl._errors import RulesetError
from tablesdsl._game import Ruleset, scope_of
from tablesdsl._resolve import Variant, read_provenance
from tablesdsl._syntax import nodes_in
from tablesdsl._text import suggestion


def check_citations(ruleset: Ruleset) -> None:
    """Raises at the first citation, under any reading, of a claim that the dossier lacks."""
    dossier, scope = dossier_of(ruleset), scope_of(ruleset)
    for document in reversed(scope.chain):
        marks = (node for top in document.statements for node in nodes_in(top, "provenance"))
        for mark in marks:
            cited = scope.adopt(read_provenance(mark), document).claims
            for claim, word in zip(cited, mark.parts[1].parts, strict=False):
                if dossier is None:
                    advice = 'Add evidence "NAME", and put the claim in NAME.dossier beside this file.'
                    raise RulesetError(
                        f"this cites the claim {claim}, but no dossier is named. {advice}", word.span
                    )
                if claim not in dossier.claims:
                    near = suggestion(claim, dossier.claims)
                    raise RulesetError(f"the dossier '{dossier.name}' has no claim {claim}.{near}", word.span)


def citing_rules(variant: Variant) -> dict[str, list[str]]:
    """For each claim cited, the rules that cite it, and the chosen readings that do so without a rule."""
    found: dict[str, list[str]] = {}
    for entry in variant.entries:
        for claim in entry.provenance.claims:
            found.setdefault(claim, []).append(entry.name)
    for name, value in variant.choices.items():
        for claim in variant.space.readings[name].option(value).provenance.claims:
            if not any(claim in e.provenance.claims and (name, value) in e.readings for e in variant.entries):
                found.setdefault(claim, []).append(f"{name}={value}")
    return found


def unsupported_rules(variant: Variant) -> dict[str, str]:
    """The rules that cite no claim, each with its standing."""
    return {entry.name: str(entry.provenance) for entry in variant.entries if not entry.provenance.claims}
