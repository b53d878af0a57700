"""Small matters of grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from tablesdsl._text import listing

_SMALL = "no one two three four five six seven eight nine ten".split()  # noqa: SIM905


def plain(name: str) -> str:
    """A name of the ruleset, as words."""
    return name.replace("_", " ")


def quoted(name: str) -> str:
    return f'"{plain(name)}"'


def spelt(number: int) -> str:
    return _SMALL[number] if 0 <= number < len(_SMALL) else str(number)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{spelt(number)} {noun if number == 1 else plural or noun + 's'}"


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return text[:1].upper() + text[1:] + ("" if text.rstrip(")\"'").endswith((".", "?", "!")) else ".")


def tidy(text: str) -> str:
    """On one line."""
    return " ".join(text.split())


def grouped(phrase: str) -> str:
    """In brackets, if the phrase has parts that could be mistaken for parts of a longer one."""
    outer, previous = phrase, ""
    while outer != previous:
        outer, previous = re.sub(r"\([^()]*\)", "", outer), outer
    outer = re.sub(r" or (more|fewer|less|beyond|earlier)\b", "", outer)
    return f"({phrase})" if re.search(r"[,;:]| (and|or|if|such that|not so that) ", outer) else phrase


def joined(phrases: Sequence[str], joint: str) -> str:
    return phrases[0] if len(phrases) == 1 else f" {joint} ".join(map(grouped, phrases))


def consecutive(numbers: Iterable[int]) -> list[list[int]]:
    """The numbers in groups that go up by one, or down by one."""
    groups: list[list[int]] = []
    for number in numbers:
        last = groups[-1] if groups else []
        if last and abs(number - last[-1]) == 1 and (len(last) == 1 or number != last[-2]):
            last.append(number)
        else:
            groups.append([number])
    return groups


def runs(numbers: Iterable[int]) -> list[str]:
    """Consecutive numbers gathered as '1 to 6'."""
    words: list[str] = []
    for group in consecutive(numbers):
        words += [f"{group[0]} to {group[-1]}"] if len(group) > 2 else map(str, group)
    return words


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """'point 3', or 'points 1 to 6 and 9'."""
    return f"{noun}{'s' * (len(numbers) > 1)} {listing(runs(numbers))}"
