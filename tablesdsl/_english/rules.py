"""Each rule of a variant in English."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tablesdsl._english.clauses import clause_sentence, counter_sentence, is_idle, timing
from tablesdsl._english.facts import fact_sentence, unplaced_setup
from tablesdsl._english.phrases import Phraser
from tablesdsl._english.wordings import Wordings, is_library_text
from tablesdsl._english.words import plain, quoted, sentence, tidy
from tablesdsl._ir import Rule, SetCounter, clauses as c, dead_moves, expressions as x
from tablesdsl._lower import Environment, KnownRules
from tablesdsl._resolve import ResolvedRule

_SAYS_WHEN: dict[tuple[str, ...], str] = {("deadlock",): "no throw would", ("turn",): "turn ends"}


@dataclass(frozen=True)
class Said:
    """A rule in English. `exactly` is what the rule does, where `text` is only its writer's account of it."""

    rule: Rule
    text: str
    exactly: str | None = None

    @property
    def whole(self) -> str:
        return f"{self.text} Exactly: {self.exactly}" if self.exactly else self.text

    def to_dict(self) -> dict[str, object]:
        rule, mark = self.rule, self.rule.provenance
        return {
            "name": rule.name,
            "topic": rule.topic,
            "text": self.text,
            "exactly": self.exactly,
            "provenance": {
                "standing": mark.standing,
                "claims": list(mark.claims),
                "donor": mark.donor,
                "unchecked": mark.unchecked,
                "second_hand": mark.second_hand,
            },
            "readings": dict(rule.readings),
        }


def say_rules(known: KnownRules, literal: bool = False) -> dict[str, Said]:
    """By name, in the order of a rule book. A rule that the readings have left idle is passed over."""
    pairs = zip(known.context.variant.entries, known.rules.rules, strict=True)
    said = (_say(entry, rule, known, literal) for entry, rule in pairs)
    return {one.rule.name: one for one in said if one.text}


def _say(entry: ResolvedRule, rule: Rule, known: KnownRules, literal: bool) -> Said:
    wordings = Wordings(entry, known.context)
    say = Phraser(None if literal else wordings)
    if entry.is_fact:
        if not rule.clauses:
            return Said(rule, unplaced_setup(entry, Environment(known.context, entry.scope), say))
        board = known.context.board if known.has_routes else None
        return Said(rule, fact_sentence(rule.clauses[0], board, say))
    wording = wordings.of_rule()
    worded = _worded(rule, wording, wordings, say) if wording else None
    if not rule.clauses:
        worded = worded or sentence(tidy(rule.wording or "") or plain(rule.name))
        if _may_be_overruled(entry, known):
            worded = f"Unless another rule says otherwise, {worded[0].lower()}{worded[1:]}"
        return Said(rule, worded)
    exactly = _from_clauses(rule, say)
    dead = _dead(rule, known)
    if literal or not worded or not exactly:
        return Said(rule, exactly and exactly + dead)
    if is_library_text(entry.node.span):
        return Said(rule, worded + _timing(rule, worded) + _unchanging(rule, known, say) + dead)
    return Said(rule, worded + dead, exactly if exactly != worded else None)


def _worded(rule: Rule, wording: str, wordings: Wordings, say: Phraser) -> str:
    text = sentence(say.fill(wording, wordings.shown_by_rule(wording) | dict(rule.arguments)))
    regions = wordings.regions_named(wording)
    glosses = (f" Here {quoted(name)} means {Phraser().value(value)}." for name, value in regions.items())
    return text + "".join(glosses)


def _from_clauses(rule: Rule, say: Phraser) -> str:
    live = tuple(clause for clause in rule.clauses if not is_idle(clause))
    if not live:
        return ""
    sentences = [clause_sentence(clause, say) for clause in live]
    if isinstance(live[0], c.Ending):
        sentences[0] = f"{plain(rule.name).capitalize()}: {sentences[0][0].lower()}{sentences[0][1:]}"
    parts = list(x.walk(live))
    counters = {part.counter.counter for part in parts if isinstance(part, SetCounter)}
    counters |= {part for part in parts if isinstance(part, x.Counter) and part.initial}
    sentences += [counter_sentence(counter, say) for counter in sorted(counters, key=lambda held: held.name)]
    return " ".join(sentences) + _timing(replace(rule, clauses=live))


def _dead(rule: Rule, known: KnownRules) -> str:
    moves = known.rules.all(c.MoveRule)
    for index, first in dead_moves(known.rules).items():
        if moves[index].rule == rule.name:
            rival = quoted(first.rule)
            return f" (A move given here is never made under this rule: {rival} already gives it.)"
    return ""


def _unchanging(rule: Rule, known: KnownRules, say: Phraser) -> str:
    """A wording takes for granted that its counters are kept, and the rule that kept them may be gone."""
    kept = {setting.counter.counter for setting in known.rules.nodes(SetCounter)}
    unkept = dict.fromkeys(p for p in x.walk(rule.clauses) if isinstance(p, x.Counter) and p not in kept)
    if known.context.variant.holes or not unkept:
        return ""
    return "".join(f" {counter_sentence(counter, say)} No rule ever changes that." for counter in unkept)


def _timing(rule: Rule, wording: str = "") -> str:
    ending = rule.clauses[0]
    if not isinstance(ending, c.Ending) or ending.events == ("move",):
        return ""
    if _SAYS_WHEN.get(ending.events, "\n") in wording:
        return ""
    return f" This is tried {'only ' * (len(ending.events) == 1)}{timing(ending.events)}."


def _may_be_overruled(own: ResolvedRule, known: KnownRules) -> bool:
    """A rule that is only words says that something is absent, which a rule that acts could make untrue."""
    entries = known.context.variant.entries
    return any(
        (entry.topic == own.topic and entry.rank > own.rank) or not is_library_text(entry.span)
        for entry, other in zip(entries, known.rules.rules, strict=True)
        if not entry.is_fact and not all(isinstance(clause, c.MoveRule) for clause in other.clauses)
    )
