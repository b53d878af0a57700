"""A variant to IR, with the checks that need all of its rules, or as much as is known of a fragment."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source, Span, combine_errors, separately
from tablesdsl._ir import UNMARKED, GiveNumbers, Rule, Rules, clauses as c, expressions as x
from tablesdsl._lower.clauses import lower_clause, lower_ending
from tablesdsl._lower.environment import Environment, LoweringContext, bind, blaming
from tablesdsl._lower.expressions import lower
from tablesdsl._lower.facts import has_equipment, lower_equipment, lower_fact
from tablesdsl._resolve import ResolvedRule, Variant, with_both_places
from tablesdsl._syntax import parts_of, ruleset_parser, text_of
from tablesdsl._text import listing, suggestion

RESERVED_ENDINGS = ("deadlock", "turn_limit")
SUPPOSED_STEPS = 24
_ROUTES = tuple(f"{colour}_route" for colour in c.COLOURS)
_STARTS = tuple(f"{colour}_start" for colour in c.COLOURS)


def lower_variant(variant: Variant) -> Rules:
    if variant.holes:
        holes = listing(topic.replace("_", " ") for topic in variant.holes)
        raise RulesetError(
            f"this game cannot be played, because these topics are unknown: {holes}. "
            "Fill them in, or let 'tablesdsl reconstruct' borrow them from related games.",
            next(iter(variant.holes.values())),
        )
    return lower_known(variant)


def lower_known(variant: Variant) -> Rules:
    """The rules that a variant has, whether or not some of its topics are unknown."""
    top = Span(variant.root.document.source, 0, 0)
    try:
        facts, board, dice = lower_equipment({entry.name: entry for entry in variant.entries}, top)
    except RulesetError as fault:
        raise combine_errors([_placed(one, variant) for one in separately(fault)]) from None
    context = LoweringContext(variant, board, dice)
    lowered, faults = [], []
    for entry in variant.entries:
        try:
            lowered.append(lower_rule(entry, facts, context))
        except RulesetError as fault:
            faults.append(with_both_places(fault, variant.root, entry.topic, entry.span))
            if context.size > _limits.EXPRESSION_SIZE or len(faults) == _limits.FAULTS:
                break
    rules = Rules(tuple(lowered))
    if not faults and not variant.faults:  # a rule that is at fault would be missed by those that name it
        faults = [_placed(fault, variant) for fault in _wrong_mentions(rules, context)]
    if faults:
        raise combine_errors(faults)
    _check_sizes(rules, top)
    return rules


def free_environment(variant: Variant, rules: Rules) -> Environment:
    """For text outside the rules, such as an example, that is read with the ruleset's names."""
    return Environment(LoweringContext(variant, rules.board, rules.dice), variant.root)


def lower_rule(entry: ResolvedRule, facts: dict[str, c.Clause], context: LoweringContext) -> Rule:
    node, wording = entry.node, None
    bindings: dict[str, x.Value] = {}
    context.consulted = dict(entry.readings)
    if entry.is_fact:
        pieces = facts["pieces"]
        assert isinstance(pieces, c.PieceCount)
        fact = facts.get(entry.name) or lower_fact(entry, pieces.count, Environment(context, entry.scope))
        clauses: tuple[c.Clause, ...] = (fact,)
    else:
        caller = Environment(context, entry.caller or entry.scope)
        given = [lower(argument, caller) for argument in parts_of(entry.arguments)]
        bindings = bind(node.parts[0].text, node.parts[1], given, entry.span)
        env = Environment(context, entry.scope, bindings)
        wording = text_of(node.parts[2])
        with blaming(entry.span, entry.name) if given else nullcontext():
            clauses = _clauses(entry, env)
    arguments, readings = tuple(bindings.items()), tuple(context.consulted.items())
    return Rule(entry.name, entry.topic, clauses, entry.provenance, wording, arguments, readings, node.span)


def _clauses(entry: ResolvedRule, env: Environment) -> tuple[c.Clause, ...]:
    node = entry.node
    if node.kind == "rule":
        if not any(node.parts[2:]):
            raise RulesetError("this rule says nothing. Put a colon after it, then its clauses.", node.span)
        return tuple(lower_clause(entry.name, clause, env) for clause in node.parts[3:])
    if entry.name in RESERVED_ENDINGS:
        message = f"'{entry.name}' is how runs report unfinished games; choose another name."
        raise RulesetError(message, entry.span)
    return lower_ending(entry.name, node, env)


def _placed(fault: RulesetError, variant: Variant) -> RulesetError:
    for entry in variant.entries:
        if fault.span and entry.node.span.contains(fault.span):
            return with_both_places(fault, variant.root, entry.topic, entry.span)
    return fault


def _wrong_mentions(rules: Rules, context: LoweringContext) -> Iterator[RulesetError]:
    known = {
        "move": ("rule that moves a piece", [move.rule for move in rules.all(c.MoveRule)]),
        "label": ("number played 'as'", [label for label in rules.labels if label]),
        "ending": ("ending", list(rules.ending_names)),
        "counter": ("player's counter", [held.name for held in rules.counters if held.lifetime == "player"]),
    }
    for kind, name in context.mentions:
        what, names = known[kind]
        if name.text not in names:
            yield RulesetError(
                f"this variant has no {what} '{name.text}'.{suggestion(name.text, names)}", name.span
            )


def _check_sizes(rules: Rules, top: Span) -> None:
    for what, count, limit in (
        ("states of a piece", len(rules.states), _limits.PIECE_STATES),
        ("counters and flags", len(rules.counters), _limits.COUNTERS),
        ("labels for numbers", len(rules.labels) - 1, _limits.LABELS),
        ("ways to move", len(rules.all(c.MoveRule)), _limits.MOVE_RULES),
        ("places for a side's pieces, with the bar, hand, off and out", rules.board.slots, _limits.SLOTS),
        ("rules", len(rules.rules), _limits.RULES),
        ("different numbers from one throw", rules.token_kinds, _limits.TOKEN_KINDS),
    ):
        if count > limit:
            raise RulesetError(f"the rules can have {count:,} {what}, and the limit is {limit}.", top)
    for first, second in zip(rules.counters, rules.counters[1:], strict=False):
        if first.name == second.name:
            raise RulesetError(f"two files declare the counter '{first.name}' in different ways.", top)
    for saving in rules.all(c.Saving):
        gives = rules.nodes(GiveNumbers)
        if rules.has_naming or rules.has_groups or any(give.label or give.optional for give in gives):
            message = "only plain numbers can be saved: none may be named, labelled, optional or in groups."
            raise RulesetError(message, rules.rule(saving.rule).span)
    for extra in rules.all(c.Distance)[1:]:
        raise RulesetError("only one rule can give the distance to go.", rules.rule(extra.rule).span)


@dataclass(frozen=True)
class KnownRules:
    """The rules that a variant has, even if some topics are unknown.

    `rules` are in the order of the variant's entries. A set-up that cannot be placed has no clauses.
    """

    rules: Rules
    context: LoweringContext

    def has(self, *facts: str) -> bool:
        return set(facts) <= set(self.rules.names)

    @property
    def has_routes(self) -> bool:
        return self.has(*_ROUTES)


def known_rules(variant: Variant) -> KnownRules:
    if not variant.holes and not variant.root.document.is_library:
        rules = lower_variant(variant)
        return KnownRules(rules, LoweringContext(variant, rules.board, rules.dice))
    facts, board, dice = lower_equipment(_with_stand_ins(variant), Span(variant.root.document.source, 0, 0))
    context = LoweringContext(variant, board, dice)
    can_place = has_equipment(variant.entries)
    return KnownRules(
        Rules(tuple(_lowered(entry, facts, context, can_place) for entry in variant.entries)), context
    )


def _lowered(
    entry: ResolvedRule, facts: dict[str, c.Clause], context: LoweringContext, can_place: bool
) -> Rule:
    if entry.node.kind == "setup" and not can_place:
        return Rule(entry.name, entry.topic, (), entry.provenance, None, (), entry.readings, entry.span)
    return lower_rule(entry, facts, context)


def _with_stand_ins(variant: Variant) -> dict[str, ResolvedRule]:
    """Rules are read against a board and dice, so unknown ones are supposed. They are never shown."""
    given = {entry.name: entry for entry in variant.entries if entry.is_fact}
    route = next((given[name] for name in _ROUTES if name in given), None)
    size = _limits.POINTS if route else SUPPOSED_STEPS
    if "board" in given:
        size = min(max(int(given["board"].node.parts[0].text[:9]), 1), _limits.POINTS)
    text = f"topic equipment {{ {size} points  1 piece  2 dice  white travels 1..{size} }}"
    board, pieces, dice, way = ruleset_parser().parse(Source("", text)).parts[0].parts[2].parts
    nodes = {"board": board, "pieces": pieces, "dice": dice}
    nodes |= dict.fromkeys((*_ROUTES, *_STARTS), route.node if route else way)
    blank = ResolvedRule("", "", board, variant.root, UNMARKED, (), (), board.span)
    return {name: replace(blank, name=name, node=node) for name, node in nodes.items()} | given
