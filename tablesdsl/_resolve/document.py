"""One parsed file, with what it says about itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tablesdsl._errors import RulesetError, Source
from tablesdsl._ir import Provenance
from tablesdsl._syntax import Node, Word, read_years, text_of, write_years
from tablesdsl._text import suggestion

STATES = ("playable", "partial", "fragment", "reconstruction")
TABLES = "tables"  # the family of a game that states none
_SAID_ONCE = ("game", "library", "place", "date", "state", "family", "evidence", "extends")


@dataclass(frozen=True)
class Place:
    """The place where a game was played, perhaps with coordinates."""

    name: str
    latitude: float | None = None
    longitude: float | None = None

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Date:
    """A year or a span of years, negative if BC. `last` is None for a game that is still played."""

    first: int
    last: int | None
    approximate: bool = False

    def __str__(self) -> str:
        return write_years(self.first, self.last, self.approximate)


@dataclass(frozen=True, eq=False)
class ParsedFile:
    """The statements of one ruleset file."""

    name: str
    source: Source
    statements: tuple[Node, ...]
    folder: Path | None  # where the files that it names are looked for first
    cells: tuple[Source, ...] = ()  # if it is a notebook's cell, the others, which come before any file
    _by_kinds: dict[tuple[str, ...], list[Node]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        for kind in _SAID_ONCE:
            for second in self.all(kind)[1:]:
                raise RulesetError(f"'{kind}' is given twice in this file; keep one.", second.span)
        if (state := self.word("state")) and state.text not in STATES:
            raise RulesetError(
                f"there is no state '{state.text}'.{suggestion(state.text, STATES)}", state.span
            )
        for place in self.all("place"):
            read_place(place)
        for date in self.all("date"):
            read_date(date)

    def all(self, *kinds: str) -> list[Node]:
        if kinds not in self._by_kinds:
            self._by_kinds[kinds] = [statement for statement in self.statements if statement.kind in kinds]
        return self._by_kinds[kinds]

    def one(self, kind: str) -> Node | None:
        return next(iter(self.all(kind)), None)

    def word(self, kind: str) -> Word | None:
        """The text of a statement such as `game "..."`."""
        statement = self.one(kind)
        return statement.parts[0] if statement else None

    def texts(self, kind: str) -> tuple[str, ...]:
        """The text of each statement of a kind, such as `note "..."`."""
        return tuple(statement.parts[0].text for statement in self.all(kind))

    @property
    def published(self) -> dict[str, float]:
        parts = [part for node in self.all("published") for part in node.parts]
        return {name.text: read_figure(figure) for name, figure in zip(parts[::2], parts[1::2], strict=True)}

    @cached_property
    def is_library(self) -> bool:
        return self.one("library") is not None

    @cached_property
    def has_parents_claims(self) -> bool:
        """Whether its evidence is numbered claim for claim like that of the file it extends."""
        return any(statement.parts[1] for statement in self.all("extends"))

    def marked(self) -> Iterator[tuple[Node, Provenance | None]]:
        """Each statement with the mark right after it. Outside a topic, a mark reaches no further back."""
        for statement, following in zip(self.statements, (*self.statements[1:], None), strict=False):
            if statement.kind != "provenance":
                is_marked = following is not None and following.kind == "provenance"
                yield statement, read_provenance(following) if following and is_marked else None


def marked_items(items: Node) -> Iterator[tuple[Node, Provenance | None]]:
    """The items of a block, each with the first mark that follows it."""
    if items.kind == "block":
        inner: Node = items.parts[0]
        yield from marked_items(inner) if inner.kind == "items" else [(inner, None)]
        return
    waiting: list[Node] = []
    for item in items.parts:
        if item.kind == "provenance":
            mark = read_provenance(item)
            yield from ((earlier, mark) for earlier in waiting)
            waiting = []
        else:
            waiting.append(item)
    yield from ((item, None) for item in waiting)


def read_provenance(node: Node) -> Provenance:
    head, claims, caveats = node.parts
    kinds = {caveat.kind for caveat in caveats.parts}
    return Provenance(
        standing=head.phrase if isinstance(head, Node) else "borrowed",
        claims=tuple(claim.text[0].upper() + claim.text[1:] for claim in claims.parts),
        donor=None if isinstance(head, Node) else text_of(head),
        unchecked="unchecked" in kinds,
        second_hand="second_hand" in kinds,
        span=node.span,
    )


def read_figure(node: Node) -> float:
    return float("".join(word.text for word in node.parts if word))


def read_place(node: Node) -> Place:
    name, north, east = node.parts
    if north is None:
        return Place(name.text)
    latitude, longitude = read_figure(north), read_figure(east)
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise RulesetError("give the latitude (-90 to 90), then the longitude (-180 to 180).", node.span)
    return Place(name.text, latitude, longitude)


def read_date(node: Node) -> Date:
    date = Date(*read_years(node.parts[0].text))
    if date.last is not None and date.last < date.first:
        model = "2600-2400 BC" if date.last < 0 else "1250-1300"
        raise RulesetError(f"write both years in full, the earlier first, as in {model}.", node.span)
    return date
