"""Turns donors into the model's terms, and fits it by hiding each donor's attested topics from the rest."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from simulate._reconstruction.content import RuleContent, topic_content
from simulate._reconstruction.donors import Donor, are_variants
from simulate._reconstruction.fragment import KnownGame
from simulate._reconstruction.model import DONOR_TERMS, PRIOR, Floats, Vote, fit
from simulate._reconstruction.similarity import km_apart, years_apart
from tablesdsl._ir import TOPICS

Flags: TypeAlias = NDArray[np.bool_]

FITTED_TOPICS = tuple(topic for topic in TOPICS if topic != "series")
_YEARS, _KM = 100, 300  # gaps much smaller than these count for nothing
_LEVELS = 3  # a topic is hidden with all the others known, with two, and with none


@dataclass(frozen=True)
class Fit:
    """The fitted weights, and the number of hidden topics on which they rest."""

    values: Floats
    cases: int

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(PRIOR, self.values.tolist(), strict=True))


class Poll:
    """What the donors say of one topic. `offers` has each donor's rules, or None if it lends none."""

    def __init__(
        self, topic: str, donors: Sequence[Donor], offers: Sequence[Sequence[RuleContent] | None]
    ) -> None:
        self.answers = _incidence([[] if rules is None else [topic_content(rules)] for rules in offers])
        self.lends: Flags = self.answers.sum(axis=1) > 0
        self._rules = _incidence(
            [[] if rules is None else [rule.content for rule in rules] or [None] for rules in offers]
        )
        self._works = _incidence([[donor.work] for donor in donors])
        self.attests = np.array([donor.contents.attests(topic) for donor in donors]) & self.lends
        self._absent = np.array([not donor.contents.topic(topic) for donor in donors]) & self.lends
        self.says: Flags = self.attests | self._absent

    def vote(self, voters: Flags, gaps: Floats) -> Vote:
        """The vote before any rule is known. `voters` has a row for each case. See `gaps_between`."""
        voters = voters & self.lends
        terms = np.zeros((*voters.shape, len(DONOR_TERMS)))
        terms[..., 0], terms[..., 1], terms[..., 4:6] = self.attests, self._absent, gaps
        terms[..., 6] = np.log(self._works @ self._works.sum(axis=0))
        shares = np.maximum(voters @ self._rules, 1) / np.maximum(voters.sum(axis=1, keepdims=True), 1)
        own = self._rules[self.answers.argmax(axis=0)]
        lone, heard = self.lone_rules(voters)
        novelty = np.log((lone + 1) / (heard - lone + 1))
        return Vote(terms, voters, self.answers, np.log(shares) @ own.T / own.sum(axis=1), novelty)

    def lone_rules(self, voters: Flags) -> tuple[Floats, Floats]:
        """Of the voters that attest the topic, how many have an answer that no other source has; and all."""
        works = (self.answers.T @ (voters[:, :, None] * self._works) > 0).sum(axis=2)
        attesting = (voters & self.attests).astype(float)
        return ((attesting @ self.answers) * (works == 1)).sum(axis=1), attesting.sum(axis=1)


def evidence_of(same: Flags, says: Flags) -> Floats:
    """One known fact, as each donor's agreement and disagreement. A rare fact that is shared counts more.

    The last axis of `same` is that of the donors. One that has no say neither agrees nor disagrees.
    """
    rarity = np.log((same.shape[-1] + 1) / (same.sum(axis=-1, keepdims=True) + 1))
    return np.stack([(same & says) * rarity, ~same & says], axis=-1)


def likeness_of(evidence: Floats, facts: int | NDArray[np.int64]) -> Floats:
    """From the sum of so many facts. A game's rules hang together, so each further one tells less."""
    scaled: Floats = 2 * evidence / np.sqrt(np.maximum(facts, 1))
    return scaled


def gaps_between(game: KnownGame, donors: Sequence[Donor]) -> Floats:
    """For each donor, its gaps in time and in space. One that is not known stands at the donors' median."""
    columns = []
    for gaps, unit in (
        ([years_apart(game.date, donor.date) for donor in donors], _YEARS),
        ([km_apart(game.place, donor.place) for donor in donors], _KM),
    ):
        usual = np.median([gap for gap in gaps if gap is not None] or [0])
        columns.append(np.log1p(np.array([usual if gap is None else gap for gap in gaps]) / unit))
    return np.stack(columns, axis=-1)


@lru_cache(maxsize=4)
def fitted_to(donors: tuple[Donor, ...]) -> Fit:
    """A hidden topic is sought only among games of other sources, and never among the game's own variants."""
    if not donors:  # as when every topic is pinned
        return Fit(np.array(list(PRIOR.values())), 0)
    polls = [
        Poll(topic, donors, [donor.contents.topic(topic) if donor.lends(topic) else None for donor in donors])
        for topic in FITTED_TOPICS
    ]
    strangers = np.array([[a.work != b.work and not are_variants(a, b) for b in donors] for a in donors])
    gaps = np.array([gaps_between(donor, donors) for donor in donors])
    evidence = np.array([evidence_of(poll.answers @ poll.answers.T > 0, poll.says) for poll in polls])
    given = np.array(
        [
            poll.lends & [d.contents.gives(t) for d in donors]
            for t, poll in zip(FITTED_TOPICS, polls, strict=True)
        ]
    )
    trials = []
    for hidden, poll in enumerate(polls):
        games = np.flatnonzero(poll.attests & (strangers & poll.lends).any(axis=1))
        if not games.size:
            continue
        known = np.concatenate([_known(given[:, game], hidden, donors[game].name) for game in games])
        cases = np.repeat(games, _LEVELS)
        summed = np.einsum("ct,tcdk->cdk", known, evidence[:, cases])
        likeness = likeness_of(summed, known.sum(axis=1)[:, None, None])
        vote = poll.vote(strangers[cases], gaps[cases]).given(likeness)
        truth = poll.answers[cases].argmax(axis=1)
        on_offer = (vote.voters @ poll.answers)[np.arange(len(cases)), truth] > 0
        trials.append((vote, np.where(on_offer, truth, poll.answers.shape[1])))
    return Fit(fit(trials, _LEVELS), sum(len(truth) for _, truth in trials) // _LEVELS)


def _known(given: Flags, hidden: int, game: str) -> Flags:
    """A row for each of the levels. The two topics are drawn by a lot that depends on the case alone."""
    others = [topic for topic in np.flatnonzero(given).tolist() if topic != hidden]
    known = np.zeros((_LEVELS, len(given)), dtype=bool)
    known[0, others] = True
    known[1, random.Random(f"{game} {hidden}").sample(others, min(2, len(others)))] = True
    return known


def _incidence(rows: Sequence[Iterable[Hashable]]) -> Floats:
    """A column for each thing, in the order in which they first occur, with 1 in the rows that have it."""
    columns: dict[Hashable, int] = {}
    places = [[columns.setdefault(thing, len(columns)) for thing in row] for row in rows]
    table = np.zeros((len(rows), len(columns)))
    for row, own in zip(table, places, strict=True):
        row[own] = 1
    return table
