"""The arithmetic of prediction: weighted votes of donors become chances, and the weights are fitted.

A donor's vote weighs exp(w . x), where x are its `DONOR_TERMS`. An answer's score is `power` times the log of
its share of the votes, plus `single_rules` times its `commonness`. A rule that no donor has scores `new_rule`
plus `novelty` times the log odds that a donor's rule is found in one source only. The chances are the softmax
of the scores.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

# Where each weight stands before any game is seen. These decide the matter only if the donors are few.
DONOR_TERMS = {
    "attested": 0.5,
    "absent": 0.0,
    "agreement": 0.5,
    "disagreement": -0.5,
    "years": -0.5,
    "km": 0.0,
    "source_size": -0.5,
}
PRIOR = {**DONOR_TERMS, "power": 1.0, "single_rules": 0.0, "new_rule": 0.0, "novelty": 1.0}
_SPREAD = 0.5  # the standard deviation of each weight about its prior
_TERMS = len(DONOR_TERMS)


@dataclass(frozen=True)
class Vote:
    """One topic, put to the donors for several cases at once. An axis of cases may have length 1."""

    terms: Floats  # case, donor, term
    voters: NDArray[np.bool_]  # case, donor
    answers: Floats  # donor, answer: 1 where the donor gives it
    commonness: Floats  # case, answer: the mean log share of the donors that have each of its rules
    novelty: Floats  # case

    def given(self, likeness: Floats) -> Vote:
        """The vote with each donor's agreement and disagreement in each case."""
        terms = np.empty((*likeness.shape[:2], _TERMS))
        terms[:] = self.terms
        terms[..., 2:4] = likeness
        return replace(self, terms=terms)

    def weights(self, fitted: Floats) -> Floats:
        """Each donor's share of the votes."""
        raw = np.exp(self.terms @ fitted[:_TERMS]) * self.voters
        shares: Floats = raw / np.maximum(raw.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        return shares

    def chances(self, fitted: Floats) -> Floats:
        """A row for each case, and a column for each answer. The last is for a rule that no donor has."""
        return self._chances(fitted, self.weights(fitted) @ self.answers)

    def loss(self, fitted: Floats, truth: NDArray[np.int64]) -> tuple[float, Floats]:
        """Minus the log likelihood of the true columns, and its gradient."""
        weights = self.weights(fitted)
        shares = weights @ self.answers
        error = self._chances(fitted, shares)
        cases = np.arange(len(truth))
        loss = -np.log(error[cases, truth]).sum()
        error[cases, truth] -= 1
        given, new, shares = error[:, :-1], error[:, -1], np.where(shares > 0, shares, 1)
        pull = fitted[_TERMS] * weights * ((given / shares) @ self.answers.T + new[:, None])
        rest = (given * np.log(shares)).sum(), (given * self.commonness).sum(), new.sum(), new @ self.novelty
        return float(loss), np.concatenate([np.tensordot(pull, self.terms, 2), rest])

    def _chances(self, fitted: Floats, shares: Floats) -> Floats:
        power, single_rules, new_rule, novelty = fitted[_TERMS:]
        odds = np.empty((len(shares), shares.shape[1] + 1))
        odds[:, :-1] = np.where(shares > 0, shares, 1) ** power * np.exp(single_rules * self.commonness)
        odds[:, :-1] *= shares > 0
        odds[:, -1] = np.exp(new_rule + novelty * self.novelty)
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances


def fit(trials: Sequence[tuple[Vote, NDArray[np.int64]]], repeats: int) -> Floats:
    """The likeliest weights, in the order of `PRIOR`. Each hidden topic is in the trials `repeats` times."""
    from scipy.optimize import minimize

    prior = np.array(list(PRIOR.values()))

    def objective(fitted: Floats) -> tuple[float, Floats]:
        pull = (fitted - prior) / _SPREAD**2
        losses = [vote.loss(fitted, truth) for vote, truth in trials]
        total = sum(loss for loss, _ in losses) / repeats + pull @ (fitted - prior) / 2
        return float(total), sum(gradient for _, gradient in losses) / repeats + pull

    best = minimize(objective, prior, jac=True, method="L-BFGS-B", bounds=[(-5, 5)] * len(prior)).x
    rounded: Floats = np.round(best, 2)  # so that the last digits of a processor decide no order
    return rounded
