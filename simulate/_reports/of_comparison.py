"""The report of a comparison: in plain sentences what differs and what does not, then the figures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from simulate._defaults import SEPARATE
from simulate._reports import changes, method, parts
from simulate._reports.comparison_summary import ComparisonSummary
from simulate._reports.glossary import GLOSSARY, glossary
from simulate._reports.of_claims import JudgedVariants
from simulate._reports.of_ladder import LADDER_METHOD, ladder_answer, ladder_summary, ladder_table
from simulate._reports.of_players import play_warnings, players_of
from simulate._stats import MOST_PLOTTED, Metric, command, estimate_text, figures, metric, p_text
from simulate._studies import CHANGES, Comparison, table_of
from tablesdsl._document import Block, Listing, Report, Table
from tablesdsl._text import listing

_UNPAIRED = " Shares are compared by Newcombe's interval and Agresti and Caffo's test, the rest by Welch's."
_ACROSS = 3  # metrics in one table, to fit a page


def build(comparison: Comparison) -> Report:
    runs, tests, names = comparison.summaries, comparison.differences, comparison.names
    judged = JudgedVariants((variant.ruleset, variant.readings) for variant in comparison.variants)
    labels = list(dict.fromkeys(names.variant(run.ruleset) for run in runs))
    title = listing(labels) if len(labels) <= 3 else f"{labels[0]} and {len(labels) - 1} other variants"
    played = f"{names.counted(runs[0].games)} each of {listing(comparison.by_agents)} play"
    bases = [names.variant(variant.label) for variant in comparison.variants if not variant.changed_from]
    is_of_readings = len(bases) == 1 < len(comparison.variants)
    title = f"The readings of {bases[0]}, one at a time" if is_of_readings else f"Comparison of {title}"
    title = f"How the players change {bases[0]}" if comparison.compares_agents else title
    report = Report(title, f"{played}, {method.conditions(runs[0], comparison.seed)}")
    opening = ComparisonSummary(comparison)
    report.open_with(ladder_answer(comparison.ladder) if comparison.ladder and len(tests) else None)
    report.open_with(*opening.blocks())
    report.open_with(*(ladder_summary(comparison.ladder) if comparison.ladder and tests.empty else ()))
    warnings = *parts.study_warnings(comparison), judged.warning(), *play_warnings(runs)
    report.open_with(parts.warnings(*warnings))
    report.add("Not played", parts.failure_findings(comparison.failures))
    report.add("Every change", opening.whole_table())
    report.add("Side by side", *side_by_side(comparison))
    report.add("Conclusions that change with the players", changes_with_agents(comparison))
    report.add("Verdicts", parts.verdicts_by_kind(runs, names=names))
    report.add(parts.IDLE, parts.idle_rules(runs))
    report.add("Evidence", *judged.digest())
    report.add("Figures", *_figures(comparison))
    if comparison.ladder and len(tests):
        report.add("Skill against luck", ladder_table(comparison.ladder))
    report.add("Every test", differences_table(comparison) if len(tests) else None)
    verdicts = comparison.verdicts.drop(columns="replay")
    table = parts.frame_table("verdicts", "Every verdict.", verdicts, prose=4)
    report.add("Every verdict", table if table.rows else None)
    report.add(GLOSSARY, *glossary(runs, names))
    method.add_method(
        report,
        (variant.ruleset for variant in comparison.variants),
        *players_of(runs),
        method.INTERVALS,
        method.tests(comparison.dice, f"all {len(tests):,} tests of this comparison")
        + _UNPAIRED * (comparison.dice == SEPARATE),
        changes.RANKING if len(labels) > 2 else None,
        LADDER_METHOD if comparison.ladder else None,
        Listing(_command(comparison)),
        method.runs_table(runs),
    )
    return report


def changes_with_agents(comparison: Comparison) -> Block | None:
    if len(comparison.by_agents) < 2 or comparison.compares_agents:
        return None
    tests, names = parts.worth_telling(comparison.differences, comparison.summaries), comparison.names
    changed = tests[tests["across_agents"] == CHANGES]
    if changed.empty:
        return "None was shown to change."
    agents = list(comparison.by_agents)
    rows = []
    for (label, against, name), answers in changed.groupby(["ruleset", "against", "metric"], sort=False):
        said = {
            row["agents"]: f"{row['conclusion']}, {parts.gap(row, 'difference')}"
            for row in answers.to_dict("records")
        }
        less = f" less {names.variant(str(against))}" * (tests["against"].nunique() > 1)
        cells = (said.get(each, "") for each in agents)
        rows.append([names.variant(str(label)) + less, names.metric(str(name)), *cells])
    caption = "Differences whose conclusion and size both depend on who plays."
    header = ["Variant", "Metric", *agents]
    return Table("changes", caption, header, rows, range(2, len(header)), parts.GAPS, lambda: changed, keys=2)


def side_by_side(comparison: Comparison) -> Iterator[Table]:
    runs, tests = comparison.summaries, comparison.differences
    untold = set(tests["metric"]) - set(parts.worth_telling(tests, runs)["metric"])
    shown = [measured for measured in comparison.compared if measured.name not in untold]
    shown.insert(shown.index(metric("turns")) + 1, metric("turns_median"))
    across = len(shown) if len(runs) <= 4 else _ACROSS
    for start in range(0, len(shown), across):
        caption = f"The variants side by side, with 95% intervals{', continued' * bool(start)}."
        yield _runs_against_metrics(comparison, caption, shown[start : start + across])


def _runs_against_metrics(comparison: Comparison, caption: str, shown: list[Metric]) -> Table:
    """Whichever are fewer go across the page."""
    runs, names = comparison.summaries, comparison.names
    grid: list[Sequence[str]] = [["Variant", *(names.metric(m.name) for m in shown)]]
    for label, run in zip(names.runs(runs), runs, strict=True):
        grid.append([label, *(estimate_text(m, run.estimate(m.name)) for m in shown)])
    if len(runs) <= 4 < len(shown):
        grid = list(zip(["Metric", *grid[0][1:]], *grid[1:], strict=True))
    header, *rows = grid
    is_censored = any(run.stopped for run in runs) and any(m.name.startswith("turns") for m in shown)
    data = partial(table_of, runs, [m.name for m in shown])
    note = parts.STOPPED_NOTE * is_censored
    return Table("variants", caption, header, rows, range(1, len(header)), note, data)


def differences_table(comparison: Comparison) -> Table:
    names, rows = comparison.names, []
    tests = parts.worth_telling(comparison.differences, comparison.summaries)
    keys = ["ruleset", "against", "agents", "against_agents"]
    for (label, against, agents, others), of_pair in tests.groupby(keys, sort=False):
        pair = f"{names.variant(str(label))} less {names.variant(str(against))}, {agents} play"
        rows.append([f"{agents} play less {others} play" if comparison.compares_agents else pair])
        for row in of_pair.to_dict("records"):
            adjusted = figures(metric(row["metric"]), row["adjusted_low"], row["adjusted_high"], signed=True)
            needed = "" if pd.isna(row["games_needed"]) else f"{row['games_needed']:,}"
            cells = [parts.gap(row, "difference"), " to ".join(adjusted), p_text(row["p_holm"])]
            mark = " [changes with the players]" * (row["across_agents"] == CHANGES)
            rows.append([names.metric(row["metric"]), *cells, changes.conclusion(row) + mark, needed])
    header = [
        "Metric",
        "Difference (95% interval)",
        "Adjusted interval",
        "Holm p",
        "Conclusion",
        "Games to settle it",
    ]
    note = f"{parts.GAPS} The adjusted intervals hold all at once with 95% confidence (Bonferroni)."
    caption = "Every difference that was tested."
    return Table("differences", caption, header, rows, (1, 2, 3, 5), note, lambda: comparison.differences)


def _figures(comparison: Comparison) -> Iterator[Block]:
    if len(comparison.summaries) > MOST_PLOTTED:
        return
    if 0 < comparison.differences.groupby(["ruleset", "against"]).ngroups <= MOST_PLOTTED:
        caption = (
            "Differences with their 95% intervals. Within the grey band a difference is too small to matter."
        )
        yield parts.plot("differences", caption, comparison)
    yield parts.plot("endings", parts.ENDINGS, comparison)
    yield parts.plot("lengths", parts.LENGTHS, comparison)
    if all("winner_lead.0" in run for run in comparison.summaries):
        yield parts.plot("lead", parts.LEAD, comparison)


def _command(comparison: Comparison) -> str:
    agents = ",".join(comparison.by_agents)
    words = ["tablesdsl", "compare", *(v.spec for v in comparison.variants if not v.changed_from)]
    words += ["--each-reading"] * any(variant.changed_from for variant in comparison.variants)
    words += method.play_flags(comparison.summaries[0], comparison.seed, agents, comparison.metrics)
    words += ["--dice", SEPARATE] * (comparison.dice == SEPARATE)
    words += ["--all-pairs"] * comparison.all_pairs
    return command([*words, "--ladder", ",".join(comparison.ladder.agents)] if comparison.ladder else words)
