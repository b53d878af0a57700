"""The games that may lend their rules, and the user's limits on them."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

from simulate._reconstruction.content import RuleContents
from simulate._reconstruction.fragment import Fragment, KnownGame
from tablesdsl import Game, Ruleset
from tablesdsl._dossier import dossier_of
from tablesdsl._english import tidy
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable, file_of, label_of, library, names, open_with_readings, scope_of
from tablesdsl._locations import cached_for_library, shipped
from tablesdsl._paths import user_path
from tablesdsl._resolve import SUFFIX, Date
from tablesdsl._syntax import files_in, loosely
from tablesdsl._text import listing, suggestion

LIBRARY = "library"


class Donor(KnownGame):
    """A game that can lend rules. Its `readings` are only those that differ from the default."""

    @classmethod
    def of(cls, source: Loadable) -> Donor:
        ruleset, named = open_with_readings(source)
        readings = {name: value for name, value in named.items() if value != ruleset.readings[name].default}
        return cls(ruleset, readings, RuleContents(ruleset, readings), dossier_of(ruleset))

    @cached_property
    def name(self) -> str:
        return label_of(self.ruleset, self.readings)

    @cached_property
    def work(self) -> str:
        """The same for all the games of one source, which count as one voice."""
        return self.dossier.work if self.dossier else next(iter(self.ruleset.sources), self.ruleset.name)

    @cached_property
    def date(self) -> Date | None:
        """A modern proposal bears the date of its game, which is not that of its rules."""
        return None if self.is_proposal else super().date

    @property
    def is_proposal(self) -> bool:
        return self.ruleset.state == "reconstruction"

    @cached_property
    def game(self) -> Game | None:
        return None if self.contents.holes else self.ruleset.game(self.readings)

    @cached_property
    def content(self) -> Hashable:
        """Equal for two complete games whose rules differ only in their names and wording."""
        return None if self.contents.holes else self.contents.content

    @cached_property
    def files(self) -> frozenset[str]:
        """The paths of its own file, and of all that it extends or borrows from."""
        scopes, paths = [scope_of(self.ruleset)], set()
        for scope in scopes:
            scopes += scope.donors.values()
            paths |= {document.source.path for document in scope.chain}
        return frozenset(paths)

    def lends(self, topic: str) -> bool:
        return topic not in self.contents.holes and topic in scope_of(self.ruleset).topics


def are_variants(a: Donor, b: Donor) -> bool:
    """Whether one file draws on the other, or the two have the same rules."""
    is_same = a.content is not None and a.content == b.content
    return is_same or a.ruleset.path in b.files or b.ruleset.path in a.files


def gather(fragment: Fragment, sources: Iterable[Loadable]) -> tuple[list[Donor], list[str]]:
    """The donors by name, and notes on what was left out or is no evidence.

    A folder or the library gives the games of the fragment's family that can be donors. The name of a family
    gives the library's games of that family. A game that is named must be able to lend, whatever its family.
    """
    donors: dict[str, Donor] = {}
    notes: list[str] = []
    for source in sources:
        if source == LIBRARY:
            found = _of_library(fragment, fragment.ruleset.family)
        elif isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source)):  # noqa: PTH111, PTH112 (they take any name)
            found = list(_of_folder(fragment, source, notes))
        elif isinstance(source, str) and source in _families() and not Path(source + SUFFIX).exists():
            found = _of_library(fragment, source)
        else:
            found = [named_donor(fragment, source)]
        for donor in found:
            if not donor.contents.is_rotation:
                _add(donors, donor)
    if proposals := sorted(name for name, donor in donors.items() if donor.is_proposal):
        notes.append(
            f"The rules of {listing(proposals)} are modern proposals. What is borrowed from them shows what"
            " has been proposed, and is no evidence of what was played."
        )
    if not donors and fragment.ruleset.family not in _families():
        notes.append(
            f"The library has no game of the family {fragment.ruleset.family}. To borrow from another, name"
            f" it among the donors: {listing(_families(), 'or')}."
        )
    return [donors[name] for name in sorted(donors)], notes


def without(donors: Sequence[Donor], excluded: Sequence[str]) -> list[Donor]:
    """A game of the library may be excluded even if it is no donor, so that a whole source can be named."""
    offered = sorted({donor.ruleset.name for donor in donors})
    allowed, left_out = set(map(loosely, [*offered, *names()])), set(map(loosely, excluded))
    for name in excluded:
        if loosely(name) not in allowed:
            raise TablesError(f"'{name}' is not among the donors, to be left out.{suggestion(name, offered)}")
    kept = [donor for donor in donors if loosely(donor.ruleset.name) not in left_out]
    if donors and not kept:
        raise TablesError("no donor is left: all are excluded. Widen that limit, or name other donors.")
    return kept


def named_donor(fragment: Fragment, source: Loadable) -> Donor:
    ruleset = open_with_readings(source)[0]
    donor = None if (reason := _bar(fragment, ruleset)) else Donor.of(source)
    if donor is None or donor.contents.is_rotation:
        reason = reason or "it is a rotation of other games, which can be named in its place"
        raise TablesError(f"{ruleset.name} cannot be a donor: {reason}.")
    check_saved(donor)
    return donor


def check_saved(game: KnownGame) -> None:
    """A ruleset from a cell, or one read before an edit, may have other rules than its file."""
    path = path_of(game.ruleset)
    saved = RuleContents(open_with_readings(path)[0], game.readings)
    if (saved.holes, saved.content) != (game.contents.holes, game.contents.content):
        raise TablesError(
            f"{path} has other rules than the {game.ruleset.name} that was given, and candidates have to"
            " refer to that file. Save the ruleset, or read it again."
        )


def path_of(ruleset: Ruleset) -> Path:
    """Candidates refer to other rulesets by their files."""
    folder = file_of(ruleset).folder
    path = folder / Path(ruleset.path).name if folder else None
    if path is None or path.suffix != SUFFIX or not path.is_file():
        raise TablesError(f"save {ruleset.name} as a {SUFFIX} file first: candidates have to refer to it.")
    if path.parent != shipped("rulesets"):  # the library's games go by name
        check_quotable(path.as_posix(), path)
    return path


def check_quotable(reference: str, path: Path) -> None:
    if '"' in reference or reference != tidy(reference):
        raise TablesError(
            f"a ruleset cannot refer to {path}: rename it without quotation marks or double spaces."
        )


def _of_library(fragment: Fragment, family: str) -> list[Donor]:
    games = (ruleset for ruleset in library_rulesets() if ruleset.family == family)
    return [library_donor(ruleset) for ruleset in games if not _bar(fragment, ruleset)]


def _of_folder(fragment: Fragment, folder: str | os.PathLike[str], notes: list[str]) -> Iterator[Donor]:
    files = files_in(user_path(folder), SUFFIX)
    if not files:
        raise TablesError(f"the folder {folder} has no {SUFFIX} files to borrow from.")
    strangers = []
    for file in files:
        try:
            ruleset = open_with_readings(file)[0]
            path_of(ruleset)
            if _bar(fragment, ruleset):
                continue
            if ruleset.family == fragment.ruleset.family:
                yield Donor.of(ruleset)
            else:
                strangers.append(ruleset.name)
        except TablesError as error:
            notes.append(f"A file has a fault, and is not a donor: {str(error).splitlines()[0]}")
    if strangers:
        notes.append(
            f"Left out, as not of the family {fragment.ruleset.family}: {listing(strangers)}. To borrow from"
            " a game of another family, name its file among the donors."
        )


def _has_only_proposals(family: str) -> bool:
    """Then the proposals lend, for want of anything better."""
    return {ruleset.state for ruleset in library_rulesets() if ruleset.family == family} == {"reconstruction"}


def _families() -> list[str]:
    return sorted({ruleset.family for ruleset in library_rulesets()})


# The library is read once. A user's files are read each time, since they may have changed.
library_rulesets, library_donor = cached_for_library(library), cache(Donor.of)


def _bar(fragment: Fragment, ruleset: Ruleset) -> str | None:
    if file_of(ruleset).is_library:
        return "it is a library of rules, not a game"
    if ruleset.state == "reconstruction" and not _has_only_proposals(ruleset.family):
        return "it is itself a conjecture, and so no evidence"
    if Path(fragment.ruleset.path).resolve() in _lineage(ruleset):
        return f"it is {fragment.name} itself, or extends it"
    return None


@lru_cache(maxsize=256)
def _lineage(ruleset: Ruleset) -> frozenset[Path]:
    """Its own file, and those that it extends."""
    return frozenset(Path(document.source.path).resolve() for document in scope_of(ruleset).chain)


def _add(donors: dict[str, Donor], donor: Donor) -> None:
    rival = donors.setdefault(donor.name, donor)
    if rival is not donor and path_of(rival.ruleset).resolve() != path_of(donor.ruleset).resolve():
        raise TablesError(
            f"two donors are called {donor.name}: {rival.ruleset.path} and {donor.ruleset.path}. Rename one."
        )
