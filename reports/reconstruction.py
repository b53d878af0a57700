"""Tavlej: what playable games can be made from the evidence, and how do they stand beside the published?"""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path

from size import Size

import simulate
from simulate._defaults import BUDGET
from simulate._reports.blocks import Markup

_WHERE = (
    "The candidates are in {}, and the commands below are for this folder. The published ten, by the Digital"
    " Ludeme Project, have {}. The method, and how often it recovers rules that are known, are in {}."
)
_LINKS = {
    "rulesets/": "rulesets",
    "a study of their own": "../tavlej/README.md",
    "the manual": "../../docs/reconstruction.md",
}


def build(folder: Path, size: Size) -> None:
    budget = BUDGET if size.is_full else max(10, round(BUDGET * size.scale))
    result = simulate.reconstruct("tavlej", budget=budget, **size.options(4_000))
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder):  # so that the report names the files as its reader finds them
        result.write("rulesets")
    report = result._report()
    links = (f"[{words}]({target})" for words, target in _LINKS.items())
    report.sections[0].blocks.append(Markup(f"<p>{_WHERE.format(*_LINKS)}</p>", _WHERE.format(*links)))
    for generated in ("figures", "tables"):  # or files that the study no longer has would linger
        shutil.rmtree(folder / generated, ignore_errors=True)
    report.export(folder, every_format=False)
