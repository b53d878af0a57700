"""A finished reconstruction, ours or one that others have published, with its scores and its play."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simulate._reconstruction.donors import Donor, library_donor, library_rulesets
from simulate._reconstruction.fragment import Fragment
from simulate._reconstruction.ranking import Standing
from simulate._reconstruction.scores import Loan, donor_scores, mean_of, parsimony
from simulate._reconstruction.screening import Screen
from simulate._reconstruction.similarity import Similarity, measure
from simulate._stats import UNKNOWN, Estimate, Summary
from simulate._studies import row_of
from tablesdsl import Ruleset
from tablesdsl._document import EqualByContent
from tablesdsl._dossier import ClaimVerdict, dossier_of
from tablesdsl._game import rules_of

METRICS = ("completion", "white_share", "first_share", "turns", "hits")


@dataclass(eq=False, repr=False)
class ScoredRuleset(EqualByContent):
    """What our candidates and the published reconstructions can both be asked."""

    ruleset: Ruleset
    scores: dict[str, float | None]
    summary: Summary
    _lent: Sequence[tuple[Donor, Similarity]]  # once for each topic that the donor lends to
    _claims: Sequence[ClaimVerdict]

    @property
    def name(self) -> str:
        return self.ruleset.name

    @property
    def donors(self) -> tuple[str, ...]:
        """The one that lends most first."""
        names = [donor.name for donor, _ in self._lent]
        return tuple(sorted(dict.fromkeys(names), key=lambda name: -names.count(name)))

    @property
    def later_donors(self) -> tuple[str, ...]:
        """The donors that are known only from after the game's time."""
        later = {donor.name for donor, near in self._lent if near.later}
        return tuple(name for name in self.donors if name in later)

    @property
    def claims(self) -> dict[str, str]:
        return {verdict.claim.id: verdict.verdict for verdict in self._claims}

    @property
    def marks(self) -> str:
        """What is amiss in its play, in a few words."""
        kinds = (verdict for verdict in self.summary.verdicts if verdict.kind != "unreached_ending")
        return "; ".join(dict.fromkeys(verdict.title.lower() for verdict in kinds))

    def _content(self) -> object:
        return self._to_dict()

    def __repr__(self) -> str:
        return f"<{self.name}, from {', '.join(self.donors)}>"

    @property
    def choices(self) -> Estimate:
        counted = self.summary.with_choices
        return counted["real_choices"] if counted else UNKNOWN

    def mean(self, what: str) -> float | None:
        return mean_of(getattr(near, what) for _, near in self._lent)

    def _row(self) -> dict[str, Any]:
        row: dict[str, Any] = {"ruleset": self.name, "donors": " ".join(self.donors), **self.scores}
        row |= {
            "km": self.mean("km"),
            "years": self.mean("years"),
            "later_donors": " ".join(self.later_donors),
        }
        figures = row_of(self.summary, METRICS)
        del figures["playable"]  # which holds lopsidedness against a game, as the funnel does not
        choices = self.choices
        figures |= {
            "real_choices": choices.value,
            "real_choices.low": choices.low,
            "real_choices.high": choices.high,
        }
        return row | figures

    def _to_dict(self) -> dict[str, Any]:
        return {
            "ruleset": self.name,
            "donors": list(self.donors),
            "later_donors": list(self.later_donors),
            "km": self.mean("km"),
            "years": self.mean("years"),
            "scores": self.scores,
            "claims": self.claims,
            "real_choices": self.choices.value,
            "play": self.summary.to_dict(),
        }


@dataclass(eq=False, repr=False)
class Candidate(ScoredRuleset):
    """`.ruleset` goes wherever a ruleset does. A score that is not known is None."""

    loans: Sequence[Loan]
    standing: Standing
    chance: float  # that every borrowed topic is right
    same_as: tuple[str, ...]  # donors whose rules are these from first to last
    path: str | None = None  # once it is written

    @property
    def borrowed(self) -> dict[str, str]:
        """The donor of each topic."""
        return {loan.answer.topic: loan.donor.name for loan in self.loans}

    @property
    def unbeaten(self) -> bool:
        """Whether no playable candidate that was examined is as good on every score, and better on one."""
        return self.standing.unbeaten

    def _row(self) -> dict[str, Any]:
        borrowed = {f"topic.{topic}": donor for topic, donor in self.borrowed.items()}
        return super()._row() | self._order() | borrowed

    def _to_dict(self) -> dict[str, Any]:
        own = {"path": self.path, "borrowed": self.borrowed, "same_as": list(self.same_as)}
        return super()._to_dict() | own | self._order() | {"text": self.ruleset.text}

    def _order(self) -> dict[str, Any]:
        return {
            "chance": self.chance,
            "marks": self.marks,
            "unbeaten": self.unbeaten,
            "best_place": self.standing.best,
            "worst_place": self.standing.worst,
        }


@dataclass(eq=False, repr=False)
class PublishedReconstruction(ScoredRuleset):
    """A reconstruction of the same game that is in the library. `fault` is why our funnel would drop it."""

    fault: str | None

    def _row(self) -> dict[str, Any]:
        published = {f"published.{name}": figure for name, figure in self.ruleset.published.items()}
        return super()._row() | published | {"fault": self.fault}

    def _to_dict(self) -> dict[str, Any]:
        return super()._to_dict() | {"published": self.ruleset.published, "fault": self.fault}


def earlier_reconstructions(
    fragment: Fragment, cultural: Mapping[str, float], screen: Screen
) -> list[PublishedReconstruction]:
    """Those that cite the fragment's dossier, put to the same tests and scored by the same formulas."""
    shelf = {ruleset.name: ruleset for ruleset in library_rulesets()}
    games = [ruleset.game() for ruleset in shelf.values() if _reconstructs(ruleset, fragment)]
    faults = {index: reason for index, (_, reason) in screen.sift(games)[1].items()}
    results = zip(games, screen.figures(games), screen.claims(games), strict=True)
    found = []
    for index, (game, summary, claims) in enumerate(results):
        loans = dict.fromkeys((rule.topic, rule.provenance.donor) for rule in rules_of(game).rules)
        donors = [library_donor(shelf[name]) for _, name in loans if name in shelf]
        near = {donor: measure(fragment, donor, cultural) for donor in dict.fromkeys(donors)}
        lent = [(donor, near[donor]) for donor in donors]
        scores = donor_scores([nearness for _, nearness in lent])
        scores["parsimony"] = parsimony(len(near), len(fragment.holes)) if donors else None
        found.append(PublishedReconstruction(game.ruleset, scores, summary, lent, claims, faults.get(index)))
    return found


def _reconstructs(ruleset: Ruleset, fragment: Fragment) -> bool:
    if fragment.dossier is None or ruleset.state != "reconstruction" or not ruleset.playable:
        return False
    dossier = dossier_of(ruleset)
    return dossier is not None and dossier.path == fragment.dossier.path
