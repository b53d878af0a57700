"""Tries a worked example on a game: a position, a throw, and what must follow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, assert_never

from tablesdsl._errors import PositionError, RulesetError, Span
from tablesdsl._examples.findings import describe, holds, is_match_score, pieces_of
from tablesdsl._examples.obstacles import obstacles
from tablesdsl._game import Game, Move, Position, is_meant, resolve_variant, rules_of, state_of
from tablesdsl._lower import Example, examples as ex, int_literal
from tablesdsl._reference import Phase
from tablesdsl._resolve import unknown_reading
from tablesdsl._text import listing, suggestion

_MOST_LISTED = 8


class Unmet(RulesetError):
    """A step of an example that the rules do not bear out. `position` has the throw pending."""

    def __init__(self, message: str, span: Span, position: Position | None) -> None:
        super().__init__(message, span)
        self.position = position


def try_example(example: Example, game: Game) -> list[Unmet]:
    """What the game fails to bear out. A fault in the example itself is raised."""
    return ExampleRunner(game).run(example.steps)


class ExampleRunner:
    """One run of an example on a game. It gathers the steps that the rules do not bear out."""

    def __init__(self, game: Game) -> None:
        self.game = self._base = game
        self.thrower = "white"
        # Several where the moves so far can be made in more than one way, as when either die bears off.
        self.positions: list[Position] = []
        self.doubts: list[RulesetError] = []  # expectations that hold, but perhaps for the wrong reason
        self._setups: list[ex.Placement] = []
        self._values: dict[str, dict[str, int]] = {}
        self._scores: dict[str, int] = {}  # of the match, before this game

    def run(self, steps: Iterable[ex.ExampleStep]) -> list[Unmet]:
        failures = []
        for step in steps:
            try:
                self._take(step)
            except Unmet as unmet:
                failures.append(unmet)
                if not isinstance(step, ex.Expectation):
                    break
        return failures

    def _take(self, step: ex.ExampleStep) -> None:
        match step:
            case ex.Given():
                self._given(step)
            case ex.Placement():
                self._setups.append(step)
                self.positions = []
            case ex.HeldValue():
                self.set_value(step)
            case ex.Throws():
                self._throws(step)
            case ex.Follows():
                self.follow(step)
            case ex.ExpectCount():
                found = len(self._distinct(self.current(step.span)))
                if found != int_literal(step.count):
                    raise self.unmet_at(f"the rules give {found} here.", step.span)
            case ex.ExpectMoves():
                self._expect_moves(step)
            case ex.ExpectPlay():
                self._expect_play(step)
            case ex.ExpectOnly():
                self._expect_only(step)
            case ex.ExpectResult():
                self._expect_result(step)
            case _:
                assert_never(step)

    # ---- Setting the scene

    def _given(self, step: ex.Given) -> None:
        ruleset, chosen = self._base.ruleset, self._base.readings
        for name, value in step.choices:
            if name.text not in chosen:
                raise unknown_reading(name, ruleset.readings)
            chosen[name.text] = ruleset.readings[name.text].option(value.text, value.span).value
        self.game = type(self._base)(ruleset, resolve_variant(ruleset, chosen))
        self.positions = []

    def set_value(self, step: ex.HeldValue) -> None:
        if is_match_score(step, self.game):
            self._scores[step.holder] = int_literal(step.value)
        else:
            self._values.setdefault(step.holder, {})[step.name] = int_literal(step.value)
        self.positions = []

    def _throws(self, step: ex.Throws) -> None:
        before, numbers = self.position_before(step), map(int_literal, step.numbers)
        if step.is_opening:
            before = Position(self.game, state_of(before).copy())
            state_of(before).opening = True
        try:
            if step.is_mid_turn:
                self.positions = [self.game.position(before.to_dict(), self.thrower, before.vars, numbers)]
            else:
                self.positions = [self.game.throw(before, numbers)]
        except PositionError as error:
            raise Unmet(str(error), step.span, before) from None

    def follow(self, step: ex.Follows) -> None:
        position = self.current(step.span)[0]
        if ex.one_colour(step.player) not in (position.mover, position.decider):
            raise self.unmet_at(f"it is {position.mover} who is to play here.", step.span)
        self.positions = self._legal_line(step.line)

    # ---- Expectations

    def _expect_moves(self, step: ex.ExpectMoves) -> None:
        moves = self._moves(self.current(step.span))
        for hop in step.hops:
            self._legal_line(ex.WrittenLine(hop.span, (hop,)))
        if others := [move for move in moves if not any(_is_meant(hop, move) for hop in step.hops)]:
            raise self.unmet_at(f"the rules {'also ' * bool(step.hops)}allow {_some(others)}.", step.span)

    def _expect_play(self, step: ex.ExpectPlay) -> None:
        line, rule = step.line, step.rule
        if step.is_legal:
            if rule:
                raise RulesetError("only 'expect illegal' names a rule.", rule.span)
            self._legal_line(line)
            return
        positions, hop = self._followed(self.current(step.span), line)
        if hop is None:
            raise self.unmet_at("the rules allow this.", step.span)
        found = obstacles(positions, _as_move(hop))
        if not rule and hop is not line.hops[-1]:
            message = f"this line is illegal before its last move: {found.reason} If that is meant, end the"
            self.doubts.append(RulesetError(f"{message} line here, or name the rule with 'by'.", hop.span))
        elif not rule and found.lacks_piece:
            self.doubts.append(RulesetError(f"this is illegal only because {found.reason}", hop.span))
        if rule and rule.text not in rules_of(self.game).names:
            near = suggestion(rule.text, rules_of(self.game).names)
            raise self.unmet_at(f"no rule '{rule.text}' is in force.{near}", step.span)
        if rule and rule.text not in found.rules:
            raise self.unmet_at(
                f"this is illegal, but not by the rule '{rule.text}': {found.reason}", hop.span
            )

    def _expect_only(self, step: ex.ExpectOnly) -> None:
        others = self._distinct(self.current(step.span))
        for line in step.lines:
            finished = [position for position in self._legal_line(line) if not self.game.moves(position)]
            if not finished:
                raise self.unmet_at("this play is not complete: more of the throw can be played.", line.span)
            for reached in self._distinct(finished):
                others.pop(reached, None)
        if others:
            raise self.unmet_at(f"the rules have another result: {describe(others.popitem()[1])}.", step.span)

    def _expect_result(self, step: ex.ExpectResult) -> None:
        share, results = step.share, self._results(self.current(step.span))
        fits = [
            all(holds(fact, result, self.thrower, self._scores) for fact in step.facts) for result in results
        ]
        if share == "some" and not any(fits):
            raise self.unmet_at(f"no result is like this. One is: {describe(results[0])}.", step.span)
        if share != "some" and (share == "no") in fits:
            odd = results[fits.index(share == "no")]
            raise self.unmet_at(f"the rules give this result: {describe(odd)}.", step.span)

    # ---- Following the play

    def position_before(self, step: ex.Throws) -> Position:
        """The position in which a throw is made: the one described, or with `then` the one reached."""
        self.thrower = ex.one_colour(step.player)
        if step.continues:
            first, *others = self._results(self.current(step.span))
            if others:
                raise self.unmet_at("the throw before can be played in several ways: say which.", step.span)
            if first.outcome or first.mover != self.thrower:
                raise self.unmet_at(f"this is not {self.thrower}'s turn: {describe(first)}.", step.span)
            return first
        pieces: dict[str, Any] = self.game.start().to_dict()
        for setup in self._setups:
            pieces |= pieces_of(setup, self.game)
        # Only the latest word on each side stands, so a long example need not keep the rest.
        latest = {setup.players.phrase: setup for setup in self._setups}
        self._setups = [setup for setup in self._setups if latest[setup.players.phrase] is setup]
        try:
            return self.game.position(pieces, self.thrower, self._values)
        except PositionError as error:
            described = {colour for setup in self._setups for colour in pieces_of(setup, self.game)}
            is_clash = len(described) == 1 and "both sides" in str(error)
            advice = " A side that the example does not describe stands as at the start." * is_clash
            raise Unmet(f"{error}{advice}", step.span, None) from None

    def current(self, span: Span) -> list[Position]:
        if not self.positions:
            raise RulesetError("a throw must come before this, as in 'white throws 6-5'.", span)
        return self.positions

    def _moves(self, positions: list[Position]) -> list[Move]:
        return list(dict.fromkeys(move for position in positions for move in self.game.moves(position)))

    def _followed(
        self, positions: list[Position], line: ex.WrittenLine
    ) -> tuple[list[Position], ex.WrittenMove | None]:
        """Where the line leads as far as it is legal, and its first move that is not."""
        for hop in line.hops:
            meant = [(at, move) for at in positions for move in self.game.moves(at) if _is_meant(hop, move)]
            if not meant:
                return positions, hop
            positions = list(dict.fromkeys(self.game.apply(at, move) for at, move in meant))
        return positions, None

    def _legal_line(self, line: ex.WrittenLine) -> list[Position]:
        positions, hop = self._followed(self.current(line.span), line)
        if hop:
            moves, reason = self._moves(positions), obstacles(positions, _as_move(hop)).reason
            allowed = f"The rules allow {_some(moves)}." if moves else "No move can be made."
            raise self.unmet_at(f"the rules do not allow this here: {reason} {allowed}", hop.span)
        return positions

    def _results(self, positions: list[Position]) -> list[Position]:
        """Where the turn can end, also after what the opponent does with it."""
        results: dict[Position, None] = {}
        for position in positions:
            if state_of(position).phase is Phase.PLAY:
                results |= dict.fromkeys(self._results([play.result for play in self.game.plays(position)]))
            else:
                results[position] = None
        return list(results)

    def _distinct(self, positions: list[Position]) -> dict[object, Position]:
        """Results are counted as a reader counts them: by the pieces and the outcome."""
        return {(*state_of(result).counts, result.outcome): result for result in self._results(positions)}

    def unmet_at(self, message: str, span: Span) -> Unmet:
        return Unmet(message, span, next(iter(self.positions), None))


def _as_move(hop: ex.WrittenMove) -> Move:
    """Its die is 0 unless the example names one."""
    die = int_literal(hop.die) if hop.die else 0
    if hop.kind != "move":
        return Move(None, None, die, kind=hop.kind)
    source, target = (stop if isinstance(stop, str) else int_literal(stop) for stop in hop.stops)
    return Move(source, target, die, hop.hits, pieces=int_literal(hop.pieces) if hop.pieces else 1)


def _is_meant(hop: ex.WrittenMove, move: Move) -> bool:
    asked = _as_move(hop)
    return is_meant(replace(asked, die=asked.die or move.die), move) and (move.hit or not asked.hit)


def _some(moves: list[Move]) -> str:
    words = list(dict.fromkeys(map(str, moves)))
    return listing(words if len(words) <= _MOST_LISTED else [*words[:_MOST_LISTED], "others"])
