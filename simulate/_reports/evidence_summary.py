"""The first screen of a report on evidence: which claims fail, or which readings are left standing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from simulate._evidence import ClaimResults, Evidence, Survey, count_with
from simulate._reports import parts
from simulate._reports.of_players import player_warnings
from simulate._reports.of_survey import survey_warnings
from simulate._stats import Names
from tablesdsl._document import Block, Table
from tablesdsl._dossier import FAILS, HOLDS, NOT_TESTABLE, UNDECIDED, Claim
from tablesdsl._text import counted, listing

_MOST_CLAIMS = 6  # given with their words
_SAID = {  # of one claim, and of several
    FAILS: ("fails", "fail"),
    UNDECIDED: ("is undecided", "are undecided"),
    HOLDS: ("holds", "hold"),
    NOT_TESTABLE: ("could not be tested", "could not be tested"),
}


def summary_blocks(evidence: Evidence) -> Iterator[Block | None]:
    results, survey, names = evidence.results, evidence.survey, evidence.names
    if survey and survey.axes:
        yield from _of_survey(survey, names)
    elif len(results) == 1:
        yield from _of_one(results[0], names)
    else:
        yield from _of_several(results, names)
    yield parts.warnings(*_warnings(results, survey, names), *player_warnings(evidence.trainings))


def witness(claim: Claim) -> str:
    cautions = ["second hand"] * claim.second_hand + ["unchecked"] * claim.unchecked
    return ", ".join([*claim.witnesses, *cautions])


def _ids(checked: ClaimResults) -> dict[str, list[str]]:
    return {kind: [v.claim.id for v in checked.verdicts if v.verdict == kind] for kind in _SAID}


def _of_one(checked: ClaimResults, names: Names) -> Iterator[Block]:
    label, ids, total = names.variant(checked.subject.label), _ids(checked), len(checked.verdicts)
    if not total:
        yield f"There is no claim to hold {label} against."
        return
    claims = f"the {counted(total, 'claim')} of its dossier"
    text = f"{label} fails {len(ids[FAILS])} of {claims}: {listing(ids[FAILS])}."
    rest = [
        f"{listing(found) if kind == UNDECIDED else len(found)} {_SAID[kind][len(found) > 1]}"
        for kind in (HOLDS, UNDECIDED, NOT_TESTABLE)
        if (found := ids[kind])
    ]
    if not ids[FAILS]:
        text = f"{label} fails none of {claims}: {listing(rest)}."
    elif rest:
        text += f" Of the others, {listing(rest)}."
    yield text
    counts = {f"Claims that {_SAID[kind][1]}": len(found) for kind, found in ids.items()}
    yield parts.bars("The claims, by their verdict.", counts, f"{label} against its sources")
    rows: list[list[str]] = []
    for kind, found in ids.items():
        spelt = found[: max(0, _MOST_CLAIMS - len(rows))] if kind in (FAILS, UNDECIDED) else []
        for claim in (v.claim for v in checked.verdicts if v.claim.id in spelt):
            rows.append([f"{claim.id} ({witness(claim)}): {claim.statement}", kind])
        rows += [[", ".join(found[len(spelt) :]), kind]] * (len(found) > len(spelt))
    yield Table("summary", "The verdict on each claim.", ["Claim", "Verdict"], rows, prose=0)


def _of_several(results: Sequence[ClaimResults], names: Names) -> Iterator[Block]:
    called = parts.distinct({each.subject.label: names.variant(each.subject.label) for each in results})
    found = [(called[checked.subject.label], _ids(checked)) for checked in results]
    found.sort(key=lambda pair: len(pair[1][FAILS]))
    fewest = len(found[0][1][FAILS])
    best = [label for label, ids in found if len(ids[FAILS]) == fewest]
    verb = "fails" if len(best) == 1 else "fail"
    if fewest:
        yield f"All {len(found)} variants fail some claim. {listing(best)} {verb} fewest, {fewest}."
    else:
        yield f"Of these {len(found)} variants, {listing(best)} {verb} no claim of the sources."
    counts = {label: len(ids[FAILS]) for label, ids in found}
    yield parts.bars("The claims that each variant fails.", counts, "Claims failed")
    rows = [
        [label + f" fails {listing(ids[FAILS])}" * bool(ids[FAILS]), *(len(each) for each in ids.values())]
        for label, ids in found
    ]
    header = ["Variant", "Fail", "Undecided", "Hold", "Not testable"]
    yield Table("summary", "Each variant's claims, by their verdict.", header, rows, range(1, 5), prose=0)


def _of_survey(survey: Survey, names: Names) -> Iterator[Block]:
    left = survey.standing or survey.candidates
    kept = {name: [v for v in values if count_with(left, name, v)] for name, values in survey.axes.items()}
    yield " ".join(_survey_sentences(survey, kept, names))
    counts = {"Every combination of the readings": len(survey.rows)}
    counts["Those that fail no claim about rules or positions"] = len(survey.candidates)
    if survey.is_played:
        counts["Those that fail no claim about play either"] = len(survey.standing)
        counts["Those that pass every claim, with none undecided"] = len(survey.survivors)
    yield parts.bars(
        "The variants that each kind of claim leaves.", counts, "Variants that the sources allow"
    )
    standing = {"Survive": survey.survivors, "Undecided": survey.undecided}
    groups = {title: group for title, group in standing.items() if group} or {"Nearest": left}
    rows: list[list[str]] = []
    for name, values in sorted(survey.axes.items(), key=lambda axis: len(kept[axis[0]]) / len(axis[1])):
        rulesets = [grid.subject.ruleset for grid in survey.grids if name in grid.axes]
        question = names.question(rulesets[0], name)
        if len(kept[name]) == len(values):
            rows.append([f"{question} ({name}: left open)"])
            continue
        rows.append([question])
        for value in kept[name]:
            ruleset = next(each for each in rulesets if value in each.readings[name].values)
            numbers = (f"{count_with(group, name, value):,}" for group in groups.values())
            rows.append([names.option(ruleset, name, value), *numbers])
        out = (_with_claims(survey, name, value, names) for value in values if value not in kept[name])
        rows.append([f"{'Ruled out' if left else 'Against'}: {'; '.join(out)}", *[""] * len(groups)])
    header = ["Doubt, and the readings left", *groups]
    caption = "What the claims say of each doubt. The figures count variants."
    yield Table("summary", caption, header, rows, range(1, len(header)), prose=0)


def _survey_sentences(survey: Survey, kept: dict[str, list[str]], names: Names) -> Iterator[str]:
    total = f"the {len(survey.rows):,} combinations of the readings"
    survivors, undecided = len(survey.survivors), len(survey.undecided)
    if not survey.candidates:
        yield f"Each of {total} fails some claim about rules or positions."
        return
    if survivors:
        yield f"Of {total}, {survivors:,} pass{'es' * (survivors == 1)} every claim that could be tried."
    else:
        yield f"Not one of {total} is shown to pass every claim."
    if undecided:
        yield f"For {undecided:,}{' more' * bool(survivors)}, a claim about play is undecided."
    elif not survivors:
        yield f"The nearest {len(survey.candidates):,} fail only claims about play."
    whose = "The claims" if survivors or undecided else "The claims about rules and positions"
    settled, narrowed, untouched = [], [], []
    for name, values in kept.items():
        if len(values) == len(survey.axes[name]):
            untouched.append(names.short(name))
        elif len(values) == 1:
            settled.append(names.short(f"{name}={values[0]}"))
        elif values:
            narrowed.append(names.short(name))
    said = [f"settle {listing(settled)}"] * bool(settled) + [f"narrow {listing(narrowed)}"] * bool(narrowed)
    said += [f"leave {listing(untouched)} open"] * bool(untouched)
    yield f"{whose} {'; they '.join(said)}."


def _with_claims(survey: Survey, name: str, value: str, names: Names) -> str:
    always, sometimes = survey.against(name, value)
    claims, called = always or sometimes, names.value(name, value)
    return f"{called} by {listing(claims)}" if claims else called


def _ruled_out_by_summaries(survey: Survey) -> Iterator[str]:
    weak = {
        survey.name(grid, part)
        for grid in survey.grids
        for part in grid.parts
        if grid.subject.dossier.claims[part.claim].rests_on(["summary"])
    }
    for name, values in survey.axes.items():
        for value in values:
            always, sometimes = survey.against(name, value)
            against = {*always, *sometimes}
            if against and against <= weak and not count_with(survey.candidates, name, value):
                yield f"{name}={value}"


def _warnings(results: Sequence[ClaimResults], survey: Survey | None, names: Names) -> Iterator[str]:
    verdicts = [verdict for checked in results for verdict in checked.verdicts]
    yield from survey_warnings(survey) if survey else ()
    if survey and (second_hand := list(map(names.short, _ruled_out_by_summaries(survey)))):
        yield f"Only modern summaries count against {listing(second_hand)}: try --without summary."
    if survey.undecided if survey else any(verdict.verdict == UNDECIDED for verdict in verdicts):
        yield "An undecided claim is neither passed nor failed. More games may settle it."
    if any(checked.measured for checked in results):
        yield "Claims about play are judged by the players and thresholds that the dossier's writer chose."
    if unchecked := list(dict.fromkeys(v.claim.id for v in verdicts if v.claim.unchecked)):
        yield f"Not checked against the source: {listing(unchecked)}."
