"""What a constructed position should satisfy: the conditions of the rules that differ."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from tablesdsl._diff.pair import Pair
from tablesdsl._game import rules_of
from tablesdsl._ir import Branch, EndingDistance, clauses as c, expressions as x
from tablesdsl._reference import EvalContext, Evaluator, Function

# What a look at the board costs, against a move.
_WORK = {x.Count: 0.015, x.Renumbered: 0.015, x.AllIn: 0.05, x.EndPiece: 0.1, x.Pips: 0.1, x.CanPlay: 0.15}


@dataclass(frozen=True)
class Goal:
    """A condition of one game's rules, with the distance from it."""

    side: int
    distance: Function
    escapes: tuple[tuple[Function, ...], ...]  # for each like rule of the other game, the ways to miss it
    immobile: tuple[x.Side, ...]  # those who must be unable to move
    bears_off: bool  # whether it asks about pieces that are off


class _Gauge(Evaluator):
    """An evaluator of distances that charges the search. A context is never changed once measured."""

    def __init__(self, pair: Pair, side: int) -> None:
        super().__init__(rules_of(pair.games[side]), pair.engines[side].moves.can_play)
        self._pair, self._distances = pair, EndingDistance(rules_of(pair.games[side]), ())

    def distance(self, condition: x.Expr) -> Function:
        ending = c.Ending("", ("move",), "draw", condition, x.Number(0))
        return self.of(self._distances.gap(ending))

    def of(self, expr: x.Expr) -> Function:
        function, work = super().of(expr), _WORK.get(type(expr))
        if work is None:
            return function
        varies = any(isinstance(part, x.Bound) for part in x.walk(expr))
        seen, value = None, 0

        def charged(m: EvalContext) -> int:
            nonlocal seen, value
            if varies or m is not seen:
                self._pair.work += work
                seen, value = m, function(m)
            return value

        return charged


def goals(pair: Pair, differing: Sequence[Collection[str]]) -> Iterator[Goal]:
    rules, gauges = [rules_of(game) for game in pair.games], [_Gauge(pair, side) for side in (0, 1)]
    for side, other in ((0, 1), (1, 0)):
        for clause in (clause for clause in rules[side].clauses if clause.rule in differing[side]):
            rivals = [_conjuncts(rival) for rival in _rivals(clause, rules[other].clauses)]
            moves_off = getattr(clause, "destination", None) is x.Zone.OFF
            for condition in _conditions(clause, rules[side].all(c.Ending)):
                needed = _conjuncts(condition)
                escapes = tuple(
                    tuple(gauges[other].distance(x.Not(part)) for part in rival if part not in needed)
                    for rival in rivals
                )
                asked = (part for part in x.walk(condition) if isinstance(part, x.CanPlay))
                immobile = tuple(dict.fromkeys(part.side for part in asked if part.ability == "move"))
                zones = {part.where for part in x.walk(condition) if isinstance(part, x.Count | x.AllIn)}
                bears_off = moves_off or bool(zones & {x.Zone.OFF, x.Zone.IN_PLAY})
                if all(escapes):
                    yield Goal(side, gauges[side].distance(condition), escapes, immobile, bears_off)


def _rivals(clause: c.Clause, others: Sequence[c.Clause]) -> list[x.Expr]:
    """The conditions under which the other game would do the same."""
    if isinstance(clause, c.Ending):
        return [o.condition for o in others if isinstance(o, c.Ending) and o.verdict == clause.verdict]
    if isinstance(clause, c.TurnBan):
        return [o.condition for o in others if isinstance(o, c.TurnBan) and o.strict == clause.strict]
    if isinstance(clause, c.Forbid):
        return [o.condition for o in others if isinstance(o, c.Forbid) and o.scope in (None, clause.scope)]
    return []


def _conditions(clause: c.Clause, endings: Sequence[c.Ending]) -> list[x.Expr]:
    if isinstance(clause, c.Hook):
        return [effect.condition for effect in clause.effects if isinstance(effect, Branch)]
    if isinstance(clause, c.Score):
        wins = (e for e in endings if e.verdict == "mover wins" and clause.ending in (None, e.rule))
        return [x.both(win.condition, clause.condition) for win in wins]
    if isinstance(clause, c.Ending) and "deadlock" in clause.events:
        stuck = x.Not(x.Or(x.CanPlay(x.Side.OWN, "move", None), x.CanPlay(x.Side.ENEMY, "move", None)))
        return [x.both(stuck, clause.condition)]
    return [condition] if (condition := getattr(clause, "condition", x.TRUE)) != x.TRUE else []


def _conjuncts(condition: x.Expr) -> list[x.Expr]:
    inner = x.bare(condition)
    return [*_conjuncts(inner.left), *_conjuncts(inner.right)] if isinstance(inner, x.And) else [inner]
