"""What a change of rules does to a game, judged over all the metrics, and the doubts ranked by it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from simulate._reports.parts import capital
from simulate._stats import ALIKE, DIFFERS, SLIGHT, Names, metric
from tablesdsl import Ruleset
from tablesdsl._document import Table
from tablesdsl._text import listing

# A row of a comparison's `differences`, or of a sweep's `effects`.
Test: TypeAlias = dict[Any, Any]

YES, NO, NOT_SHOWN = "yes", "no", "not shown"
DOUBTS, MATTERS = "Doubt, and the other ways to read it", "Matters?"
GREATEST = "Doubt, and its greatest change"
MOST_BARS = 6
MEANING = (
    "A change matters if it is shown to move a share by over 2 percentage points or a mean by over 5%, or to"
    " add or remove a way to end."
)
RANKING = (
    "A change is ranked by the least that its intervals allow, in margins, added up over the metrics that it"
    " is shown to move. The endings count once, by the one that moves most. A doubt is ranked by its greatest"
    " change."
)
_SHORT = {"turns": "Turns", "hits": "Hits", "first_share": "First wins", "white_share": "White wins"}


def margins(test: Test) -> float:
    """The near end of the interval, in margins; 0 unless the difference is shown to matter."""
    if not test["matters"]:
        return 0.0
    return max(max(test["low"], -test["high"]) / test["margin"], 1.0) if test["margin"] else 1.0


def mattering(tests: Iterable[Test]) -> list[Test]:
    return [test for test in tests if test["matters"]]


def conclusion(test: Test) -> str:
    may_be_slight = test["conclusion"] == DIFFERS and not test["matters"]
    return "differs, perhaps slightly" if may_be_slight else str(test["conclusion"])


def verdict(tests: Sequence[Test]) -> str:
    if mattering(tests):
        return YES
    return NO if tests and all(test["conclusion"] in (ALIKE, SLIGHT) for test in tests) else NOT_SHOWN


@dataclass(frozen=True)
class TestedChange:
    """A variant beside its baseline, with all its tests. `reading` is empty unless one alone was changed."""

    label: str
    against: str
    tests: Sequence[Test]
    reading: str = ""
    value: str = ""

    def of(self, agents: str) -> list[Test]:
        return [test for test in self.tests if test["agents"] == agents]

    @property
    def matters_with(self) -> list[str]:
        """The kinds of play with which it is shown to matter."""
        return list(dict.fromkeys(test["agents"] for test in mattering(self.tests)))

    @property
    def verdict(self) -> str:
        return verdict(self.tests)

    @cached_property
    def size(self) -> float:
        greatest: dict[tuple[str, str], float] = {}
        for test in self.tests:
            key = test.get("agents", ""), test["metric"].partition(".")[0]
            greatest[key] = max(greatest.get(key, 0), margins(test))
        return sum(greatest.values())


def ranked(changes: Iterable[TestedChange]) -> list[TestedChange]:
    """Those that matter first, by their size; those that are shown not to, last."""
    return sorted(changes, key=lambda change: ((YES, NOT_SHOWN, NO).index(change.verdict), -change.size))


def doubts(changes: Iterable[TestedChange]) -> dict[str, list[TestedChange]]:
    """The changes of each reading, the greatest first."""
    found: dict[str, list[TestedChange]] = {}
    for change in ranked(changes):
        found.setdefault(change.reading, []).append(change)
    return found


def chief_metrics(changes: Sequence[TestedChange], most: int, commonest: str) -> list[str]:
    """The metrics that best show these changes: endings and length first, and then whatever else moves.

    The `commonest` way to end is passed over if another ending moves, as it is only the remainder.
    """
    sizes: dict[str, float] = {}
    for test in (test for change in changes for test in change.tests):
        size = margins(test) if margins(test) > 1 else 0  # not a rare ending
        sizes[test["metric"]] = sizes.get(test["metric"], 0) + size
    moved = sorted(filter(sizes.get, sizes), key=lambda name: -sizes[name])
    endings = [name for name in moved if name.startswith("ending.")]
    endings = [name for name in endings if name != commonest] or endings
    chosen = [*endings[:1], *(name for name in moved if name == "turns")]
    for change in changes:  # so that every change that matters has a figure to show for it
        own = [test["metric"] for test in sorted(mattering(change.tests), key=margins)]
        if own and not set(own) & set(chosen):
            chosen.append(own[-1])
    usual = (name for name in ("turns", "hits", "first_share", "white_share") if name in sizes)
    return list(dict.fromkeys([*chosen, *endings[1:2], *usual]))[:most] or ["turns"]


def unseen_reason(tests: Sequence[Test], columns: Sequence[str], commonest: str) -> Test | None:
    """The test that best shows why a change matters, if a table with these metrics does not show it."""
    moved = mattering(tests)
    if not moved or any(test["metric"] in columns for test in moved):
        return None
    return max(moved, key=lambda test: (test["metric"] != commonest, margins(test)))


def ranked_table(what: str, header: Sequence[str], rows: Sequence[Sequence[str]], note: str) -> Table:
    """The table of a first screen. Each row has words, then figures, and last whether the change matters."""
    caption = f"The {what}, ranked by how much they change the game."
    return Table("summary", caption, [*header, MATTERS], rows, range(1, len(header)), note, prose=0)


def column(names: Names, name: str) -> str:
    """A metric's label, cut short for the head of a column."""
    return capital(_SHORT.get(name) or names.metric(name).removeprefix("Ended by ").strip('"'))


def phrase(names: Names, name: str) -> str:
    """A metric's label, to stand in the middle of a title."""
    label = names.metric(name)
    label = label if label.startswith(("White", "Black")) else label[0].lower() + label[1:]
    return f"{names.in_unit('games')} {label}" if name.startswith("ending.") else label


def quantity(names: Names, name: str) -> str:
    """What a metric measures, in words that can be the subject or the object of a sentence."""
    words = phrase(names, name)
    if name in ("first_share", "white_share"):
        return words if words[0].isupper() else f"the {words}"
    if metric(name).is_percentage:
        return f"the share of {words}"
    if words.endswith((f" a {names.unit}", " a turn")):
        what, _, unit = words.rpartition(" a ")
        return f"the average number of {what} in a {unit}"
    return f"the average {words}"


def raises_or_lowers(names: Names, name: str, difference: float) -> str:
    return f"{'raises' if difference > 0 else 'lowers'} {quantity(names, name)}"


def gap_unit(name: str) -> str:
    return " (percentage points)" * metric(name).is_percentage


def doubts_sentence(
    found: dict[str, list[TestedChange]], of_what: str, names: Names, play: str, hidden: Sequence[str] = ()
) -> str:
    """How many of the doubts matter, and which. The `hidden` ones matter only together with others."""
    by_verdict: dict[str, list[str]] = {YES: [], NOT_SHOWN: [], NO: []}
    for reading, changes in found.items():
        by_verdict[NOT_SHOWN if reading in hidden else changes[0].verdict].append(names.short(reading))
    matter, unsure, idle = by_verdict.values()
    if len(found) == 1:
        does = "changes" if matter else "is not shown to change" if unsure else "does not change"
        return f"With {play} play, the doubt about {(matter or unsure or idle)[0]} {does} {of_what}."
    if matter:
        verb = "changes the game" if len(matter) == 1 else "change the game, the greatest first"
        some = f"{len(matter)} of the {len(found)}"
        some = some if len(matter) < len(found) else "both" if len(found) == 2 else f"all {len(found)}"
        text = f"{some} doubts about {of_what} {verb}: {listing(matter)}."
    else:
        text = f"not one of the {len(found)} doubts about {of_what} is shown to change the game."
    if hidden:
        text += f" Under some of the other readings, it matters how {_read(hidden)}."
    if idle:
        text += f" For these players it hardly matters how {_read(idle)}."
    return f"With {play} play, {text}"


def _read(readings: Sequence[str]) -> str:
    return f"{listing(readings)} {'is' if len(readings) == 1 else 'are'} read"


def idle(found: str) -> str:
    """What is said of a doubt none of whose changes is shown to matter."""
    return "does not matter here" if found == NO else "not shown to matter"


def in_words(names: Names, ruleset: Ruleset, change: TestedChange) -> str:
    """A change as a question and its answer, or by the user's label alone."""
    option = f"{change.reading}={change.value}"
    answer = names.meaning(ruleset, change.reading, change.value) or option
    is_whole = option in names.labels or not ruleset.readings[change.reading].question
    return answer if is_whole else f"{names.question(ruleset, change.reading)} {answer}"
