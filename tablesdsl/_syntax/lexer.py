"""Cuts text into words. The parser says what may come next, so no word is reserved everywhere."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Container, Mapping

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source, Span
from tablesdsl._syntax.dates import DATE
from tablesdsl._syntax.lalr import END
from tablesdsl._syntax.tree import Word

# Other forms of a keyword, so that rules can be grammatical.
FORMS = {
    "an": "a",
    "dice": "die",
    "gaps": "gap",
    "have": "has",
    "is": "are",
    "man": "pieces",
    "men": "pieces",
    "moves": "move",
    "number": "numbers",
    "piece": "pieces",
    "player": "mover",
    "plays": "play",
    "point": "points",
    "results": "result",
    "steps": "step",
    "throws": "throw",
}

NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
    "seventeen eighteen nineteen twenty thirty".split()
)

# Keywords that came after the first release must leave older files their names. So each is either a
# phrase that no older file could hold, or one of these, which is a name wherever a name can stand.
LATER_WORDS = frozenset({"family", "gap", "grid", "row"})
_PHRASES = {"may": ("may move", "may pass"), "out": ("out of game",), "save": ("save numbers",)}

# What a word processor makes of our signs.
_DASHES = "-‐‑‒–—−"
_RANGE_DASHES = "‒–—"
_SIGNS = dict.fromkeys(_DASHES, "-") | {"...": "..", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*"}

_STRAY = "$STRAY"  # a sign that the grammar has no use for here
# No possessive quantifiers or atomic groups: Python before 3.11.5 matches them wrongly.
_SKIPPED = re.compile(r"(?:\s+|#[^\n]*|the(?![\w'’-]))*", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]\w*(?:['’ʼ´][sS]\b)?|\d+(?:\.\d+)?|\.\.\.?|[<>!]=|\S")
_LETTERS = re.compile(r"\w*")
_FILE = re.compile(r"\w[\w‐‑–-]*")
_CLAIM = re.compile(r"([^\W\d_]+)(\d+\w*)")
_NUMBER_AHEAD = re.compile(r"\s*\d")
_COUNTED = ("pieces", "points", "die")
_LOCATED = ("on", "in", "off", "out")

# The marks that can close each opening mark, as English, German, Swedish and French type them.
CLOSING_MARKS = {'"': '"', "“": "”", "„": "“”", "”": "”", "«": "»", "»": "«»"}
OPENING_MARKS = "".join(CLOSING_MARKS)

_MARK = re.compile(f"[{OPENING_MARKS}]")
_LOOK_AHEAD = 500


def folded(name: str) -> str:
    """A name as rulesets know it, whatever its capitals and however its accents were typed."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


class Lexer:
    """A reader of one source, word by word."""

    def __init__(
        self, source: Source, keywords: Mapping[str, str], accepts: Callable[[str], bool], offset: int = 0
    ) -> None:
        """`keywords` maps each fixed word or sign to its terminal; `accepts` says if one can stand next."""
        self._source = source
        self._keywords = keywords
        self._accepts = accepts
        self._offset = offset
        self.words: list[Word] = []  # all that it has read
        self._list_comma: Word | None = None  # the last comma between places

    def next(self, expected: Container[str]) -> tuple[str, Word]:
        """The next word with its terminal, which is one of those `expected` if it can be."""
        text = self._source.text
        skipped = _SKIPPED.match(text, self._offset)
        start = skipped.end() if skipped else self._offset
        if start == len(text):
            return END, Word("", Span(self._source, self._offset, self._offset))
        is_quoted = text[start] in OPENING_MARKS
        kind, value, self._offset = (self._quoted if is_quoted else self._read)(text, start, expected)
        word = Word(value, Span(self._source, start, self._offset))
        if not is_quoted and len(value) > _limits.WORD:
            raise RulesetError(
                f"this is longer than {_limits.WORD} characters, which is the limit.", word.span
            )
        self.words.append(word)
        if kind == "_LIST_COMMA":
            self._list_comma = word
        return kind, word

    def _quoted(self, text: str, start: int, expected: Container[str]) -> tuple[str, str, int]:
        close = closing_mark(text, start)
        if close is None:
            raise RulesetError("this quotation mark is never closed.", Span(self._source, start, start + 1))
        inside = " ".join(text[start + 1 : close].split())
        if "DATE" in expected and DATE.fullmatch(inside):
            return "DATE", inside, close + 1
        return "FILE" if "FILE" in expected else "STRING", inside, close + 1

    def _read(self, text: str, start: int, expected: Container[str]) -> tuple[str, str, int]:
        if "FILE" in expected and (found := _FILE.match(text, start)):
            end = _word_end(text, found.end())
            return "FILE", text[start:end], end
        if "CLAIM" in expected and (found := _CLAIM.match(text, start)):
            return "CLAIM", found[1].upper() + found[2].lower(), found.end()
        if "DATE" in expected and (found := DATE.match(text, start)):
            return "DATE", found[0], found.end()
        found = _WORD.match(text, start)
        assert found
        end = _word_end(text, found.end()) if found[0].isidentifier() else found.end()
        word = text[start:end]
        word = word.lower() if word.isascii() else folded(re.sub("[’ʼ´](?=[sS]$)", "'", word))
        word = _SIGNS.get(word, word)
        if word == "-" and self._is_range(text, start):
            word = ".."
        if word == "," and "_LIST_COMMA" in expected and self._continues_list(end):
            return "_LIST_COMMA", word, end
        for phrase in _PHRASES.get(word, ()):
            if self._keywords.get(phrase) in expected and (phrase_end := self._phrase_end(phrase, end)):
                return self._keywords[phrase], phrase, phrase_end
        if "AMOUNT" in expected and self._is_amount(word, end):
            return "AMOUNT", word, end
        for form in (word, FORMS.get(word, word)):
            if form in LATER_WORDS and "NAME" in expected and self._accepts("NAME"):
                break
            if form in self._keywords and self._keywords[form] in expected:
                return self._keywords[form], form, end
        if found[0][0].isdecimal():
            return "DECIMAL" if "." in word else "NUMBER", word, end
        return "NAME" if re.sub("[\u200c\u200d]", "", word).isidentifier() else _STRAY, word, end

    def _ahead(self, offset: int, count: int) -> list[tuple[str, int]]:
        """The next words, as keywords would be spelt, each with its end. Past the text they are empty."""
        text, words = self._source.text, []
        for _ in range(count):
            skipped = _SKIPPED.match(text, offset)
            found = _WORD.match(text, skipped.end() if skipped else offset)
            word, offset = (found[0].lower(), found.end()) if found else ("", len(text))
            words.append((FORMS.get(word, word), offset))
        return words

    def _phrase_end(self, phrase: str, offset: int) -> int | None:
        rest = phrase.split()[1:]
        ahead = self._ahead(offset, len(rest))
        return ahead[-1][1] if [word for word, _ in ahead] == rest else None

    def _is_amount(self, word: str, end: int) -> bool:
        """Whether the word can only be a name that stands for a number, as `men` in 'men pieces'."""
        if (
            not word.isidentifier()
            or word in NUMBER_WORDS
            or (word in self._keywords and word not in _COUNTED)
        ):
            return False
        before = [word.text for word in self.words[-2:]]
        is_led_in = before[-1:] in (["has"], [","], [".."]) or before == ["rows", "of"]
        if not is_led_in and self._ahead(end, 1)[0][0] not in (*_COUNTED, ".."):
            return False
        rivals = ("NAME", self._keywords.get(word), self._keywords.get(FORMS.get(word, "")))
        return self._accepts("AMOUNT") and not any(map(self._accepts, filter(None, rivals)))

    def _continues_list(self, end: int) -> bool:
        """Whether a comma leads on to another place, and not to another value, number or pile."""
        if not self._accepts("_LIST_COMMA"):
            return False
        number, *after = (word for word, _ in self._ahead(end, 3))
        if not number.isdecimal():
            return False
        if not self._accepts(self._keywords[","]):
            return True
        before = (word.text for word in reversed(self.words) if word.text.isalpha())
        is_spread = [next(before, "") for _ in range(3)][1:] == ["of", "each"]
        begins_pile = {*after} & {*_LOCATED, "pieces"} and after[0].isidentifier()
        return is_spread and not begins_pile

    def _is_range(self, text: str, dash: int) -> bool:
        """A dash between numbers is 'from ... to' after 'steps', if long, or if it cannot be a minus."""
        if len(self.words) < 2 or not self.words[-1].text.isdecimal():
            return False
        if not _NUMBER_AHEAD.match(text, dash + 1) or not self._accepts(self._keywords[".."]):
            return False
        return (
            self.words[-2].span.text.lower() in ("steps", "points")
            or self.words[-2] is self._list_comma
            or (text[dash] in _RANGE_DASHES and self.words[-1].span.end == dash)
            or not self._accepts(self._keywords["-"])
        )


def _word_end(text: str, end: int) -> int:
    """Many scripts write vowels as marks, and join letters by signs, which are not letters to `re`."""
    while end < len(text) and text[end] > "\x7f":
        if unicodedata.category(text[end])[0] != "M" and text[end] not in "\u200c\u200d":
            break
        more = _LETTERS.match(text, end + 1)
        end = more.end() if more else end + 1
    return end


def closing_mark(text: str, start: int) -> int | None:
    """The offset of the straight or curly mark that closes the one at `start`, past inner quotations."""
    opened = [text[start]]
    for found in _MARK.finditer(text, start + 1):
        mark, at = found[0], found.start()
        if mark == '"' == opened[0]:
            return at
        if mark in CLOSING_MARKS[opened[-1]]:
            opened.pop()
        elif len(opened) == 1 and _is_retyped_end(text, start, at):
            return at
        elif mark != "”":
            opened.append(mark)
        if not opened:
            return at
    return None


def _is_retyped_end(text: str, start: int, at: int) -> bool:
    """An editor curls only the mark that is typed anew, and leaves its partner straight."""
    if text[start] != '"':
        return text[at] in '"“' and not text[at - 1].isspace() and not text[at + 1 : at + 2].isalnum()
    rest_of_line = text[at : at + _LOOK_AHEAD].partition("\n")[0]
    is_near = at - start < _LOOK_AHEAD and "\n" not in text[start:at]
    return text[at] == "”" and is_near and rest_of_line.count('"') % 2 == 0 and not text[at - 1].isdigit()
