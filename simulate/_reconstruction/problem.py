"""All that is settled before the search begins: the fragment, its donors, their answers and the weights."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from simulate._reconstruction.answers import Hole, find_holes
from simulate._reconstruction.cultural import Figures, cultural_figures, name_key
from simulate._reconstruction.donors import Donor, check_saved, gather, named_donor, path_of, without
from simulate._reconstruction.fragment import Fragment, open_fragment, topics_text
from simulate._reconstruction.predict import cautions
from simulate._reconstruction.prediction import Predictor
from simulate._reconstruction.scores import Scorer, checked_weights
from simulate._reconstruction.similarity import Similarity, measure
from simulate._reconstruction.training import fitted_to
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable, names
from tablesdsl._text import listing, suggestion

_GIVE_A_PLACE = 'Add a line such as: place "Novgorod" at 58.52, 31.27'
_GIVE_A_DATE = "Add a line such as: date c. 1500-1599"


@dataclass(frozen=True)
class Limits:
    """The user's limits on the donors. One whose place or date is unknown does not pass a limit on it."""

    exclude: tuple[str, ...] = ()
    within: int | None = None  # km
    before: int | None = None
    after: int | None = None
    nearest: int | None = None

    def apply(self, fragment: Fragment, measured: Mapping[Donor, Similarity]) -> dict[Donor, Similarity]:
        if fragment.place is None and (self.within is not None or self.nearest is not None):
            raise TablesError(
                f"donors cannot be limited by distance: {fragment.name} has no place with coordinates."
                f" {_GIVE_A_PLACE}"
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


@dataclass(frozen=True, eq=False)
class Problem:
    """A fragment, with the answers on offer for each of its unknown topics."""

    fragment: Fragment
    holes: Sequence[Hole]
    scorer: Scorer
    predictor: Predictor
    by_chance: bool  # or else by the weighted scores, with their stricter tests of play
    cultural: Mapping[str, float]
    cultural_credit: str
    warnings: Sequence[str]
    offered: Sequence[Donor]  # before any limit
    pins: Mapping[str, Donor]


def prepare(
    source: Loadable,
    sources: Iterable[Loadable],
    limits: Limits,
    pin: Mapping[str, Loadable] | None,
    cultural: Figures | None,
    weights: Mapping[str, float] | None,
) -> Problem:
    fragment = open_fragment(source)
    check_saved(fragment)
    wanted = checked_weights(weights)
    offered, warnings = gather(fragment, sources)
    games = [*names(), *(donor.ruleset.name for donor in offered)]
    figures, credit = cultural_figures(fragment.dossier, cultural, games)
    kept = without(offered, limits.exclude)
    nearness = limits.apply(fragment, {donor: measure(fragment, donor, figures) for donor in kept})
    pins = _pins(fragment, pin, offered)
    holes = find_holes(fragment, list(nearness), pins, warnings)
    nearness |= {donor: measure(fragment, donor, figures) for donor in pins.values() if donor not in nearness}
    lenders = {donor for hole in holes for answer in hole.answers for donor in answer.donors}
    scorer = Scorer.of({donor: near for donor, near in nearness.items() if donor in lenders}, wanted)
    warnings += _blanks(fragment, scorer)
    known = set(map(name_key, [*games, *(donor.ruleset.name for donor in pins.values())]))
    if cultural is not None and (strange := sorted(name for name in figures if name_key(name) not in known)):
        warnings.append(f"Cultural figures are given for games that are not known here: {listing(strange)}.")
    predictor = Predictor(fragment, holes, fitted_to(tuple(kept)))
    by_chance = weights is None
    warnings += cautions(predictor) if by_chance else ()
    if by_chance and cultural is not None:
        warnings.append("Cultural figures do not enter the chances. To rank by them, give --weights too.")
    return Problem(fragment, holes, scorer, predictor, by_chance, figures, credit, warnings, offered, pins)


def _pins(
    fragment: Fragment, given: Mapping[str, Loadable] | None, offered: Sequence[Donor]
) -> dict[str, Donor]:
    """A pinned donor is exempt from the limits."""
    if not isinstance(given, Mapping | None):
        raise TablesError(f"pin must be a table of topics and donors, not {given!r}.")
    by_name = {donor.name: donor for donor in offered}
    pins: dict[str, Donor] = {}
    for asked, source in (given or {}).items():
        topic = re.sub(r"[ -]", "_", str(asked).strip().casefold())
        if topic not in fragment.holes:
            near = (
                suggestion(topic, fragment.holes) or f" Its unknown topics are {topics_text(fragment.holes)}."
            )
            raise TablesError(f"{fragment.name} has no unknown topic '{asked}' to pin.{near}")
        donor = (by_name.get(source) if isinstance(source, str) else None) or named_donor(fragment, source)
        rival = by_name.setdefault(donor.name, donor)
        if path_of(rival.ruleset).resolve() == path_of(donor.ruleset).resolve():
            donor = rival
        if pins.setdefault(topic, donor) is not donor:
            raise TablesError("a topic is pinned to two donors: keep one.")
    return pins


def _blanks(fragment: Fragment, scorer: Scorer) -> Iterator[str]:
    if fragment.place is None:
        yield f"{fragment.name} has no coordinates, so the geographical score is blank. {_GIVE_A_PLACE}"
    elif unplaced := [donor.name for donor in scorer.nearness if donor.place is None]:
        yield f"No place with coordinates is given for {listing(unplaced)}. {_GIVE_A_PLACE}"
    if fragment.date is None:
        yield f"{fragment.name} has no date, so the temporal score is blank. {_GIVE_A_DATE}"
    elif undated := [donor.name for donor in scorer.nearness if not (donor.date or donor.is_proposal)]:
        yield f"No date is given for {listing(undated)}. {_GIVE_A_DATE}"
