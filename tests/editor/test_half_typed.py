"""Every stage of typing a file gets an answer. With STRIDE=1 in the environment, every prefix is tried."""

import os

import pytest

from tablesdsl._locations import shipped
from tablesdsl._lsp.checker import underlines
from tablesdsl._lsp.completion import completions
from tablesdsl._lsp.documents import drafts_of
from tablesdsl._lsp.hover import describe

pytestmark = pytest.mark.slow

STRIDE = int(os.environ.get("STRIDE", "601"))


@pytest.mark.parametrize(
    "file", ["rulesets/emperador.tables", "rulesets/tavlej-8.tables", "seeds/doblet.dossier"]
)
@pytest.mark.parametrize("in_cell", [False, True])
def test_each_prefix_is_checked_completed_and_described(file, in_cell, tmp_path):
    folder, name = file.split("/")
    text, path = (shipped(folder) / name).read_text(encoding="utf-8"), tmp_path / name
    if in_cell:
        text = f"%%{path.suffix[1:]} mine\n{text}"
        path = tmp_path / "work.ipynb.python-tables.tables"
    faults = 0
    for end in range(len(text), 0, -STRIDE * (1 + 6 * in_cell)):
        for draft in drafts_of(path, text[:end]):
            found = underlines(draft)
            assert all(0 <= draft.start + line.start < draft.start + line.end <= end for line in found), found
            faults += len(found)
            typed, _ = completions(draft, len(draft.text))
            assert typed <= len(draft.text)
            describe(draft, max(0, len(draft.text) - 40))
    assert faults or in_cell
