"""The opt-in metrics, worked out from their definitions on the reference engine, with no native code."""

import itertools
import math
from collections import Counter
from fractions import Fraction

from simulate._engine.playout import Playout
from tablesdsl._ir import clauses as c
from tablesdsl._reference.expressions import EvalContext
from tablesdsl._reference.plays import Engine
from tablesdsl._reference.state import NAMING, NOBODY, Phase
from tablesdsl._reference.turns import Turns

FEW_RESULTS = 150  # more would take the reference engine too long


class Measured(Playout):
    """A table's game, with `figures` by column. `options` is left out if a throw has very many results."""

    def __init__(self, table, number):
        self._openings, self._mattered = {}, Counter()
        super().__init__(_DeadlockWatcher(table.rules, self._mattered), table.options, table.choose, number)
        self._watcher = _Watcher(table.rules)
        self.figures = {}
        for metric in table.options.metrics:
            self.figures |= getattr(self, f"_{metric}_figures")()

    def _turn(self, faces):
        self._openings[len(self.turns)] = bool(faces)
        turn = super()._turn(faces)
        self._start = getattr(self, "_start", turn.before)
        return turn

    def _thrown(self, index, engine):
        state = self.turns[index].before.copy()
        state.opening = self._openings[index]
        engine.begin(state, self.turns[index].faces)
        return state

    def _choices_figures(self):
        counts = []
        for index, turn in enumerate(self.turns):
            state = self._thrown(index, self._engine)
            plays = self._engine.plays(state, in_legs=True) if state.phase is Phase.PLAY else ()
            count = len(list(itertools.islice(plays, FEW_RESULTS + 1)))
            counts += [count] if turn.moves or count > 1 else []
        figures = {"choice_turns": len(counts) - counts.count(1), "forced_turns": counts.count(1)}
        return figures if FEW_RESULTS + 1 in counts else figures | {"options": sum(counts)}

    def _points_figures(self):
        rules, index = self._engine.rules, self._engine.evaluator.index
        figures = {}
        for point in range(1, rules.board.points + 1):
            places = [
                index(side, s, slot)
                for side in (0, 1)
                for s in rules.states
                for slot in rules.board.slots_on[side][point]
            ]
            figures[f"point.{point}"] = sum(any(t.after.counts[p] for p in places) for t in self.turns)
        return figures

    def _lead_figures(self):
        distance, half = self._engine.evaluator.of(self._engine.rules.distance), _half_throw(self._engine)
        leads = [
            distance(EvalContext(state, 1))
            - distance(EvalContext(state, 0))
            + (0 if state.phase is Phase.OVER else (half, -half)[state.thrower])
            for state in (self._start, *(turn.after for turn in self.turns))
        ]
        leaders = [lead > 0 for lead in leads if lead]
        deficits = {
            turn: abs(lead)
            for turn, lead in enumerate(leads)
            if turn and self.winner < NOBODY and (lead < 0, lead > 0)[self.winner]
        }
        return {
            "lead_changes": sum(a != b for a, b in itertools.pairwise(leaders)),
            "trailed_turns": len(deficits),
            "last_trailed": max(deficits, default=0),
            "worst_deficit": float(max(deficits.values(), default=0)),
            "final_lead": float(leads[-1]),
        } | {
            f"lead.{percent}": float(leads[math.floor(Fraction(percent * len(self.turns) + 50, 100))])
            for percent in range(0, 101, 5)
        }

    def _rules_figures(self):
        engine, watcher, turns = self._engine, self._watcher, self._mattered.copy()
        for index, turn in enumerate(self.turns):
            watcher.noted = set()
            state, actions = self._thrown(index, watcher), (action for _, action in turn.steps)
            while state.phase is Phase.PLAY:
                legal = engine.legal(state)
                watcher.noted |= {*_prohibitions(engine, state), *_duties(engine, state, legal)}
                if legal:
                    watcher.apply(state, next(actions))
                elif watcher.skip(state) is None:
                    watcher.close(state)
            assert state == turn.after
            turns.update(watcher.noted)
        return {f"rule.{name}": turns[name] for name in engine.rules.names}


def _half_throw(engine):
    rules, total = engine.rules, 0
    if rules.all(c.Distance):
        return 0
    named = Fraction(sum(rules.face_values), len(rules.face_values))
    for faces, falls in Counter(rules.throws).items():
        state = engine.start(0)
        engine.give_numbers(state, faces)
        total += falls * sum(token.left * (named if token.namer else token.value) for token in state.tokens)
    return Fraction(total) / (2 * len(rules.throws))


def _prohibitions(engine, state):
    """The rules that alone stand in the way of some move."""
    in_hand = [token for token in state.tokens if token.left and token.group == state.group]
    if any(token.namer for token in in_hand):
        return
    for token in in_hand:
        offered = {}  # for each move, under each rule that offers it: the prohibitions that apply
        for way in engine.moves.ways:
            m = EvalContext(state, state.mover, die=token.value, label=token.label)
            for source in way.sources(m):
                if way.aim(m, source) and way.condition(m):
                    forbidding = {rule for rule, forbids in way.forbids if forbids(m)}
                    avoiding = {avoid for avoid, holds in way.avoids.items() if holds(m)}
                    offered.setdefault((way.move.shape, source), []).append((forbidding, avoiding))
        allowed = _allowed(engine.rules, offered, None)
        for rule in {forbid.rule for forbid in engine.rules.all(c.Forbid)}:
            if _allowed(engine.rules, offered, rule) - allowed:
                yield rule


def _allowed(rules, offered, ignored):
    moves = {}
    for move, ways in offered.items():
        for forbidding, avoiding in ways:
            if forbidding <= {ignored}:
                moves.setdefault(move, avoiding)
    for avoid in (avoid for avoid in rules.avoided if avoid.rule != ignored):
        moves = {move: avoiding for move, avoiding in moves.items() if avoid not in avoiding} or moves
    return set(moves)


def _duties(engine, state, legal):
    """The duties and bans without which one more action would be legal."""
    candidates = engine.candidates(state)
    if candidates == legal:
        return
    if candidates[0].rule == NAMING:
        yield engine.rules.all(c.NamingDuty)[0].rule
    for clause in (*engine.rules.all(c.Duty), *engine.rules.all(c.TurnBan)):
        if set(engine.legal(state, clause.rule)) - set(legal):
            yield clause.rule


class _Watcher(Turns):
    """Plays what it is told to, and adds to `noted` each rule that takes effect."""

    def __init__(self, rules):
        super().__init__(rules)
        self.noted = set()
        self._hooks = {event: self._watching(rules.hooks(event)) for event in self._hooks}

    def _watching(self, hooks):
        procedures = [(hook.rule, self.moves.effects.of(hook.effects)) for hook in hooks]

        def run(m):
            for rule, procedure in procedures:
                before = m.state.key()
                procedure(m)
                if m.state.key() != before:
                    self.noted.add(rule)

        return run

    def apply(self, state, action):
        if action.rule < NAMING:
            self.noted.add(self.moves.ways[action.rule].move.rule)
        super().apply(state, action)

    def close(self, state):
        unplayed = [] if state.passed else [t for t in state.tokens if t.left and not t.namer]
        for passing, token in itertools.product(self.rules.all(c.Passing), unplayed):
            m = EvalContext(state, state.mover, die=token.value, label=token.label)
            if self.evaluator.of(passing.condition)(m):
                self.noted.add(passing.rule)
        super().close(state)

    def judge(self, m, event):
        self.noted |= _deciding(self, m, event)
        super().judge(m, event)


class _DeadlockWatcher(Engine):
    """Counts the rules that decide a deadlock, which belongs to no turn."""

    def __init__(self, rules, counts):
        super().__init__(rules)
        self._counts = counts

    def judge(self, m, event):
        if event == "deadlock":
            self._counts.update(_deciding(self, m, event))
        super().judge(m, event)


def _deciding(engine, m, event):
    """The ending that holds, if one does, and the rules that raise its score to what it is."""
    of = engine.evaluator.of
    ending = next((ending for ending in engine.rules.endings(event) if of(ending.condition)(m)), None)
    if ending is None or not ending.verdict.endswith("wins"):
        return {ending.rule} if ending else set()
    won = EvalContext(m.state, m.mover if ending.verdict == "mover wins" else 1 - m.mover)
    offers = [
        (score.rule, of(score.value)(won))
        for score in engine.rules.all(c.Score)
        if score.ending in (None, ending.rule) and of(score.condition)(won)
    ]
    best = max((offer for _, offer in offers), default=0)
    return {ending.rule, *(rule for rule, offer in offers if offer == best > of(ending.score)(m))}
