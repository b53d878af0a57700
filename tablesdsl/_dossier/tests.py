"""Reads the tests of a claim, and refuses those that are faulty whatever game they meet."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from tablesdsl import _limits
from tablesdsl._dossier.model import AgentDescription, Either, OnlyWith, PlayTest, RuleTest, Test
from tablesdsl._errors import RulesetError
from tablesdsl._examples import holds, pieces_of
from tablesdsl._game import Game, parse
from tablesdsl._lower import Example, examples as ex, int_literal
from tablesdsl._resolve import read_figure
from tablesdsl._syntax import Node, Word
from tablesdsl._text import suggestion

_AGENTS = ("random", "uniform", "greedy", "expectimax", "rollout", "learnt")
_AIMLESS = ("random", "uniform", "learnt")


class TestReader:
    """A reader of the tests of one dossier, which keeps those that it names."""

    def __init__(self, statements: tuple[Node, ...], outer: TestReader | None) -> None:
        """`outer` has the named tests that the file does not define itself."""
        self._outer = outer
        self._named: dict[str, Node] = {}
        self._done: dict[str, tuple[Test, ...]] = {}
        self._extents: dict[Test, tuple[int, int]] = {}  # each compound test's size and depth
        for node in statements:
            if node.kind == "named_test" and self._named.setdefault(node.parts[0].text, node) is not node:
                raise RulesetError(f"the test '{node.parts[0].text}' is defined twice.", node.parts[0].span)

    def check_all(self) -> None:
        for node in self._named.values():
            self._use(node.parts[0], ())

    def read(self, body: Node, using: tuple[str, ...] = ()) -> tuple[Test, ...]:
        """The tests in braces, with those taken by name written out."""
        tests: list[Test] = []
        for node in body.parts:
            match node.kind:
                case "use":
                    tests += [test for name in node.parts for test in self._use(name, using)]
                case "either":
                    ways = tuple(self._inner(part, using) for part in node.parts)
                    tests.append(self._measured(Either(ways), [test for way in ways for test in way], node))
                case "only_with":
                    inner = self._inner(node.parts[1], using)
                    tests.append(self._measured(OnlyWith(int_literal(node.parts[0]), inner), inner, node))
                case "example":
                    tests.append(_checked_example(ex.read_example(node)))
                case "play_test":
                    tests.append(_play_test(node))
                case kind if kind != "note":
                    _check_rule(node)
                    tests.append(RuleTest(node))
        return tuple(dict.fromkeys(tests))

    def _measured(self, compound: Test, inner: Sequence[Test], node: Node) -> Test:
        """Tests that take each other up by name can double at every step."""
        extents = [self._extents.get(test, (1, 0)) for test in inner]
        size, depth = 1 + sum(size for size, _ in extents), 1 + max(depth for _, depth in extents)
        if size > _limits.ITEMS or depth > _limits.BORROWING_DEPTH:
            limits = f"{_limits.ITEMS:,} parts or {_limits.BORROWING_DEPTH} deep"
            raise RulesetError(
                f"written out, this test is more than {limits}, which is the limit.", node.span
            )
        self._extents[compound] = size, depth
        return compound

    def _inner(self, body: Node, using: tuple[str, ...]) -> tuple[Test, ...]:
        tests = self.read(body, using)
        if not tests:
            raise RulesetError("there is no test between these braces.", body.span)
        for test in tests:
            if isinstance(test, PlayTest):
                raise RulesetError("a test of play cannot stand inside 'either' or 'with'.", test.span)
        return tests

    def _use(self, name: Word, using: tuple[str, ...]) -> tuple[Test, ...]:
        if name.text not in self._named:
            if self._outer and name.text in self._outer._named:
                return self._outer._use(name, ())
            known = [*self._named, *(self._outer._named if self._outer else ())]
            raise RulesetError(f"there is no test '{name.text}'.{suggestion(name.text, known)}", name.span)
        if name.text in using:
            raise RulesetError(f"the test '{name.text}' uses itself.", name.span)
        if len(using) > _limits.BORROWING_DEPTH:
            raise RulesetError(f"tests use each other more than {_limits.BORROWING_DEPTH} deep.", name.span)
        if name.text not in self._done:
            self._done[name.text] = self.read(self._named[name.text].parts[2], (*using, name.text))
        return self._done[name.text]


@cache
def _largest_game() -> Game:
    """What cannot be said of this game is a fault in the dossier, and no evidence against any ruleset."""
    size = _limits.POINTS
    return parse(
        f"extends standard topic equipment {{ {size} points {_limits.PIECES} pieces }}"
        f" topic routes {{ white travels 1..{size} black travels {size}..1 }}"
    ).game()


def _check_rule(node: Node) -> None:
    if node.kind == "setup":
        pieces_of(ex.Placement(node.span, *node.parts), _largest_game())
        return
    if node.kind == "begins":
        ex.one_colour(node.parts[0])
    if node.kind == "dice" and not any(node.parts):
        raise RulesetError("say how many dice, or what faces they have, as in '2 dice of 1..6'.", node.span)
    for part in (part for inner in node.walk() for part in inner.parts):
        if isinstance(part, Word) and part.text.isdecimal():
            int_literal(part, most=10_000)


def _checked_example(example: Example) -> Example:
    is_thrown = False
    for step in example.steps:
        if isinstance(step, ex.Given):
            raise RulesetError(
                "a claim is tried on whichever variant is given, so it takes no 'given'.", step.span
            )
        sets_scene = isinstance(step, ex.Placement | ex.HeldValue)
        needs_throw = step.continues if isinstance(step, ex.Throws) else not sets_scene
        if needs_throw and not is_thrown:
            raise RulesetError("a throw must come before this, as in 'white throws 6-5'.", step.span)
        is_thrown = not sets_scene
    if not any(isinstance(step, ex.Expectation | ex.Follows) for step in example.steps):
        raise RulesetError("this example tests nothing: add an 'expect'.", example.title.span)
    game = _largest_game()
    for step in example.steps:
        for part in step.facts if isinstance(step, ex.ExpectResult) else [step]:
            match part:
                case ex.Placement():
                    pieces_of(part, game)
                case ex.WhereCondition():
                    holds(part, game.start(), "white", {})
                case ex.Throws(player=who) | ex.Follows(player=who) | ex.MatchWon(who):
                    ex.one_colour(who)
                case ex.GameOver(named) | ex.GoesOn(named) if named:
                    ex.one_colour(named)
    return example


def _play_test(node: Node) -> PlayTest:
    title, measure, players, bound, threshold, baseline = node.parts
    figure, percent = threshold.parts
    is_share, phrase = measure.kind == "share", measure.parts[0].phrase
    if bool(percent) != is_share:
        advice = "a mean takes a plain number" if percent else "give a share as a percentage, as in '5%'"
        raise RulesetError(f"{advice}.", threshold.span)
    if percent and not 0 <= read_figure(figure) <= 100:
        raise RulesetError("a share is from 0% to 100%.", threshold.span)
    return PlayTest(
        title=title.text,
        measure="moves" if phrase == "move" else phrase,
        is_share=is_share,
        players=_agents(players),
        baseline=_agents(baseline.parts[1]) if baseline else None,
        sign=-1 if baseline and baseline.parts[0].phrase == "below" else 1,
        at_least=bound.phrase == "least",
        threshold=read_figure(figure) / (100 if is_share else 1),
        span=node.span,
    )


def _agents(sides: Node) -> tuple[AgentDescription, AgentDescription]:
    white, black = sides.parts
    return _agent(white), _agent(black or white)


def _agent(node: Node) -> AgentDescription:
    name, *aims, written_zeal = node.parts
    if name.text not in _AGENTS:
        raise RulesetError(f"there is no agent '{name.text}'.{suggestion(name.text, _AGENTS)}", name.span)
    zeal = int_literal(written_zeal.parts[0], 1, 1_000, "zeal") if written_zeal else None
    if zeal and not aims:
        raise RulesetError("zeal is how hard an agent seeks something: add 'seeking ...'.", written_zeal.span)
    if aims and name.text in _AIMLESS:
        why = "plays for the score alone" if name.text == "learnt" else "weighs nothing"
        raise RulesetError(f"'{name.text}' {why}, so it seeks nothing. Use 'greedy'.", name.span)
    always = tuple(aim.parts[0].phrase for aim in aims if not aim.parts[1])
    when_behind = tuple(aim.parts[0].phrase for aim in aims if aim.parts[1])
    return AgentDescription(name.text, always, when_behind, zeal)
