"""How near a donor is to the fragment: in place, in time, in its rules, and in culture."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from simulate._reconstruction.cultural import figure_for
from simulate._reconstruction.donors import Donor
from simulate._reconstruction.fragment import Fragment
from tablesdsl._dossier import FAILS, HOLDS, ClaimTester
from tablesdsl._game import rules_of
from tablesdsl._resolve import Date, Place

EARTH_RADIUS_KM = 6_371
FURTHEST_KM = 20_000
LONGEST_YEARS = 2_000


@dataclass(frozen=True)
class Similarity:
    """What is not known is None."""

    km: float | None
    years: int | None
    later: bool | None
    agreeing: int
    compared: int
    cultural: float | None

    @property
    def geographical(self) -> float | None:
        return None if self.km is None else max(0.0, 1 - self.km / FURTHEST_KM)

    @property
    def temporal(self) -> float | None:
        return None if self.years is None else max(0.0, 1 - self.years / LONGEST_YEARS)

    @property
    def conceptual(self) -> float | None:
        return self.agreeing / self.compared if self.compared else None


def measure(fragment: Fragment, donor: Donor, cultural: Mapping[str, float]) -> Similarity:
    then, other = fragment.date, donor.date
    agreements = [*_rules_agree(fragment, donor), *claims_met(fragment, donor).values()]
    return Similarity(
        km_apart(fragment.place, donor.place),
        years_apart(then, other),
        _lead(then, other) > 0 if then and other else None,
        sum(agreements),
        len(agreements),
        figure_for(donor.ruleset.name, cultural),
    )


def years_apart(then: Date | None, other: Date | None) -> int | None:
    return max(_lead(then, other), _lead(other, then)) if then and other else None


def km_apart(a: Place | None, b: Place | None) -> float | None:
    """By the great circle."""
    if a is None or b is None:
        return None
    north_a, east_a, north_b, east_b = (
        math.radians(degrees or 0) for degrees in (a.latitude, a.longitude, b.latitude, b.longitude)
    )
    haversine = math.sin((north_b - north_a) / 2) ** 2
    haversine += math.cos(north_a) * math.cos(north_b) * math.sin((east_b - east_a) / 2) ** 2
    return 2 * EARTH_RADIUS_KM * math.asin(min(1, math.sqrt(haversine)))


def _lead(earlier: Date, later: Date) -> int:
    """The years from the end of one span to the start of the other; 0 unless it comes wholly after."""
    return 0 if earlier.last is None else max(0, later.first - earlier.last)


def _rules_agree(fragment: Fragment, donor: Donor) -> list[bool]:
    """For each attested rule on which the donor's source has a say. What we only assume is not agreement."""
    agreements = []
    for rule in fragment.attested:
        theirs = donor.contents.topic(rule.topic)
        same = [other for other in theirs if other.content == rule.content]
        if any(other.sourced for other in same):
            agreements.append(True)
        elif not same and donor.contents.says(rule.topic) and rule.topic not in donor.contents.holes:
            agreements.append(False)
    return agreements


def claims_met(fragment: Fragment, donor: Donor) -> dict[str, bool]:
    """For each claim that can be tested on the donor, and that no attested rule stands for already."""
    cited = {claim for rule in fragment.attested for claim in rule.claims}
    claims = fragment.dossier.claims.values() if fragment.dossier else ()
    untold = [claim for claim in claims if claim.tests and claim.id not in cited]
    if not untold or donor.game is None:
        return {}
    bench = ClaimTester(rules_of(donor.game).clauses, donor.game)
    verdicts = {claim.id: bench.verdict(claim).verdict for claim in untold}
    return {claim: verdict == HOLDS for claim, verdict in verdicts.items() if verdict in (HOLDS, FAILS)}
