"""Sets up the kernel's context, owns its memory, and turns its faults into errors."""

from __future__ import annotations

import ctypes
import hashlib
import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate._engine import columns
from simulate._engine.agents import KINDS, Agent, LearntAgent
from simulate._engine.codegen.layout import pack_action, unpack_action
from simulate._engine.codegen.program import Program
from simulate._engine.kernel import abi, context as k
from simulate._engine.kernel.abi import signed
from simulate._engine.kernel.compile import kernel_functions
from simulate._engine.kernel.learning.records import OUTPUTS, NetworkRecord
from simulate._engine.kernel.memory import dtype_of, fixed_fields
from simulate._engine.kernel.plays import DISTINCT, RECENT_LINES
from simulate._engine.options import RunOptions
from simulate._engine.rng import Stream, seed_word
from simulate._engine.runner import CancelFlag, Stopped
from simulate._engine.specialising import Specialiser, games_to_repeat
from simulate._engine.units import kinds_of, units_for
from tablesdsl import _limits
from tablesdsl._errors import LimitError
from tablesdsl._ir import clauses as c
from tablesdsl._reference import NUMBER_TOO_LARGE, SEARCH_TOO_LARGE, THROW_TOO_LARGE, Action, State

_FIRST_CAPACITY, _GROWTH, _EDGES_A_NODE = 2048, 8, 8
_FAULTS = {
    abi.NUMBER_FAULT: NUMBER_TOO_LARGE,
    abi.THROW_FAULT: THROW_TOO_LARGE,
    abi.OUT_OF_ROOM: SEARCH_TOO_LARGE,
}
_OUR_FAULTS = {
    abi.BAD_SCRIPT: "the engines disagree: the script ends too soon, or has an action that is not legal.",
    abi.BAD_CALL: "the kernel was asked for work that it was not set up for.",
}
_SALTS = np.frombuffer(hashlib.shake_128(b"tablesdsl").digest(8 * k.SALTS), np.int64)
_PLAY_GAMES = ctypes.CFUNCTYPE(None, ctypes.c_int64)
_CONTEXT, _SEARCH = dtype_of(k.Context), dtype_of(k.PlaySearch)


class Session:
    """One thread's use of the kernel.

    With `scripted`, the players are replaced by the actions given to `play`.
    """

    def __init__(
        self, program: Program, options: RunOptions, cancel: CancelFlag, scripted: bool = False
    ) -> None:
        kinds = kinds_of(options, scripted)
        self._program, self._options = program, options
        self._kernel = kernel_functions(units_for(kinds, options.metrics, program.rules))
        self._memory: dict[str, NDArray[Any]] = {}
        self._context = np.zeros(1, _CONTEXT)
        self._networks = np.zeros(2, dtype_of(NetworkRecord))  # White's and Black's
        self._set(cancel=self._own("cancel", cancel.word))
        if abi.LEARNT in kinds:
            usual, self._kernel["choose_line"] = self._kernel["choose_line"], self._kernel["choose_learnt"]
            self._set(evaluators=self._networks.ctypes.data, choose_unlearnt=usual.address)
        self._set(address=self._context.ctypes.data, ignored=abi.NO_RULE, salts=_SALTS.ctypes.data)
        fields = _CONTEXT.names or ()
        self._set(**{name: unit.address for name, unit in self._kernel.items() if name in fields})
        if scripted:
            self._set(choose_line=self._kernel["follow_script"].address)
        self._describe_rules()
        self._describe_run(kinds, scripted)
        self._make_room(_FIRST_CAPACITY)

    @property
    def state(self) -> State:
        """Where the last game ended."""
        return self._program.layout.unpack(self._memory["state"].tobytes())

    def play(self, games: range, script: Sequence[Action] = ()) -> NDArray[np.int64]:
        """A row for each game, with the columns of simulate._engine.columns."""
        start = self._keep("script", [pack_action(action) for action in script])
        end = start + self._memory["script"].nbytes

        def play_by(address: int, games: range) -> NDArray[np.int64]:
            rows = np.empty((len(games), self._get("row_bytes") // 8), np.int64)
            self._set(done=games.start, last=games.stop, row=rows.ctypes.data)
            self._set(rows_end=rows.ctypes.data + rows.nbytes)
            for _ in self._tries():
                self._set(script=start, script_end=end)
                _PLAY_GAMES(address)(self._context.ctypes.data)
            return rows

        rows = self._by_quickest_code(play_by, games)
        if self._get("script") != end:
            raise AssertionError("the engines disagree: the game ended before its script.")
        return rows

    def choose(self, state: State, choices: Stream) -> list[Action]:
        """The actions that the decider's agent takes. It draws from `choices`."""
        for _ in self._tries():
            self._put(state)
            self._set(choices=signed(choices.state))
            length = self._call("choose_line")
        choices.state = self._get("choices") % 2**64
        line = self._memory["line"].view(np.int64)[:length][::-1].tolist()
        return [unpack_action(action) for action in line if action != abi.GIVE_UP]

    def results(self, state: State) -> list[State]:
        """The distinct results among which an agent chooses, in order."""
        layout, memory = self._program.layout, self._memory
        self._set(**self._program.functions("listing"))
        for _ in self._tries():
            self._put(state)
            count = self._call("list_plays", self._get("outer"), self._get("state"), DISTINCT)
        edges = memory["outer edges"].view(dtype_of(k.Edge))
        places = (memory["outer results"].view(np.int64)[:count] - edges.ctypes.data) // k.EDGE_BYTES
        return [layout.unpack(ctypes.string_at(int(state), layout.size)) for state in edges["state"][places]]

    def appraise(self, state: State, side: int) -> list[float]:
        """What a state is worth to a side that a learnt player has, by each of its network's outputs."""
        figures = np.zeros(len(OUTPUTS))
        for _ in self._tries():
            self._put(state)
            self._call("appraise", side, figures.ctypes.data)
        return [float(figure) for figure in figures]

    @cached_property
    def specialiser(self) -> Specialiser:
        fixed = self._fixed_fields()
        key = tuple(fixed.items())
        return self._program.specialisers.setdefault(key, Specialiser(fixed, dict(self._kernel)))

    def _fixed_fields(self) -> dict[str, int]:
        players = self._memory["players"].view(dtype_of(k.PlayerRecord)).ravel()
        fixed = fixed_fields(k.Context, self._context) | fixed_fields(k.PlayerRecord, players)
        return fixed | fixed_fields(NetworkRecord, self._networks)

    def _by_quickest_code(self, play_by: Callable[[int, range], NDArray[Any]], games: range) -> NDArray[Any]:
        """`play_by` plays some games by the `play_games` at an address, and returns what came of each."""
        usual = self._kernel["play_games"].address
        start, process_start = time.thread_time(), time.process_time()
        outcome = play_by(self.specialiser.address or usual, games)
        seconds, process_seconds = time.thread_time() - start, time.process_time() - process_start
        if self.specialiser.is_due(seconds, len(games), self._options.games, process_seconds):
            last = games_to_repeat(games, seconds)
            expected = outcome[-len(last) :]
            self.specialiser.compile(self._program, lambda new: np.array_equal(play_by(new, last), expected))
            if not self.specialiser.address:
                play_by(usual, last)  # since the trial may have left other states
        return outcome

    def _put(self, state: State) -> None:
        self._memory["state"][:] = np.frombuffer(self._program.layout.pack(state), np.uint8)

    def _call(self, name: str, *arguments: int) -> int:
        """Other threads run meanwhile: ctypes lets go of Python's lock."""
        if name not in self._kernel:
            self._kernel |= kernel_functions([name])
        return self._kernel[name].call(self._context.ctypes.data, *arguments)

    def _tries(self) -> Iterator[None]:
        """A loop whose body is run again, with more room, until it has enough. Any other fault is raised."""
        yield
        while fault := int(self._memory["notes"][0]):
            self._memory["notes"][0] = 0
            if fault == abi.STOPPED:
                raise Stopped
            if fault in _OUR_FAULTS:
                raise AssertionError(_OUR_FAULTS[fault])
            if fault != abi.OUT_OF_ROOM or self._get("capacity") >= _limits.SEARCH_STATES:
                raise LimitError(_FAULTS[fault])
            self._make_room(self._get("capacity") * _GROWTH)
            yield

    def _describe_rules(self) -> None:
        program, rules, layout = self._program, self._program.rules, self._program.layout
        playing = program.functions("playing")
        real = program.functions("watching") if "rules" in self._options.metrics else playing
        self._set(**{name: address for name, address in playing.items() if name != "judge_deadlock"})
        self._set(**{f"real_{name}": real[name] for name in ("begin", "apply", "close")})
        self._set(judge_deadlock=real.get("judge_deadlock", 0), note_forbids=real.get("note_forbids", 0))
        filters = {
            rules.names.index(clause.rule) for kind in (c.Duty, c.TurnBan) for clause in rules.all(kind)
        }
        naming = [rules.names.index(clause.rule) for clause in rules.all(c.NamingDuty)]
        index = {faces: place for place, faces in enumerate(rules.distinct_throws)}
        self._hold(
            rolls=[index[faces] for faces in rules.throws],
            chances=list(Counter(rules.throws).values()),
            filters=sorted(filters),
            set_up=np.frombuffer(layout.pack(program.reference.start(0)), np.int64),
        )
        self._set(
            size=layout.size,
            persistent_offset=layout.counters,
            list_bytes=abi.ENTRY_BYTES * (rules.token_kinds * len(rules.all(c.MoveRule)) + 2),
            has_bans=bool(rules.all(c.TurnBan)),
            naming_is_bound=bool(naming),
            naming_rule=naming[0] if naming else 0,
            moves_commute=program.moves_commute,
            rule_count=len(rules.names),
            filter_count=len(filters),
            roll_count=len(rules.throws),
            throw_count=len(index),
        )
        starts = self._options.starts(program.reference)
        totals = list(itertools.accumulate(start.weight for start in starts))
        openings = zip(totals, starts, strict=True)
        self._hold(starts=[(total, start.first, index.get(start.faces, -1)) for total, start in openings])
        self._set(start_weight=totals[-1])

    def _describe_run(self, kinds: list[int], scripted: bool) -> None:
        program, options, rules = self._program, self._options, self._program.rules
        agents = [agent if isinstance(agent, Agent) and not scripted else None for agent in options.agents]
        aims = [agent.aims_in(rules) if agent else [] for agent in agents]
        zeals = [agent.zeal if agent else 0 for agent in agents]
        for side, agent in enumerate(options.agents):
            if isinstance(agent, LearntAgent) and not scripted:
                self._seat(side, agent)
        evaluates = any(agent and KINDS[agent.kind].evaluates for agent in agents)
        if evaluates or {"lead", "points"} & set(options.metrics):
            self._set(**program.functions("judging"))
        if abi.UNIFORM in kinds:
            self._set(**program.functions("sampling"))
        if "list_plays" in self._kernel:
            self._set(**program.functions("listing"))
        if any(aims):
            self._set(**program.functions("aiming"))
        players = [
            (kinds[side], self._keep(f"aims{side}", aims[side]), len(aims[side]), zeals[side], 0)
            for side in (0, 1)
        ]
        half_throw = columns.half_throw(program.reference) if "lead" in options.metrics else 0.0
        self._hold(players=players, half_throw=np.array([half_throw]).view(np.int64))
        width = len(abi.ALWAYS)
        for metric in options.metrics:
            self._set(**{f"{metric}_at": 8 * width})
            width += len(columns.of_metric(metric, rules))
        self._set(row_bytes=8 * width, seed=signed(seed_word(options.seed)), turn_limit=options.turn_limit)

    def _seat(self, side: int, agent: LearntAgent) -> None:
        """Sets up the record through which the kernel uses a side's network."""
        program, record = self._program, self._networks[side]
        record["depth"], record["measure"] = agent.depth, program.functions("learning")["measure"]
        for name, value in program.inputs.record_for(agent.network_for(program.rules)).items():
            record[name] = value if isinstance(value, int) else self._own(f"network{side} {name}", value)

    def _make_room(self, capacity: int) -> None:
        rules, size = self._program.rules, self._program.layout.size
        list_bytes, slots, depth = self._get("list_bytes"), 4 * capacity, k.MOST_ACTIONS
        lead_room = min(self._options.turn_limit + 1, 16 * capacity)
        self._set(capacity=min(capacity, _limits.SEARCH_STATES), slot_mask=slots - 1, lead_room=lead_room)
        sizes = {
            **dict.fromkeys(("state", "before", "saved", "scratch"), size),
            "notes": abi.RULE_NOTES + len(rules.names),
            "leads": 8 * lead_room,
            "entries": 3 * list_bytes,
            "frame": k.FRAME_BYTES,
            "line": 8 * depth,
            "probes": depth * size,
            "probe_frames": depth * k.FRAME_BYTES,
            "probe_entries": depth * list_bytes,
            "costs": 16 * slots,
            "naming_stack": (1 + rules.has_naming * rules.token_kinds * len(rules.face_values)) * size,
        }
        self._set(**{name: self._allocate(name, count) for name, count in sizes.items()})
        edge_bytes, one_list = _EDGES_A_NODE * capacity * k.EDGE_BYTES, 64 * list_bytes // abi.ENTRY_BYTES
        sizes = {
            "nodes": (capacity + 1) * size,
            "edges": edge_bytes + (one_list + 1) * k.EDGE_BYTES,
            "results": 8 * (capacity + 1),
            "values": 8 * capacity,
            "last_moves": (_EDGES_A_NODE * capacity + one_list) * k.LAST_MOVES_BYTES,
            "seen": 16 * slots,
            "lines": 8 * RECENT_LINES,
            "changes": 16 * abi.SOURCES,
            "entries": list_bytes,
        }
        for level in ("outer", "inner"):
            search = np.zeros(1, _SEARCH)
            for name, count in sizes.items():
                search[name] = self._allocate(f"{level} {name}", count)
            search["last_edge"] = search["edges"] + edge_bytes
            search["last_moves_limit"] = (
                search["last_moves"] + (_EDGES_A_NODE - 1) * capacity * k.LAST_MOVES_BYTES
            )
            self._hold(**{level: search.view(np.int64)})

    def _allocate(self, name: str, count: int) -> int:
        """Zeroed bytes, aligned to a cache line. The system commits only the pages that are touched."""
        block = np.zeros(count + 128, np.uint8)
        start = -block.ctypes.data % 64
        return self._own(name, block[start : start + -(-count // 8) * 8])

    def _keep(self, name: str, numbers: Any) -> int:
        return self._own(name, np.array(numbers, np.int64))

    def _own(self, name: str, array: NDArray[Any]) -> int:
        """The address of an array, which is good until another takes its name."""
        self._memory[name] = array
        return int(array.ctypes.data)

    def _hold(self, **arrays: Any) -> None:
        self._set(**{name: self._keep(name, numbers) for name, numbers in arrays.items()})

    def _get(self, field: str) -> int:
        return int(self._context[field][0])

    def _set(self, **fields: int) -> None:
        for name, value in fields.items():
            self._context[name] = value
