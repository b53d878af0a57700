"""The rules that differ between two variants. Names, wording and provenance make no difference."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace

from tablesdsl._english import Said, is_idle, say_rules
from tablesdsl._ir import TOPICS, clauses as c
from tablesdsl._lower import KnownRules

_ORDERED = (c.Hook, c.Ending, c.Duty, c.Forbid)  # the clauses whose order can have a meaning


@dataclass(frozen=True)
class Change:
    """What each side has in one topic that the other has not."""

    topic: str
    sides: tuple[tuple[Said, ...], tuple[Said, ...]]
    unknown: tuple[bool, bool]
    reordered: bool = False  # the same rules, which act in another order

    def to_dict(self) -> dict[str, object]:
        return {
            "topic": self.topic,
            "a": [said.to_dict() for said in self.sides[0]],
            "b": [said.to_dict() for said in self.sides[1]],
            "unknown": list(itertools.compress("ab", self.unknown)),
            "reordered": self.reordered,
        }


def find_changes(a: KnownRules, b: KnownRules) -> list[Change]:
    said = [say_rules(a), say_rules(b)]
    only = [_lacking(said[0], said[1]), _lacking(said[1], said[0])]
    if a.context.board.steps != b.context.board.steps:
        # One rule that counts from the end of the route comes out differently only because the routes do.
        same = set.intersection(*({(one.rule.span, one.whole) for one in side} for side in only))
        only = [[one for one in side if (one.rule.span, one.whole) not in same] for side in only]
    only = [_told_apart(only[0], only[1], a), _told_apart(only[1], only[0], b)]
    moved = _reordered(said[0], said[1])
    changes = []
    for topic in TOPICS:
        first, second = (tuple(one for one in side if one.rule.topic == topic) for side in only)
        unknown = (topic in a.context.variant.holes, topic in b.context.variant.holes)
        # A rule that is only words is worth showing beside a real difference, but is not one.
        differs = any(one.rule.clauses or not one.rule.wording for one in first + second)
        if differs or unknown[0] != unknown[1]:
            changes.append(Change(topic, (first, second), unknown))
        if moved[0] and moved[0][0].rule.topic == topic:
            changes.append(Change(topic, moved, (False, False), reordered=True))
    return changes


def _content(said: Said) -> object:
    live = tuple(_plain(clause) for clause in said.rule.clauses if not is_idle(clause))
    return live or said.text


def _plain(clause: c.Clause) -> object:
    if isinstance(clause, c.Setup):
        return clause.colour, sorted((str(pile.place), pile.state, pile.count) for pile in clause.piles)
    return replace(clause, rule="")


def _lacking(these: dict[str, Said], those: dict[str, Said]) -> list[Said]:
    """Each rule of `those` answers for only one of `these`, and for its namesake if it can."""
    namesakes = {
        name for name, one in these.items() if name in those and _content(one) == _content(those[name])
    }
    spare = [_content(one) for name, one in those.items() if name not in namesakes]
    lacking = []
    for one in (one for name, one in these.items() if name not in namesakes):
        if _content(one) in spare:
            spare.remove(_content(one))
        else:
            lacking.append(one)
    return lacking


def _told_apart(these: list[Said], those: list[Said], known: KnownRules) -> list[Said]:
    """Where two different rules have the same English, spells out what each does."""
    alike = {one.text for one in these if not one.exactly} & {one.text for one in those}
    literal = say_rules(known, literal=True) if alike else {}
    return [replace(one, exactly=literal[one.rule.name].text) if one.text in alike else one for one in these]


def _reordered(a: dict[str, Said], b: dict[str, Said]) -> tuple[tuple[Said, ...], tuple[Said, ...]]:
    for kind in _ORDERED:
        pairs = zip(_in_both(a, b, kind), _in_both(b, a, kind), strict=False)
        moved = [(one, other) for one, other in pairs if _content(one) != _content(other)]
        if moved:
            return tuple(one for one, _ in moved), tuple(other for _, other in moved)
    return (), ()


def _in_both(these: dict[str, Said], those: dict[str, Said], kind: type[c.Clause]) -> list[Said]:
    """The rules among `these` that have a clause of this kind, and their like among `those`."""
    having = (
        one for one in these.values() if any(_acts_in_order(clause, kind) for clause in one.rule.clauses)
    )
    return [one for one in having if _content(one) in map(_content, those.values())]


def _acts_in_order(clause: c.Clause, kind: type[c.Clause]) -> bool:
    """Of prohibitions, only those that yield: each chooses among the moves that the one before leaves."""
    return isinstance(clause, kind) and not (isinstance(clause, c.Forbid) and clause.strict)
