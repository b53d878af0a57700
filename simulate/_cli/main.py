"""The `tablesdsl` command. It loads only the module of the command that is called."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

import tablesdsl
from simulate._cli.output import warn
from tablesdsl._errors import TablesError
from tablesdsl._text import suggestion

COMMANDS = {
    "list": "list the rulesets of the library",
    "new": "write a commented ruleset to start from",
    "check": "look for faults in rulesets, and try their examples",
    "run": "play a ruleset many times, and summarise the games",
    "compare": "set variants side by side, and say what differs",
    "sweep": "play every combination of a ruleset's readings",
    "learn": "train a good player for a ruleset, by self-play",
    "explain": "print the rules in English",
    "diff": "show where two variants differ, with a test position",
    "evidence": "hold rulesets against the claims of their sources",
    "play": "play a ruleset in the terminal",
    "replay": "show one game of a run",
    "reconstruct": "fill a ruleset's unknown topics from related games",
    "rerun": "repeat an exported study, and say whether the figures are the same",
    "lab": "open JupyterLab, ready for writing and playing rulesets",
    "lsp": "serve an editor with faults, completions and the English of rules",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000, 20)  # the default spends a sixth of a quick command on objects that all last
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name in another script must not stop a command
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(str(message))  # with no line of our code
            return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except TablesError as error:
        print(f"error: {error}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 0
    except OSError as error:
        print(f"error: {error.filename or 'a file'}: {error.strerror or error}.", file=sys.stderr)
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return INTERRUPTED
    return 1


def _dispatch(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="tablesdsl",
        description="Write reconstructions of tables games as text, play them, and compare the readings.",
        epilog="A RULESET is a name from 'tablesdsl list' or a path, perhaps with readings: "
        "NAME:reading=value,...",
    )
    parser.add_argument("--version", action="version", version=f"tablesdsl {tablesdsl.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    parsers = {
        name: commands.add_parser(name, help=what, description=what) for name, what in COMMANDS.items()
    }
    if not words:
        parser.print_help(sys.stderr)
        return 2
    name = words[0].casefold()
    if name not in COMMANDS:
        if name.startswith("-"):
            parser.parse_args(words[:1])
        parser.error(f"there is no command '{words[0]}'.{suggestion(name, COMMANDS)}")
    command = importlib.import_module(f"simulate._cli.{name}_command")
    command.configure(parsers[name])
    status: int = command.execute(parsers[name].parse_intermixed_args(words[1:]))
    sys.stdout.flush()
    return status
