"""The report of a sweep: which doubts change the game."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from simulate._defaults import SEPARATE
from simulate._reports import changes, method, parts
from simulate._reports.changes import YES, TestedChange
from simulate._reports.glossary import GLOSSARY, glossary
from simulate._reports.of_claims import JudgedVariants, single_changes
from simulate._reports.of_players import play_warnings, players_of
from simulate._stats import (
    DIFFERS,
    MISSING,
    SLIGHT,
    Names,
    command,
    figures,
    metric,
    p_text,
    value_texts,
)
from simulate._studies import Sweep
from tablesdsl._document import Block, Figure, Listing, Report, Table
from tablesdsl._text import counted

_SHOWN = 10  # interactions and groups; the CSV files have them all
_HEADLINE = r"ending\.|turns$|first_share|white_share"
_HIDDEN = "matters only with some other readings"
EFFECTS = (
    "The mean effect of each value against its reading's baseline, with its 95% interval, on the chief"
    " metrics that change. Within the grey band an effect is too small to matter."
)
_MATCHED = (
    "An effect is the mean difference between variants that differ in that reading alone. An interaction is"
    " how much such a difference changes when a second reading does."
)
_FITTED = (
    "Only a sample of the combinations was played, so effects and interactions are fitted by least squares,"
    " with errors (HC3) that include the luck of the sample."
)


def build(sweep: Sweep) -> Report:
    design, runs, run = sweep.design, sweep.summaries, sweep.summaries[0]
    size = f"{len(design.cells):,} of" if design.sampled else "all"
    played = f"{sweep.names.counted(run.games)} each of {run.recipe.players} play"
    subtitle = f"{size} {design.combinations:,} combinations, {played}, {method.conditions(run, sweep.seed)}"
    report = Report(f"The readings of {design.base.label}", subtitle)
    judged = JudgedVariants(single_changes(design))
    warnings = *parts.study_warnings(sweep), judged.warning(are_all=False), *play_warnings(runs)
    report.open_with(*_summary(sweep), parts.warnings(*warnings))
    report.add("Not played", parts.failure_findings(sweep.failures))
    report.add("Verdicts", parts.verdicts_by_kind(runs, 4, sweep.names))
    report.add(parts.IDLE, parts.idle_rules(runs))
    report.add("Evidence", *judged.digest())
    if len(sweep.effects):
        report.add("Figures", parts.plot("effects", EFFECTS, sweep))
        report.add("Readings by their effect", ranking_table(sweep))
    if len(design.levels) > 1:
        report.add("Strongest interactions", interactions_table(sweep))
    report.add("Groups of variants", *groups(sweep))
    report.add("Every effect", effects_table(sweep) if len(sweep.effects) else None, _extremes(sweep))
    report.add(GLOSSARY, *glossary(runs, sweep.names))
    method.add_method(
        report,
        [design.base.ruleset],
        *players_of(runs),
        method.INTERVALS,
        method.tests(sweep.dice, "all the effects, and separately over all the interactions"),
        _FITTED if design.sampled else _MATCHED,
        changes.RANKING,
        Listing(_command(sweep)),
    )
    return report


def _summary(sweep: Sweep) -> Iterator[Block | None]:
    if sweep.effects.empty:
        yield "Too few variants were played to tell the readings' effects apart. Play a larger sample."
        return
    names, base = sweep.names, sweep.design.base
    tests = parts.worth_telling(sweep.effects, sweep.summaries).groupby(["reading", "value"], sort=False)
    every = changes.ranked(
        TestedChange(f"{reading}={value}", base.label, rows.to_dict("records"), str(reading), str(value))
        for (reading, value), rows in tests
    )
    found = changes.doubts(every)
    shown = changes.chief_metrics(every, 3, parts.commonest_ending(sweep.summaries))
    # A mean can hide a change that matters under some settings of the other readings.
    hidden = [
        reading
        for reading, each in found.items()
        if each[0].verdict != YES
        and any(test["settings_changed"] for change in each for test in change.tests)
    ]
    play = sweep.summaries[0].recipe.players
    said = [changes.doubts_sentence(found, names.variant(base.label), names, play, hidden)]
    if moved := changes.mattering(every[0].tests):
        test = min(moved, key=lambda test: (*shown, test["metric"]).index(test["metric"]))
        said.append(
            f"The greatest change, taking all metrics together, is {names.variant(every[0].label)}: on"
            f" average over the other readings, {_moves(names, test)}."
        )
    if len(sweep.design.levels) > 1 and (pairs := _real_interactions(sweep).to_dict("records")):
        one, other = (names.short(pairs[0][key]) for key in ("reading", "other_reading"))
        said.append(f"The effect of {one} depends on how {other} is read, which a mean hides.")
    yield " ".join(said)
    yield _figure(sweep, found, shown[0])
    yield _summary_table(sweep, found, shown, hidden)


def _moves(names: Names, test: changes.Test) -> str:
    """The verb gives the direction, so the figures are those of a rise or of a fall."""
    measured, sign = metric(test["metric"]), 1 if test["effect"] > 0 else -1
    ends = sorted(sign * test[end] for end in ("low", "high"))
    size, low, high = figures(measured, abs(test["effect"]), *ends)
    amount = f"{size}{' percentage points' * measured.is_percentage} ({low} to {high})"
    return f"it {changes.raises_or_lowers(names, measured.name, test['effect'])} by {amount}"


def _figure(sweep: Sweep, found: dict[str, list[TestedChange]], name: str) -> Figure | None:
    names, scale = sweep.names, 100 if metric(name).is_percentage else 1
    greatest = [each[0] for each in found.values()]
    greatest = ([change for change in greatest if change.verdict == YES] or greatest)[: changes.MOST_BARS]
    labels = {change.label: changes.in_words(names, sweep.design.base.ruleset, change) for change in greatest}
    values = {
        parts.distinct(labels)[change.label]: parts.estimate_in(test, "effect", scale)
        for change in greatest
        for test in change.tests
        if test["metric"] == name
    }
    title = f"Change in {changes.phrase(names, name)}{changes.gap_unit(name)}"
    caption = "The greatest change of each doubt, averaged over the other readings, with its 95% interval."
    return parts.bars(caption, values, title) if values else None


def _summary_table(
    sweep: Sweep, found: dict[str, list[TestedChange]], shown: list[str], hidden: list[str]
) -> Table:
    names, ruleset, rows = sweep.names, sweep.design.base.ruleset, []
    commonest = parts.commonest_ending(sweep.summaries)
    for rank, (reading, each) in enumerate(found.items(), 1):
        question = f"{rank}. {names.question(ruleset, reading)}"
        if each[0].verdict != YES and len(found) > 2:
            idle = _HIDDEN if reading in hidden else changes.idle(each[0].verdict)
            rows.append([f"{question} ({reading}: {idle})"])
            continue
        rows.append([f"{question} (in place of {sweep.design.levels[reading][0]})"])
        for change in each if len(found) <= 2 else each[:1]:
            tests = {test["metric"]: test for test in change.tests}
            cells = (
                parts.gap(tests[name], "effect").split()[0] if name in tests else MISSING for name in shown
            )
            words = names.option(ruleset, reading, change.value)
            if reason := changes.unseen_reason(change.tests, shown, commonest):
                words += f": {_moves(names, reason)}."
            rows.append([words, *cells, change.verdict])
    header = [changes.DOUBTS if len(found) <= 2 else changes.GREATEST]
    header += (changes.column(names, name) for name in shown)
    note = f"A figure is the mean change, over the other readings. {parts.GAPS} {changes.MEANING}"
    return changes.ranked_table("doubts", header, rows, note)


def ranking_table(sweep: Sweep) -> Table:
    differing, rows = sweep.effects[sweep.effects["conclusion"].isin([DIFFERS, SLIGHT])], []
    real = set(zip(differing["metric"], differing["reading"], strict=True))
    for name, ranked in parts.worth_telling(sweep.ranking, sweep.summaries).groupby("metric", sort=False):
        measured = metric(str(name))
        cells = [
            f"{row['reading']} {figures(measured, row['spread'])[0]}"
            + "?" * ((name, row["reading"]) not in real)
            for row in ranked.head(4).to_dict("records")
        ]
        rows.append([sweep.names.metric(measured.name) + changes.gap_unit(measured.name), *cells])
    width = max(map(len, rows))
    return Table(
        "ranking",
        "For each metric, the readings with the most effect.",
        ["Metric", "First", "Second", "Third", "Fourth"][:width],
        [row + [""] * (width - len(row)) for row in rows],
        note="A figure is the gap between the reading's highest and lowest value; ? marks possible chance.",
        data=lambda: sweep.ranking,
    )


def _real_interactions(sweep: Sweep) -> pd.DataFrame:
    """The strongest that matters, for each pair of readings."""
    real = parts.worth_telling(sweep.interactions, sweep.summaries)
    real = real[real["matters"]]
    # How a game ends and how long it takes say more than its lost dice do.
    real = real.sort_values("metric", key=lambda names: ~names.str.match(_HEADLINE), kind="stable")
    return real.drop_duplicates(["reading", "other_reading"])


def interactions_table(sweep: Sweep) -> Block:
    found, shown = sweep.interactions, _real_interactions(sweep).head(_SHOWN)
    if shown.empty:
        return "No reading was shown to alter another's effect by enough to matter."
    rows = [
        [
            f"{r['reading']}={r['value']}",
            f"{r['other_reading']}={r['other_value']}",
            sweep.names.metric(r["metric"]),
            parts.gap(r, "effect"),
        ]
        for r in shown.to_dict("records")
    ]
    caption = (
        "The strongest interaction of each pair of readings: in endings, length or wins where there is one."
    )
    note = (
        f"The figure is how far the two together differ from the sum of their separate effects. {parts.GAPS}"
    )
    header = ["Change", "Together with", "Metric", "Interaction"]
    return Table("interactions", caption, header, rows, [3], note, lambda: found, keys=2)


def groups(sweep: Sweep) -> Iterator[Block]:
    table, count = sweep.groups, len(sweep.summaries)
    games = sweep.names.counted(sweep.summaries[0].games)
    meaning = (
        "No two of a group are shown to differ, which does not show them to be alike."
        if sweep.dice == SEPARATE
        else "Any two of a group are shown to be alike on every metric; more games may join groups."
    )
    yield f"After {games} each, the {count:,} variants fall into {counted(len(table), 'group')}. {meaning}"
    shown = table[table["variants"] > 1].head(_SHOWN).to_dict("records")
    if shown:
        rows = [[row["group"], f"{row['variants']:,}", row["readings"] or "any"] for row in shown]
        header = ["Group", "Variants", "Readings that its members keep to"]
        yield Table("groups", "The largest groups.", header, rows, (0, 1), data=lambda: table, keys=3)


def effects_table(sweep: Sweep) -> Table:
    header = [
        "Metric",
        "Change",
        "Against",
        "Effect (95% interval)",
        "Holm p",
        "Conclusion",
        "Settings changed",
    ]
    rows = [
        [
            sweep.names.metric(row["metric"]),
            f"{row['reading']}={row['value']}",
            row["against"],
            parts.gap(row, "effect"),
            p_text(row["p_holm"]),
            changes.conclusion(row),
            f"{row['settings_changed']:,} of {row['settings']:,}" if row["settings"] else MISSING,
        ]
        for row in parts.worth_telling(sweep.effects, sweep.summaries).to_dict("records")
    ]
    note = (
        f"{parts.GAPS} A mean can hide much: the last column counts the settings of the other readings"
        " under which the change is beyond both chance (Bonferroni) and the margin."
    )
    return Table("effects", "Every effect.", header, rows, (3, 4, 6), note, lambda: sweep.effects)


def _extremes(sweep: Sweep) -> Table:
    rows = []
    for measured in sweep.grid.metrics:
        values = sweep.table[measured.name].dropna()
        if len(values):
            spread = value_texts(measured, values.min(), values.median(), values.max())
            highest = str(sweep.table["ruleset"].loc[values.index[int(values.argmax())]]).replace(",", ", ")
            rows.append([sweep.names.metric(measured.name), *spread, highest])
    note = "The highest of many owes something to luck: play it again from another seed before quoting it."
    caption = "The range of each metric over the variants. The CSV file has every variant, with its seed."
    header = ["Metric", "Lowest", "Median", "Highest", "Variant with the highest"]
    return Table("variants", caption, header, rows, (1, 2, 3), note, lambda: sweep.table)


def _command(sweep: Sweep) -> str:
    design, run = sweep.design, sweep.summaries[0]
    known = design.base.ruleset.readings
    readings = (
        name if len(values) == len(known[name].values) else f"{name}={'/'.join(values)}"
        for name, values in design.levels.items()
    )
    words = ["tablesdsl", "sweep", design.base.spec, "--readings", ",".join(readings)]
    words += ["--dice", SEPARATE] * (sweep.dice == SEPARATE)
    words += ["--sample", str(len(design.cells))] if design.sampled else []
    words += method.play_flags(run, sweep.seed, ",".join(dict.fromkeys(run.agents)), sweep.metrics)
    return command(words)
