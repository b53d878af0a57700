"""One variant's functions in machine code. Each part is compiled when it is first asked for."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from simulate._engine.codegen import actions, evaluation, turns
from simulate._engine.codegen.code import Module
from simulate._engine.codegen.layout import Layout
from simulate._engine.codegen.machine import MachineCode, link
from simulate._engine.codegen.record import Target
from simulate._engine.network import Inputs
from tablesdsl._ir import (
    Rules,
    TurnBan,
    commuting_condition,
    expressions as x,
    moves_commute,
    only_moves_shift_own_pieces,
)
from tablesdsl._reference import Engine

if TYPE_CHECKING:
    from simulate._engine.specialising import Specialiser


class Program:
    """The compiled functions of one variant."""

    def __init__(self, rules: Rules, masks: bool = True) -> None:
        self.rules = rules
        self.layout = Layout(rules)
        self._masks = masks
        self._parts: dict[str, dict[str, MachineCode]] = {}
        self._lock = threading.Lock()
        self.specialisers: dict[object, Specialiser] = {}  # by the fixed fields of their sessions

    @cached_property
    def reference(self) -> Engine:
        return Engine(self.rules)

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.rules)

    @cached_property
    def moves_commute(self) -> bool:
        return moves_commute(self.rules)

    def functions(self, part: str) -> dict[str, int]:
        """The addresses, by name, of the functions for a part that `_writers` names."""
        with self._lock:
            if part not in self._parts:
                self._parts[part] = link([self._write(write, part) for write in self._writers(part)])
            return {name: code.addresses[name] for name, code in self._parts[part].items()}

    def specialised_modules(self, addresses: Collection[int]) -> dict[int, Module]:
        """Those of the functions at some addresses, written again for a long run."""
        with self._lock:
            parts = list(self._parts)
        return {
            address: self._write(write, part, specialised=True)
            for part in parts
            for write, address in zip(self._writers(part), self.functions(part).values(), strict=True)
            if address in addresses
        }

    def _write(self, write: Callable[[Target], None], part: str, specialised: bool = False) -> Module:
        module, watching = Module(self.layout.width), part == "watching"
        write(Target(self.rules, self.layout, self.reference, module, self._masks, watching, specialised))
        return module

    def _writers(self, part: str) -> Sequence[Callable[[Target], None]]:
        rules = self.rules
        changing = [turns.write_begin, actions.write_apply, turns.write_close]
        if rules.endings("deadlock"):
            changing.append(turns.write_judge_deadlock)
        costs = [turns.write_stop_cost] * rules.filters_plays + [turns.write_skip] * rules.has_skips
        # With two numbers that commute, the kernel's own keys leave too few repeats for better ones to pay.
        has_keys = (
            part == "listing"
            and commuting_condition(rules) != x.FALSE
            and not (rules.token_kinds <= 2 and self.moves_commute)
        )
        can_sample = part == "sampling" and only_moves_shift_own_pieces(rules) and not rules.all(TurnBan)
        parts: dict[str, Sequence[Callable[[Target], None]]] = {
            "playing": [*changing, actions.write_list, *costs],
            "watching": [*changing, actions.write_note_forbids],
            "listing": [actions.write_key_changes] * has_keys,
            "judging": [evaluation.write_lead, evaluation.write_occupied, evaluation.write_evaluate],
            "sampling": [evaluation.write_departed] * can_sample,
            "aiming": [evaluation.write_gap],
            "learning": [evaluation.write_measure],
        }
        return parts[part]
