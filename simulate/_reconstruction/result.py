"""What `simulate.reconstruct` gives."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

import tablesdsl
from simulate._reconstruction.candidates import Candidate, PublishedReconstruction
from simulate._reconstruction.doubts import doubts_text, likely_answers
from simulate._reconstruction.drafts import Drafter
from simulate._reconstruction.files import check_folder, doubts_path, write_candidates, write_sealed
from simulate._reconstruction.funnel import Stage
from simulate._reconstruction.predict import prediction_table
from simulate._reconstruction.problem import Problem
from simulate._reconstruction.scores import Loan, donor_scores
from simulate._reconstruction.screening import Screen
from simulate._stats import Result, Summary
from simulate._studies import records
from tablesdsl import Ruleset
from tablesdsl._errors import TablesError
from tablesdsl._game import label_of
from tablesdsl._paths import user_path
from tablesdsl._text import counted


@dataclasses.dataclass(eq=False, repr=False)
class Reconstruction(Result):
    """The chosen `.candidates`, the likeliest first unless weights were given, and how they were come by."""

    problem: Problem
    candidates: tuple[Candidate, ...]
    published: Sequence[PublishedReconstruction]
    stages: Sequence[Stage]
    least_gap: int
    screen: Screen
    options: Mapping[str, Any]
    doubts_path: Path | None = dataclasses.field(default=None, init=False)

    @property
    def table(self) -> pd.DataFrame:
        """One row a candidate: its scores, its play, and the donor of each topic."""
        return _frame([candidate._row() for candidate in self.candidates])

    @property
    def earlier(self) -> pd.DataFrame:
        """The library's own reconstructions of the game, with their published scores beside ours."""
        return _frame([entry._row() for entry in self.published])

    @property
    def funnel(self) -> pd.DataFrame:
        """One row a stage: how many are left, and why the others are not."""
        rows = [(stage.name, stage.count, stage.reasons) for stage in self.stages]
        return pd.DataFrame(rows, columns=["stage", "left", "reasons"], dtype=object)

    @property
    def coverage(self) -> float:
        """The share of the combinations of different answers that was examined."""
        return self.left("examined") / self.left("merged")

    @property
    def donors(self) -> pd.DataFrame:
        """One row a donor: its source, and how near it is."""
        rows = [
            {
                "donor": donor.name,
                "work": donor.work,
                "place": str(donor.place or ""),
                "date": str(donor.date or ""),
            }
            | {name: getattr(near, name) for name in ("km", "years", "later", "agreeing", "compared")}
            | donor_scores([near])
            for donor, near in self.problem.scorer.nearness.items()
        ]
        return _frame(rows)

    @property
    def answers(self) -> pd.DataFrame:
        """One row for each answer to each topic, with the sources that support it."""
        return pd.DataFrame(
            {
                "topic": hole.topic,
                "answer": answer.gist,
                "rules": answer.english,
                "support": answer.support,
                "works": list(answer.works),
                "donors": [donor.name for donor in answer.donors],
            }
            for hole in self.problem.holes
            for answer in hole.answers
        )

    @property
    def prediction(self) -> pd.DataFrame:
        """What `simulate.predict` gives: the chance of each answer to each topic, with the reasons."""
        return prediction_table(self.problem.predictor)

    @property
    def doubts(self) -> Ruleset:
        """One ruleset in which each unknown topic is a reading, whose options are the likely answers."""
        if self.doubts_path:
            return tablesdsl.ruleset(self.doubts_path)
        return tablesdsl.parse(self._doubts_text(None), doubts_path(Path(), self.problem.fragment.name).stem)

    @property
    def worth_knowing(self) -> dict[str, float]:
        """For each unknown topic, the share of all the doubt that knowing it would remove; the most first."""
        removed = self.problem.predictor.doubt_removed()
        return dict(sorted(removed.items(), key=lambda pair: -round(pair[1], 9)))

    @property
    def summaries(self) -> list[Summary]:
        """The play of each candidate, which `simulate.plots` can draw."""
        return [candidate.summary for candidate in self.candidates]

    @property
    def warnings(self) -> list[str]:
        found, wanted = len(self.candidates), self.options["count"]
        cure = "Raise --budget, or allow more donors." if self.coverage < 1 else "More donors may give more."
        few = [f"Only {counted(found, 'candidate')} of the {wanted} asked for came through. {cure}"]
        return [*self.problem.warnings, *few * (found < wanted)]

    def write(self, folder: str | os.PathLike[str], *, force: bool = False) -> list[Path]:
        """Writes each candidate as a ruleset file. A file that has been edited is kept, unless `force`.

        `.doubts` goes into the subfolder `doubts`, unless the ranking was by weights.
        """
        fragment = self.problem.fragment
        folder = user_path(folder)
        check_folder(folder, fragment.name, len(self.candidates), force, self.problem.by_chance)
        folder.mkdir(parents=True, exist_ok=True)  # or no path could lead out of it to a donor
        drafter = Drafter(fragment, folder.resolve())
        drafts = [drafter.finished(candidate.loans, n) for n, candidate in enumerate(self.candidates, 1)]
        for draft, candidate in zip(drafts, self.candidates, strict=True):
            if draft.game() != candidate.ruleset.game():
                raise TablesError(
                    f"a ruleset that {draft.name} draws on has changed since the search. Run it again."
                )
        paths = write_candidates(folder, fragment.name, {d.name: d.text for d in drafts})
        for path, candidate in zip(paths, self.candidates, strict=True):
            candidate.path, candidate.ruleset = str(path), tablesdsl.ruleset(path)
            # Its verdicts must name the file in their commands.
            recipe = dataclasses.replace(candidate.summary.recipe, spec=str(path))
            candidate.summary = dataclasses.replace(
                candidate.summary, recipe=recipe, source=candidate.ruleset
            )
        if self.problem.by_chance:
            self.doubts_path = doubts_path(folder, fragment.name)
            self.doubts_path.parent.mkdir(exist_ok=True)
            write_sealed(self.doubts_path, self._doubts_text(self.doubts_path.parent.resolve()))
        return paths

    def to_dict(self) -> dict[str, Any]:
        fragment, screen = self.problem.fragment, self.screen
        return {
            "ruleset": label_of(fragment.ruleset, fragment.readings),
            "unknown": list(fragment.holes),
            "games": screen.options.games,
            "agents": list(screen.options.agent_names),
            "seed": screen.options.seed,
            "turn_limit": screen.options.turn_limit,
            "budget": self.options["budget"],
            "weights": dict(self.problem.scorer.weights),
            "ranked_by": "chance" if self.problem.by_chance else "weights",
            "fitted_weights": self.problem.predictor.fit.weights,
            "prediction": records(self.prediction),
            "worth_knowing": self.worth_knowing,
            "doubts": self.doubts_path and str(self.doubts_path),
            "funnel": [{"stage": s.name, "left": s.count, "reasons": s.reasons} for s in self.stages],
            "coverage": self.coverage,
            "candidates": [candidate._to_dict() for candidate in self.candidates],
            "earlier": [entry._to_dict() for entry in self.published],
            "donors": records(self.donors),
            "answers": records(self.answers),
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        return (
            f"<Reconstruction of {self.problem.fragment.name}: {counted(len(self.candidates), 'candidate')}>"
        )

    @cached_property
    def _options_in_doubt(self) -> list[list[Loan]]:
        return likely_answers(self.problem.predictor, self.candidates[0].loans)

    def _doubts_text(self, folder: Path | None) -> str:
        drafter = Drafter(self.problem.fragment, folder)
        return doubts_text(self.problem.predictor, self._options_in_doubt, drafter)

    def left(self, stage: str) -> int:
        return next(one.count for one in self.stages if one.name == stage)


def _frame(rows: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """A figure that is blank in every row still makes a column of numbers."""
    frame = pd.DataFrame(rows)
    blank = [name for name in frame if frame[name].isna().all() and name not in ("fault", "later")]
    return frame.astype(dict.fromkeys(blank, float))
