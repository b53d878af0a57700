"""A fragment's doubts as one ruleset: each hole is a reading, whose options are its likely answers."""

from __future__ import annotations

import math
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from simulate._reconstruction import faults
from simulate._reconstruction.drafts import Drafter
from simulate._reconstruction.predict import chance_text
from simulate._reconstruction.prediction import Forecast, Predictor
from simulate._reconstruction.scores import Loan
from tablesdsl._english import plain
from tablesdsl._errors import TablesError
from tablesdsl._game import scope_of
from tablesdsl._text import listing

MOST_VARIANTS = 5_000  # which a sweep plays whole
_LIKELY = 0.03  # the least chance of a third or later option
_MOST_OPTIONS = 6
_NAMED = 3  # donors in an option's own words. The rest are in a comment.
_INTERLOCKING = ("equipment", "routes", "setup", "opening")  # where one answer can rule out another


def likely_answers(predictor: Predictor, best: Sequence[Loan]) -> list[list[Loan]]:
    """For each hole: the best candidate's answer, its chief rival, and others as far as there is room."""
    options = [[loan] for loan in best]
    rivals = [
        (place, guess)
        for place, (forecast, hole) in enumerate(zip(predictor.forecasts, predictor.holes, strict=True))
        for guess in forecast.guesses
        if not hole.pinned and best[place].donor not in guess.donors
    ]
    rivals.sort(key=lambda rival: -round(rival[1].chance, 12))
    for most, least in ((2, 0.0), (_MOST_OPTIONS, _LIKELY)):
        for place, guess in list(rivals):
            count, loan = len(options[place]), Loan(guess.answer, guess.donors[0])
            variants = math.prod(map(len, options)) // count * (count + 1)
            if count < most and guess.chance >= least and variants <= MOST_VARIANTS:
                rivals.remove((place, guess))
                if _fits(predictor, options, place, loan):
                    options[place].append(loan)
    return options


def _fits(predictor: Predictor, options: Sequence[Sequence[Loan]], place: int, loan: Loan) -> bool:
    """Whether it makes a game with the defaults, and compiles with each option that could rule it out."""
    fragment, drafter = predictor.fragment, Drafter(predictor.fragment)
    loans = [loan if index == place else taken[0] for index, taken in enumerate(options)]
    try:
        game = drafter.ruleset(loans).game()
        for index, taken in enumerate(options):
            if index != place and {loan.answer.topic, taken[0].answer.topic} <= {*_INTERLOCKING}:
                for other in taken[1:]:
                    drafter.ruleset([*loans[:index], other, *loans[index + 1 :]]).game()
    except TablesError:
        return False
    return not (faults.unmet_claim(fragment, game) or faults.why_incompatible(fragment, game))


def doubts_text(predictor: Predictor, options: Sequence[Sequence[Loan]], drafter: Drafter) -> str:
    title = _quotable(predictor.fragment.ruleset.title)
    lines = [
        f"# Conjectures: no option below is attested for {title}. The defaults make the first candidate.",
        f'game "{title}, with its doubts"',
        *drafter.heading(),
    ]
    for forecast, loans in zip(predictor.forecasts, options, strict=True):
        lines += ["", *_reading(predictor, forecast, loans, drafter)]
    return "\n".join([*lines, ""])


def _reading(
    predictor: Predictor, forecast: Forecast, loans: Sequence[Loan], drafter: Drafter
) -> Iterator[str]:
    topic, ruleset = forecast.topic, predictor.fragment.ruleset
    if len(loans) == 1:
        yield drafter.settled(loans[0].donor, topic)
        return
    guesses = [next((g for g in forecast.guesses if loan.donor in g.donors), None) for loan in loans]
    rest = 1 - sum(guess.chance for guess in guesses if guess)
    question = f"What of the {plain(topic)}? The chance that it was none of these is {chance_text(rest)}."
    yield f"topic {topic} {{"
    taken = {*scope_of(ruleset).readings, *scope_of(ruleset).definitions, *ruleset.readings}
    yield f'  reading {_unused(topic, taken)} "{question}" {{'
    values: set[str] = set()
    for loan, guess in zip(loans, guesses, strict=True):
        values.add(value := _unused(_as_name(loan.donor.ruleset.name), values))
        names = [loan.donor.name, *(d.name for d in (guess.donors if guess else ()) if d is not loan.donor)]
        chief = [*names[:_NAMED], f"{len(names) - _NAMED} more"] if names[_NAMED + 1 :] else names
        gist, chance = loan.answer.gist[:1].upper() + loan.answer.gist[1:], guess.chance if guess else 0
        words = _quotable(f"{gist} ({chance_text(chance)}), as in {listing(chief)}.")
        yield f'    option {value} "{words}"'
        if chief != names:
            remark = _quotable(f"Also in {listing(names[_NAMED:])}.")
            yield from (f"      # {line}" for line in textwrap.wrap(remark, 100, break_on_hyphens=False))
        yield f"      {drafter.taken(loan.donor, topic)}"
    yield "  }\n}"


def _as_name(game: str) -> str:
    letters = unicodedata.normalize("NFKD", game).encode("ascii", "ignore").decode().lower()
    return "as_" + (re.sub(r"[^a-z0-9]+", "_", letters).strip("_")[:40] or "donor")


def _unused(name: str, taken: set[str]) -> str:
    return next(one for n in range(1, len(taken) + 2) if (one := name + f"_{n}" * (n > 1)) not in taken)


def _quotable(text: str) -> str:
    return re.sub(r'["“”„«»]', "'", " ".join(text.split()))
