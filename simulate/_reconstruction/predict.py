"""`simulate.predict`: a prediction as a table, with its reasons and its worth in words."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from simulate._reconstruction.answers import find_holes
from simulate._reconstruction.donors import LIBRARY, Donor, check_saved, gather, without
from simulate._reconstruction.drafts import Drafter
from simulate._reconstruction.fragment import Fragment, open_fragment
from simulate._reconstruction.prediction import Forecast, Guess, Predictor
from simulate._reconstruction.similarity import km_apart, years_apart
from simulate._reconstruction.training import fitted_to
from simulate._studies import one_or_more
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable, file_of, open_with_readings
from tablesdsl._text import counted, listing

NEW_RULE = "A rule that no donor has."
FEW_CASES = 100  # hidden topics: a fit to fewer stays near its starting weights
_COLUMNS = ("topic", "english", "chance", "donors", "text", "reasons")


def predict(
    fragment: Loadable,
    donors: Loadable | Iterable[Loadable] = LIBRARY,
    exclude: str | Iterable[str] = (),
    claims: bool = True,
) -> pd.DataFrame:
    """The chance of each answer to each unknown topic of a ruleset. No game is played.

    A row has the `topic`, the answer in `english`, its `chance`, its `donors`, the `text` that fills the
    topic in a file that extends the fragment, and the `reasons`. The last row of a topic is for a rule that
    no donor has. `donors` and `exclude` limit the fit too. `claims=False` leaves the dossier's claims unread.
    `.attrs` has the fitted `weights`, and any `warnings`.
    """
    if not isinstance(claims, bool):
        raise TablesError(f"claims must be True or False, not {claims!r}.")
    with _saved(open_fragment(fragment)) as known:
        if known.dossier and not claims:
            known = replace(known, dossier=replace(known.dossier, claims={}))
        offered, warnings = gather(known, one_or_more(donors))
        kept = without(offered, tuple(map(str, one_or_more(exclude))))
        predictor = Predictor(known, find_holes(known, kept, {}, warnings), fitted_to(tuple(kept)))
        table = prediction_table(predictor)
    table.attrs = {"weights": predictor.fit.weights, "warnings": [*warnings, *cautions(predictor)]}
    return table


@contextmanager
def _saved(fragment: Fragment) -> Iterator[Fragment]:
    """Answers are tried in a file that extends the fragment, so one that is only text needs a file."""
    if file_of(fragment.ruleset).folder is not None:
        check_saved(fragment)
        yield fragment
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "the-fragment.tables")
        path.write_text(fragment.ruleset.text, encoding="utf-8")
        yield replace(fragment, ruleset=open_with_readings(path)[0])


def prediction_table(predictor: Predictor) -> pd.DataFrame:
    """For each topic its answers, the likeliest first, and last the rule that no donor has."""
    drafter, caution = Drafter(predictor.fragment), "".join(f" {words}" for words in cautions(predictor))
    rows = []
    for forecast in predictor.forecasts:
        topic = forecast.topic
        for guess in forecast.guesses:
            names, text = [donor.name for donor in guess.donors], drafter.settled(guess.donors[0], topic)
            reasons = _for_answer(predictor, guess) + caution
            rows.append((topic, guess.answer.english, guess.chance, names, text, reasons))
        rows.append((topic, NEW_RULE, forecast.new, [], "", _for_new_rule(forecast) + caution))
    return pd.DataFrame(rows, columns=_COLUMNS)


def chance_text(chance: float) -> str:
    if chance >= 0.01:
        return f"{min(chance, 0.99):.0%}"
    return f"1 in {float(f'{1 / chance:.2g}'):,.0f}" if chance > 1e-9 else "next to none"


def cautions(predictor: Predictor) -> Iterator[str]:
    """What the chances are worth, where that is less than usual."""
    fragment, forecasts = predictor.fragment, predictor.forecasts
    if not (predictor.known or fragment.place or fragment.date):
        right = sum(forecast.guesses[0].chance for forecast in forecasts if forecast.guesses) / len(forecasts)
        yield (
            "With no place, date or known rule to go on, the chances say only how common each rule is among"
            f" the donors, and would be the same for any lost game. Expect {right:.0%} of the first answers"
            " to be right."
        )
    if predictor.fit.cases < FEW_CASES:
        yield (
            f"The donors are too few to calibrate the chances, which were fitted to"
            f" {counted(predictor.fit.cases, 'attested topic')}: take them as an order only."
        )


def _for_answer(predictor: Predictor, guess: Guess) -> str:
    answer, chief = guess.answer, guess.donors[0]
    games = sum(donor.contents.says(answer.topic) for donor in guess.donors)
    if answer.works:
        sources = f"{len(answer.works)} of {counted(answer.heard, 'source')}"
        support = f"Found in {counted(games, 'game')}, from {sources}."
    else:
        support = f"No source attests it: it is assumed or borrowed in {counted(len(guess.donors), 'game')}."
    lead = "The donor that counts most is" if guess.donors[1:] else "Its donor is"
    return f"{support} {lead} {chief.name}{_nearness(predictor, chief)}."


def _nearness(predictor: Predictor, donor: Donor) -> str:
    fragment, parts = predictor.fragment, []
    if shared := predictor.shared_with(donor):
        parts.append(f"which agrees in {listing(shared)}")
    elif predictor.known:
        parts.append("which agrees in nothing that is known")
    if (years := years_apart(fragment.date, donor.date)) is not None:
        assert fragment.date and donor.date
        when = "later" if donor.date.first > fragment.date.first else "earlier"
        parts.append(f"{counted(years, 'year')} {when}" if years else "of the same time")
    if (km := km_apart(fragment.place, donor.place)) is not None:
        parts.append(f"{km:,.0f} km away")
    return "".join(f", {part}" for part in parts)


def _for_new_rule(forecast: Forecast) -> str:
    if not forecast.guesses:
        return "No donor's answer fits what is known."
    if not forecast.heard:
        return "No donor attests an answer that fits."
    return (
        f"Of {counted(forecast.heard, 'donor')} with an attested answer that fits, {forecast.lone} would have"
        " been missed without their own source."
    )
