"""The report on rulesets and their evidence."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import tablesdsl
from simulate._evidence import ClaimResults, Evidence, PlayTester
from simulate._reports.evidence_summary import summary_blocks, witness
from simulate._reports.method import add_method
from simulate._reports.of_players import players
from simulate._reports.of_survey import survey_sections
from simulate._stats import Names
from tablesdsl._diagrams import position_svg, position_text, status
from tablesdsl._document import Block, Diagram, Finding, Findings, Listing, Report, Section, Table
from tablesdsl._dossier import FAILS, NOT_TESTABLE, UNDECIDED, ClaimVerdict, Dossier, TestResult
from tablesdsl._examples import describe
from tablesdsl._syntax import coloured_html
from tablesdsl._text import counted, listing

_TESTS = (
    "A claim holds if all its tests do. The tests are the work of the dossier's writer, and are given "
    "below. Each tries only the position that it names, so it can refute a rule but never proves one."
)


def build(evidence: Evidence) -> Report:
    results, survey, tester, without = evidence.results, evidence.survey, evidence.tester, evidence.without
    names = evidence.names
    titles = listing(dict.fromkeys(checked.subject.ruleset.title for checked in results))
    left_out = (
        f"Left out: claims whose only witness is {listing(without, 'or')}."
        if without
        else "Every claim of the dossier is counted."
    )
    if survey and survey.pinned:
        left_out += f" Held fixed: {listing(f'{name}={value}' for name, value in survey.pinned.items())}."
    report = Report(f"The evidence for {titles}", left_out)
    report.open_with(*summary_blocks(evidence))
    for checked in results:
        report.add(f"The verdicts on {names.variant(checked.subject.label)}", *verdict_blocks(checked, names))
    report.blocks += survey_sections(survey, names) if survey else []
    if arms := evidence.arms:
        who = players((arm.agents for arm in arms), evidence.trainings)
        report.add("How play was measured", method(tester), *who)
    for checked in results:
        title = f"The claims, as tried on {names.variant(checked.subject.label)}"
        report.add(title, *_about(checked.subject.dossier), *map(_claim_section, checked.verdicts))
    dossiers = dict.fromkeys(checked.subject.dossier for checked in results)
    texts = (Listing(dossier.text, "dossier", Path(dossier.path).name, coloured_html) for dossier in dossiers)
    add_method(report, (checked.subject.ruleset for checked in results), _TESTS, *texts, claims=False)
    return report


def method(tester: PlayTester) -> str:
    options, rounds = tester.options, tester.rounds
    again = (
        f" A test that is undecided is tried again on fresh dice with four times the games, in"
        f" {rounds} rounds at most. Each round's interval is widened, so that together they are wrong at most"
        " one time in twenty."
    )
    return (
        f"A figure starts from {counted(options.games, 'game')} (seed {options.seed}, turn limit "
        f"{options.turn_limit:,}, tablesdsl {tablesdsl.__version__}). A test of play holds or fails only "
        f"if its whole 95% interval lies on one side of the threshold.{again * (rounds > 1)} "
        "Intervals are not adjusted for the number of tests. Thresholds and agents are the judgement of the "
        "dossier's writer, not the source's: a test can fail because an agent plays worse than people did."
    )


def verdict_blocks(checked: ClaimResults, names: Names) -> Iterator[Block]:
    case, verdicts = checked.subject, checked.verdicts
    yield f'The dossier is "{case.dossier.title}".'
    if not verdicts:
        return
    header = ["Claim", "Verdict", "Witness", "Cited by"][: 3 + case.is_own]
    rows = [
        [v.claim.id, v.verdict, witness(v.claim), ", ".join(checked.citing.get(v.claim.id, ())) or "-"]
        for v in verdicts
    ]
    caption = f"The verdict on each claim, for {names.variant(case.label)}."
    yield Table(f"claims-{case.label}", caption, header, [row[: len(header)] for row in rows])
    if findings := [*filter(None, map(_finding, verdicts)), *_gaps(checked)]:
        yield Findings(findings)


def _finding(verdict: ClaimVerdict) -> Finding | None:
    """What shows a failure, and every figure from play."""
    failures = [test for test in verdict.tests if test.verdict == FAILS and test.about != "play"]
    shown = [*failures[:1], *(test for test in verdict.tests if test.about == "play")]
    if not shown:
        return None
    lead = f"{verdict.claim.id} {'is ' * (verdict.verdict in (UNDECIDED, NOT_TESTABLE))}{verdict.verdict}."
    return Finding(verdict.claim.statement, lead, [_test_finding(test) for test in shown])


def _test_finding(test: TestResult, placed: bool = True) -> Finding:
    position = test.position if placed else None
    where = [Finding(f"The position: {describe(position)}. {status(position)}")] if position else []
    return Finding(f"{test}{'' if test.detail else '.'}", f"{test.verdict.capitalize()}:", where)


def _gaps(checked: ClaimResults) -> Iterator[Finding]:
    untested = [v.claim.id for v in checked.verdicts if not v.claim.tests]
    unfit = [v.claim.id for v in checked.verdicts if v.claim.tests and not v.tests]
    open_points = [v.claim.id for v in checked.verdicts if v.tests and v.verdict == NOT_TESTABLE]
    rules = [f"{name} ({standing})" for name, standing in checked.unsupported.items()]
    for lead, names in (
        ("Claims with no test:", untested),
        ("Claims about another form of the game:", unfit),
        ("Claims that cannot be tried on these rules as they stand:", open_points),
        ("Claims that no rule cites:", checked.uncited),
        ("Rules that rest on no claim:", rules),
    ):
        if names:
            yield Finding(f"{listing(names)}.", lead)


def _about(dossier: Dossier) -> Iterator[Block]:
    attested = ", ".join(str(part) for part in (dossier.place, dossier.date) if part)
    confidence = dossier.confidence
    lines = [
        *(Finding(source, "Source:") for source in dossier.sources),
        *([Finding(attested, "Attested:")] if attested else []),
        *([Finding(f"{confidence.level}. {confidence.basis}", "Confidence:")] if confidence else []),
        *(Finding(note, "Note:") for note in dossier.notes),
    ]
    if lines:
        yield Findings(lines)


def _claim_section(verdict: ClaimVerdict) -> Section:
    claim = verdict.claim
    source = "; ".join(filter(None, [witness(claim), claim.location]))
    blocks: list[Block] = [f"{claim.statement} ({source})"]
    blocks += [f"In the source's words: “{claim.quotation}”"] if claim.quotation else []
    blocks += claim.notes
    for test in verdict.tests:
        finding = _test_finding(test, placed=False)
        last = blocks[-1]
        if isinstance(last, Findings):
            blocks[-1] = Findings([*last.items, finding])
        else:
            blocks.append(Findings([finding]))
        if test.position:
            blocks.append(Diagram(position_svg(test.position), position_text(test.position)))
    return Section(f"{claim.id}: {verdict.verdict}", blocks)
