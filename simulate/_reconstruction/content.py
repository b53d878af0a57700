"""What a rule does, apart from its name and its wording, so that the rules of two games can be matched."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from tablesdsl import Ruleset, _limits
from tablesdsl._english import is_idle, plain, say_rules, tidy
from tablesdsl._errors import RulesetError
from tablesdsl._game import resolve_variant
from tablesdsl._ir import Board, Rule, Rules, clauses as c
from tablesdsl._lower import Environment, LoweringContext, known_rules, lower_rule, written_piles
from tablesdsl._resolve import ResolvedRule

# Rules are read on a board that no game has, where "the last step" and "step 24" are not the same.
_STEPS = tuple(range(1, _limits.POINTS + 1))
_NEUTRAL = Board(_limits.POINTS, (_STEPS, _STEPS[::-1]))


@dataclass(frozen=True)
class RuleContent:
    """One rule of a game. `acts` is empty for a rule that only says that something is absent."""

    name: str
    topic: str
    acts: tuple[Hashable, ...]
    gist: str
    sourced: bool  # attested or interpreted: neither assumed nor borrowed
    claims: tuple[str, ...]
    assumed: bool  # marked so, and not merely left without a mark

    @property
    def content(self) -> Hashable:
        return self.acts or self.name


class RuleContents:
    """The rules of one variant, also if some of its topics are unknown."""

    def __init__(self, ruleset: Ruleset, readings: dict[str, str]) -> None:
        variant = resolve_variant(ruleset, readings)
        self.holes = tuple(variant.holes)
        self._known = known_rules(variant)
        neutral = LoweringContext(variant, _NEUTRAL, self._known.context.dice)
        pairs = zip(variant.entries, self._known.rules.rules, strict=True)
        self.rules = tuple(_stated(entry, rule, neutral) for entry, rule in pairs)

    def topic(self, topic: str) -> tuple[RuleContent, ...]:
        return tuple(rule for rule in self.rules if rule.topic == topic)

    def says(self, topic: str) -> bool:
        """Whether the game's source has a say in the topic. A game that has no use for a topic says so."""
        return self.attests(topic) if self.topic(topic) else topic not in self.holes

    def attests(self, topic: str) -> bool:
        """Whether at least one of the topic's rules is attested or interpreted."""
        return any(rule.sourced for rule in self.topic(topic))

    def gives(self, topic: str) -> bool:
        """Whether the topic is evidence about the others: not if all its rules are marked assumed."""
        rules = self.topic(topic)
        return not all(rule.assumed for rule in rules) if rules else topic not in self.holes

    def clauses(self, topic: str | None = None) -> list[c.Clause]:
        """Those of one topic, or of all."""
        rules = self._known.rules.rules
        return [clause for rule in rules if topic in (None, rule.topic) for clause in rule.clauses]

    def english(self, rules: Iterable[RuleContent]) -> str:
        return " ".join(self._said[rule.name] for rule in rules if rule.name in self._said)

    @property
    def content(self) -> Hashable:
        return game_content(self._known.rules)

    @property
    def is_rotation(self) -> bool:
        return bool(self._known.rules.all(c.SeriesRotation))

    @cached_property
    def _said(self) -> dict[str, str]:
        return {name: said.text for name, said in say_rules(self._known).items()}


def game_content(rules: Rules) -> Hashable:
    """Equal for two games whose rules differ only in their names and wording."""
    return _acts(rules.clauses)


def topic_content(rules: Iterable[RuleContent]) -> Hashable:
    """Equal for two topics that do the same. Order matters only among the clauses that are tried in turn."""
    acts = [act for rule in rules for act in rule.acts]
    return frozenset(acts), tuple(act for act in acts if isinstance(act, c.Hook | c.Ending | c.Duty))


def _stated(entry: ResolvedRule, rule: Rule, neutral: LoweringContext) -> RuleContent:
    if entry.node.kind == "setup":
        acts: tuple[Hashable, ...] = ((entry.name, _piles(entry, neutral)),)
    else:
        acts = _acts((rule if entry.is_fact else _on_any_board(entry, rule, neutral)).clauses)
    if entry.is_fact:
        gist = tidy(entry.node.span.text)
    else:
        gist = plain(entry.name) + (f" {plain(tidy(entry.arguments.span.text))}" if entry.arguments else "")
    mark = entry.provenance
    sourced = mark.standing in ("attested", "interpreted")
    assumed = mark.marked and mark.standing == "assumed"
    return RuleContent(entry.name, entry.topic, acts, gist, sourced, mark.claims, assumed)


def _on_any_board(entry: ResolvedRule, rule: Rule, neutral: LoweringContext) -> Rule:
    try:
        return lower_rule(entry, {}, neutral)
    except RulesetError:  # a rule that is too large for so long a board is read on its own
        return rule


def _piles(entry: ResolvedRule, neutral: LoweringContext) -> frozenset[Hashable]:
    return frozenset(pile[:3] for pile in written_piles(entry, Environment(neutral, entry.scope)))


def _acts(clauses: Iterable[c.Clause]) -> tuple[Hashable, ...]:
    return tuple(
        (clause.colour, frozenset(clause.piles)) if isinstance(clause, c.Setup) else replace(clause, rule="")
        for clause in clauses
        if not is_idle(clause)
    )
