"""Checks a file past each limit, under caps on memory and time, and prints what was said as JSON."""

# ruff: noqa: E501 (one case a line)

import contextlib
import io
import json
import resource
import signal
from pathlib import Path

from simulate._cli.main import main

MEMORY = 500 * 2**20
CPU_SECONDS = 5  # for each case


def many(form, count):
    return " ".join(form.replace("N", str(n)).replace("M", str(n + 1)) for n in range(count))


def game(text):
    return {"a": f"extends standard {text}"}


def ban(condition, definitions=""):
    return game(f"{definitions} topic movement {{ rule r: forbid move when {condition} }}")


def chain(form, count):
    files = {f"f{n}": form.replace("NEXT", f"f{n + 1}") for n in range(count)}
    return {
        "a": 'extends "f0"',
        **files,
        f"f{count}": "extends standard",
    }


def after_throw(effects):
    return f"topic dice {{ rule r: after each throw {{ {effects} }} }}"


# The words that the refusal must have, and the files.
CASES = {
    "file size": ("limit of 1,000,000 bytes", {"a": "# remark\n" * 400_000}),
    "long name": ("longer than 200", game("define " + "x" * 900_000)),
    "long number": ("longer than 200", game("date " + "9" * 900_000)),
    "brackets": ("nested more than 100", ban("(" * 400_000)),
    "long chain": ("nested more than 100", ban(" and ".join(["die > 1"] * 50_000))),
    "blocks": ("nested more than 100", game("topic dice { " + "if a is b { " * 50_000)),
    "definitions": ("nested more than 100", ban("d0 > 1", many("define dN = dM", 500) + " define d500 = die")),
    "arguments": ("nested more than 100", ban("f(" * 14 + "die" + ")" * 14 + " > 1", "define f(k) = k" + " + 1" * 80)),
    "doubling": ("limit of 20,000 parts", ban("d0 > 1", many("define dN = dM + dM", 30) + " define d30 = die")),
    "doubled arguments": ("limit of 20,000 parts", ban("f(" * 25 + "die" + ")" * 25 + " > 1", "define f(k) = k + k")),
    "quantifiers": ("1,000,000 steps", ban(many("any kN in 1..24:", 30) + " die = k1")),
    "arithmetic": ("too large", ban("die" + " * 1000000" * 5 + " > 1")),
    "extending": ("more than 20 deep", chain('extends "NEXT"', 40)),
    "borrowing": ("more than 20 files deep", chain('topic dice from "NEXT"', 40)),
    "borrowings": ("500 times in all", {
        **game("topic dice { " + many('use pin as pN from "fN"', 600) + " }"), **{f"f{n}": "#" for n in range(600)}}),
    "circle": ("itself", {"a": 'extends "b"', "b": 'extends "a"'}),
    "points": ("from 1 to 60", game("topic equipment { 1000000 points }")),
    "pieces": ("from 1 to 60", game("topic equipment { 61 pieces }")),
    "dice": ("from 1 to 6", game("topic equipment { 7 dice }")),
    "faces": ("from 0 to 60", game("topic equipment { 2 dice of 1..999999 }")),
    "throws": ("50,000 ways", game("topic equipment { 6 dice of 1..60 }")),
    "rules": ("250 rules", game(f"topic dice {{ {many('rule rN: score 1', 1000)} }}")),
    "one long use": ("250 rules", game(f"topic dice {{ use {many('pin as pN,', 5000)} pin }}")),
    "items": ("5,000 items", game(many("topic dice { }", 6000))),
    "readings": ("100 readings", game(many("reading rN { option a option b }", 1000))),
    "options": ("100 options", game(f"reading r {{ {many('option N', 1000)} }}")),
    "moves": ("limit is 32", game(f"topic movement {{ rule r: {many('move from any step to step (source + M)', 40)} }}")),
    "counters": ("limit is 64", game(many("counter cN", 70) + " " + after_throw(many("add 1 to cN", 70)))),
    "states": ("limit is 4", game(many("pieces may be sN", 5) + " " + after_throw(many("mark own pieces on 1 as sN", 5)))),
    "labels": ("limit is 7", game(after_throw(many("also play 1 as lN", 8)))),
    "numbers": ("limit is 32", game(after_throw("for each k in 1..1000 { also play k }"))),
    "tests of a dossier": ("5,000 parts", {**game('evidence "a"'), "a.dossier":
        "test t0 { 24 points } " + many("test tM { either { use tN } or { use tN } }", 60)}),
    "faults": ("20 faults or more", game("\ntopik x { }" * 50_000)),
    "unknown names": ("20 faults or more", game(many("define dN = eN", 3000))),
    "unknown rules": ("20 faults or more", game(f"topic dice {{ {many('use xN', 3000)} }}")),
}  # fmt: skip


def said_of(files):
    for name, text in files.items():
        Path(name if "." in name else f"{name}.tables").write_text(text, encoding="utf-8")
    said = io.StringIO()
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # which ends the process
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        status = main(["check", "a.tables"])
    return status, said.getvalue()


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for title, (words, files) in CASES.items():
        print(json.dumps([title, words, *said_of(files)]), flush=True)
