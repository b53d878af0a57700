"""What stands at a place in a file, and which rules a topic names, for an editor."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from tablesdsl._errors import RulesetError
from tablesdsl._resolve.lineage import topic_name
from tablesdsl._resolve.scope import Scope
from tablesdsl._syntax import OPENING_MARKS, Node, Word, text_of


@dataclass(frozen=True)
class Surroundings:
    """The constructs around one place in a file."""

    statement: Node
    word: str | None  # the name or keyword at the place
    construct: str | None  # the kind of node that holds that word
    topic: str | None
    options: dict[str, str]  # each reading that the place is in, with its option
    tested: tuple[str, ...]  # the readings on which an `if` around it depends
    rule: Node | None  # the rule that is written there
    used: str | None  # the rule that is taken up there


def surroundings(statements: Iterable[Node], offset: int) -> Surroundings | None:
    def covers(part: Node | Word) -> bool:
        return part.span.start <= offset < part.span.end

    around = [node for top in filter(covers, statements) for node in top.walk() if covers(node)]
    if not around:
        return None

    def parts(kind: str, index: int) -> list[str]:
        return [node.parts[index].text for node in around if node.kind == kind]

    words = (
        (part.text, node.kind)
        for node in around
        for part in node.parts
        if isinstance(part, Word) and covers(part) and part.span.text[0] not in OPENING_MARKS
    )
    word, construct = next(words, (None, None))
    tests = (test for node in around if node.kind == "conditional" for test in node.parts[0].walk())
    return Surroundings(
        statement=around[0],
        word=word,
        construct=construct,
        topic=_topic_of(around[0]),
        options=dict(zip(parts("reading", 1), parts("option", 0), strict=False)),
        tested=tuple(test.parts[0].text for test in tests if test.kind == "choice_is"),
        rule=next((node for node in around if node.kind in ("rule", "ending")), None),
        used=next(iter(parts("used", 0)), None),
    )


def _topic_of(statement: Node) -> str | None:
    with suppress(RulesetError):
        return topic_name(statement.parts[1]) if statement.kind == "topic" else None
    return None


def rules_named_in(scope: Scope, topic: str) -> Iterator[tuple[str, Node | None]]:
    """Each rule that a topic writes or takes up, under any reading, with its text if the scope has it."""
    for node in (node for layer in scope.topics.get(topic, ()) for node in layer.statement.walk()):
        if node.kind == "used":
            yield text_of(node.parts[2]) or node.parts[0].text, scope.rules.get(node.parts[0].text)
        elif node.kind in ("rule", "ending"):
            yield node.parts[0].text, node
