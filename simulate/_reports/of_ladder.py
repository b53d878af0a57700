"""The report of a ladder."""

from __future__ import annotations

from collections.abc import Iterator

from simulate._reports import method, parts
from simulate._reports.of_players import player_warnings, players
from simulate._stats import MISSING, Estimate, Metric, estimate_text, metric, percent
from simulate._studies import Ladder
from tablesdsl._document import Block, Report, Table
from tablesdsl._text import counted, listing

LADDER_METHOD = (
    "In the ladder each agent meets the next weaker twice on the same dice, with seats swapped. Its share"
    " is of the games that had a winner, and the interval is taken over the pairs. Skill is the mean over"
    " the rungs of its wins less its losses: 0 where better play gains nothing, 1 where it always wins."
)
_MOST_NAMED = 4
_SKILL = Metric("skill", "Skill", "figure")


def build(ladder: Ladder) -> Report:
    pairs = counted(int(ladder.rungs["pairs"].max()), "pair")
    subtitle = f"{pairs} of games a rung, seed {ladder.seed}, at most {ladder.turn_limit:,} turns a game"
    report = Report("Skill against luck", subtitle)
    report.open_with(*ladder_summary(ladder))
    failures = parts.failure_findings(ladder.failures) or ()
    report.open_with(parts.warnings(*failures, *player_warnings(ladder.trainings)))
    seeds = parts.frame_table("seeds", "The seed of each rung.", ladder.rungs.iloc[:, :5])
    rulesets = (variant.ruleset for variant in ladder.variants)
    method.add_method(report, rulesets, *players([ladder.agents], ladder.trainings), LADDER_METHOD, seeds)
    return report


def _skills(ladder: Ladder) -> dict[str, Estimate]:
    ranked = ladder.table.dropna(subset="skill").sort_values("skill", ascending=False, kind="stable")
    return {row["ruleset"]: parts.estimate_in(row, "skill") for row in ranked.to_dict("records")}


def ladder_answer(ladder: Ladder) -> str:
    return " ".join(_sentences(ladder))


def ladder_summary(ladder: Ladder) -> Iterator[Block | None]:
    """The answer, a figure of it, and the table."""
    yield ladder_answer(ladder)
    if skills := _skills(ladder):
        caption = "Skill, with 95% intervals: 0 is all luck, and at 1 the better player always wins."
        yield parts.bars(caption, skills, "How much better play pays")
    yield ladder_table(ladder)


def _sentences(ladder: Ladder) -> Iterator[str]:
    if not (skills := _skills(ladder)):
        yield "Skill could not be measured: that takes some won games on every rung."
        return
    by_finding: dict[str, list[str]] = {}
    for label, skill in skills.items():
        finding = "Better play pays" if skill.low > 0 else "Better play is not shown to pay"
        finding = "The agents named as stronger do worse" if skill.high < 0 else finding
        by_finding.setdefault(finding, []).append(label)
    for finding, labels in by_finding.items():
        yield f"{finding} in {parts.named_or_counted(labels, _MOST_NAMED)}."
    (highest, most), *others = skills.items()
    if others:
        lowest, least = others[-1]
        overlap = ", though those intervals overlap" * (most.low <= least.high)
        yield (
            f"Skill runs from {estimate_text(_SKILL, least)} in {lowest}"
            f" to {estimate_text(_SKILL, most)} in {highest}{overlap}."
        )
    else:
        rungs = ladder.rungs[ladder.rungs["ruleset"] == highest].to_dict("records")
        wins = listing(
            f"{rung['stronger']} takes {percent(rung['share'])}% of the wins against {rung['weaker']}"
            for rung in rungs
        )
        yield f"With seats swapped on the same dice, {wins}."


def ladder_table(ladder: Ladder) -> Table | None:
    cells: dict[str, dict[str, str]] = {}
    for rung in ladder.rungs.to_dict("records"):
        wins = estimate_text(metric("white_share"), parts.estimate_in(rung, "share"))
        cells.setdefault(rung["ruleset"], {})[f"{rung['stronger']} beats {rung['weaker']}"] = wins
    for row in ladder.table.to_dict("records"):
        cells[row["ruleset"]]["Skill"] = estimate_text(_SKILL, parts.estimate_in(row, "skill"))
    columns = sorted(dict.fromkeys(name for row in cells.values() for name in row), key="Skill".__eq__)
    rows = [[label, *(row.get(name, MISSING) for name in columns)] for label, row in cells.items()]
    caption = "The stronger agent's share of the won games, with seats swapped."
    note = "Skill is 0 where better play gains nothing, and 1 where it always wins."
    header, right = ["Variant", *columns], range(1, len(columns) + 1)
    return Table("ladder", caption, header, rows, right, note, lambda: ladder.rungs) if rows else None
