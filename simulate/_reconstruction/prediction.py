"""The fitted model applied to one fragment: the chance of each answer, and of each combination of answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulate._reconstruction.answers import Answer, Hole
from simulate._reconstruction.content import topic_content
from simulate._reconstruction.donors import Donor
from simulate._reconstruction.faults import why_impossible
from simulate._reconstruction.fragment import Fragment
from simulate._reconstruction.model import Floats, Vote
from simulate._reconstruction.similarity import claims_met
from simulate._reconstruction.training import (
    FITTED_TOPICS,
    Fit,
    Flags,
    Poll,
    evidence_of,
    gaps_between,
    likeness_of,
)
from tablesdsl._english import plain


@dataclass(frozen=True, eq=False)
class Guess:
    """An answer with its chance. Its `donors` are in order: those that attest it first, by their votes."""

    answer: Answer
    chance: float
    donors: tuple[Donor, ...]


@dataclass(frozen=True, eq=False)
class Forecast:
    """The possible answers to one topic, the likeliest first, and the chance of a rule that no donor has.

    Of the `heard` donors that attest the topic, `lone` have an answer that no other source has.
    """

    topic: str
    guesses: tuple[Guess, ...]
    new: float
    lone: int
    heard: int

    def chance_of(self, donor: Donor) -> float:
        """That of the donor's answer."""
        return next((guess.chance for guess in self.guesses if donor in guess.donors), 0.0)


@dataclass(frozen=True)
class _Fact:
    """Something known of the fragment: which donors have it too, and which have a say in the matter."""

    name: str
    same: Flags
    says: Flags


class Predictor:
    """A fitted model applied to one fragment's unknown topics."""

    def __init__(self, fragment: Fragment, holes: Sequence[Hole], fit: Fit) -> None:
        self.fragment, self.holes, self.fit = fragment, holes, fit
        lenders = (donor for hole in holes for answer in hole.answers for donor in answer.donors)
        self._donors = sorted(dict.fromkeys(lenders), key=lambda donor: donor.name)
        self._facts = [*self._known_topics(), *self._known_claims()]
        self._evidence = np.zeros((len(self._donors), 2))
        for fact in self._facts:
            self._evidence += evidence_of(fact.same, fact.says)
        gaps = gaps_between(fragment, self._donors)
        self._polls: list[Poll] = []
        self._votes: list[Vote] = []  # before any evidence
        for hole in holes:
            rules = {donor: answer.rules for answer in hole.answers for donor in answer.donors}
            poll = Poll(hole.topic, self._donors, [rules.get(donor) for donor in self._donors])
            possible = {d for a in hole.answers if not why_impossible(fragment, a) for d in a.donors}
            self._polls.append(poll)
            self._votes.append(poll.vote(np.array([[donor in possible for donor in self._donors]]), gaps))

    @property
    def known(self) -> list[str]:
        """The topics and claims that count as evidence."""
        return [fact.name for fact in self._facts]

    def shared_with(self, donor: Donor) -> list[str]:
        place = self._donors.index(donor)
        return [fact.name for fact in self._facts if fact.same[place] and fact.says[place]]

    @cached_property
    def forecasts(self) -> list[Forecast]:
        """One for each hole, from what is known alone."""
        return [self._forecast(place) for place in range(len(self.holes))]

    def chances(self, choices: Sequence[Sequence[int]]) -> Floats:
        """For each way to fill every hole, the chance that all of it is right, if the pinned topics are.

        The holes are filled in turn, and each answer is evidence for those that follow.
        """
        chosen = np.array(choices)
        # Ways that begin alike share a row of the evidence.
        evidence, rows, product = self._evidence[None], np.zeros(len(chosen), int), np.ones(len(chosen))
        order = sorted(range(len(self.holes)), key=lambda place: not self.holes[place].pinned)
        for filled, place in enumerate(order):
            columns, added = self._columns[place][chosen[:, place]], self._if_filled[place]
            if not self.holes[place].pinned:
                product *= self._vote(place, evidence, filled).chances(self.fit.values)[rows, columns]
            pairs, rows = np.unique(rows * len(added) + columns, return_inverse=True)
            evidence = evidence[pairs // len(added)] + added[pairs % len(added)]
        return product

    def doubt_removed(self) -> dict[str, float]:
        """For each open hole, the share of the entropy of them all that its answer is expected to remove."""
        places = [place for place, hole in enumerate(self.holes) if not hole.pinned]
        before = {p: self._vote(p, self._evidence[None]).chances(self.fit.values)[0] for p in places}
        doubts = {place: float(_entropy(chances)) for place, chances in before.items()}
        removed, whole = {}, sum(doubts.values())
        for told in places:
            evidence, gain = self._evidence + self._if_filled[told], doubts[told]
            for other in (place for place in places if place != told):
                after = _entropy(self._vote(other, evidence, 1).chances(self.fit.values))
                gain += float(before[told][:-1] @ (doubts[other] - after))
            removed[self.holes[told].topic] = gain / whole if whole else 0.0
        return removed

    def _forecast(self, place: int) -> Forecast:
        poll, vote = self._polls[place], self._vote(place, self._evidence[None])
        chances = vote.chances(self.fit.values)[0]
        standing = zip(poll.says, vote.weights(self.fit.values)[0].round(12), strict=True)
        rank = dict(zip(self._donors, standing, strict=True))
        guesses = [
            Guess(answer, chance, tuple(sorted(answer.donors, key=rank.__getitem__, reverse=True)))
            for answer in self.holes[place].answers
            if (chance := float(chances[self._column(place, answer)]))
        ]
        guesses.sort(key=lambda guess: -round(guess.chance, 12))
        lone, heard = (int(counts[0]) for counts in poll.lone_rules(vote.voters))
        return Forecast(self.holes[place].topic, tuple(guesses), float(chances[-1]), lone, heard)

    def _vote(self, place: int, evidence: Floats, filled: int = 0) -> Vote:
        return self._votes[place].given(likeness_of(evidence, len(self._facts) + filled))

    @cached_property
    def _if_filled(self) -> list[Floats]:
        """For each hole, the evidence that each answer would add."""
        return [evidence_of(poll.answers.T > 0, poll.says) for poll in self._polls]

    @cached_property
    def _columns(self) -> list[np.typing.NDArray[np.int64]]:
        return [
            np.array([self._column(place, answer) for answer in hole.choices])
            for place, hole in enumerate(self.holes)
        ]

    def _column(self, place: int, answer: Answer) -> int:
        return int(self._polls[place].answers[self._donors.index(answer.donors[0])].argmax())

    def _known_topics(self) -> Iterator[_Fact]:
        """Where a topic is partly known, a donor agrees if it has all the rules that are."""
        contents, theirs = self.fragment.contents, [donor.contents for donor in self._donors]
        for topic in filter(contents.gives, FITTED_TOPICS):
            if not (contents.topic(topic) or self.fragment.is_whole):
                continue
            if topic in contents.holes:
                ours = {rule.content for rule in contents.topic(topic) if not rule.assumed}
                same = [ours <= {rule.content for rule in other.topic(topic)} for other in theirs]
            else:
                content = topic_content(contents.topic(topic))
                same = [topic_content(other.topic(topic)) == content for other in theirs]
            lends = np.array([donor.lends(topic) for donor in self._donors])
            yield _Fact(plain(topic), lends & same, lends & [other.says(topic) for other in theirs])

    def _known_claims(self) -> Iterator[_Fact]:
        """Those that tell the donors apart."""
        met = [claims_met(self.fragment, donor) for donor in self._donors]
        for claim in dict.fromkeys(claim for verdicts in met for claim in verdicts):
            same = np.array([verdicts.get(claim, False) for verdicts in met])
            says = np.array([claim in verdicts for verdicts in met])
            if same.any() and (says & ~same).any():
                yield _Fact(f"claim {claim}", same, says)


def _entropy(chances: Floats) -> Floats:
    entropy: Floats = -(chances * np.log2(np.where(chances > 0, chances, 1))).sum(axis=-1)
    return entropy
