"""Says what is wrong where the grammar refuses a word, in the writer's own terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tablesdsl._errors import RulesetError, Span, add_note
from tablesdsl._ir import TOPICS
from tablesdsl._syntax.lexer import FORMS, NUMBER_WORDS, OPENING_MARKS
from tablesdsl._syntax.tree import Word
from tablesdsl._text import listing, suggestion

_KINDS = {
    "NAME": "a name",
    "NUMBER": "a whole number",
    "DECIMAL": "a number",
    "STRING": "text in quotation marks",
    "FILE": "the name of a file",
    "CLAIM": "a claim such as E1",
    "DATE": "a date such as 1283",
}
_MOST_LISTED = 10
_COUNTED = re.compile(r"(points|pieces|men|dice)\W+(\d+)", re.IGNORECASE)
# Words of other books and languages, by the keyword that we have for them.
_INSTEAD = {
    "pieces": "checkers chequers counters stones tablemen pawns tokens",
    "points": "spaces squares houses fields",
    "travels": "moves goes runs travel",
    "begins": "starts begin start goes",
    "has": "starts puts places",
    "when": "if where",
    "otherwise": "else",
    "drop": "remove delete without",
    "use": "add include",
    "and": "&",
    "or": "|",
    "mover": "white black",
    "game": "title name",
    "date": "year",
    "each": "both every",
    "throw": "roll rolls",
}
_SIGNS = "=, !=, <, <=, > or >="
_COMPARING = re.compile(r"\d|(more|less|fewer|greater|exactly|equals?|exceeds|over|under|above|below)\b")
_BOUNDS = ("at least", "at most")
_BEARING = re.compile(r"[nsewoº]|north|south|east|west|deg|degrees|lat|latitude")
_GUARDED = ("move", "landing", "entering", "off", "wins", "draw", "turn")
# How the construct is written that a keyword belongs to.
_MODELS = {
    "game": 'game "Title"',
    "place": 'place "Seville" at 37.39, -5.99',
    "source": 'source "Author, Title (Place, year), page"',
    "note": 'note "A remark."',
    "topic": "topic equipment { 24 points   15 pieces   2 dice }",
    "travels": "white travels 13..24, 1..12",
    "has": "white has 2 on step 1, the rest in hand",
    "use": "use closed_by_two, hit_to_bar",
    "replace": "replace hit_to_bar with use pin",
    "reading": 'reading doubles "A question?" { option plain use plain_doubles   option ... }',
    "settle": "settle doubles as plain",
    "prefer": "prefer doubles as plain",
    "rule": 'rule my_rule "What it says.": forbid landing when own pieces on target >= 5',
    "ending": "ending all_off: mover wins when all own pieces are off",
    "define": "define crowded = own pieces on target >= 5",
    "region": "region middle = steps 7..18",
    "example": 'example "A title" { white throws 6-5   expect legal 1/7 7/12 }',
    "claim": 'claim F1 text "What the source says."',
}


@dataclass(frozen=True)
class SyntaxFailure:
    """A word that cannot stand where it does. At the end of the file it has no text."""

    word: Word
    before: Sequence[Word]
    keywords: frozenset[str]  # those that could have stood there
    terminals: frozenset[str]
    statements: frozenset[str]  # the keywords that can begin a statement
    keywords_for_last: frozenset[str]  # those that could have stood in place of the word before

    @property
    def typed(self) -> str:
        text = " ".join(self.word.span.text.split())
        return text if len(text) <= 40 else f"{text[:37]}..."

    @property
    def last(self) -> str:
        """The word before, unless it is quoted text."""
        return self.before[-1].text if self.before and not _is_quoted(self.before[-1]) else ""

    @property
    def rest_of_line(self) -> str:
        span = self.word.span
        return span.source.text[span.start : span.start + 200].partition("\n")[0]

    @property
    def begins_line(self) -> bool:
        span = self.word.span
        return not self.before or "\n" in span.source.text[self.before[-1].span.end : span.start]


def explain_failure(failure: SyntaxFailure) -> RulesetError:
    if (
        fault := runaway_text([*failure.before, failure.word])
        or _missing_sign(failure)
        or _unclosed_bracket(failure)
    ):
        return fault
    shown = failure.typed if _is_quoted(failure.word) else repr(failure.typed)
    found = f"{shown} cannot stand here." if failure.typed else "the file ends too soon."
    advice = next(filter(None, (hint(failure) for hint in _HINTS)))
    return RulesetError(f"{found} {advice}", failure.word.span)


def runaway_text(words: Sequence[Word]) -> RulesetError | None:
    """With one mark missing, text runs on to the mark that opens the next, and a letter follows that."""
    for word in filter(_is_quoted, words[-30:]):
        source, start, end = word.span.source, word.span.start, word.span.end
        if source.text[end : end + 1].isalnum() and source.text[end - 2].isspace():
            fault = RulesetError("this quotation mark is never closed.", Span(source, start, start + 1))
            advice = "the text runs on to here. To quote inside quoted text, use 'single marks'."
            return add_note(fault, advice, Span(source, end - 1, end))
    return None


def open_brackets(words: Sequence[Word]) -> list[Word]:
    opened: list[Word] = []
    for word in words:
        if word.text in ("{", "(") and not _is_quoted(word):
            opened.append(word)
        elif word.text in ("}", ")") and opened and not _is_quoted(word):
            opened.pop()
    return opened


def _is_quoted(word: Word) -> bool:
    return word.span.end > word.span.start and word.span.source.text[word.span.start] in OPENING_MARKS


def _unclosed_bracket(m: SyntaxFailure) -> RulesetError | None:
    opened = open_brackets(m.before)
    closing = "}" if opened and opened[-1].text == "{" else ")"
    if not opened or closing not in m.keywords:
        return None
    begins_statement = m.word.text in m.statements and not _COUNTED.match(m.rest_of_line)
    if m.typed and not begins_statement and not (closing == ")" and m.word.text == "}"):
        return None
    found = f"'{m.typed}' cannot stand inside brackets" if m.typed else "the file ends too soon"
    fault = RulesetError(f"{found}. Is a '{closing}' missing before this?", m.word.span)
    return add_note(fault, f"this '{opened[-1].text}' is still open.", opened[-1].span)


def _missing_sign(m: SyntaxFailure) -> RulesetError | None:
    """A number straight after a count is read as the start of a fact, so the grammar notices a word late."""
    if not m.last.isdecimal() or ">=" not in m.keywords_for_last or ">=" in m.keywords or _spelling(m):
        return None
    count, number = m.before[-2].span, m.before[-1].span
    if "\n" in number.source.text[count.end : number.start] or m.keywords & {"}", ".."}:
        return None
    return RulesetError(f"a comparison sign is missing before this number: {_SIGNS}.", number)


def _comparison(m: SyntaxFailure) -> str | None:
    is_after_count = ">=" in m.keywords and not m.begins_line
    is_phrase = re.fullmatch(r"at (least|most)|(more|less|fewer|greater) than", f"{m.last} {m.word.text}")
    if is_phrase or (
        is_after_count and (_COMPARING.match(m.word.text) or m.rest_of_line.startswith(_BOUNDS))
    ):
        return f"Numbers are compared by a sign: {_SIGNS}."
    return None


def _coordinates(m: SyntaxFailure) -> str | None:
    def belongs(word: Word) -> bool:
        is_sign_or_number = not (word.text[:1].isalpha() or word.text in ("{", "}"))
        return is_sign_or_number or bool(_BEARING.fullmatch(word.text))

    words = list(m.before[-10:])
    while words and belongs(words[-1]) and not _is_quoted(words[-1]):
        words.pop()
    if len(words) < 3 or (words[-3].text, words[-1].text) != ("place", "at"):
        return None
    if "topic" in m.keywords and (
        m.begins_line or not belongs(m.word) or re.match(r"\W+\s*([a-z]{4}|$)", m.rest_of_line)
    ):
        return None  # they are whole, and the fault is in what follows
    return (
        "Write the latitude and the longitude in decimal degrees, with points, and with a minus for south"
        f" and west. An example: {_MODELS['place']}"
    )


def _sign(m: SyntaxFailure) -> str | None:
    sign, line = m.word.text, m.rest_of_line
    if sign in ("'", "‘", "’", "`") and m.terminals & {"STRING", "FILE"}:
        return 'Text stands in "double quotation marks".'
    if line.startswith(("//", "/*", "%", "--")) or (sign == "/" == m.last):
        return "A remark begins with '#'."
    if sign in ("[", "(") and "{" in m.keywords:
        return "Use curly brackets here: { and }."
    if sign in ("}", ")") and not open_brackets(m.before):
        return "It closes nothing: take it out, or look for a missing opening bracket above."
    if (pair := m.last + sign) in ("==", "<>", "=>", "=<"):
        return f"Write '{ {'==': '=', '<>': '!=', '=>': '>=', '=<': '<='}[pair] }' for '{pair}'."
    if sign == "\ufffd":
        return "It stands for a control character, or for a letter that was lost in saving. Take it out."
    if sign in ("-", "•", "*", "·") and m.begins_line:
        return "Lists need no bullets: take it out."
    if sign == "," and m.last.isdecimal() and "or" in m.keywords and re.match(r",\s*\d", line):
        return (
            "A list of places begins with 'steps' or 'points', as in 'target in steps 4, 8'. Other "
            "alternatives are joined by 'or', as in 'die = 1 or die = 4'."
        )
    if sign in (";", ".", ",") and m.keywords & {"topic", "use", "claim"}:
        return "Spaces are enough between statements: take it out."
    if sign in (":", "=") and "{" in m.keywords:
        return "What belongs to it stands between { and }."
    if sign in (":", "=") and m.last in m.statements:
        return f"Write '{m.last}' with no '{sign}' after it."
    return None


def _date(m: SyntaxFailure) -> str | None:
    is_after_date = len(m.before) > 1 and m.before[-2].text == "date" and not m.begins_line
    if "DATE" in m.terminals or (is_after_date and "topic" in m.keywords):
        return "A date is written as in 1283, c. 2500 BC, 1200-1299, 1900-present or 13th century."
    return None


def _number(m: SyntaxFailure) -> str | None:
    if "NUMBER" in m.terminals and m.word.text in NUMBER_WORDS and not _follows_name(m):
        return "Write numbers in figures."
    if m.word.text == "to" and ".." in m.keywords:
        return "A range is written with two full stops, as in 1..24."
    counted = _COUNTED.match(m.rest_of_line)
    if counted and "use" in m.keywords:
        return f"The number comes first: {counted[2]} {counted[1]}."
    return None


def _other_word(m: SyntaxFailure) -> str | None:
    if m.word.text == "and" and "," in m.keywords:
        return "Put a comma between the items of a list."
    recent = [word.text for word in m.before[-4:]]
    if "if" in recent[1:] and recent[recent.index("if", 1) - 1] in _GUARDED:
        return "A rule's condition begins with 'when'; 'if' here would test a reading."
    for keyword, others in _INSTEAD.items():
        if keyword in m.keywords and m.word.text in others.split():
            return f"The word for it here is '{keyword}'."
    return None


def _missing_word(m: SyntaxFailure) -> str | None:
    word = m.word.text
    if "topic" in m.keywords and m.last != "replace":
        if word in TOPICS or word == "bearing":
            return f"Put 'topic' before it, as in: {_MODELS['topic']}"
        if word in ("use", "drop", "keep", "white", "black", "each", "higher") or (
            word.isdecimal() and m.begins_line
        ):
            return f"It belongs inside a topic, as in: {_MODELS['topic']}"
    if word in ("forbid", "move", "mover", "draw", "after", "score", "must") and ":" in m.keywords:
        return "Put a colon before it."
    if "option" in m.keywords and m.last == "{":
        return "Each alternative of a reading begins with 'option', and a name."
    if "use" in m.keywords and "_" in word and not _is_quoted(m.word):
        is_in_list = "," in m.keywords and not m.begins_line
        return "Put a comma before it." if is_in_list else f"To take up a rule, write 'use {word}'."
    return None


def _spelling(m: SyntaxFailure) -> str | None:
    forms = [form for form, keyword in FORMS.items() if keyword in m.keywords]
    near = suggestion(m.word.text, sorted([*m.keywords, *forms]), cutoff=0.72)
    return near.strip() if "Did you" in near and not _is_quoted(m.word) else None


def _follows_name(m: SyntaxFailure) -> bool:
    namers = ("use", "drop", "keep", "reading", "option", "rule", "ending", "define")
    return len(m.before) > 1 and m.before[-2].text in namers and not m.begins_line


def _name(m: SyntaxFailure) -> str | None:
    introducer = m.before[-2].text if len(m.before) > 1 else ""
    if _follows_name(m) and (m.word.text == "-" or m.typed.isidentifier()):
        more = re.match(r"-?\w+(?:[- ]\w+){0,3}", m.rest_of_line)
        joined = re.sub("[- ]", "_", f"{m.last} {more[0].lstrip('-') if more else ''}")
        return f"A name is one word: join its parts with '_', as in {joined}."
    if _is_quoted(m.word) and "NAME" in m.terminals:
        return "A name is needed first: one word, without quotation marks."
    if introducer in ("extends", "from", "evidence") and m.last and not m.begins_line:
        return 'A file name with spaces or full stops stands in "double quotation marks".'
    return None


def _prose(m: SyntaxFailure) -> str | None:
    if m.last in ("attested", "interpreted", "assumed") and not m.begins_line:
        return (
            "A mark is followed only by claims of the dossier, as in 'attested F1'. A remark begins with '#'."
        )
    if m.terminals & _KINDS.keys() == {"STRING"} and not m.keywords and m.typed:
        return f'Text stands in "double quotation marks". {_model(m)}'.strip()
    if m.begins_line and m.keywords & {"topic", "use", "claim"} and re.match(r"\w+ \w+ \w+", m.rest_of_line):
        return "No statement begins with this word. If the line is a remark, put '#' before it."
    return None


def _choices(m: SyntaxFailure) -> str:
    kinds = sorted(_KINDS[name] for name in m.terminals if name in _KINDS)
    choices = listing([*kinds, *map(repr, sorted(m.keywords))], "or")
    if len(kinds) + len(m.keywords) <= _MOST_LISTED:
        return f"What could come next: {choices}. {_model(m)}".strip()
    if "use" in m.keywords and "rule" in m.keywords:
        return "A topic holds facts such as '24 points', and 'use', 'rule', 'reading' and the like."
    if "true" in m.keywords:
        return "A number or a condition is needed, such as 'own pieces on target > 1'."
    if m.statements <= m.keywords:
        usual = listing(map(repr, sorted(m.statements & _MODELS.keys())), "or")
        return f"A statement begins with a word such as {usual}."
    return _model(m) or f"What could come next: {choices}."


def _model(m: SyntaxFailure) -> str:
    """The form of the construct that is being written."""
    for word in reversed(m.before[-12:]):
        if word.text in ("{", "}"):
            break
        if word.text in _MODELS and not _is_quoted(word) and (word.text != "source" or word is m.before[-1]):
            return f"An example: {_MODELS[word.text]}"
    return ""


_HINTS: tuple[Callable[[SyntaxFailure], str | None], ...] = (
    _coordinates, _comparison, _sign, _date, _number, _other_word, _missing_word, _spelling, _name, _prose,
    _choices,
)  # fmt: skip
