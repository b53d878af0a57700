"""A long run has the kernel compiled again for its rules. Its games must be those of any other run."""

import subprocess
import sys

import numpy as np
import pytest
from agreement import table_for
from hypothesis import HealthCheck, given, note, reject, seed, settings, strategies as st
from invented import Inventor

import simulate
import tablesdsl
from simulate._engine import runner, specialising
from simulate._engine.codegen.program import Program
from simulate._engine.runner import CancelFlag
from simulate._engine.session import Session


@pytest.fixture
def programs():
    """No variant has been compiled before the test, and none that it specialises is used after it."""
    runner._program.cache_clear()
    yield lambda name: runner.program_of(tablesdsl.load(name)._rules)
    runner._program.cache_clear()


def is_specialised(program):
    return any(specialiser.address for specialiser in program.specialisers.values())


def assert_same_rows(game, games, agents, turn_limit=400, metrics=()):
    program = Program(game._rules)
    session = Session(program, table_for(game, agents, turn_limit, metrics).options, CancelFlag())
    usual = session.play(range(games))
    assert not is_specialised(program)
    session.specialiser.compile(program, lambda address: True)
    assert is_specialised(program)
    assert np.array_equal(session.play(range(games)), usual)


@pytest.fixture(autouse=True)
def no_run_is_long(monkeypatch):
    monkeypatch.setattr(specialising, "LONG_RUN", float("inf"))


@pytest.mark.parametrize(
    ("name", "agents", "metrics"),
    [
        ("backgammon", "random", ()),
        ("emperador", "greedy+prime", ()),  # with one aim each, an address is written as 0 plus an offset
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("backgammon", "uniform", ()),
                ("emperador", ("uniform", "greedy+tie@behind"), "all"),
                ("plakoto", "greedy", ()),
                ("acey-deucey", ("random", "uniform"), ()),
                ("lange-puff", ("random", "greedy"), "rules"),
                ("tokkadille", ("greedy", "random"), ()),
                ("ur", ("expectimax", "rollout"), ()),
            ]
        ),
    ],
)
def test_the_games_are_the_same(name, agents, metrics):
    assert_same_rows(tablesdsl.load(name), 100, agents, metrics=metrics)


@pytest.mark.slow
def test_the_games_of_invented_rules_are_the_same():
    agent = st.sampled_from(["random", "uniform", "greedy"])

    @seed(1283)
    @settings(max_examples=12, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.data(), st.tuples(agent, agent))
    def check(data, agents):
        try:
            game = tablesdsl.parse(Inventor(data.draw).text()).game()
        except tablesdsl.RulesetError:
            reject()
        note(game.ruleset.text)
        assert_same_rows(game, 10, agents, turn_limit=25)

    check()


def test_only_a_long_run_is_compiled_again(programs, monkeypatch):
    monkeypatch.setattr(specialising, "_ENOUGH_TO_TELL", 0)
    monkeypatch.setattr(specialising, "LONG_RUN", 1_000)
    usual = simulate.run("backgammon", games=20_000, jobs=2)
    assert not is_specialised(programs("backgammon"))
    monkeypatch.setattr(specialising, "LONG_RUN", 0)
    assert simulate.run("backgammon", games=20_000, jobs=2).equals(usual)
    assert is_specialised(programs("backgammon"))


def test_a_run_is_known_to_be_long_from_its_first_games(monkeypatch):
    monkeypatch.setattr(specialising, "LONG_RUN", 3)
    short, long = specialising.Specialiser({}, {}), specialising.Specialiser({}, {})
    assert not long.is_due(0.01, 1, planned=40_000)  # one slow game says little
    assert long.is_due(0.09, 999, planned=40_000)
    assert not long.is_due(0.1, 1_000, planned=40_000)  # another thread is compiling
    assert not short.is_due(0.1, 1_000, planned=20_000)
    assert short.is_due(3, 30_000, planned=100)  # many short runs add up


@pytest.mark.slow
def test_the_weights_are_the_same(programs, monkeypatch, tmp_path):
    digests = []
    for folder, long_run in (("usual", float("inf")), ("long", 0)):
        monkeypatch.setenv("TABLESDSL_PLAYERS", str(tmp_path / folder))
        monkeypatch.setattr(specialising, "LONG_RUN", long_run)
        digests.append(simulate.learn("emperador", games=600, progress=False).digest)
        fixed = [dict(key) for key, each in programs("emperador").specialisers.items() if each.address]
        assert any("Recording.choose_line" in fields for fields in fixed) == (long_run == 0)
    assert digests[0] == digests[1]


@pytest.mark.parametrize(
    ("name", "spoil", "said"),
    [
        ("_wrapper", lambda usual: lambda *_: "not LLVM", "not LLVM"),
        (
            "_texts",
            lambda usual: lambda p, fixed, u: usual(p, fixed | {"Context.roll_count": 35}, u),
            "other games",
        ),
        (
            "_texts",  # with which a fault is found before the first game
            lambda usual: lambda p, fixed, u: usual(p, fixed | {"Context.rows_end": 0}, u),
            "other games",
        ),
    ],
)
def test_code_that_is_refused_or_plays_other_games_is_not_used(programs, monkeypatch, name, spoil, said):
    usual = simulate.run("backgammon", games=10_000, jobs=1)
    monkeypatch.setattr(specialising, name, spoil(getattr(specialising, name)))
    monkeypatch.setattr(specialising, "_ENOUGH_TO_TELL", 0)
    monkeypatch.setattr(specialising, "LONG_RUN", 0)
    with pytest.warns(UserWarning, match=f"(?s)is not used.*{said}"):
        assert simulate.run("backgammon", games=10_000, jobs=1).equals(usual)
    assert not is_specialised(programs("backgammon"))


def test_every_function_may_reach_memory_from_address_0():
    game = tablesdsl.load("backgammon")
    program = Program(game._rules)
    specialiser = Session(program, table_for(game, "greedy", 400, ()).options, CancelFlag()).specialiser
    lines = "\n".join(specialising._texts(program, specialiser._fixed, specialiser._units)).splitlines()
    assert {"null_pointer_is_valid" in line for line in lines if line.startswith("define ")} == {True}


@pytest.mark.parametrize(
    "texts",
    [
        ["define i64 @shared.f() { ret i64 1 }"] * 2,
        ["define i64 @shared.f() { %a = add i64 %b, 1  %b = add i64 %a, 1  ret i64 %a }"],
    ],
    ids=["not linked", "not valid"],
)
def test_text_that_llvm_refuses_raises_and_leaves_nothing_to_crash_a_collection(texts):
    script = f"""
import gc
from simulate._engine.codegen.machine import MachineCode
try:
    MachineCode({texts}, ["shared.f"], True)
except RuntimeError as error:
    error.itself = error
    print("refused")
gc.collect()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "refused\n")


def test_the_trial_repeats_only_the_end_of_a_slow_chunk(programs, monkeypatch):
    assert specialising.games_to_repeat(range(500, 1_000), seconds=20) == range(995, 1_000)
    assert specialising.games_to_repeat(range(20), seconds=600) == range(19, 20)
    assert specialising.games_to_repeat(range(20), seconds=0) == range(20)
    game = tablesdsl.load("backgammon")
    session = Session(programs("backgammon"), table_for(game, "random", 400, ()).options, CancelFlag())
    usual, state = session.play(range(5_000)), session.state
    for name, value in (("_ENOUGH_TO_TELL", 0), ("LONG_RUN", 0), ("_TRIAL", 1e-4)):
        monkeypatch.setattr(specialising, name, value)
    assert np.array_equal(session.play(range(5_000)), usual)
    assert is_specialised(programs("backgammon"))
    assert session.state == state


def test_a_run_that_many_threads_make_short_is_not_compiled_again(monkeypatch):
    monkeypatch.setattr(specialising, "LONG_RUN", 3)
    assert specialising.Specialiser({}, {}).is_due(0.1, 1_000, planned=100_000, process_seconds=0.2)
    assert not specialising.Specialiser({}, {}).is_due(0.1, 1_000, planned=100_000, process_seconds=0.8)
