"""Warns of rules that do what they say, but not what a writer is likely to expect of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from tablesdsl._checks.lints import Found, place_of
from tablesdsl._errors import LimitError, RulesetError
from tablesdsl._game import filtering_rule, make_move
from tablesdsl._ir import Rules, clauses as c, dead_moves, duty_outlasts_win, effects as e, expressions as x
from tablesdsl._reference import Engine, Phase, State, count_index, landings
from tablesdsl._resolve import Variant, is_shipped
from tablesdsl._syntax import folded

_MOST_THROWS = 60  # that are tried with the last piece
_LAPSING = ("leader_first", "leader_first_until_next_turn")


class Traps:
    """The warnings for one variant. A note that names the rule says that it is meant."""

    def __init__(self, variant: Variant, rules: Rules) -> None:
        self._variant, self._rules = variant, rules

    def __iter__(self) -> Iterator[RulesetError]:
        document, chain = self._variant.root.document, self._variant.root.chain
        notes = " ".join(note.span.text for ancestor in chain for note in ancestor.all("note"))
        meant = {*re.findall(r"\w+", folded(notes))} - {"dice"}
        checks = [self._dead_moves, self._lots, self._captures, self._shared_counters, self._lapsing_leader]
        if not is_shipped(document.source):  # these play, which is slow, and a library's readings are meant
            checks += [self._shared_piles, self._forbidden_win]
        for check in checks:
            with suppress(LimitError):
                for rule, message in check():
                    if rule not in meant:
                        yield RulesetError(message, place_of(self._variant, rule))

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self._rules)

    @cached_property
    def _hits(self) -> list[tuple[str, e.Transfer]]:
        """What a landing does to enemy pieces, with the rule."""
        return [
            (hook.rule, node)
            for hook in self._rules.hooks("landing")
            for node in x.walk(hook)
            if isinstance(node, e.Transfer) and node.pieces.side is x.Side.ENEMY
        ]

    def _is_own(self, rule: str) -> bool:
        """Whether a user's file brings the rule in."""
        return any(
            entry.name == rule and not is_shipped(entry.span.source) for entry in self._variant.entries
        )

    def _dead_moves(self) -> Found:
        for index, first in dead_moves(self._rules).items():
            rule = self._rules.all(c.MoveRule)[index].rule
            message = (
                f"no move is ever made under a clause of '{rule}', since '{first.rule}' already gives "
                "the same moves. To move several pieces by choice, write 'move 2 pieces from ...' or "
                "'use advance_together'; to change the first rule, replace it."
            )
            yield rule, message

    def _lots(self) -> Found:
        dice = self._rules.dice
        is_added_up = any(
            not is_shipped(rule.span.source) or x.Fact(x.Known.TOTAL) in x.walk(rule.clauses)
            for rule in self._rules.rules
            if any(isinstance(node, e.GiveNumbers) for node in x.walk(rule.clauses))
        )
        if dice.count > 1 and set(dice.faces) == {0, 1} and not is_added_up:
            message = (
                "each of these dice is played by itself, so a throw of 1-1 is two moves of 1. For one "
                "move of their total, write: topic dice { use one_number }"
            )
            yield "dice", message

    def _captures(self) -> Found:
        wins = [ending for ending in self._rules.all(c.Ending) if ending.verdict.endswith("wins")]
        by_bearing_off = [
            x.bare(win.condition) == x.AllIn(x.Pieces(x.Side.OWN, None), x.Zone.OFF) for win in wins
        ]
        for rule, hit in self._hits:
            if hit.destination is x.Zone.OFF and hit.becoming.side is x.Side.ENEMY and any(by_bearing_off):
                message = (
                    "pieces sent off count as borne off, so this hit helps its victim to win. To "
                    "capture them, send them 'out of the game' or 'use hit_for_good', with an ending "
                    "such as 'most_borne_off' or 'last_piece_taken'."
                )
                yield rule, message
            if hit.destination is x.Zone.OUT and wins and all(by_bearing_off):
                message = (
                    "a piece that is out of the game is never borne off, so a side that has lost one "
                    "cannot win. Add an ending such as 'most_borne_off' or 'last_piece_taken'."
                )
                yield rule, message

    def _shared_counters(self) -> Found:
        users: dict[tuple[object, x.Counter], str] = {}
        for rule in self._rules.rules:
            kept = {node.counter.counter for node in x.walk(rule.clauses) if isinstance(node, e.SetCounter)}
            for counter in sorted(kept, key=lambda counter: counter.name):
                first = users.setdefault((rule.span, counter), rule.name)
                is_harmless = counter.is_flag and counter.lifetime == "turn"
                if first != rule.name and is_shipped(rule.span.source) and not is_harmless:
                    message = (
                        f"'{rule.name}' and '{first}' are one rule used twice, and both keep "
                        f"'{counter.name}', so each upsets the other. Write the second out, with a "
                        "counter of its own."
                    )
                    yield rule.name, message

    def _lapsing_leader(self) -> Found:
        sends_back = any(not hit.stays for _, hit in self._hits)
        for rule in self._rules.rules:
            is_standard = rule.name in _LAPSING and is_shipped(rule.span.source)
            if is_standard and sends_back and self._is_own(rule.name):
                message = (
                    f"under '{rule.name}', a hit on the leading piece holds the others back again. To "
                    "free them for good, use 'leader_first_once'. If this is meant, name the rule in "
                    "a note."
                )
                yield rule.name, message

    def _shared_piles(self) -> Found:
        """Tries landing on two enemy pieces, in a game that hits or pins."""
        rules, engine = self._rules, self._engine
        if not self._hits or "shared_points" in rules.names or rules.pieces < 2:
            return
        for point in (point for point in rules.board.routes[0] if point in rules.board.routes[1]):
            own, enemy = (count_index(engine, side, point) for side in (0, 1))
            on_two = landings(engine, 0, point, {(1, point): 2})
            is_shared = any(state.counts[own] and state.counts[enemy] == 2 for state in on_two)
            on_own = landings(engine, 1, point, {(1, point): 1})
            if is_shared and any(state.counts[enemy] == 2 for state in on_own):
                message = (
                    "a piece can land on two or more enemy pieces and leave them free, so both "
                    "colours share the point. Use 'closed_by_two' to forbid that, 'pin_any' to pin "
                    "them all, or 'shared_points' if it is meant."
                )
                yield self._hits[0][0], message
                return

    def _forbidden_win(self) -> Found:
        """Tries each throw with White's last piece near the end."""
        rules, engine, board = self._rules, self._engine, self._rules.board
        if not duty_outlasts_win(rules) or "off" not in rules.holdings:
            return
        for step in range(board.steps, max(0, board.steps - max(rules.face_values)), -1):
            for faces in rules.distinct_throws[::-1][:_MOST_THROWS]:
                state = engine.thrown(self._last_piece_on(step), faces)
                wins = [action for action in engine.candidates(state) if _is_won(engine.after(state, action))]
                if wins and not any(_is_won(result) for _, result in engine.plays(state)):
                    throw = "-".join(map(str, faces))
                    rule = filtering_rule(engine, state, wins[0])
                    move = make_move(engine, state.copy(), wins[0])
                    message = (
                        f"'{rule}' can forbid the winning move: with a last piece on point "
                        f"{move.source} and {throw}, White may not play {move}, because another play "
                        "uses more of the throw. To allow it, add 'use last_piece_ends_play'. If this "
                        "is meant, name the rule in a note."
                    )
                    yield rule, message
                    return

    def _last_piece_on(self, step: int) -> State:
        """Black too has one piece left, as far from White's as its route allows."""
        board = self._rules.board
        ahead = board.routes[0][step - 1 :]
        other = next((point for point in board.routes[1] if point not in ahead), "bar")
        piles = [(0, x.FREE, board.places[0][step], 1), (1, x.FREE, other, 1)]
        piles += [(side, x.FREE, "off", self._rules.pieces - 1) for side in (0, 1)]
        return self._engine.start(0, piles)


def _is_won(state: State) -> bool:
    return state.phase is Phase.OVER and state.winner == 0
