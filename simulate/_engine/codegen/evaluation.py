"""The functions by which agents and metrics judge a position. They are the same for every ruleset."""

from __future__ import annotations

from simulate._engine.codegen.builder import Value
from simulate._engine.codegen.code import bounded
from simulate._engine.codegen.expressions import EmitContext
from simulate._engine.codegen.record import Record, Target
from simulate._engine.kernel.abi import PIP
from tablesdsl._ir import EndingDistance, clauses as c, expressions as x, held_states
from tablesdsl._reference import steps_for_singles

_STILL_IN_PLAY = 5 * PIP  # bearing a piece off is worth more than its pips
_OUTSIDE = PIP // 4  # so is each pip that a piece moves before it reaches its last quarter
_HELD = 12 * PIP  # a piece pinned, or waiting on the bar, loses its side time
_BLOCK = 3 * PIP  # a point that stands in the way of an enemy piece
_HIT_DELAY = 8  # the pips that a hit costs, beyond those to be travelled again
_DIRECT_SHOT, _LONG_SHOT = 5, 1  # in sixteenths, the chance of a hit by one die, and by two
_FARTHEST = 1 << 20  # a ruleset's own distance is held within this, so that no sum overflows


def _begin(target: Target, name: str, parameters: str = "pii") -> EmitContext:
    code = target.module.function(name, parameters)
    return EmitContext(Record(target, code), bounded(code.arguments[1], 0, 1))


def _other(m: EmitContext) -> EmitContext:
    return EmitContext(m.record, m.places.side(x.Side.ENEMY))


def write_lead(target: Target) -> None:
    """lead(state, side) is how much farther the opponent has to go."""
    m = _begin(target, "lead")
    m.record.code.give(m.record.code.sub(_distance(_other(m)), _distance(m)))


def write_occupied(target: Target) -> None:
    """occupied(state) is the mask of the board points that hold a piece."""
    m = EmitContext(Record(target, target.module.function("occupied", "p")), 0)
    held = m.places.occupied(m.places.view(x.Pieces(x.Side.BOTH, None), x.Frame.BOARD))
    m.record.code.give(m.record.code.both(held, m.places.numbers(x.Frame.BOARD)))


def write_departed(target: Target) -> None:
    """departed(state, later, side) is the mask of the slots in which the side later has fewer pieces."""
    code = target.module.function("departed", "ppi")
    state, later = Record(target, code), Record(target, code)
    later.pointer, side = code.arguments[1:]
    code.give(code.compare_lanes(">", code.op("sub", state.counts(side, None), later.counts(side, None)), 0))


def write_evaluate(target: Target) -> None:
    """evaluate(state, side) is the worth of a position to the side that has just played."""
    m = _begin(target, "evaluate")
    code = m.record.code
    worth = code.sub(_race_cost(_other(m)), _race_cost(m))
    if target.rules.has_contact or target.rules.all(c.Forbid):
        worth = code.add(worth, code.mul(code.sub(_blocks(m), _blocks(_other(m))), _BLOCK))
    code.give(code.sub(worth, _exposure(m)) if target.rules.has_contact else worth)


def write_gap(target: Target) -> None:
    """gap(state, side, ending) is how far the side is from winning, or drawing, by that ending."""
    m = _begin(target, "gap")
    code, rules = m.record.code, target.rules
    nearness = EndingDistance(rules, steps_for_singles(target.reference))
    for index, name in enumerate(rules.ending_names):
        with code.when(code.compare("=", code.arguments[2], index)):
            least: Value = _FARTHEST
            for ending in (ending for ending in rules.all(c.Ending) if ending.rule == name):
                viewer = _other(m) if ending.verdict == "opponent wins" else m
                least = code.lesser(least, viewer.value(nearness.gap(ending)))
            code.give(least)


def write_measure(target: Target) -> None:
    """measure(state, side, measures) writes a word for each measure, for the side that decides next.

    A learnt player is given these beside the places of the pieces. They are only hints: training finds out
    what each is worth, if anything.
    """
    own = _begin(target, "measure", "pip")
    code, enemy = own.record.code, _other(own)
    to_do = _race_cost(own), _race_cost(enemy)
    measures = [
        code.sub(*to_do),
        code.add(*to_do),
        _exposure(enemy),
        _shots(enemy),
        _blocked(own),
        _blocked(enemy),
        _overlap(own),
    ]
    for index, measure in enumerate(measures):
        code.output(code.number(measure), code.address(code.arguments[2], 8 * index))


def _distance(m: EmitContext) -> Value:
    return m.record.code.clamp(m.value(m.record.rules.distance), -_FARTHEST, _FARTHEST)


def _race_cost(m: EmitContext) -> Value:
    """What a side has still to do."""
    code, rules, board = m.record.code, m.record.rules, m.record.rules.board
    if rules.all(c.Distance):
        cost = code.mul(_distance(m), PIP)
    else:
        quarter = max(rules.face_values)
        weights = [
            pips and pips * PIP + _STILL_IN_PLAY + max(0, pips - quarter) * _OUTSIDE for pips in board.pips
        ]
        weights[0] += _HELD // 3
        weights[-1] += _HELD * board.has_out
        cost = code.sum_lanes(m.places.row(x.Side.OWN, None), weights)
    for state in sorted(held_states(rules)):
        cost = code.add(cost, code.mul(m.value(x.Count(x.Pieces(x.Side.OWN, state), x.Zone.ANYWHERE)), _HELD))
    return cost


def _on_enemy_route(m: EmitContext, sign: str, count: int) -> Value:
    """The enemy's steps that have so many of the side's pieces."""
    view = m.places.view(x.Pieces(x.Side.OWN, x.FREE), x.Frame.ENEMY)
    return m.record.code.both(m.record.code.compare_lanes(sign, view, count), m.places.numbers(x.Frame.ENEMY))


def _walls(m: EmitContext) -> Value:
    return _on_enemy_route(m, ">=", 2 if m.record.rules.has_contact else 1)


def _reach(m: EmitContext, steps: Value) -> Value:
    """The steps that one die leads to from these."""
    code = m.record.code
    reached: Value = 0
    for face in m.record.rules.face_values:
        reached = code.either(reached, code.shift_up(steps, face))
    return reached


def _blocks(m: EmitContext) -> Value:
    code = m.record.code
    return code.count_bits(code.both(_walls(m), _reach(m, m.places.steps_held(x.Side.ENEMY, x.FREE))))


def _exposure(m: EmitContext) -> Value:
    """The pips that the side may expect to lose by its lone pieces."""
    code, board = m.record.code, m.record.rules.board
    blots = _on_enemy_route(m, "=", 1)
    direct = _reach(m, m.places.steps_held(x.Side.ENEMY, x.FREE))
    long = code.both(_reach(m, code.both(direct, code.invert(_walls(m)))), code.invert(direct))
    tables = [
        [0, *(board.slot_of[side][point] + _HIT_DELAY for point in board.routes[1 - side])] for side in (0, 1)
    ]
    losses = m.places.by_mover(*(code.padded("i8", table) for table in tables))
    exposure: Value = 0
    for reached, chance in ((direct, _DIRECT_SHOT), (long, _LONG_SHOT)):
        at_stake = code.sum_lanes(code.keep_lanes(losses, code.both(blots, reached)))
        exposure = code.add(exposure, code.mul(at_stake, chance))
    return exposure


def _shots(m: EmitContext) -> Value:
    """How many faces of a die bring an enemy piece to a lone piece of the side."""
    code = m.record.code
    blots, enemies = _on_enemy_route(m, "=", 1), m.places.steps_held(x.Side.ENEMY, x.FREE)
    shots: Value = 0
    for face in m.record.rules.face_values:
        reached = code.both(code.shift_up(enemies, face), blots)
        shots = code.add(shots, code.number(code.compare("!=", reached, 0)))
    return shots


def _blocked(m: EmitContext) -> Value:
    """How many of the enemy's moves, by step and face of a die, would meet a point that the side holds."""
    code = m.record.code
    walls, enemies = _walls(m), m.places.steps_held(x.Side.ENEMY, x.FREE)
    blocked: Value = 0
    for face in m.record.rules.face_values:
        blocked = code.add(blocked, code.count_bits(code.both(code.shift_up(enemies, face), walls)))
    return blocked


def _overlap(m: EmitContext) -> Value:
    """How many places that the side holds the rearmost enemy piece has still to pass."""
    code = m.record.code
    enemies = m.places.steps_held(x.Side.ENEMY, x.FREE)
    ahead = code.differ(enemies, code.sub(0, enemies))
    return code.count_bits(code.both(_on_enemy_route(m, ">=", 1), ahead))
