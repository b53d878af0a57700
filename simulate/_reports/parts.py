"""Blocks that several reports have."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from simulate import plots
from simulate._stats import TITLES, Estimate, Names, Summary, Verdict, figures, metric
from tablesdsl._document import Figure, Finding, Findings, Section, Table
from tablesdsl._text import counted, listing

if TYPE_CHECKING:
    import pandas as pd

    from simulate._studies import Failure, Study

STOPPED_NOTE = (
    "A game stopped at the turn limit counts with the turns it had played, so the true mean is higher."
    " A percentile that falls among such games is n/a."
)
IDLE = "Rules that never mattered"
LENGTHS = "The length of games."
ENDINGS = "How games end."
LEAD = "The mean lead of the eventual winner through the game, with its 95% interval."
GAPS = "Shares differ by percentage points."
_MOST_FAILURES, _MOST_RUNS, _MOST_NAMED = 20, 4, 3
_PLAIN = Names()


def plot(name: str, caption: str, *arguments: Any, file: str = "", **options: Any) -> Figure:
    """One of `simulate.plots`, by name, so that Matplotlib is loaded only if the picture is wanted."""
    return Figure(file or name, caption, lambda: getattr(plots, name)(*arguments, **options))


def bars(caption: str, values: Mapping[str, object], title: str, shares: bool = False) -> Figure:
    """The figure of a first screen."""
    return plot("bars", caption, values, title, file="answer", shares=shares)


def distinct(labels: Mapping[str, str]) -> dict[str, str]:
    """The label of each name, with that name if another has the same words."""
    words = list(labels.values())
    return {name: label + f" ({name})" * (words.count(label) > 1) for name, label in labels.items()}


def named_or_counted(variants: Sequence[str], most_named: int = _MOST_NAMED) -> str:
    return listing(variants) if len(variants) <= most_named else counted(len(variants), "variant")


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def estimate_in(row: Mapping[Any, Any], column: str, scale: int = 1) -> Estimate:
    """The figure in one column of a result's table, with the interval of its row."""
    return Estimate(row[column] * scale, row["low"] * scale, row["high"] * scale, 1)


def gap(test: Mapping[Any, Any], column: str) -> str:
    """A difference with its interval, for a table that has the note `GAPS`."""
    value, low, high = figures(metric(test["metric"]), test[column], test["low"], test["high"], signed=True)
    return f"{value} ({low} to {high})"


def colours_are_alike(summary: Summary) -> bool:
    return bool(summary.facts and summary.facts.symmetrical) and len(set(summary.agents)) == 1


def worth_telling(tests: pd.DataFrame, summaries: Sequence[Summary]) -> pd.DataFrame:
    """The tests, less those of White's share in games that are the same for both colours.

    An option that names points by number cannot be proved symmetrical, so its test stays if it matters.
    """
    alike = [summary for summary in summaries if colours_are_alike(summary)]
    games = {(summary.ruleset.partition(":")[0], summary.agents) for summary in alike}
    if any((summary.ruleset.partition(":")[0], summary.agents) not in games for summary in summaries):
        return tests
    if "first_share" not in set(tests["metric"]):  # White always begins, so its share is the first mover's
        return tests
    stays = tests["matters"] if "matters" in tests and len(alike) < len(summaries) else False
    return tests[(tests["metric"] != "white_share") | stays]


def commonest_ending(summaries: Sequence[Summary]) -> str:
    names = dict.fromkeys(f"ending.{name}" for summary in summaries for name in summary.tally.endings)
    return max(names, key=lambda name: sum(summary.tally.count(name) for summary in summaries))


def study_warnings(study: Study) -> Iterator[Finding | str]:
    """What could not be played, what cannot be played as it stands, and the endings that never came about."""
    summaries, names = study.summaries, study.names
    in_matches = list(dict.fromkeys(names.variant(s.ruleset) for s in summaries if s.recipe.matches))
    if in_matches and not all(summary.recipe.matches for summary in summaries):
        yield (
            f"The figures of {named_or_counted(in_matches)} are for whole matches, and the rest for single"
            " games, so their lengths, hits and scores cannot be compared."
        )
    if failed := failure_findings(study.failures):
        yield from (Finding(each.text, f"Not played, {each.lead}") for each in list(failed)[:_MOST_NAMED])
        if len(failed.items) > _MOST_NAMED:
            yield f"Others were not played, for {counted(len(failed.items) - _MOST_NAMED, 'more cause')}."
    serious: dict[str, list[tuple[Summary, Verdict]]] = {}
    for summary in summaries:
        for verdict in summary.verdicts:
            if verdict.serious:
                serious.setdefault(verdict.title, []).append((summary, verdict))
    for title, cases in serious.items():
        named = list(dict.fromkeys(names.variant(summary.ruleset) for summary, _ in cases))
        summary, verdict = cases[0]
        several = len({run.agents for run in summaries}) > 1
        where = f"In {named[0]}, " if len(named) > 1 else f"With {summary.recipe.players} play, " * several
        yield Finding(f"{named_or_counted(named)}. {capital(where + verdict.reason)}", f"{title}:")
    unreached = dict.fromkeys(v.about for s in summaries for v in s.verdicts if v.kind == "unreached_ending")
    never = [name for name in unreached if not any(s.tally.ended_by(name) for s in summaries)]
    if never:
        yield f"No game ended by {listing(map(names.ending, never), 'or')}."
    yield from _unjudged(summaries, _MOST_NAMED)
    if stopped := sum(summary.stopped for summary in summaries):
        yield (
            f"The turn limit stopped {names.counted(stopped)}. Each counts with the turns"
            " and hits that it had by then, so those means, and the differences between them, depend on the"
            " limit."
        )


def warnings(*found: Finding | str | None) -> Section | None:
    """The end of a first screen."""
    kept = [each for each in found if each]
    return Section("Warnings", [Findings(kept)]) if kept else None


def _cited(verdict: Verdict, lead: str) -> Finding:
    if not verdict.has_example:
        return Finding(verdict.reason, lead)
    example = f"See game {verdict.game}:" if verdict.replay else f"See match {verdict.game}."
    return Finding(f"{verdict.reason} {example}", lead, command=verdict.replay)


def verdict_findings(summary: Summary, all_clear: bool = True) -> list[Finding]:
    found = [_cited(each, f"{each.title}{' (serious)' * each.serious}:") for each in summary.verdicts]
    if all_clear and not found:
        found.append(Finding(f"in these games of {summary.recipe.players} play.", "Nothing wrong was found"))
    ruleset, facts = summary.source, summary.facts
    if summary.unfinished and ruleset and facts and (known := ruleset.stalls(facts.readings)):
        found.append(Finding(known, "The ruleset's own note on this:"))
    if summary.with_choices is None:
        found.append(Finding("Whether the players have real choices could not be judged."))
    return found


def verdicts_by_kind(summaries: Sequence[Summary], most_named: int = 20, names: Names = _PLAIN) -> Findings:
    """Each verdict once, with the variants that have it and one example."""
    kinds: dict[tuple[bool, int, str, str], list[tuple[Summary, Verdict]]] = {}
    for summary in summaries:
        for v in summary.verdicts:
            key = not v.serious, list(TITLES).index(v.kind), v.title, v.about
            kinds.setdefault(key, []).append((summary, v))
    label_of = dict(zip(summaries, names.runs(summaries), strict=True))
    found = []
    for _, cases in sorted(kinds.items()):
        named = list(dict.fromkeys(names.variant(summary.ruleset) for summary, _ in cases))
        summary, verdict = cases[0]
        everyone = len({run.ruleset for run in summaries})
        which = f"{len(named):,} of {everyone:,} variants"
        which += f": {listing(named)}." if 1 < len(named) <= most_named and len(named) < everyone else "."
        example = _cited(verdict, f"{label_of[summary]}:")
        about = f", {verdict.about}" if verdict.about else ""
        found.append(Finding(which, f"{verdict.title}{about}{' (serious)' * verdict.serious}:", [example]))
    found = found or [Finding("Nothing wrong was found with any variant.")]
    return Findings([*found, *_unjudged(summaries, most_named)])


def _unjudged(summaries: Sequence[Summary], most_named: int) -> Iterator[str]:
    if unjudged := list(dict.fromkeys(run.ruleset for run in summaries if run.with_choices is None)):
        which = named_or_counted(unjudged, most_named)
        yield f"Whether the players have real choices could not be judged for {which}."


def idle_rules(summaries: Sequence[Summary]) -> Findings | None:
    """The rules that never mattered, where that was counted."""
    idle: dict[str, list[str]] = {}
    for summary in summaries:
        for rule in summary.idle_rules:
            idle.setdefault(rule, []).append(f"{summary.ruleset} ({summary.recipe.players})")
    found = []
    for rule, runs in idle.items():
        where = listing(runs) if len(runs) <= _MOST_RUNS else f"{len(runs):,} of the {len(summaries):,} runs"
        never = f"mattered in none of {counted(summaries[0].games, 'game')}"
        found.append(Finding(f"{never} of {where}." if len(summaries) > 1 else f"{never}.", rule))
    why = "Either the occasion for such a rule does not arise, or another rule already does its work."
    return Findings([*found, why]) if found else None


def failure_findings(failures: Sequence[Failure]) -> Findings | None:
    by_cause: dict[str, list[Failure]] = {}
    for failure in failures:
        # A fault in a file goes on with the line itself, which is for a terminal.
        by_cause.setdefault(failure.cause.partition("\n")[0], []).append(failure)
    found = []
    for cause, alike in by_cause.items():
        names = [f"{f.ruleset}{f' ({f.agents})' if f.agents else ''}" for f in alike[:_MOST_FAILURES]]
        more = [f"{len(alike) - len(names):,} more"] if len(alike) > len(names) else []
        found.append(Finding(cause, f"{listing([*names, *more])}:"))
    return Findings(found) if found else None


def frame_table(name: str, caption: str, frame: pd.DataFrame, prose: int | None = None) -> Table:
    """A DataFrame as it stands, for one that holds only words and whole numbers."""
    header = [str(column).replace("_", " ").capitalize() for column in frame.columns]
    right = [index for index, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    rows = list(frame.itertuples(index=False))
    return Table(name, caption, header, rows, right, data=lambda: frame, prose=prose)
