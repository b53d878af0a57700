"""One variant of a ruleset: the rules in force once every reading has its value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Span, add_note, combine_errors, separately
from tablesdsl._ir import TOPICS, UNMARKED, Provenance
from tablesdsl._resolve.document import ParsedFile, marked_items
from tablesdsl._resolve.lineage import unknown_reading
from tablesdsl._resolve.readings import Reading
from tablesdsl._resolve.scope import Scope, with_both_places
from tablesdsl._resolve.space import Space, find_rule
from tablesdsl._syntax import Node, Word, nodes_in
from tablesdsl._text import suggestion

# A fact needs no name in the text; these are the names by which it is kept, dropped and reported.
_FACT_NAMES = {
    "points": "board",
    "pieces": "pieces",
    "dice": "dice",
    "begins": "opening",
    "throw_off": "opening",
    "series_games": "rotation",
    "series_target": "match_target",
    "series_opener": "winner_opens",
    "series_replay": "replay_draws",
    "series_points": "match_counts",
}
_FACTS_OF_A_SIDE = {"route": "route", "setup": "start"}


@dataclass(frozen=True)
class ResolvedRule:
    """A rule in force, still as text."""

    name: str
    topic: str
    node: Node
    scope: Scope  # where its own names are looked up
    provenance: Provenance
    readings: tuple[tuple[str, str], ...]
    rank: tuple[int, ...]  # of two facts of one name, the higher stands
    span: Span  # where the file brings it in
    arguments: Node | None = None
    caller: Scope | None = None  # where the names in `arguments` are looked up

    @property
    def is_fact(self) -> bool:
        return self.node.kind not in ("rule", "ending")


@dataclass(frozen=True)
class _Context:
    """The topic, file and rank of the text that is being resolved."""

    topic: str
    scope: Scope
    document: ParsedFile
    rank: tuple[int, ...]
    mark: Provenance | None = None  # for items that have none of their own
    imposed: Provenance | None = None  # overrides the items' own marks
    imposed_on_options: Provenance | None = None
    readings: tuple[tuple[str, str], ...] = ()


@dataclass
class Variant:
    """The rules in force under one choice of readings."""

    root: Scope
    space: Space
    choices: Mapping[str, str]
    member: Scope | None = None
    holes: dict[str, Span] = field(default_factory=dict)
    edits: dict[Span, bool] = field(default_factory=dict)  # whether each keep, drop or replace found its rule
    lenient: bool = False  # if so, an item that is at fault is left out, and kept in `faults`
    faults: list[RulesetError] = field(default_factory=list)
    _met: int = 0

    def __post_init__(self) -> None:
        entries: list[ResolvedRule] = []
        for topic in TOPICS:
            found: list[ResolvedRule] = []
            if self.member:
                borrowed = Provenance("borrowed", donor=self.member.document.name)
                self._topic(
                    found, _Context(topic, self.member, self.member.document, (-1,), None, borrowed, borrowed)
                )
            self._topic(found, _Context(topic, self.root, self.root.document, ()))
            entries += found
        self.entries = one_of_each_name(entries, self.faults)
        if self.faults and not self.lenient:
            raise combine_errors(self.faults)

    @property
    def rotation(self) -> list[tuple[Word, Scope]]:
        """The games that are played in turn, each with the scope that names it; none for a single game."""
        entry = next((entry for entry in self.entries if entry.node.kind == "series_games"), None)
        return [(name, entry.scope) for name in entry.node.parts] if entry else []

    def stalls(self) -> list[str]:
        """The reasons that the file gives why many games of this variant never end."""
        stated = (statement.parts for statement in self.root.document.all("stalls"))
        return [reason.text for choice, reason in stated if choice is None or self.holds(choice, self.root)]

    def reading(self, scope: Scope, name: Word) -> Reading:
        reading = self.space.reading(scope, name.text)
        if reading is None:
            raise unknown_reading(name, {**scope.readings, **self.space.readings})
        return reading

    def value(self, reading: Reading) -> str:
        return (
            self.choices.get(reading.name, reading.default) if len(reading.options) > 1 else reading.default
        )

    def has_value(self, scope: Scope, name: Word, value: Word) -> bool:
        reading = self.reading(scope, name)
        declared = {
            option.parts[0].text
            for node in scope.lineage.declarations.get(name.text, ())
            for option in node.parts[3:]
        }
        # A settled reading has lost its other values, which rules may still name.
        if value.text not in declared:
            reading.option(value.text, value.span)
        return self.value(reading) == value.text

    def holds(self, choice: Node, scope: Scope) -> bool:
        if choice.kind == "choice_is":
            name, negated, value = choice.parts
            return self.has_value(scope, name, value) != bool(negated)
        results = [self.holds(part, scope) for part in choice.parts]
        return any(results) if choice.kind == "choice_or" else all(results)

    def _topic(self, found: list[ResolvedRule], outer: _Context) -> None:
        scope, generation = outer.scope, None
        for layer in scope.topics.get(outer.topic, ()):
            if generation not in (None, layer.generation):
                self.holes.pop(outer.topic, None)  # a later file fills what an earlier one left unknown
            generation = layer.generation
            self._meet(layer.statement)
            mark = layer.mark and scope.adopt(layer.mark, layer.document)
            context = replace(
                outer,
                document=layer.document,
                rank=(*outer.rank, layer.generation, layer.items is not None),
                mark=mark,
                imposed=outer.imposed or scope.lineage.inherited_marks.get(layer.document),
            )
            if layer.items:
                self._items(found, layer.items, context)
            elif layer.statement.kind == "unknown_topic":
                self.holes[outer.topic] = layer.statement.span
            else:
                self._borrow(found, layer.statement, context)

    def _borrow(self, found: list[ResolvedRule], statement: Node, context: _Context) -> None:
        name, settings = statement.parts[-2:]
        donor = context.scope.donor(name, context.document, settings)
        if context.topic not in donor.topics:
            raise RulesetError(f"'{name.text}' says nothing of the topic '{context.topic}'.", name.span)
        borrowed = None if donor.document.is_library else Provenance("borrowed", donor=donor.document.name)
        inner = replace(
            context,
            scope=donor,
            imposed=context.imposed or _with_donor(context.mark, donor) or borrowed,
            imposed_on_options=context.imposed_on_options or borrowed,
        )
        # Rules that are here already are the known part of the topic: they stand, out of the donor's reach.
        lent: list[ResolvedRule] = []
        hole = self.holes.get(context.topic)
        self._topic(lent, inner)
        if hole:  # the donor's files fill each other's holes, but not the borrower's
            self.holes[context.topic] = hole
        known = {entry.name for entry in found}
        found += [entry for entry in lent if entry.name not in known]

    def _items(self, found: list[ResolvedRule], items: Node, outer: _Context) -> None:
        for item, mark in marked_items(items):
            context = replace(outer, mark=outer.scope.adopt(mark, outer.document)) if mark else outer
            self._meet(item)
            try:
                self._item(found, item, context)
            except RulesetError as fault:
                if self._met > _limits.ITEMS or len(self.faults) >= _limits.FAULTS:
                    raise combine_errors([*self.faults, fault]) from None
                self.faults += (with_both_places(one, self.root, context.topic) for one in separately(fault))
            if len(found) > _limits.RULES:
                raise RulesetError(
                    f"there are more than {_limits.RULES} rules, which is the limit.", item.span
                )

    def _meet(self, item: Node) -> None:
        self._met += 1
        if self._met > _limits.ITEMS:
            raise RulesetError(
                f"the topics hold more than {_limits.ITEMS:,} items, which is the limit.", item.span
            )

    def _item(self, found: list[ResolvedRule], item: Node, context: _Context) -> None:
        match item.kind:
            case "reading":
                self._option(found, item, context)
            case "conditional":
                choice, then, otherwise = item.parts
                block = then if self.holds(choice, context.scope) else otherwise
                if block:
                    self._items(found, block, replace(context, readings=self._tested(choice, context)))
            case "use":
                self._use(found, item, context)
            case "use_all":
                self._borrow(found, item, context)
            case "keep":
                for index in self._named(found, item):
                    found[index] = replace(found[index], provenance=_provenance(context))
            case "drop":
                dropped = self._named(found, item)
                found[:] = [entry for index, entry in enumerate(found) if index not in dropped]
            case "replacement" | "insertion":
                at = self._find(found, item.parts[0])
                new: list[ResolvedRule] = []
                self._items(new, item.parts[1], context)
                start = len(found) if at is None else at
                found[start : start + (item.kind == "replacement")] = new
            case "drop_reading":
                self.reading(context.scope, item.parts[0])
            case "unknown":
                self.holes[context.topic] = item.span
            case "rule" | "ending":
                found.append(_entry(item.parts[0].text, item, context, item.span))
            case _:
                amounts = nodes_in(item, "named_amount")
                fact = item.with_words({amount: self._amount(amount, context) for amount in amounts})
                context = replace(context, readings=self._tested(item, context))
                found += [_entry(name, fact, context, item.span) for name in _names(item)]

    def _amount(self, amount: Node, context: _Context) -> Word:
        """The value of a reading that stands for a number in a fact."""
        name = amount.parts[0]
        reading = self.space.reading(context.scope, name.text)
        if reading is None:
            near = suggestion(name.text, context.scope.readings)
            message = f"'{name.text}' is neither a number nor a reading.{near}"
            raise RulesetError(message, name.span)
        if not all(value.isdecimal() for value in reading.values):
            raise RulesetError(
                f"a number is needed here, and not every value of '{name.text}' is one.", name.span
            )
        return Word(self.value(reading), name.span)

    def _option(self, found: list[ResolvedRule], node: Node, context: _Context) -> None:
        name, scope = node.parts[1], context.scope
        if name.text in scope.lineage.dropped_readings:
            return
        reading = self.reading(scope, name)
        value = self.value(reading)
        # Of the files that declare this reading, the last to give the option rules has its way.
        giving = [
            (declaration, option.parts[2])
            for declaration in scope.lineage.declarations[name.text]
            for option in declaration.parts[3:]
            if option.parts[0].text == value
            and any(item.kind != "provenance" for item in option.parts[2].parts)
        ]
        if not giving or giving[-1][0] is not node:
            return
        mark = reading.option(value).provenance
        is_remarked = mark.span is not None and mark.span.source is not node.span.source
        if is_remarked and context.imposed_on_options:  # the donor's own marks do not come with its rules
            is_remarked = any(mark.span and mark.span.source == own.source for own in self.root.chain)
        inner = replace(
            context,
            mark=mark if mark.marked else context.mark,
            imposed=mark if is_remarked else context.imposed_on_options,
            readings=context.readings + (((reading.name, value),) if len(reading.options) > 1 else ()),
        )
        self._items(found, giving[-1][1], inner)

    def _tested(self, text: Node, context: _Context) -> tuple[tuple[str, str], ...]:
        tests = nodes_in(text, "choice_is", "named_amount")
        tested = [self.reading(context.scope, node.parts[0]) for node in tests]
        live = [(reading.name, self.value(reading)) for reading in tested if len(reading.options) > 1]
        return tuple(dict.fromkeys([*context.readings, *live]))

    def _use(self, found: list[ResolvedRule], item: Node, context: _Context) -> None:
        faults: list[RulesetError] = []
        for used in item.parts[:-1][: _limits.RULES + 1]:
            try:
                found.append(self._used(used, item.parts[-1], context))
            except RulesetError as fault:
                faults.append(fault)
        if faults:
            raise combine_errors(faults)

    def _used(self, used: Node, file: Word | None, context: _Context) -> ResolvedRule:
        name, arguments, alias = used.parts
        scope = context.scope.donor(file, context.document) if file else context.scope
        rule = find_rule(scope, name.text) if file else scope.rules.get(name.text)
        if rule is None:
            where = f"'{file.text}'" if file else "this file or the standard rules"
            message = f"there is no rule '{name.text}' in {where}.{suggestion(name.text, scope.rules)}"
            raise RulesetError(message + ("" if file else _other_kind(name.text, scope)), name.span)
        if file and not scope.document.is_library:
            context = replace(context, mark=_with_donor(context.mark or Provenance("borrowed"), scope))
        entry = _entry((alias or name).text, rule, context, used.span)
        return replace(entry, scope=scope, arguments=arguments, caller=context.scope)

    def _named(self, found: list[ResolvedRule], edit: Node) -> list[int]:
        """The rules that a `keep` or a `drop` means; with `all`, it has no names."""
        indices = [self._find(found, name) for name in edit.parts] or range(len(found))
        return [index for index in indices if index is not None]

    def _find(self, found: list[ResolvedRule], name: Word) -> int | None:
        index = next((i for i in reversed(range(len(found))) if found[i].name == name.text), None)
        self.edits[name.span] = index is not None
        return index


def _other_kind(name: str, scope: Scope) -> str:
    if name in scope.definitions or name in scope.readings:
        return f" '{name}' is a {'reading' if name in scope.readings else 'definition'}, not a rule."
    return ""


def _names(item: Node) -> list[str]:
    if item.kind in _FACTS_OF_A_SIDE:
        return [f"{colour}_{_FACTS_OF_A_SIDE[item.kind]}" for colour in colours_of(item.parts[0])]
    return [_FACT_NAMES[item.kind]]


def colours_of(players: Node) -> list[str]:
    return ["white", "black"] if players.phrase.startswith("each") else [players.phrase]


def _provenance(context: _Context) -> Provenance:
    return context.imposed or context.mark or context.scope.adopt(UNMARKED, context.document)


def _entry(name: str, node: Node, context: _Context, span: Span) -> ResolvedRule:
    return ResolvedRule(
        name, context.topic, node, context.scope, _provenance(context), context.readings, context.rank, span
    )


def _with_donor(mark: Provenance | None, donor: Scope) -> Provenance | None:
    if mark and mark.standing == "borrowed" and not mark.donor:
        return replace(mark, donor=donor.document.name)
    return mark


def one_of_each_name(entries: list[ResolvedRule], faults: list[RulesetError]) -> list[ResolvedRule]:
    """A later file's fact overrides an earlier one's; any other clash of names is a fault."""
    kept: dict[str, ResolvedRule] = {}
    for entry in entries:
        rival = kept.setdefault(entry.name, entry)
        if rival is entry:
            continue
        if not (entry.is_fact and rival.is_fact) or entry.rank == rival.rank:
            rival, entry = sorted((rival, entry), key=lambda clashing: clashing.rank)
            advice = f"Write 'replace {entry.name} with ...' to change it, or give this one another name."
            if entry.is_fact or entry.node is rival.node:
                advice = (
                    "Say it once." if entry.rank == rival.rank else f"To mark it, write 'keep {entry.name}'."
                )
            twice = RulesetError(f"the rule '{entry.name}' is already given. {advice}", entry.span)
            faults.append(add_note(twice, "it is given here.", rival.span))
        elif entry.rank > rival.rank:
            kept[entry.name] = entry
    return sorted(kept.values(), key=lambda entry: TOPICS.index(entry.topic))
