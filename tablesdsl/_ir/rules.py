"""One variant of a game, complete and checked: what the engines are made from."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from tablesdsl import _limits
from tablesdsl._errors import Span
from tablesdsl._ir import clauses as c
from tablesdsl._ir.board import Board
from tablesdsl._ir.effects import GiveNumbers, Numbers, Transfer
from tablesdsl._ir.expressions import FREE, Counter, Expr, Pieces, Pips, Side, Value, Zone, walk
from tablesdsl._ir.fingerprint import fingerprint
from tablesdsl._ir.ranges import token_kinds
from tablesdsl._ir.saving import saving_hook

C = TypeVar("C", bound=c.Clause)
T = TypeVar("T")

TOPICS = (
    "equipment", "routes", "setup", "opening", "dice", "movement", "landing", "entry", "bearing_off",
    "obligation", "endings", "series",
)  # fmt: skip


@dataclass(frozen=True)
class Provenance:
    """The mark that says where a rule comes from.

    `standing` is attested, interpreted, borrowed or assumed; `marked` is False if the file is silent.
    """

    standing: str = "assumed"
    claims: tuple[str, ...] = ()
    donor: str | None = None
    unchecked: bool = False
    second_hand: bool = False
    marked: bool = True
    span: Span | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        words = [self.standing, f"from {self.donor}" if self.donor else "", ", ".join(self.claims)]
        caveats = ["(unchecked)" if self.unchecked else "", "(at second hand)" if self.second_hand else ""]
        return " ".join(filter(None, words + caveats))


UNMARKED = Provenance(marked=False)


@dataclass(frozen=True)
class Rule:
    """A named rule. `wording` may hold `{parameter}` for each of its `arguments`."""

    name: str
    topic: str
    clauses: tuple[c.Clause, ...]
    provenance: Provenance = field(compare=False, repr=False)
    wording: str | None = field(compare=False, repr=False)
    arguments: tuple[tuple[str, Value], ...] = field(compare=False, repr=False)
    readings: tuple[tuple[str, str], ...] = field(compare=False, repr=False)  # the options that bring it in
    span: Span = field(compare=False, repr=False)  # where it is defined


@dataclass(frozen=True)
class Rules:
    """The rules of one variant, with the facts that the engines derive from them."""

    rules: tuple[Rule, ...]

    @cached_property
    def clauses(self) -> tuple[c.Clause, ...]:
        return tuple(clause for rule in self.rules for clause in rule.clauses)

    def all(self, kind: type[C]) -> tuple[C, ...]:
        """The clauses of one kind, in the order of the topics and then of the text."""
        if kind not in self._by_kind:
            self._by_kind[kind] = tuple(clause for clause in self._spelt_out if isinstance(clause, kind))
        return self._by_kind[kind]

    @cached_property
    def _spelt_out(self) -> tuple[c.Clause, ...]:
        """The clauses as the engines run them."""
        hook = saving_hook(self.clauses)
        return (*self.clauses, hook) if hook else self.clauses

    @cached_property
    def _by_kind(self) -> dict[type, tuple[Any, ...]]:
        return {}

    def hooks(self, event: c.Event) -> tuple[c.Hook, ...]:
        return tuple(hook for hook in self.all(c.Hook) if hook.event == event)

    def endings(self, event: c.Event) -> tuple[c.Ending, ...]:
        return tuple(ending for ending in self.all(c.Ending) if event in ending.events)

    @cached_property
    def _nodes(self) -> list[object]:
        return list(walk(self._spelt_out))

    def nodes(self, kind: type[T]) -> list[T]:
        """Every node of one kind, anywhere in the rules."""
        return [node for node in self._nodes if isinstance(node, kind)]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(rule.name for rule in self.rules)

    def rule(self, name: str) -> Rule:
        return self.rules[self.names.index(name)]

    @cached_property
    def ending_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(ending.rule for ending in self.all(c.Ending)))

    @cached_property
    def board(self) -> Board:
        routes = {route.colour: route.points for route in self.all(c.Route)}
        return Board(self.all(c.Points)[0].count, (routes["white"], routes["black"]), "out" in self.holdings)

    @cached_property
    def dice(self) -> c.Dice:
        return self.all(c.Dice)[0]

    @cached_property
    def pieces(self) -> int:
        return self.all(c.PieceCount)[0].count

    @cached_property
    def setups(self) -> tuple[c.Setup, c.Setup]:
        by_colour = {setup.colour: setup for setup in self.all(c.Setup)}
        return by_colour["white"], by_colour["black"]

    @cached_property
    def opening(self) -> c.Opening:
        return next(iter(self.all(c.Opening)), c.Opening("opening", "white"))

    @cached_property
    def distance(self) -> Expr:
        """How far the mover is from winning."""
        return next((clause.value for clause in self.all(c.Distance)), Pips(Side.OWN))

    @cached_property
    def states(self) -> tuple[str, ...]:
        """The states that a piece can be in, `free` first."""
        named = {pieces.state for pieces in self.nodes(Pieces) if pieces.state}
        named |= {pile.state for setup in self.all(c.Setup) for pile in setup.piles}
        return (FREE, *sorted(named - {FREE}))

    @cached_property
    def counters(self) -> tuple[Counter, ...]:
        return tuple(sorted(set(self.nodes(Counter)), key=lambda counter: counter.name))

    @cached_property
    def labels(self) -> tuple[str | None, ...]:
        """The labels that a number to play can carry, none first."""
        return (None, *sorted({give.label for give in self.nodes(GiveNumbers) if give.label}))

    @cached_property
    def face_values(self) -> tuple[int, ...]:
        """The numbers that one die can give."""
        return tuple(sorted(set(self.dice.faces) - {0}))

    @cached_property
    def throws(self) -> tuple[tuple[int, ...], ...]:
        """Every equally likely fall of the dice, each with its highest die first."""
        rolls = itertools.product(self.dice.faces, repeat=self.dice.count)
        return tuple(tuple(sorted(roll, reverse=True)) for roll in rolls)

    @cached_property
    def distinct_throws(self) -> tuple[tuple[int, ...], ...]:
        return tuple(dict.fromkeys(self.throws))

    @cached_property
    def has_groups(self) -> bool:
        """Whether some numbers must be played before others."""
        return any(give.sequence in ("then", "afterwards") for give in self.nodes(GiveNumbers))

    @cached_property
    def has_skips(self) -> bool:
        return any(give.sequence == "afterwards" for give in self.nodes(GiveNumbers))

    @cached_property
    def has_options(self) -> bool:
        """Whether numbers can be declined."""
        offers: list[GiveNumbers | c.Passing | c.MoveRule] = [
            *self.nodes(GiveNumbers), *self.all(c.Passing), *self.all(c.MoveRule)
        ]  # fmt: skip
        return any(offer.optional for offer in offers)

    @cached_property
    def avoided(self) -> tuple[c.Forbid, ...]:
        """The prohibitions that yield where a number has no other move."""
        return tuple(forbid for forbid in self.all(c.Forbid) if not forbid.strict)

    @cached_property
    def has_naming(self) -> bool:
        return any(isinstance(numbers.value, Side) for numbers in self.nodes(Numbers))

    @cached_property
    def filters_plays(self) -> bool:
        """Whether a move's legality can depend on what may follow it."""
        return bool(self.all(c.Duty) or self.all(c.TurnBan))

    @cached_property
    def owners_change(self) -> bool:
        return any(shift.pieces.side is not shift.becoming.side for shift in self.shifts)

    @cached_property
    def has_contact(self) -> bool:
        """Whether landing can hit or pin an enemy piece."""
        effects = walk(self.hooks("landing"))
        return any(isinstance(node, Transfer) and node.pieces.side is Side.ENEMY for node in effects)

    @cached_property
    def shifts(self) -> list[c.MoveRule | Transfer]:
        """All that can change a piece's place, state or owner."""
        return [*self.all(c.MoveRule), *self.nodes(Transfer)]

    @cached_property
    def holdings(self) -> frozenset[str]:
        """Which of bar, hand, off and out a piece can be in."""
        ends = [shift.destination for shift in self.shifts]
        piles = {
            pile.place for setup in self.all(c.Setup) for pile in setup.piles if isinstance(pile.place, str)
        }
        return frozenset(piles | {end.value for end in ends if isinstance(end, Zone)})

    @cached_property
    def token_kinds(self) -> int:
        """The most kinds of number that one throw can give."""
        effects = tuple(effect for hook in self.hooks("throw") for effect in hook.effects)
        return token_kinds(effects, self.dice.count, self.dice.count)

    @cached_property
    def most_numbers(self) -> int:
        """No throw gives more numbers than this."""
        return _limits.TOKEN if self.nodes(GiveNumbers) else self.dice.count

    def rule_that_makes(self, state: str) -> str | None:
        """The first rule that puts a piece into a state."""
        for clause in self.clauses:
            if any(isinstance(n, Transfer | c.MoveRule) and n.becoming.state == state for n in walk(clause)):
                return clause.rule
        return None

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the rules do, and not with their wording, provenance or layout."""
        return fingerprint(self.clauses)
