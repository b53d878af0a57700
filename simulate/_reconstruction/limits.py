"""The user's limits on the donors."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from simulate._reconstruction.donors import Donor
from simulate._reconstruction.fragment import Fragment
from simulate._reconstruction.similarity import Similarity
from tablesdsl._errors import TablesError
from tablesdsl._game import names as library_names
from tablesdsl._syntax import loosely
from tablesdsl._text import suggestion

GIVE_A_PLACE = 'Add a line such as: place "Novgorod" at 58.52, 31.27'
GIVE_A_DATE = "Add a line such as: date c. 1500-1599"


def without(donors: Sequence[Donor], excluded: Sequence[str]) -> list[Donor]:
    """A game of the library may be excluded even if it is no donor, so that a whole source can be named."""
    names = sorted({donor.ruleset.name for donor in donors})
    allowed, left_out = set(map(loosely, [*names, *library_names()])), set(map(loosely, excluded))
    for name in excluded:
        if loosely(name) not in allowed:
            raise TablesError(f"'{name}' is not among the donors, to be left out.{suggestion(name, names)}")
    kept = [donor for donor in donors if loosely(donor.ruleset.name) not in left_out]
    if donors and not kept:
        raise TablesError("no donor is left: all are excluded. Widen that limit, or name other donors.")
    return kept


@dataclass(frozen=True)
class Limits:
    """A donor whose place or date is unknown does not pass a limit on it."""

    exclude: tuple[str, ...] = ()
    within: int | None = None  # km
    before: int | None = None
    after: int | None = None
    nearest: int | None = None

    def apply(self, fragment: Fragment, measured: Mapping[Donor, Similarity]) -> dict[Donor, Similarity]:
        if fragment.place is None and (self.within is not None or self.nearest is not None):
            raise TablesError(
                f"donors cannot be limited by distance: {fragment.name} has no place with coordinates."
                f" {GIVE_A_PLACE}"
            )
        kept = dict(measured)
        for lacking, passing in self._tests(measured):
            kept = {donor: near for donor, near in kept.items() if donor in passing}
            if measured and not kept:
                raise TablesError(f"no donor is left: {lacking}. Widen that limit, or name other donors.")
        if self.nearest is None:
            return kept
        closest = sorted(kept, key=lambda donor: (kept[donor].km, kept[donor].years or 0))[: self.nearest]
        return {donor: near for donor, near in kept.items() if donor in closest}

    def _tests(self, measured: Mapping[Donor, Similarity]) -> Iterator[tuple[str, set[Donor]]]:
        """For each limit, what to say if no donor is left, and the donors that pass."""
        dates = {donor: donor.date for donor in measured if donor.date}
        km = {donor: near.km for donor, near in measured.items() if near.km is not None}
        if (year := self.before) is not None:
            yield f"none is known before {year}", {d for d, date in dates.items() if date.first < year}
        if (year := self.after) is not None:
            later = {d for d, date in dates.items() if date.last is None or date.last > year}
            yield f"none is known after {year}", later
        if self.nearest is not None:
            yield "none has a place with coordinates", set(km)
        if self.within is not None:
            yield f"none lies within {self.within:,} km", {d for d in km if km[d] <= self.within}
