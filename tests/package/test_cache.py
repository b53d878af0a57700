"""The cache of compiled code, tried on a small function so that no test compiles the engine."""

import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from simulate._engine.kernel import compile as entry
from tablesdsl._cache import read_files, write_files
from tablesdsl._locations import cache_folder
from tablesdsl._syntax.lalr import load_table

pytestmark = pytest.mark.slow

FILES = {"inner/index.nbi": b"an index", "inner/code.nbc": b"some code"}


def add(a, b, c, d):
    return a + b + c + d


def is_loaded_from(folder):
    entry._said.clear()  # as in a new process
    unit = entry.compile_cached(add, folder)
    assert unit.call(1, 2, 3, 4) == 10
    return unit.compiled.cache_hits == 1


def flipped(content, bit):
    return (int.from_bytes(content) ^ 1 << bit).to_bytes(len(content))


@pytest.mark.parametrize("name", [*FILES, "checksum"])
def test_every_flipped_bit_and_every_cut_is_noticed(tmp_path, name):
    write_files(tmp_path, FILES)
    assert read_files(tmp_path) == FILES
    whole = (tmp_path / name).read_bytes()
    cuts = [whole[:length] for length in range(len(whole))]
    for damaged in [*cuts, *(flipped(whole, bit) for bit in range(8 * len(whole)))]:
        (tmp_path / name).write_bytes(damaged)
        assert read_files(tmp_path) == {}
    (tmp_path / name).unlink()
    assert read_files(tmp_path) == {}


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc", "*.ll"])
def test_damaged_code_is_compiled_anew_and_kept(tmp_path, pattern, capsys):
    assert not is_loaded_from(tmp_path)
    [path] = tmp_path.rglob(pattern)
    whole = path.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], bytes(len(whole)), flipped(whole, 4 * len(whole))):
        path.write_bytes(damaged)
        assert not is_loaded_from(tmp_path)
        assert "This happens once" in capsys.readouterr().err
        assert is_loaded_from(tmp_path)
        assert capsys.readouterr().err == ""


def test_a_mixture_of_two_writers_files_is_not_read(tmp_path):
    write_files(tmp_path / "one", FILES)
    write_files(tmp_path / "other", {name: content.upper() for name, content in FILES.items()})
    (tmp_path / "other/inner/code.nbc").replace(tmp_path / "one/inner/code.nbc")
    assert read_files(tmp_path / "one") == {}


def test_a_folder_that_cannot_be_made_is_named_and_nothing_is_left(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TABLESDSL_CACHE", str(tmp_path / "file" / "cache"))
    assert not is_loaded_from(cache_folder() / "kernel")
    [said] = capsys.readouterr().err.splitlines()
    assert str(tmp_path / "file" / "cache") in said and "TABLESDSL_CACHE" in said and "once" not in said
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_full_disk_does_not_stop_the_run(tmp_path, monkeypatch, capsys):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "replace", refuse)
    assert not is_loaded_from(tmp_path)
    assert "No space left on device" in capsys.readouterr().err
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_tilde_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("TABLESDSL_CACHE", "~/kept")
    assert cache_folder() == Path.home() / "kept"


def test_a_changed_word_in_the_parsing_table_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLESDSL_CACHE", str(tmp_path))
    keywords = load_table("tables", "ruleset").keywords
    [path] = tmp_path.rglob("table")
    assert b"forbid" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"forbid", b"forbad"))
    assert load_table("tables", "ruleset").keywords == keywords


def test_two_processes_compile_at_once_whatever_numba_is_told(tmp_path):
    (tmp_path / "small.py").write_text(
        "import pathlib, numba\n"
        "from simulate._engine.kernel.compile import compile_cached\n"
        "from simulate._engine.kernel.primitives import native\n"
        "@native\n"
        "def twice(a): return 2 * a\n"
        "def unit(a, b, c, d): return twice(a) + b + c + d\n"
        "print(compile_cached(unit, pathlib.Path('kept')).call(1, 2, 3, 4))\n"
        "print(numba.config.DISABLE_JIT)\n",
        encoding="utf-8",
    )
    env = os.environ | {"NUMBA_DISABLE_JIT": "1", "NUMBA_CACHE_LOCATOR_CLASSES": "InTreeCacheLocator"}
    both = [
        subprocess.Popen(
            [sys.executable, "small.py"], cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True
        )
        for _ in range(2)
    ]
    assert [process.communicate()[0].split() for process in both] == [["11", "1"], ["11", "1"]]
    assert {path.suffix for path in (tmp_path / "kept").rglob("*.*")} == {".nbi", ".nbc", ".ll"}
