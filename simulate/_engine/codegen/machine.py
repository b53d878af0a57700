"""Turns LLVM text into machine code. Variants share most functions, so recent ones are kept."""

from __future__ import annotations

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any

from llvmlite import binding

from simulate._engine.codegen.code import Module

# LLVM is not to be entered from two threads; a collection may re-enter from this one.
_LOCK = threading.RLock()
_KEPT = 64
_LINKING = threading.Lock()
recent: OrderedDict[str, MachineCode] = OrderedDict()  # by the text of a function and all that it uses


@cache
def _host() -> tuple[Any, str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # some systems do not say
        features = ""
    return binding.Target.from_triple(binding.get_process_triple()), binding.get_host_cpu_name(), features


class MachineCode:
    """A compiled module, whose addresses are good for as long as this object lives.

    It owns a context, a target machine and an engine: to share one, or close them out of order, crashes.
    """

    def __init__(self, texts: Sequence[str], names: Sequence[str], optimised: bool = False) -> None:
        with _LOCK, ExitStack() as on_failure:
            target, processor, features = _host()
            context = on_failure.enter_context(binding.create_context())
            machine = target.create_target_machine(cpu=processor, features=features, opt=2, jit=True)
            module, *others = (on_failure.enter_context(binding.parse_assembly(t, context)) for t in texts)
            module.triple = target.triple
            if optimised:
                _optimise(module, others, names, machine)
            module.verify()
            engine = binding.create_mcjit_compiler(module, machine)
            on_failure.pop_all()
            weakref.finalize(self, _close, engine, context).atexit = False  # a thread may still be playing
            engine.finalize_object()
            self.addresses: dict[str, int] = {name: engine.get_function_address(name) for name in names}


def _optimise(module: Any, others: Sequence[Any], names: Sequence[str], machine: Any) -> None:
    """Joins modules by the functions named `shared.`. LLVM's passes leak memory, so this is for rare use."""
    for each in (module, *others):
        each.triple, each.data_layout = module.triple, str(machine.target_data)
        _hide(each, lambda name: name.startswith("shared."))
    for other in others:
        module.link_in(other)
    _hide(module, lambda name: name in names)
    module.verify()  # the passes may hang or crash on what is not valid
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)


def _hide(module: Any, is_shown: Callable[[str], bool]) -> None:
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and not is_shown(value.name):
            value.linkage = "internal"


def _close(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


def link(modules: Sequence[Module]) -> dict[str, MachineCode]:
    """For each module's function, by name, the code that holds it. What is new is compiled in one piece."""
    texts = {module.name: module.text() for module in modules}
    with _LINKING:
        new = [module for module in modules if texts[module.name] not in recent]
        if new:
            declarations = sorted({declaration for module in new for declaration in module.declarations})
            names = [module.name for module in new]
            code = MachineCode(["\n".join([*declarations, *(texts[name] for name in names)])], names)
            recent.update({texts[name]: code for name in names})
        for text in texts.values():
            recent.move_to_end(text)
        found = {name: recent[text] for name, text in texts.items()}
        while len(recent) > _KEPT:
            recent.popitem(last=False)
    return found
