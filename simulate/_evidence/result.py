"""`simulate.evidence`, and what it returns."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

import tablesdsl
from simulate._defaults import GAMES, ROUNDS, SEED, SURVEY_GAMES, TURN_LIMIT
from simulate._engine import RunOptions, checked_int
from simulate._evidence.play import Arm, Measured, PlayTester
from simulate._evidence.subject import ClaimResults, check_claims, open_subject, read_witnesses, tests_of_play
from simulate._evidence.survey import Survey, count_with
from simulate._runs import Workers
from simulate._stats import Estimate, LabelledResult, StudyCall, readings_and_options
from simulate._studies import flattened
from tablesdsl._dossier import FAILS, UNDECIDED, ClaimVerdict, Dossier, TestResult
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable

_MOST_ROUNDS = 8


def evidence(
    rulesets: Loadable | Iterable[Loadable],
    *,
    all_readings: bool = False,
    without: str | Iterable[str] = (),
    dossier: str | os.PathLike[str] | None = None,
    games: int | None = None,
    rounds: int = ROUNDS,
    seed: int = SEED,
    turn_limit: int = TURN_LIMIT,
    jobs: int | None = None,
    store: str | os.PathLike[str] | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> Evidence:
    """Holds each ruleset against the claims of its dossier, or of the `dossier` given.

    `without` leaves out the claims that have no witness but of these kinds. `all_readings` also tries every
    combination of the readings that are not named. `games` are played for each figure of a test of play.
    While it is undecided, each of the further `rounds` plays four times as many, on fresh dice.
    """
    sources = flattened([rulesets])
    if not sources:
        raise TablesError("give at least one ruleset to hold against its evidence.")
    if games is None:
        games = SURVEY_GAMES if all_readings else GAMES
    left_out = read_witnesses(without)
    subjects = [open_subject(source, dossier, left_out) for source in sources]
    options = RunOptions.parse(games, seed=seed, turn_limit=turn_limit)
    rounds = checked_int(rounds, "the number of rounds", 1, _MOST_ROUNDS)
    tester = PlayTester(options, Workers(jobs, store, scheduler, progress), rounds)
    survey = Survey(subjects, tester, progress) if all_readings else None
    result = Evidence(check_claims(subjects, tester), survey, tester, left_out)
    call = StudyCall.of(
        "evidence",
        options,
        tester.workers.players,
        rulesets=[(subject.ruleset, subject.chosen) for subject in subjects],
        all_readings=bool(all_readings),
        without=left_out,
        dossier=None if dossier is None else subjects[0].dossier,
        cited=[(subject.ruleset, subject.dossier) for subject in subjects if dossier is None],
        rounds=rounds,
    )
    return result.made_by(call)


@dataclass(repr=False, eq=False)
class Evidence(LabelledResult):
    """The verdicts on the variants named, and with `all_readings` on every other."""

    results: Sequence[ClaimResults]
    survey: Survey | None
    tester: PlayTester
    without: Sequence[str]

    @property
    def claims(self) -> pd.DataFrame:
        """One row for each claim of each ruleset."""
        columns = ["ruleset", "id", "verdict", "detail", "statement", "witnesses", "location", "cited_by"]
        rows = [_claim(checked, verdict) for checked in self.results for verdict in checked.verdicts]
        return pd.DataFrame([{name: _cell(row[name]) for name in columns} for row in rows], columns=columns)

    @property
    def variants(self) -> pd.DataFrame:
        """One row for each combination of readings: whether it survives, and the claims that stop it."""
        if self.survey is None:
            raise TablesError("only the variants named were tried: ask for all_readings=True.")
        return variant_table(self.survey)

    @property
    def arms(self) -> list[Arm]:
        """Every run that a verdict rests on."""
        measured = [each for checked in self.results for each in checked.measured.values()]
        for grid in self.survey.grids if self.survey else ():
            measured += (m for cell in grid.cells.values() for each in cell.measured.values() for m in each)
        return [arm for each in measured for arm in each.arms]

    @property
    def trainings(self) -> list[Mapping[str, Any]]:
        """The `to_dict()` of each learnt player that played."""
        return list({each["digest"]: each for arm in self.arms for each in arm.trainings}.values())

    def _nameable(self) -> Iterable[str]:
        for checked in self.results:
            yield checked.subject.label
            yield from readings_and_options(checked.subject.ruleset)

    def to_dict(self) -> dict[str, Any]:
        options = self.tester.options
        return {
            "claims": [_claim(checked, verdict) for checked in self.results for verdict in checked.verdicts],
            "rulesets": [
                {
                    "ruleset": checked.subject.label,
                    "dossier": _dossier(checked.subject.dossier),
                    "uncited_claims": checked.uncited,
                    "rules_without_claims": list(checked.unsupported),
                }
                for checked in self.results
            ],
            "all_readings": _survey(self.survey) if self.survey else None,
            "without": list(self.without),
            "games": options.games,
            "rounds": self.tester.rounds,
            "seed": options.seed,
            "turn_limit": options.turn_limit,
            "version": tablesdsl.__version__,
        } | ({"players": self.trainings} if self.trainings else {})

    def __repr__(self) -> str:
        return f"<Evidence for {', '.join(checked.subject.label for checked in self.results)}>"


def variant_table(survey: Survey) -> pd.DataFrame:
    return pd.DataFrame(
        {f"reading.{name}": value for name, value in row.choices.items()}
        | {
            "survives": row.survives,
            "fails": ", ".join(survey.claims(row, FAILS)),
            "undecided": ", ".join(survey.claims(row, UNDECIDED)),
            "fault": next(filter(None, (cell.fault or cell.play_fault for cell in row.cells)), ""),
        }
        for row in survey.rows
    )


def _cell(value: object) -> object:
    return ", ".join(value) if isinstance(value, list) else value


def _dossier(dossier: Dossier) -> dict[str, Any]:
    return {
        "name": dossier.name,
        "title": dossier.title,
        "work": dossier.work,
        "sources": list(dossier.sources),
        "place": dossier.place and str(dossier.place),
        "date": dossier.date and str(dossier.date),
        "confidence": dossier.confidence and asdict(dossier.confidence),
    }


def _claim(checked: ClaimResults, verdict: ClaimVerdict) -> dict[str, Any]:
    claim = verdict.claim
    figures = [checked.measured[test] for test in tests_of_play(claim)]
    return {
        "ruleset": checked.subject.label,
        "id": claim.id,
        "verdict": verdict.verdict,
        "detail": verdict.detail,
        "statement": claim.statement,
        "quotation": claim.quotation,
        "witnesses": list(claim.witnesses),
        "location": claim.location,
        "second_hand": claim.second_hand,
        "unchecked": claim.unchecked,
        "cited_by": list(checked.citing.get(claim.id, ())),
        "tests": [_test(test) for test in verdict.tests if test.about != "play"]
        + [_test(measured.result()) | _figure(measured) for measured in figures],
    }


def _test(test: TestResult) -> dict[str, Any]:
    entry = {name: getattr(test, name) for name in ("test", "about", "verdict", "detail")}
    if position := test.position:
        entry |= {"position": position.to_dict(), "mover": position.mover, "pending": list(position.pending)}
    return entry


def _figure(measured: Measured) -> dict[str, Any]:
    def bounds(estimate: Estimate) -> dict[str, float]:
        return {"value": estimate.value, "low": estimate.low, "high": estimate.high}

    runs = [{"agents": list(arm.agents), "seed": arm.seed, **bounds(arm.estimate)} for arm in measured.arms]
    return {
        "threshold": measured.test.threshold,
        **bounds(measured.estimate),
        "games": measured.games,
        "runs": runs,
    }


def _survey(survey: Survey) -> dict[str, Any]:
    return {
        "variants": len(survey.rows),
        "pass_rules_and_positions": len(survey.candidates),
        **{
            name: [{"readings": row.choices, "undecided": survey.claims(row, UNDECIDED)} for row in rows]
            for name, rows in (("survivors", survey.survivors), ("undecided", survey.undecided))
        },
        "fail_in_play": [
            {"readings": row.choices, "fails": survey.claims(row, FAILS)} for row in survey.failed_in_play
        ],
        "readings": [
            {
                "reading": name,
                "value": value,
                "survivors": count_with(survey.survivors, name, value),
                "always_against": always,
                "sometimes_against": sometimes,
            }
            for name, values in survey.axes.items()
            for value in values
            for always, sometimes in [survey.against(name, value)]
        ],
        "thresholds": [
            {
                "claim": curve.claim,
                "test": curve.test.title,
                "written": curve.test.threshold,
                "steps": [asdict(step) for step in curve.steps],
            }
            for curve in survey.curves()
        ],
    }
