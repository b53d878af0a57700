"""`simulate.predict`."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from simulate._reconstruction.answers import find_holes
from simulate._reconstruction.donors import LIBRARY, check_saved, gather
from simulate._reconstruction.fragment import Fragment, open_fragment
from simulate._reconstruction.limits import without
from simulate._reconstruction.prediction import Predictor
from simulate._reconstruction.reasons import cautions, prediction_table
from simulate._reconstruction.training import fitted_to
from simulate._studies import one_or_more
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable, file_of, open_with_readings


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
