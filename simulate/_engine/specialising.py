"""Compiles the kernel again for one long run, with the ruleset's functions in it.

The kernel's LLVM text is kept with its machine code. Wherever that text reads a `Fixed` field, it is given
the field's value. LLVM then drops what the run does not use, and inlines what it calls. The games stay the
same.
"""

from __future__ import annotations

import math
import re
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence

from simulate._engine.codegen.code import Module
from simulate._engine.codegen.machine import MachineCode
from simulate._engine.codegen.program import Program
from simulate._engine.kernel.abi import SHARED_TAG, TAG_ROOT
from simulate._engine.kernel.compile import Unit
from tablesdsl._errors import LimitError

# Compiling takes up to about a second, and saves about a fifth of the time from then on.
LONG_RUN, _ENOUGH_TO_TELL, _TRIAL = 5.0, 0.05, 0.2  # seconds of play

_ENTRY, _SHARED_ENTRY = "play_games", "shared.play_games"
_WORDS = [f"i64 %word{index}" for index in range(4)]


def games_to_repeat(games: range, seconds: float) -> range:
    """Of games that took so long, those on which to try new code. The last leaves the state as it was."""
    return games[-math.ceil(len(games) * _TRIAL / max(seconds, _TRIAL)) :]


class Specialiser:
    """Times the games of all sessions that have the same fixed fields, and compiles when that will pay."""

    def __init__(self, fixed: Mapping[str, int], units: Mapping[str, Unit]) -> None:
        self.address = 0  # of its `play_games`, once there is one
        self._fixed, self._units = fixed, units
        self._seconds, self._process_seconds, self._games = 0.0, 0.0, 0
        self._claimed = threading.Lock()  # by the thread that compiles; the others play on meanwhile

    def is_due(self, seconds: float, games: int, planned: int, process_seconds: float = 0.0) -> bool:
        """Counts some of the games that a run has `planned`. It is true once, when compiling will pay.

        They took one thread `seconds`, while all used `process_seconds`. Threads share out the saving, but
        not the compiling, so a run must be long by the clock.
        """
        self._seconds, self._games = self._seconds + seconds, self._games + games
        self._process_seconds += process_seconds
        threads = max(self._process_seconds / max(self._seconds, 1e-9), 1)
        expected = self._seconds * max(planned / max(self._games, 1), 1) / threads
        is_long = self._seconds >= _ENOUGH_TO_TELL and expected >= LONG_RUN
        return is_long and self._claimed.acquire(blocking=False)

    def compile(self, program: Program, plays_alike: Callable[[int], bool]) -> None:
        """The code is used only if `plays_alike`, given its address, finds that it repeats some games."""
        try:
            self._code = MachineCode(_texts(program, self._fixed, self._units), [_SHARED_ENTRY], True)
        except RuntimeError as error:  # the text is Numba's, and another version may write it otherwise
            problem = str(error)
        else:
            if self._passes(plays_alike):
                self.address = self._code.addresses[_SHARED_ENTRY]
                return
            problem = "it played other games."
        warnings.warn(
            f"The quicker engine for long runs is not used, which only costs time: {problem}", stacklevel=1
        )

    def _passes(self, plays_alike: Callable[[int], bool]) -> bool:
        try:
            return plays_alike(self._code.addresses[_SHARED_ENTRY])
        except (LimitError, AssertionError):  # the usual code met no fault in these games
            return False


def _texts(program: Program, fixed: Mapping[str, int], units: Mapping[str, Unit]) -> list[str]:
    """A module for each function. They know each other by names that begin with `shared.`."""
    functions = program.specialised_modules(set(fixed.values()))
    names = {address: f"{module.name}.{address}" for address, module in functions.items()}
    called = {unit.address: unit for unit in units.values() if unit.address in fixed.values()}
    names |= {address: f"unit.{address}" for address in called} | {units[_ENTRY].address: _ENTRY}
    values = {
        field: f"ptrtoint ptr @shared.{names[value]} to i64" if value in names else f"add i64 0, {value}"
        for field, value in fixed.items()
    }
    texts = [
        *(
            _unit_text(names[unit.address], unit.text, values, names.values())
            for unit in (units[_ENTRY], *called.values())
        ),
        *(_function_text(names[address], module) for address, module in functions.items()),
    ]
    # Numba's text has been through LLVM's back end, which may write an address as 0 plus an offset.
    # This is said in the text because llvmlite 0.45 puts an added attribute on the function's result.
    return [re.sub(r"(?m)^(define .*) \{$", r"\1 null_pointer_is_valid {", text) for text in texts]


def _unit_text(name: str, text: str, values: Mapping[str, str], others: Iterable[str]) -> str:
    kinds = dict(re.findall(r'(?m)^(!\d+) = !\{!"([\w.]+)"', text))
    fields = {tag: kinds.get(kind, "") for tag, kind in re.findall(r"(?m)^(!\d+) = !\{(!\d+), \2, ", text)}
    text = re.sub(
        r"load i64, [^!\n]*!tbaa (!\d+).*", lambda load: values.get(fields.get(load[1], ""), load[0]), text
    )
    if not (heading := re.search(r'(?m)^define .*?(\w+) (@"?cfunc\.[^(]*)\((.*?)\)', text)):
        raise RuntimeError(f"the entry of {name} was not found.")
    result, function, parameters = heading.groups()
    declarations = (f"declare i64 @shared.{other}(i64, i64, i64, i64)" for other in others if other != name)
    wrapper = _wrapper(name, result, function, ["i64"] * parameters.count("i64"))
    return "\n".join([text.replace("noinline", "nounwind"), wrapper, *declarations])


def _function_text(name: str, module: Module) -> str:
    text = re.sub(r"(?m)^(%\w+ = load|store) .*", r"\g<0>, !tbaa !2", module.text())
    types = [argument.type for argument in module.functions[module.name].arguments]
    tags = [f'!0 = !{{!"{TAG_ROOT}"}}', f'!1 = !{{!"{SHARED_TAG}", !0, i64 0}}', "!2 = !{!1, !1, i64 0}"]
    return "\n".join(
        [*sorted(module.declarations), text, _wrapper(name, "i64", f"@{module.name}", types), *tags]
    )


def _wrapper(name: str, result: str, function: str, types: Sequence[str]) -> str:
    """A function of four words, as the kernel calls them all."""
    lines = [f"define i64 @shared.{name}({', '.join(_WORDS)}) {{"]
    for index, type in enumerate(types):
        lines.append(
            f"%given{index} = {'inttoptr' if type == 'ptr' else 'bitcast'} {_WORDS[index]} to {type}"
        )
    arguments = ", ".join(f"{type} %given{index}" for index, type in enumerate(types))
    lines.append(f"%result = call {result} {function}({arguments}) alwaysinline")
    return "\n".join([*lines, f"ret i64 {'%result' if result == 'i64' else 0}", "}"])
