"""Which of the kernel's units a run needs. Only those are compiled or loaded."""

from __future__ import annotations

from simulate._engine.agents import KINDS, PythonAgent
from simulate._engine.kernel import abi
from simulate._engine.kernel.compile import UNITS, kernel_functions
from simulate._engine.options import RunOptions
from tablesdsl._ir import Rules, clauses as c

_CHOOSING = ("list_plays", "choose_line")
_BY_KIND = {
    abi.RANDOM: (),
    abi.UNIFORM: (*_CHOOSING, "draw_result"),
    abi.GREEDY: _CHOOSING,
    abi.EXPECTIMAX: (*_CHOOSING, "look_ahead"),
    abi.ROLLOUT: (*_CHOOSING, "look_ahead"),
    abi.SCRIPT: ("follow_script",),
    abi.LEARNT: (*_CHOOSING, "choose_learnt"),
}
_BY_METRIC = {
    "choices": ("observe_turn", "list_plays"),
    "lead": ("observe_turn", "record_lead", "sum_up_leads"),
    "points": ("observe_turn",),
    "rules": ("observe_turn", "take_notes", "note_decision", "play_checked"),
}
RECORDING = ("choose_recorded", "play_recorded", "learn_from")


def kinds_of(options: RunOptions, scripted: bool = False) -> list[int]:
    """How White and Black choose, by the kernel's numbers."""
    return [
        abi.SCRIPT if scripted or isinstance(agent, PythonAgent) else KINDS[agent.kind].number
        for agent in options.agents
    ]


def units_for(kinds: list[int], metrics: tuple[str, ...], rules: Rules | None = None) -> list[str]:
    """With no rules, those that any rules would need."""
    needed = {"play_games", "is_deadlocked"}
    needed.update(*(_BY_KIND[kind] for kind in kinds), *(_BY_METRIC[metric] for metric in metrics))
    if rules and (rules.filters_plays or rules.all(c.NamingDuty)):
        needed.update(["cost_after", "keep_legal"], ["play_checked"] * (abi.RANDOM in kinds))
    return sorted(needed, key=list(UNITS).index)


def compile_for_run(options: RunOptions) -> None:
    """Does most of the compiling in the caller's thread, where Ctrl-C can interrupt it."""
    kernel_functions(units_for(kinds_of(options), options.metrics))


def compile_for_training() -> None:
    """As `compile_for_run`. A training begins with games of the unlearnt agents."""
    kernel_functions([*units_for([abi.UNIFORM, abi.LEARNT], ("choices",)), *RECORDING])
