"""A candidate as ruleset text."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import tablesdsl
from simulate._reconstruction.donors import Donor, check_quotable, path_of
from simulate._reconstruction.files import candidate_name
from simulate._reconstruction.fragment import Fragment
from simulate._reconstruction.scores import Loan
from tablesdsl import Ruleset
from tablesdsl._locations import shipped
from tablesdsl._resolve import SUFFIX


class Drafter:
    """Writes candidates for a file in `folder`; without one, for use from anywhere."""

    def __init__(self, fragment: Fragment, folder: Path | None = None) -> None:
        self._fragment, self._folder = fragment, folder
        self._references: dict[Ruleset, str] = {}

    def ruleset(self, loans: Sequence[Loan]) -> Ruleset:
        return tablesdsl.parse(self._text(loans), name="candidate", folder=self._folder)

    def finished(self, loans: Sequence[Loan], number: int) -> Ruleset:
        """With its name and its title."""
        known = self._fragment.ruleset
        title = known.title.replace('"', "'")
        heading = (
            f"# A conjecture: what is borrowed below is not attested for {title}.\n"
            f'game "{title}, candidate {number}"\n'
        )
        return tablesdsl.parse(heading + self._text(loans), candidate_name(known.name, number), self._folder)

    def heading(self) -> list[str]:
        fragment = self._fragment
        lines = ["state reconstruction", f'extends "{self._reference(fragment.ruleset)}"']
        return lines + [f"prefer {name} as {value}" for name, value in fragment.readings.items()]

    def settled(self, donor: Donor, topic: str) -> str:
        """The statement that borrows a topic with its readings settled, so that no other can alter it."""
        return self._borrowing(donor, topic) + _settings(_brought(donor, topic))

    def taken(self, donor: Donor, topic: str) -> str:
        """The same, as an item of the topic."""
        reference = self._reference(donor.ruleset)
        return f'use all from "{reference}"{_settings(_brought(donor, topic))}   borrowed from "{reference}"'

    def _text(self, loans: Sequence[Loan]) -> str:
        fragment, lines = self._fragment, self.heading()
        taken = {name: reading.default for name, reading in fragment.ruleset.readings.items()}
        taken |= fragment.readings
        statements = [self._statement(loan, taken) for loan in loans]
        width = min(max(map(len, statements)), 60)
        remarks = (
            f"{line:<{width}}  # {_remark(loan)}" for line, loan in zip(statements, loans, strict=True)
        )
        return "\n".join([*lines, "", *remarks, ""])

    def _statement(self, loan: Loan, taken: dict[str, str]) -> str:
        """Readings of one name become one reading, so a donor whose default is another has it settled."""
        donor, topic = loan.donor, loan.answer.topic
        settled = {
            name: value
            for name, value in _brought(donor, topic).items()
            if name in donor.readings or taken.setdefault(name, value) != value
        }
        return self._borrowing(donor, topic) + _settings(settled)

    def _borrowing(self, donor: Donor, topic: str) -> str:
        return f'topic {topic} borrowed from "{self._reference(donor.ruleset)}"'

    def _reference(self, ruleset: Ruleset) -> str:
        if ruleset not in self._references:
            self._references[ruleset] = _reference(path_of(ruleset), self._folder)
        return self._references[ruleset]


@lru_cache(maxsize=2_048)
def _brought(donor: Donor, topic: str) -> dict[str, str]:
    """The readings that come with a topic, and the donor's values for them."""
    path = path_of(donor.ruleset)
    alone = tablesdsl.parse(f'topic {topic} from "{_reference(path, path.parent)}"', folder=path.parent)
    return {name: donor.readings.get(name, reading.default) for name, reading in alone.readings.items()}


def _settings(values: Mapping[str, str]) -> str:
    return " with " + " and ".join(f"{name} is {value}" for name, value in values.items()) if values else ""


def _reference(path: Path, folder: Path | None) -> str:
    """The library's games go by name; others by their path from the folder, so that both can move."""
    is_hidden = folder is not None and (folder / path.name).exists()
    if path.parent == shipped("rulesets") and not is_hidden:
        return path.stem
    try:
        way = Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())) if folder else path
    except ValueError:  # another drive
        way = path
    reference = way.as_posix()
    check_quotable(reference, path)
    return reference if path.stem.casefold() == "standard" else reference.removesuffix(SUFFIX)


def _remark(loan: Loan) -> str:
    answer = loan.answer
    assumed = "" if loan.donor.contents.says(answer.topic) else "; not attested in the donor either"
    return f"{answer.gist} (sources: {len(answer.works)} of {answer.heard}{assumed})"
