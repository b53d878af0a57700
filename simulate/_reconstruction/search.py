"""Offers combinations of answers, best first, without ever listing them all."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from simulate._reconstruction.answers import Answer, Hole
from simulate._reconstruction.donors import Donor
from simulate._reconstruction.prediction import Predictor
from simulate._reconstruction.scores import Loan, Scorer

Choice: TypeAlias = tuple[int, ...]  # for each hole, the index of an answer

_TRIES = 3  # of one outline, before its other details wait behind the outlines that are still untried
_LOOKS = 200  # combinations that may be weighed and put off for each that is offered


@dataclass(frozen=True, eq=False)
class Combination:
    """One answer for each unknown topic, with its score."""

    choice: Choice
    loans: tuple[Loan, ...]
    combined: float
    key: float  # by which it is ranked: its chance, or else its combined score

    @property
    def outline(self) -> tuple[Hashable, ...]:
        return _outline(loan.answer for loan in self.loans)

    @property
    def order(self) -> tuple[float, Choice]:
        return -self.key, self.choice


class CombinationSearch:
    """Starts from each donor's own answers, and goes on to the combinations that differ in one topic.

    The best combinations mostly differ in trifles. So once an outline has given a game, its other
    combinations are put off until nothing else is left.
    """

    def __init__(
        self,
        holes: Sequence[Hole],
        scorer: Scorer,
        most_donors: int | None,
        predictor: Predictor | None = None,
    ) -> None:
        """It goes by the `predictor`'s chances, or without one by the combined score."""
        self._predictor = predictor
        prefers_sources = predictor is not None and most_donors is None
        self._lenders = [
            [_attesting(a) if prefers_sources else a.donors for a in hole.choices] for hole in holes
        ]
        self._holes, self._scorer, self._most = holes, scorer, most_donors or len(holes)
        self._worth = {donor: scorer.worth(donor) for donor in scorer.nearness}
        self._donors = sorted(self._worth, key=lambda donor: -self._worth[donor])
        self._lent = [
            {donor: index for index, answer in enumerate(hole.choices) for donor in answer.donors}
            for hole in holes
        ]
        self._waiting: list[tuple[float, Choice]] = []
        self._put_off: list[tuple[float, Choice]] = []
        self._hopes: dict[Choice, float] = {}
        self._weighed: set[Choice] = set()
        self._tries: Counter[Hashable] = Counter()
        starts = dict.fromkeys(choice for donor in self._donors for choice in self._starts(donor))
        if predictor:
            self._hope_by_chance(predictor, [*starts, _likeliest(predictor)])
        for choice in () if predictor else starts:
            if combination := self._credit(choice):
                self._hope_for(choice, combination.combined)

    def take(self, count: int) -> list[Combination]:
        """Up to `count` combinations; none when there are no more. Tell `found` which of them are games."""
        taken: dict[Hashable, Combination] = {}
        for _ in range(count * _LOOKS):
            if len(taken) == count or not self._waiting:
                break
            choice = heapq.heappop(self._waiting)[1]
            if choice in self._weighed:
                continue
            self._weighed.add(choice)
            outline = _outline(hole.choices[index] for hole, index in zip(self._holes, choice, strict=True))
            if outline in taken or self._tries[outline] >= _TRIES:  # its turn comes if the others fail
                self._postpone(choice)
            elif combination := self._credit(choice):
                taken[outline] = combination
                self._tries[outline] += 1
                self._go_on_from(combination)
        return list(taken.values()) or self._resume(count)

    def found(self, combination: Combination) -> None:
        self._tries[combination.outline] = _TRIES

    def _resume(self, count: int) -> list[Combination]:
        resumed: list[Combination] = []
        while self._put_off and len(resumed) < count:
            if combination := self._credit(heapq.heappop(self._put_off)[1]):
                self._go_on_from(combination)
                resumed.append(combination)
        return resumed

    def _postpone(self, choice: Choice) -> None:
        """Most are never taken up again, so their donors are chosen only if the order depends on them."""
        if self._predictor:
            heapq.heappush(self._put_off, (-self._hopes[choice], choice))
        elif combination := self._credit(choice):
            heapq.heappush(self._put_off, combination.order)

    def _starts(self, donor: Donor) -> Iterable[Choice]:
        """The donor's own answers; where it has none, those of each other donor in turn."""
        is_whole = all(donor in lent or len(lent) == 1 for lent in self._lent)
        return dict.fromkeys(
            tuple(lent.get(donor, lent.get(other, 0)) for lent in self._lent)
            for other in ([donor] if is_whole else self._donors)
        )

    def _hope_for(self, choice: Choice, combined: float) -> None:
        if choice not in self._weighed and combined > self._hopes.get(choice, -1.0):
            self._hopes[choice] = combined
            heapq.heappush(self._waiting, (-combined, choice))

    def _hope_by_chance(self, predictor: Predictor, choices: Iterable[Choice]) -> None:
        if new := [choice for choice in dict.fromkeys(choices) if choice not in self._hopes]:
            for choice, chance in zip(new, predictor.chances(new).tolist(), strict=True):
                self._hope_for(choice, float(f"{chance:.9g}"))

    def _go_on_from(self, combination: Combination) -> None:
        """Queues each neighbour by its chance, or by its score if the other topics keep their donors."""
        if self._predictor:
            own = combination.choice
            neighbours = (
                (*own[:place], index, *own[place + 1 :])
                for place, hole in enumerate(self._holes)
                for index in range(len(hole.choices))
            )
            self._hope_by_chance(self._predictor, neighbours)
            return
        weights, worth, topics = self._scorer.weights, self._worth, len(self._holes)
        lenders = Counter(loan.donor for loan in combination.loans)
        for place, (hole, old) in enumerate(zip(self._holes, combination.loans, strict=True)):
            others = lenders - Counter([old.donor])
            price = {donor: worth[donor] - weights["parsimony"] * (donor not in others) for donor in worth}
            lost = price[old.donor] + weights["support"] * old.answer.support
            for index, answer in enumerate(hole.choices):
                gained = max(price[donor] for donor in answer.donors) + weights["support"] * answer.support
                choice = (*combination.choice[:place], index, *combination.choice[place + 1 :])
                self._hope_for(choice, round(combination.combined + (gained - lost) / topics, 12))

    def _credit(self, choice: Choice) -> Combination | None:
        """Gives each answer the donor that makes the combined score highest. None if it takes too many.

        Donors come nearest first, so one that is used at all takes every open topic that it can.
        """
        cost, whole = self._scorer.weights["parsimony"], (1 << len(choice)) - 1
        best: dict[tuple[int, int], tuple[float, tuple[Donor, ...]]] = {(0, 0): (0.0, ())}
        for donor, topics in self._useful(choice):
            worth = self._worth[donor]
            for (covered, count), (value, donors) in list(best.items()):
                if (new := topics & ~covered) and count < self._most:
                    offer = round(value + worth * new.bit_count() - cost, 12)
                    state = (covered | new, count + 1)
                    if state not in best or offer > best[state][0]:
                        best[state] = offer, (*donors, donor)
        complete = [found for (covered, _), found in best.items() if covered == whole]
        if not complete:
            return None
        _, donors = max(complete, key=lambda found: (found[0], -len(found[1])))
        loans = tuple(
            Loan(hole.choices[index], next(donor for donor in donors if donor in lenders[index]))
            for hole, lenders, index in zip(self._holes, self._lenders, choice, strict=True)
        )
        combined = self._scorer.combined(loans)
        return Combination(choice, loans, combined, self._hopes[choice] if self._predictor else combined)

    def _useful(self, choice: Choice) -> list[tuple[Donor, int]]:
        """Each donor with the topics that it can lend, as bits, unless a nearer one can lend them all."""
        masks = dict.fromkeys(self._donors, 0)
        for place, (lenders, index) in enumerate(zip(self._lenders, choice, strict=True)):
            for donor in lenders[index]:
                masks[donor] |= 1 << place
        useful: list[tuple[Donor, int]] = []
        for donor, mask in masks.items():
            if mask and all(mask & ~nearer for _, nearer in useful):
                useful.append((donor, mask))
        return useful


def _outline(answers: Iterable[Answer]) -> tuple[Hashable, ...]:
    return tuple(answer.outline for answer in answers)


def _attesting(answer: Answer) -> tuple[Donor, ...]:
    """The donors whose sources give the answer; all, if none does."""
    return tuple(donor for donor in answer.donors if donor.contents.says(answer.topic)) or answer.donors


def _likeliest(predictor: Predictor) -> Choice:
    """Each topic's first answer, whether or not they go together."""
    return tuple(
        hole.choices.index(forecast.guesses[0].answer) if forecast.guesses and not hole.pinned else 0
        for hole, forecast in zip(predictor.holes, predictor.forecasts, strict=True)
    )
