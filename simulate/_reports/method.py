"""The closing sections of a report: all that a reader needs to judge it and to repeat it."""

from __future__ import annotations

import importlib.metadata
import platform
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import tablesdsl
from simulate._defaults import SEPARATE, SHARED
from simulate._stats import Summary, limit_flags
from tablesdsl._document import Block, Listing, Report, Table
from tablesdsl._english import dossier_sections
from tablesdsl._game import scope_of
from tablesdsl._syntax import coloured_html

if TYPE_CHECKING:
    from tablesdsl import Ruleset
    from tablesdsl._resolve import Scope

METHOD, RULESETS = "Method", "The rulesets"

INTERVALS = (
    "A turn is one throw and its play. Figures are followed by their 95% intervals, with the game as the"
    " unit: Wilson's for shares of games, Student's t for means, the delta method for figures per turn, and"
    " order statistics for percentiles. A game that is stopped at the turn limit, or deadlocked, is neither"
    " drawn nor lost. Intervals cover the luck of the dice only, not doubt about the rules or the players."
)
_DICE = {
    SHARED: "All the runs are played on the same dice, and are compared game by game, by Student's t on the"
    " paired differences; with several training seeds, the seed is the unit.",
    SEPARATE: "Each variant is played from a seed of its own, derived from the study's seed, its name and its"
    " agents, so the samples are independent.",
}
_LIBRARIES = ("numpy", "pandas", "scipy", "numba", "llvmlite", "matplotlib")


def add_method(
    report: Report, rulesets: Iterable[Ruleset | None], *blocks: Block | None, claims: bool = True
) -> None:
    """Ends a report with its method, the versions used, each ruleset's text, and its dossier's `claims`."""
    rulesets = list(rulesets)
    report.add(METHOD, *blocks, versions())
    if texts := _listings(rulesets):
        lead = "Each file as it was played, with those that it extends or borrows from."
        report.add(RULESETS, lead, *texts, *dossier_sections(filter(None, rulesets) if claims else ()))


def tests(dice: str, family: str) -> str:
    """How differences are tested. `family` names the tests that are corrected together."""
    floor = ", or 0.02 if that is more" * (dice == SHARED)
    return (
        f"{_DICE[dice]} A difference is said to exist where its p-value is below 0.05 after Holm's correction"
        f" over {family}. The margin is 2 percentage points for a share, and 5% for a mean{floor}. A"
        " difference matters only where its whole interval also lies beyond the margin, and variants are"
        " called alike only where it lies within. Intervals are not adjusted unless they say so."
    )


def versions() -> str:
    libraries = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in _LIBRARIES)
    return f"Made with tablesdsl {tablesdsl.__version__}, Python {platform.python_version()}, {libraries}."


def _listings(rulesets: Iterable[Ruleset | None]) -> list[Listing]:
    """Each file once. The standard rules are left out: the version of tablesdsl fixes them."""
    scopes = (scope for ruleset in rulesets if ruleset for scope in _scopes(scope_of(ruleset)))
    sources = dict.fromkeys(document.source for scope in scopes for document in reversed(scope.chain))
    return [Listing(s.text, "tables", Path(s.path).name, coloured_html) for s in sources if s.text]


def _scopes(scope: Scope) -> Iterator[Scope]:
    yield scope
    for donor in scope.donors.values():
        yield from _scopes(donor)


def runs_table(summaries: Sequence[Summary]) -> Table:
    rows = [
        (s.ruleset, s.recipe.players, f"{s.games:,}", s.seed, s.facts.fingerprint if s.facts else "")
        for s in summaries
    ]
    caption = "The runs. The fingerprint changes whenever the rules do."
    return Table("runs", caption, ("Variant", "Agents", "Games", "Seed", "Fingerprint"), rows, (2, 3))


def play_flags(summary: Summary, seed: int, agents: str, metrics: str | Iterable[str]) -> list[str]:
    """The flags that repeat a study of which `summary` is one run."""
    wanted = metrics if isinstance(metrics, str) else ",".join(metrics)
    flags = ["--games", str(summary.games), "--agents", agents, "--seed", str(seed)]
    flags += limit_flags(summary.recipe.first, summary.recipe.turn_limit)
    return [*flags, "--metrics", wanted] if wanted else flags


def conditions(summary: Summary, seed: int) -> str:
    recipe = summary.recipe
    begins = f", {recipe.first.title()} begins" if recipe.first else ""
    return f"seed {seed}, at most {recipe.turn_limit:,} turns a game{begins}"
