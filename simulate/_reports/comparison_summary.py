"""The first screen of a comparison: what differs, in a few sentences, one figure and one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from simulate._reports import changes, parts
from simulate._reports.changes import NO, NOT_SHOWN, YES, Test, TestedChange, mattering
from simulate._reports.parts import capital
from simulate._stats import MISSING, metric, value_text, value_texts
from simulate._studies import CHANGES, Comparison
from tablesdsl._document import Block, Figure, Table
from tablesdsl._text import counted, listing

_MOST_ROWS, _MOST_NAMED = 16, 4
_METRICS_SHOWN = {1: 3, 2: 2}  # by the kinds of play, each of which takes a column
_OF_RULES = {  # of one, and of several
    YES: ("plays differently from", "play differently from"),
    NOT_SHOWN: ("is not shown to differ much from", "are not shown to differ much from"),
    NO: ("plays like", "play like"),
}
_OF_PLAY = _OF_RULES | {
    YES: ("gives a different game from", "give a different game from"),
    NO: ("gives the same game as", "give the same game as"),
}


class ComparisonSummary:
    """A comparison's tests, gathered by the variant that they are about."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._names = comparison.names
        self._agents = list(comparison.by_agents)
        self._runs = {(run.ruleset, run.recipe.players): run for run in comparison.summaries}
        self._variants = {variant.label: variant for variant in comparison.variants}
        if comparison.compares_agents:  # each kind of play stands where a variant would
            self._agents = [""]
            self._runs = {(f"{run.recipe.players} play", ""): run for run in comparison.summaries}
        self._every = changes.ranked(self._changes())
        # With all pairs, the table still sets each variant beside the first.
        first = next(iter(self._runs))[0]
        self._shown = [c for c in self._every if c.against == first or not comparison.all_pairs]
        most = _METRICS_SHOWN.get(len(self._agents), 1)
        self._commonest = parts.commonest_ending(comparison.summaries)
        self._metrics = changes.chief_metrics(self._shown, most, self._commonest)

    def blocks(self) -> Iterator[Block]:
        if not self._shown:
            if not self._comparison.ladder:
                yield "Nothing could be compared: that takes two variants played by the same agents."
        elif len(self._every) == 1:
            yield " ".join(self._pair_sentences(self._shown[0]))
            yield from self._disagreement()
            yield self._figure()
            yield self._pair_table(self._shown[0])
        else:
            yield " ".join(self._sentences())
            yield from self._disagreement()
            yield self._figure()
            yield self._table(is_whole=len(self._shown) <= changes.MOST_BARS)

    def whole_table(self) -> Table | None:
        """Every change, if the first screen has only the greatest."""
        if len(self._shown) <= changes.MOST_BARS:
            return None
        return replace(self._table(is_whole=True), name="ranking", caption="Every change, ranked.")

    def _changes(self) -> Iterator[TestedChange]:
        tests = parts.worth_telling(self._comparison.differences, self._comparison.summaries)
        if self._comparison.compares_agents:
            kinds = {"ruleset": tests["agents"] + " play", "against": tests["against_agents"] + " play"}
            tests = tests.assign(**kinds, agents="")
        for (label, against), rows in tests.groupby(["ruleset", "against"], sort=False):
            variant, changed = self._variants.get(str(label)), ("", "")
            if variant and variant.changed_from == against:
                base = self._variants[str(against)].readings
                (changed,) = variant.readings.items() - base.items()
            yield TestedChange(str(label), str(against), rows.to_dict("records"), *changed)

    @cached_property
    def _by_baseline(self) -> dict[str, dict[str, list[TestedChange]]]:
        """For each baseline its doubts, ranked, with its other variants under the empty name."""
        baselines = (label for label, _ in self._runs if any(c.against == label for c in self._shown))
        return {base: changes.doubts(c for c in self._shown if c.against == base) for base in baselines}

    # ---- Sentences

    def _sentences(self) -> Iterator[str]:
        for base, found in self._by_baseline.items():
            label = self._names.variant(base)
            if doubts := {reading: each for reading, each in found.items() if reading}:
                yield changes.doubts_sentence(doubts, label, self._names, listing(self._agents, "or"))
            if "" in found:
                yield self._variants_sentence(found[""], label)
        greatest = self._shown[0]
        if greatest.verdict == YES:
            agents, called = greatest.matters_with[0], self._called(greatest)
            lead = f"The greatest change is {called}" if greatest.reading else f"{called} differs most"
            is_said = greatest.reading and len(self._agents) == 1
            yield f"{lead}: {_with('' if is_said else agents, self._moves(greatest.of(agents), 2))}."
        if self._comparison.all_pairs:
            differing = sum(change.verdict == YES for change in self._every)
            yield f"Of all {counted(len(self._every), 'pair')}, {differing:,} are shown to play differently."

    def _variants_sentence(self, found: Sequence[TestedChange], base: str) -> str:
        said: list[str] = []
        for verdict, (one, several) in (_OF_PLAY if self._comparison.compares_agents else _OF_RULES).items():
            if named := [self._called(change) for change in found if change.verdict == verdict]:
                who = parts.named_or_counted(named, _MOST_NAMED)
                said.append(f"{who} {one if len(named) == 1 else several} {'it' if said else base}")
        return f"{'; '.join(said)}."

    def _pair_sentences(self, change: TestedChange) -> Iterator[str]:
        yield self._variants_sentence([change], self._names.variant(change.against))
        for agents in self._agents:
            tests = change.of(agents)
            if changes.verdict(tests) == YES:
                yield capital(f"{_with(agents, self._moves(tests, 3 if len(self._agents) == 1 else 2))}.")
            elif unsure := [test for test in tests if changes.verdict([test]) == NOT_SHOWN]:
                what = listing(changes.quantity(self._names, test["metric"]) for test in unsure)
                if len(unsure) > 2:
                    what = f'the {len(unsure)} figures that are marked "{NOT_SHOWN}"'
                yield capital(_with(agents, f"it would take more games to be sure of {what}."))

    def _moves(self, tests: Sequence[Test], most: int) -> str:
        """The chief figures that pass the margin, each from its baseline's value."""
        order = {name: place for place, name in enumerate(self._metrics)}
        moved = sorted(mattering(tests), key=lambda test: order.get(test["metric"], len(order)))
        further_endings = [test["metric"] for test in moved if test["metric"].startswith("ending.")][1:]
        said = []
        for test in [test for test in moved if test["metric"] not in further_endings][:most]:
            before, after = value_texts(metric(test["metric"]), test["other"], test["value"])
            does = changes.raises_or_lowers(self._names, test["metric"], test["difference"])
            said.append(f"{does} from {before} to {after}")
        return f"it {listing(said)}"

    def _disagreement(self) -> Iterator[str]:
        """Where the kinds of play differ in what a change does, beyond chance."""
        if len(self._agents) < 2:
            return
        by_effect: dict[str, list[str]] = {}
        for change in self._shown:
            if effect := self._effect_by_play(change):
                by_effect.setdefault(effect, []).append(self._called(change))
        said = [*self._baseline_gap()]
        said += (f"Changing to {_any_of(named)} {effect}." for effect, named in by_effect.items())
        if said:
            yield f"The results depend on who plays. {' '.join(said)}"
        else:
            yield f"These findings are not shown to depend on whether play is {listing(self._agents, 'or')}."

    def _effect_by_play(self, change: TestedChange) -> str:
        """The end of a sentence on how the effect of a change depends on the players, if it is shown to."""
        moved = [test for test in mattering(change.tests) if test["across_agents"] == CHANGES]
        if not moved:
            return ""
        if len(change.matters_with) < len({test["agents"] for test in change.tests}):
            return f"is shown to matter only with {listing(change.matters_with, 'or')} play"
        opposed = {}
        for name in sorted({test["metric"] for test in moved}):
            gaps = {test["agents"]: test["difference"] for test in moved if test["metric"] == name}
            up, down = ([agents for agents, gap in gaps.items() if gap * sign > 0] for sign in (1, -1))
            if up and down:
                opposed[name] = (
                    f"raises {changes.quantity(self._names, name)} with {listing(up, 'or')} play,"
                    f" but lowers it with {listing(down, 'or')} play"
                )
        chief = [opposed[name] for name in self._metrics if name in opposed][:1] or [*opposed.values()][:2]
        return ". It also ".join(chief) or "alters some figures more with one kind of play than with another"

    def _baseline_gap(self) -> Iterator[str]:
        """The chief figure of the first variant under each kind of play, if their intervals lie apart."""
        base, name = self._shown[0].against, self._metrics[0]
        found = {a: run.estimate(name) for a in self._agents if (run := self._runs.get((base, a)))}
        if max(each.low for each in found.values()) > min(each.high for each in found.values()):
            values = listing(f"{value_text(metric(name), e.value)} with {a} play" for a, e in found.items())
            yield f"In {self._names.variant(base)}, {changes.quantity(self._names, name)} is {values}."

    def _called(self, change: TestedChange) -> str:
        label = self._names.variant(change.label)
        is_short = change.reading and label == change.label and len(self._by_baseline) == 1
        option = f"{change.reading}={change.value}"
        return self._names.short(option) if is_short else label

    # ---- The table and the figure

    def _table(self, is_whole: bool) -> Table:
        several = len(self._agents) > 1
        header = [
            f"{changes.column(self._names, name)}{f', {agents}' * several}"
            for name in self._metrics
            for agents in self._agents
        ]
        rows: list[list[str]] = []
        left_out = 0
        for base, found in self._by_baseline.items():
            has_doubts = any(found)
            rows.append([self._names.variant(base) + ", as it stands" * has_doubts, *self._cells(base), ""])
            for rank, (reading, each) in enumerate((item for item in found.items() if item[0]), 1):
                question = f"{rank}. {self._names.question(self._variants[base].ruleset, reading)}"
                if is_whole:
                    rows += [[question], *map(self._row, each)]
                elif len(rows) > 2 * _MOST_ROWS:
                    left_out += len(each)
                elif each[0].verdict == YES:
                    rows += [[question], self._row(each[0])]
                else:
                    rows.append([f"{question} ({reading}: {changes.idle(each[0].verdict)})"])
            others = found.get("", [])
            rows += [["Other variants"]] * bool(others and has_doubts)
            kept = others if is_whole else others[:_MOST_ROWS]
            rows += map(self._row, kept)
            left_out += len(others) - len(kept)
        note = changes.MEANING
        if left_out:
            note += f" The table leaves out {counted(left_out, 'lesser change')}."
        if any(change.reading for change in self._shown):
            header = [changes.DOUBTS if is_whole else changes.GREATEST, *header]
            return changes.ranked_table("doubts", header, rows, note)
        return changes.ranked_table("variants", ["Variant", *header], rows, note)

    def _row(self, change: TestedChange) -> list[str]:
        words = self._names.variant(change.label)
        if change.reading and change.label not in self._names.labels:
            words = self._names.option(self._variants[change.label].ruleset, change.reading, change.value)
        matters = change.matters_with
        said = listing(matters) if 0 < len(matters) < len(self._agents) else change.verdict
        if reason := changes.unseen_reason(change.tests, self._metrics, self._commonest):
            words += f": {_with(reason['agents'] * (len(self._agents) > 1), self._moves([reason], 1))}."
        return [words, *self._cells(change.label), said]

    def _cells(self, label: str) -> Iterator[str]:
        for name in self._metrics:
            for agents in self._agents:
                run = self._runs.get((label, agents))
                yield value_text(metric(name), run.estimate(name).value) if run else MISSING

    def _pair_table(self, change: TestedChange) -> Table:
        rows: list[list[str]] = []
        for agents in self._agents:
            rows += [[f"With {agents} play"]] * (len(self._agents) > 1 and bool(change.of(agents)))
            for test in change.of(agents):
                values = value_texts(metric(test["metric"]), test["other"], test["value"])
                gap = parts.gap(test, "difference")
                rows.append([self._names.metric(test["metric"]), *values, gap, changes.verdict([test])])
        first = self._names.variant(change.against)
        second = self._called(change).removeprefix(f"{change.against}:")
        header = ["Metric", first, second, "Difference (95% interval)", changes.MATTERS]
        note = f"{parts.GAPS} {changes.MEANING}"
        return Table("summary", "The two side by side.", header, rows, (1, 2, 3), note, prose=0)

    def _figure(self) -> Figure:
        name, (base, found) = self._metrics[0], next(iter(self._by_baseline.items()))
        shown = changes.ranked([*found.get("", []), *(each[0] for reading, each in found.items() if reading)])
        shown = [change for change in shown if change.verdict == YES] or shown
        labels = {base: self._names.variant(base) + ", as it stands" * any(found)}
        for change in shown[: changes.MOST_BARS]:
            labels[change.label] = self._names.variant(change.label)
            if change.reading and labels[change.label] == change.label:
                ruleset = self._variants[base].ruleset
                labels[change.label] = changes.in_words(self._names, ruleset, change)
        values = {
            words: {
                f"{agents} play" * (len(self._agents) > 1): run.estimate(name)
                for agents in self._agents
                if (run := self._runs.get((label, agents)))
            }
            for label, words in parts.distinct(labels).items()
        }
        what = "the greatest change of each doubt" if any(found) else "each variant"
        if len(shown) < len(found.get("", ())) or len(shown) > changes.MOST_BARS:
            what = "the variants that differ most"
        title = capital(changes.phrase(self._names, name))
        caption = f"{title}, with 95% intervals, for {what}."
        return parts.bars(caption, values, title, metric(name).is_percentage)


def _with(agents: str, text: str) -> str:
    return f"with {agents} play, {text}" if agents else text


def _any_of(named: Sequence[str]) -> str:
    more = len(named) - _MOST_NAMED
    return listing([*named[:_MOST_NAMED], f"any of {more} others"] if more > 1 else named, "or")
