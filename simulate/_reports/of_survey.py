"""The part of a report that tells which readings the evidence leaves standing."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

from simulate._evidence import (
    Survey,
    ThresholdCurve,
    count_with,
    metric_of,
    threshold_text,
    variant_table,
)
from simulate._stats import MISSING, Names, estimate_text
from tablesdsl._document import Block, Section, Table
from tablesdsl._dossier import FAILS, UNDECIDED
from tablesdsl._text import counted, listing

_MOST_LISTED = 30


def survey_sections(survey: Survey, names: Names) -> list[Section]:
    sections = [Section("All readings", [*overview(survey), *readings_table(survey, names)])]
    if survey.candidates and survey.axes:
        title = "The variants that survive" if survey.survivors else "The variants that come nearest"
        sections.append(Section(title, [survivors_table(survey, names)]))
    if curves := list(survey.curves()):
        sections.append(Section("As the thresholds move", list(_curves(survey, curves))))
        sections.append(Section("The figures from play", [_figures(curve, names) for curve in curves]))
    return sections


def overview(survey: Survey) -> Iterator[Block]:
    text = f"Variants tried: {len(survey.rows):,}. Passing the claims about rules and positions: "
    text += f"{len(survey.candidates):,}."
    if survey.is_played:
        text += f" Only those were played. Passing the claims about play too: {len(survey.survivors):,}."
        text += f" Undecided: {len(survey.undecided):,}." if survey.undecided else ""
    yield text
    for grid in survey.grids:
        if grid.customs:
            yield (
                f"Customs of {grid.subject.ruleset.name} are not counted: {listing(grid.customs)}."
                " All their values were played, so a claim need suit only one."
            )


def readings_table(survey: Survey, names: Names) -> Iterator[Table]:
    groups = {"Passing": survey.candidates} | ({"Survivors": survey.survivors} if survey.is_played else {})
    rows = []
    for name, values in survey.axes.items():
        for value in values:
            counts = [f"{count_with(group, name, value):,}" for group in groups.values()]
            claims = map(_grouped, survey.against(name, value))
            rows.append([names.short(name), names.value(name, value), *counts, *claims])
    if rows:
        yield Table(
            "evidence-by-reading",
            "The claims that count against each value of each reading.",
            ["Reading", "Value", *groups, "Always fails", "Sometimes fails"],
            rows,
            right=range(2, 2 + len(groups)),
            note="Passing variants fail no claim about rules or positions. A claim counts against a value if "
            "it fails there, and holds when that reading alone is changed."
            + " A number in brackets is one of a claim's tests of play, tried only on the passing variants."
            * survey.is_played,
            keys=2,
        )


def _grouped(claims: Sequence[str]) -> str:
    """Names each ruleset once."""
    pairs = [claim.rpartition(" ")[::2] for claim in claims]
    groups = itertools.groupby(pairs, key=lambda pair: pair[0])
    text = "; ".join(f"{owner} {', '.join(claim for _, claim in group)}".strip() for owner, group in groups)
    return text or "-"


def survey_warnings(survey: Survey) -> Iterator[str]:
    if hopeless := survey.hopeless():
        yield f"Every variant that was tried fails {listing(hopeless)}."
    if survey.rows and not survey.standing:
        yield (
            "No variant survives. The witnesses may disagree: try leaving out one kind. Or a threshold may "
            "be too strict, the agents too weak, or the true rule one that has no reading yet."
        )
    for grid in survey.grids:
        name = grid.subject.ruleset.name
        wanted = {**{reading: (value,) for reading, value in survey.pinned.items()}, **survey.axes}
        readings = grid.subject.ruleset.readings
        lacking = [f"{r}={v}" for r in readings for v in wanted.get(r, ()) if v not in readings[r].values]
        if lacking:
            yield f"The ruleset {name} has no {listing(lacking, 'or')}, and there it takes its own default."
        if faults := [cell.fault for cell in grid.cells.values() if cell.fault]:
            yield f"Ruled out as faulty: {counted(len(faults), 'variant')} of {name}. One: {faults[0]}"
        if faults := [cell.play_fault for cell in grid.cells.values() if cell.play_fault]:
            yield (
                f"Not ruled out, though a claim about play was never tried: {counted(len(faults), 'variant')}"
                f" of {name}. In one, {faults[0]}"
            )


def survivors_table(survey: Survey, names: Names) -> Table:
    """If none survives, the variants that come nearest."""
    verdict = UNDECIDED if survey.standing else FAILS
    merged = _merged(survey, verdict, names)
    rows = [[f"{count:,}", *cells] for count, cells in merged[:_MOST_LISTED]]
    header = ["Variants", *map(names.short, survey.axes), verdict.capitalize()]
    width = len(header) - all(row[-1] == "-" for row in rows)
    more = f" Only {_MOST_LISTED} of {len(merged):,} rows are shown." if len(merged) > _MOST_LISTED else ""
    return Table(
        "survivors",
        "The variants that fail no claim" + ("." if survey.standing else " about rules or positions."),
        header[:width],
        [row[:width] for row in rows],
        right={0},
        note=f"A row stands for every combination of its values.{more}",
        data=lambda: variant_table(survey),
    )


def _merged(survey: Survey, verdict: str, names: Names) -> list[tuple[int, list[str]]]:
    """Joins variants that differ in one reading and have the same claims with that verdict."""
    rows: list[tuple[tuple[str, ...], ...]] = [
        (*((names.value(*choice),) for choice in row.choices.items()), tuple(survey.claims(row, verdict)))
        for row in survey.standing or survey.candidates
    ]
    for index in reversed(range(len(survey.axes))):
        joined: dict[tuple[tuple[str, ...], ...], tuple[str, ...]] = {}
        for row in rows:
            rest = (*row[:index], *row[index + 1 :])
            joined[rest] = (*joined.get(rest, ()), *row[index])
        rows = [(*rest[:index], values, *rest[index:]) for rest, values in joined.items()]
    merged = []
    for *chosen, claims in rows:
        pairs = zip(chosen, survey.axes.values(), strict=True)
        cells = ["(any)" if len(values) == len(every) else " or ".join(values) for values, every in pairs]
        merged.append((math.prod(map(len, chosen)), [*cells, _grouped(claims)]))
    return merged


def _curves(survey: Survey, curves: Sequence[ThresholdCurve]) -> Iterator[Block]:
    yield (
        "Thresholds are the judgement of the dossier's writer. Each table moves one and keeps the rest. "
        f"Of the {counted(len(survey.candidates), 'variant')} played, it counts those for which that test "
        "holds, those for which it is undecided, and those that pass every claim."
    )
    for curve in curves:
        test = curve.test
        rows = [
            [
                threshold_text(test, step.threshold) + " (as written)" * (step.threshold == test.threshold),
                *(f"{count:,}" for count in (step.holds, step.undecided, step.passing)),
            ]
            for step in curve.steps
        ]
        title = f"{curve.claim}: {test.title}"
        header = ["Threshold", "Holds", "Undecided", "Survivors"]
        table = Table(f"threshold-{title}", "The survivors at each threshold.", header, rows, {1, 2, 3})
        yield Section(title, [table])


def _figures(curve: ThresholdCurve, names: Names) -> Table:
    grid, test = curve.grid, curve.test
    played = {values: cell for values, cell in grid.cells.items() if cell.measured.get(curve.test)}
    varied = [name for i, name in enumerate(grid.axes) if len({values[i] for values in played}) > 1]
    readings = [*varied, *grid.customs]
    figures = [test.measure.capitalize(), *(["Baseline", "Difference"] if test.baseline else [])]
    rows = []
    for cell in played.values():
        for form, measured in zip(cell.forms, cell.measured[curve.test], strict=True):
            arms = [estimate_text(metric_of(test), arm.estimate) for arm in measured.arms]
            found = [*arms, measured.difference] if arms else [MISSING] * 3
            values = [names.value(name, form[name]) for name in readings]
            rows.append([*values, *found[: len(figures)], measured.verdict()])
    title = f"{curve.claim}: {test.title}"
    header = [*map(names.short, readings), *figures, "Verdict"]
    return Table(f"figures-{title}", f"{title} ({threshold_text(test)}).", header, rows, keys=len(readings))
