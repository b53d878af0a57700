"""Makes a state from a user's description of a position, refusing what cannot occur."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from tablesdsl import _limits
from tablesdsl._errors import PositionError
from tablesdsl._ir import COLOURS, FREE, GiveNumbers, Rules, SlotPlace
from tablesdsl._reference import Phase, Piles, State, Token, add_token
from tablesdsl._text import listing, suggestion


def side_of(colour: object) -> int:
    name = str(colour).strip().casefold()
    if name not in COLOURS:
        raise PositionError(f"there is no player {colour!r}.{suggestion(name, COLOURS)}")
    return COLOURS.index(name)


def read_throw(rules: Rules, dice: Iterable[int]) -> tuple[int, ...]:
    faces = [_checked_int(face, "a die", 0, _limits.NUMBER) for face in _sequence(dice, "a throw")]
    if len(faces) != rules.dice.count:
        raise PositionError(
            f"a throw in this game has {rules.dice.count} dice, and this one has {len(faces)}."
        )
    for face in faces:
        if face not in rules.dice.faces:
            known = listing(dict.fromkeys(rules.dice.faces), "or")
            raise PositionError(f"a die of this game shows {known}, not {face}.")
    return tuple(sorted(faces, reverse=True))


def read_piles(rules: Rules, pieces: Mapping[str, Mapping[Any, Any]]) -> Piles:
    for colour, places in _table(pieces, "a position").items():
        side = side_of(colour)
        for place, count in _table(places, f"{colour}'s pieces").items():
            if not isinstance(count, Mapping):
                yield _pile(rules, side, FREE, place, count)
            elif place in rules.states:
                yield from (_pile(rules, side, place, inner, held) for inner, held in count.items())
            elif any(count.values()):
                near = suggestion(str(place), rules.states)
                raise PositionError(f"no piece of this game can be {place!r}.{near}")


def set_counters(rules: Rules, state: State, values: Mapping[str, Mapping[str, int]]) -> None:
    for holder, named in _table(values, "vars").items():
        is_shared = holder == "game"
        known = {
            c.name: (i, c) for i, c in enumerate(rules.counters) if (c.lifetime != "player") == is_shared
        }
        side = 0 if is_shared else side_of(holder)
        for name, value in _table(named, f"the vars of {holder}").items():
            if name not in known:
                raise PositionError(
                    f"these rules give {holder} no counter {name!r}.{suggestion(str(name), known)}"
                )
            index, counter = known[name]
            least, most = (0, 1) if counter.is_flag else (-_limits.NUMBER, _limits.NUMBER)
            state.counters[2 * index + side] = _checked_int(value, f"'{name}'", least, most)


def set_pending(rules: Rules, state: State, pending: Iterable[int], dice: Iterable[int] | None) -> None:
    most = _limits.TOKEN if rules.nodes(GiveNumbers) else max(rules.dice.faces)
    numbers = [_checked_int(number, "a number to play", 1, most) for number in _sequence(pending, "pending")]
    numbers.sort(reverse=True)
    if not numbers:
        return
    if len(set(numbers)) > rules.token_kinds or len(numbers) > rules.most_numbers:
        raise PositionError(f"no throw of this game leaves {listing(numbers)} to play.")
    for number in numbers:
        add_token(state, Token(number, 1, 0))
    shown = [number for number in numbers if number in rules.dice.faces] + [0] * rules.dice.count
    state.faces = tuple(shown[: rules.dice.count]) if dice is None else read_throw(rules, dice)
    state.phase = Phase.PLAY


def _pile(
    rules: Rules, side: int, name: str, place: object, count: object
) -> tuple[int, str, SlotPlace, int]:
    known = {str(one): one for one in rules.board.places[side]}
    held = _checked_int(count, f"the count on {place}", 0, 2 * _limits.PIECES)
    if str(place) not in known:
        places = f"points 1 to {rules.board.points}, 'bar', 'off' and 'hand'"
        places += "; also 'out'" * rules.board.has_out
        places += "; a point that this side passes twice is also as in '12 again'" * (rules.board.passes > 1)
        raise PositionError(f"there is no place {place!r}: this game has {places}.")
    return side, name, known[str(place)], held


def _table(value: object, what: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise PositionError(f"{what} must be a table of names and values, not {value!r}.")
    return value


def _sequence(value: object, what: str) -> list[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise PositionError(f"{what} must be a list of numbers, not {value!r}.")
    return list(value)


def _checked_int(value: Any, what: str, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise PositionError(f"{what} must be a whole number, not {value!r}.") from None
    if not least <= number <= most:
        raise PositionError(f"{what} must be from {least:,} to {most:,}, not {number:,}.")
    return int(number)
