"""The sentences that a rule is made of. Each knows the name of its rule."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from tablesdsl._ir.board import SlotPlace
from tablesdsl._ir.effects import Effect, Place
from tablesdsl._ir.expressions import Expr, Fact, Frame, Known, Pieces, Spot, Zone

Event: TypeAlias = Literal["throw", "landing", "move", "turn", "deadlock"]
Colour: TypeAlias = Literal["white", "black"]
COLOURS: tuple[Colour, Colour] = ("white", "black")


@dataclass(frozen=True)
class _OfRule:
    """The base of all clauses."""

    rule: str


# ---- Facts: a game has one of each


@dataclass(frozen=True)
class Points(_OfRule):
    """The size and shape of the board."""

    count: int
    row: int  # points in a row, for diagrams
    grid: tuple[tuple[int | None, ...], ...] = ()  # if it is drawn as squares: the rows, None for a gap
    marks: tuple[tuple[str, tuple[int, ...]], ...] = field(default=(), compare=False, repr=False)  # by name


@dataclass(frozen=True)
class PieceCount(_OfRule):
    """The number of pieces that each side has."""

    count: int


@dataclass(frozen=True)
class Dice(_OfRule):
    """The number of dice in a throw, and their faces."""

    count: int
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Route(_OfRule):
    """The points that one side travels over, in order."""

    colour: Colour
    points: tuple[int, ...]


@dataclass(frozen=True)
class Pile:
    """Some pieces of a set-up, in one state and one place."""

    count: int
    state: str
    place: SlotPlace


@dataclass(frozen=True)
class Setup(_OfRule):
    """One side's pieces at the start."""

    colour: Colour
    piles: tuple[Pile, ...]


@dataclass(frozen=True)
class Opening(_OfRule):
    """The way in which the first player and the first throw are chosen."""

    first: Colour | None  # None: the winner of a throw-off
    play: Literal["fresh", "both dice", "that throw"] = "fresh"
    rank: Expr | None = None


# ---- Moves


@dataclass(frozen=True)
class MoveRule(_OfRule):
    """A way to spend a number."""

    pieces: Pieces
    origin: Place | None  # None: any step of the mover's route
    destination: Place
    becoming: Pieces
    condition: Expr
    together: int | None = 1  # how many pieces it moves; None: all that stand there
    optional: bool = False  # a player who has only such moves may decline them

    @cached_property
    def traits(self) -> frozenset[Known]:
        lands = isinstance(self.destination, Spot) and not self.stays
        holds = {
            Known.LANDING: lands,
            Known.ENTERING: lands and self.origin in (Zone.BAR, Zone.HAND),
            Known.BEARING_OFF: self.destination is Zone.OFF,
            Known.LEAVING_BAR: self.origin is Zone.BAR,
            Known.LEAVING_HAND: self.origin is Zone.HAND,
        }
        return frozenset(trait for trait, held in holds.items() if held)

    @property
    def leaves_own_step(self) -> bool:
        """Whether its moves are told apart by the step that they leave."""
        return self.origin is None or (isinstance(self.origin, Spot) and self.origin.frame is Frame.OWN)

    @cached_property
    def stays(self) -> bool:
        """Whether the piece only changes its state, where it stands."""
        return self.destination in (self.origin, Spot(Frame.OWN, Fact(Known.SOURCE)))

    @cached_property
    def shape(self) -> tuple[object, ...]:
        """Two rules of one shape allow the very same moves, which must not count twice."""
        return self.pieces, self.origin, self.destination, self.becoming, self.together

    def serves(self, ability: str) -> bool:
        return (
            ability == "move" or (Known.ENTERING if ability == "enter" else Known.BEARING_OFF) in self.traits
        )


@dataclass(frozen=True)
class Forbid(_OfRule):
    """Moves that may not be made. If not `strict`, it yields where their number has no other move."""

    scope: Known | None  # the trait of the moves that it binds; None: all moves
    condition: Expr
    strict: bool = True

    def binds(self, move: MoveRule) -> bool:
        return self.scope is None or self.scope in move.traits


# ---- Whole plays


@dataclass(frozen=True)
class TurnBan(_OfRule):
    """A position in which a play may not stop. If not `strict`, it yields where no play avoids it."""

    strict: bool
    condition: Expr


@dataclass(frozen=True)
class Duty(_OfRule):
    """An obligation to play as many numbers, or as many pips, as possible."""

    measure: Literal["numbers", "pips"]
    condition: Expr


@dataclass(frozen=True)
class NamingDuty(_OfRule):
    """The duties bind the naming of a number too."""


@dataclass(frozen=True)
class Passing(_OfRule):
    """The passing of unplayable numbers to the opponent."""

    condition: Expr
    optional: bool = False  # the opponent may decline the numbers


@dataclass(frozen=True)
class Saving(_OfRule):
    """The numbers of a throw are kept, and are played with those of the next throw that is not."""

    condition: Expr


# ---- Events and outcomes


@dataclass(frozen=True)
class Hook(_OfRule):
    """Effects that follow an event."""

    event: Event
    effects: tuple[Effect, ...]


@dataclass(frozen=True)
class Ending(_OfRule):
    """A way in which the game ends, tested after each of the `events`."""

    events: tuple[Event, ...]
    verdict: Literal["mover wins", "opponent wins", "draw", "void"]
    condition: Expr
    score: Expr


@dataclass(frozen=True)
class Score(_OfRule):
    """A higher worth for some wins. Its expressions take the winner as the mover."""

    value: Expr
    ending: str | None
    condition: Expr


@dataclass(frozen=True)
class Distance(_OfRule):
    """How far the mover is from winning, in place of the pip count."""

    value: Expr


# ---- Series


@dataclass(frozen=True)
class SeriesTarget(_OfRule):
    """The points that win a match: `at_once`, or only when a game has ended."""

    points: int
    at_once: bool


@dataclass(frozen=True)
class SeriesRotation(_OfRule):
    """The games that a match goes through in turn."""

    games: tuple[str, ...]


@dataclass(frozen=True)
class WinnerOpens(_OfRule):
    """The rule that the winner of a game begins the next."""


@dataclass(frozen=True)
class ReplayDraws(_OfRule):
    """The rule that a drawn game of a rotation is played again."""


@dataclass(frozen=True)
class SeriesCounts(_OfRule):
    """A counter whose value goes towards a player's total in the match."""

    counter: str


SeriesClause: TypeAlias = SeriesTarget | SeriesRotation | WinnerOpens | ReplayDraws | SeriesCounts
FactClause: TypeAlias = Points | PieceCount | Dice | Route | Setup | Opening | SeriesClause
PlayClause: TypeAlias = (
    MoveRule | Forbid | TurnBan | Duty | NamingDuty | Passing | Saving | Hook | Ending | Score | Distance
)
Clause: TypeAlias = FactClause | PlayClause
