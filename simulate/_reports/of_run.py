"""The report of one run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from simulate._reports import method, parts
from simulate._reports.glossary import GLOSSARY, ending_rules, glossary
from simulate._reports.of_players import player_warnings, players_of, trainings_of
from simulate._stats import UNFINISHED, Summary, command, estimate_parts, estimate_text, metric, value_text
from tablesdsl._document import Figure, Finding, Findings, Listing, Report, Table
from tablesdsl._text import listing

_WINS = ("white_wins", "black_wins", "draws", "white_share", "first_share")
_COLOURS = ("white_wins", "black_wins", "white_share")
_USUAL = (*_WINS, "turns", "score", "blocked_turns", "lost_dice")
_FAMILIES = {"choices": "options", "lead": "lead_changes", "points": "point.", "rules": "rule."}


def build(summary: Summary) -> Report:
    white, black = summary.agents
    who = f"{white} play" if white == black else f"{white} (White) against {black} (Black)"
    played = summary.names.counted(summary.games)
    subtitle = f"{played}, {who}, {method.conditions(summary, summary.seed)}"
    report = Report(summary.names.variant(summary.ruleset), subtitle)
    report.open_with(" ".join(_sentences(summary)), _figure(summary), _summary_table(summary))
    report.open_with(parts.warnings(*_warnings(summary)))
    report.add("Verdicts", Findings(parts.verdict_findings(summary)))
    report.add(parts.IDLE, parts.idle_rules([summary]))
    for title, table in _tables(summary):
        report.add(title, table)
    report.add("Figures", *_figures(summary))
    report.add(GLOSSARY, *glossary([summary], summary.names))
    runs, again = method.runs_table([summary]), Listing(_command(summary))
    method.add_method(report, [summary.source], *players_of([summary]), method.INTERVALS, again, runs)
    return report


def _tables(summary: Summary) -> Iterator[tuple[str, Table]]:
    """Every metric that is worth a row, by the title of its section."""
    endings, rules, points, leads = (
        [name for name in summary if name.startswith(family)]
        for family in ("ending.", "rule.", "point.", "winner_lead.")
    )
    unsaid = _COLOURS if parts.colours_are_alike(summary) else ()
    outcomes = [name for name in (*endings, *_WINS) if name not in unsaid]
    yield "Endings and wins", _table("outcomes", "Endings and wins.", summary, outcomes, counts=True)
    hidden = {*endings, *_WINS, *rules, *points, *leads, "completion", "balance"}
    if not summary.unfinished:
        hidden.add("turns_finished")
    course = [name for name in summary if name not in hidden]
    note = parts.STOPPED_NOTE * bool(summary.stopped)
    yield "Length and play", _table("play", "Length and play.", summary, course, note)
    if rules:
        caption = "Games in which each rule removed a move that was otherwise legal, or took effect."
        yield "Rules", _table("rules", caption, summary, rules, counts=True)
    if points:
        yield "The use of the board", _table("points", "The use of each point of the board.", summary, points)


def _figures(summary: Summary) -> Iterator[Figure]:
    if len(_endings(summary)) > 1:
        yield parts.plot("lengths", parts.LENGTHS, summary)
    if "winner_lead.0" in summary:
        yield parts.plot("lead", parts.LEAD, summary)
    if any(name.startswith("point.") for name in summary):
        yield parts.plot("board", "The share of turns after which each point was occupied.", summary)


def _command(summary: Summary) -> str:
    families = [family for family, start in _FAMILIES.items() if any(n.startswith(start) for n in summary)]
    flags = method.play_flags(summary, summary.seed, ",".join(dict.fromkeys(summary.agents)), families)
    if summary.recipe.matches:
        flags[0] = "--matches"
    return command(["tablesdsl", "run", summary.recipe.spec, *flags])


def _sentences(summary: Summary) -> Iterator[str]:
    if serious := dict.fromkeys(verdict.title.lower() for verdict in summary.verdicts if verdict.serious):
        yield f"This game is at fault as it stands: {listing(serious)}."
    seen = [name for name in _endings(summary) if summary.tally.ended_by(name)]
    ways: list[str] = []
    for name in seen[:3]:
        part = "all" if len(seen) == 1 else value_text(metric("draws"), summary[f"ending.{name}"].value)
        how = f"end by {summary.names.ending(name)}"
        how = f"are {summary.names.ending(name).lower()}" if name in UNFINISHED else how
        ways.append(f"{part}{'' if ways else ' games' if len(seen) == 1 else ' of games'} {how}")
    yield summary.names.in_unit(f"With {summary.recipe.players} play, {listing(ways)}.")
    length = f"{'at least ' * bool(summary.stopped)}{summary['turns'].value:,.0f} turns"
    shortest, longest = summary["turns_p10"], summary["turns_p90"]
    usual = f", and eight in ten last from {shortest.value:,.0f} to {longest.value:,.0f}"
    yield summary.names.in_unit(
        f"On average a game lasts {length}{usual * (shortest.known and longest.known)}."
    )
    for name in _shares(summary):
        share = summary[name]
        who = "The first mover" if name == "first_share" else "White"
        who += f" ({summary.agents[0]})" * (len(set(summary.agents)) > 1)
        even = ", so no advantage is shown" * (share.low <= 0.5 <= share.high)
        yield f"{who} takes {estimate_text(metric(name), share)} of the wins{even}."


def _endings(summary: Summary) -> list[str]:
    """The commonest first, and the unfinished kinds only if they occurred."""
    tally = summary.tally
    shown = (name for name in tally.endings if tally.ended_by(name) or name not in UNFINISHED)
    return sorted(shown, key=tally.ended_by, reverse=True)


def _shares(summary: Summary) -> list[str]:
    """The shares of wins that can tell something."""
    names = ["first_share"]
    if not parts.colours_are_alike(summary):
        names = [*names * (summary.tally.either_begins and len(set(summary.agents)) == 1), "white_share"]
    return [name for name in names if name in summary and summary[name].known]


def _figure(summary: Summary) -> Figure:
    if len(_endings(summary)) == 1:
        return parts.plot("lengths", parts.LENGTHS, summary, file="answer")
    labels = {name: summary.names.metric(f"ending.{name}") for name in _endings(summary)}
    values = {label: summary[f"ending.{name}"] for name, label in parts.distinct(labels).items()}
    title = summary.names.in_unit("How games end")
    return parts.bars(f"{title}, with 95% intervals.", values, title, shares=True)


def _summary_table(summary: Summary) -> Table:
    rules = {f"ending.{name}": text for name, text in ending_rules(summary).items()}
    shown = [*(f"ending.{name}" for name in _endings(summary)), *_shares(summary), "turns"]
    # Those that need columns of their own were asked for.
    shown += [name for name in summary if name == "hits" or (metric(name).compared and name not in _USUAL)]
    table = _table("summary", "The chief figures.", summary, shown)
    rows = [
        [f"{label}: {rules[name]}" if name in rules else label, *cells]
        for name, (label, *cells) in zip(shown, table.rows, strict=True)
    ]
    return replace(table, rows=rows, prose=0)


def _warnings(summary: Summary) -> Iterator[Finding | str]:
    yield from parts.verdict_findings(summary, all_clear=False)
    if summary.idle_rules:
        yield Finding(f"{listing(summary.idle_rules)}.", f"{parts.IDLE}:")
    yield from player_warnings(trainings_of([summary]))


def _table(
    name: str, caption: str, summary: Summary, names: Sequence[str], note: str = "", counts: bool = False
) -> Table:
    header = ["Metric", *[summary.names.in_unit("Games")] * counts, "Value", "95% interval"]
    rows = [
        [
            summary.names.metric(each),
            *[f"{summary.tally.count(each):,}"] * counts,
            *estimate_parts(metric(each), summary[each]),
        ]
        for each in names
    ]
    table = Table(name, caption, header, rows, range(1, len(header)), note)
    return replace(table, data=lambda: summary.table.loc[list(names)].reset_index())
