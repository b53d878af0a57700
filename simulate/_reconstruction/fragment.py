"""The game that is to be reconstructed: what is known of it, and what is not."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from simulate._reconstruction.content import RuleContent, RuleContents
from tablesdsl import Ruleset
from tablesdsl._dossier import Dossier, dossier_of
from tablesdsl._english import plain
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable, file_of, label_of, open_with_readings
from tablesdsl._lower import Example, examples_in
from tablesdsl._resolve import Date, Place
from tablesdsl._text import listing

OF_THE_BOARD = ("equipment", "routes", "setup")


@dataclass(frozen=True, eq=False)
class KnownGame:
    """What is known of a game, whether it is to borrow or to lend."""

    ruleset: Ruleset
    readings: dict[str, str]  # those that the user has chosen
    contents: RuleContents
    dossier: Dossier | None

    @cached_property
    def place(self) -> Place | None:
        """The ruleset's place or else its dossier's, if it has coordinates."""
        places = (self.ruleset.place, self.dossier.place if self.dossier else None)
        return next((place for place in places if place and place.latitude is not None), None)

    @cached_property
    def date(self) -> Date | None:
        return self.ruleset.date or (self.dossier.date if self.dossier else None)


class Fragment(KnownGame):
    """A ruleset with unknown topics, with its dossier if it has one."""

    @property
    def name(self) -> str:
        return self.ruleset.name

    @property
    def holes(self) -> tuple[str, ...]:
        return self.contents.holes

    @property
    def is_whole(self) -> bool:
        """Whether it would be a game once its holes were filled. Only then is a topic left out on purpose."""
        return all(topic in self.holes or self.contents.topic(topic) for topic in OF_THE_BOARD)

    @property
    def attested(self) -> tuple[RuleContent, ...]:
        return tuple(rule for rule in self.contents.rules if rule.sourced)

    @property
    def examples(self) -> list[Example]:
        """They are written for the default readings, and bind no other."""
        is_default = label_of(self.ruleset, self.readings) == self.name
        return examples_in(file_of(self.ruleset)) if is_default else []


def open_fragment(source: Loadable) -> Fragment:
    ruleset, readings = open_with_readings(source)
    contents = RuleContents(ruleset, readings)
    if not contents.holes:
        raise TablesError(
            f"{ruleset.name} has no unknown topic, so there is nothing to reconstruct. To try its readings,"
            " use 'tablesdsl sweep'. To see what related games offer for one topic, write a file such as:\n"
            f'    extends "{ruleset.name}"   topic landing unknown'
        )
    return Fragment(ruleset, readings, contents, dossier_of(ruleset))


def topics_text(topics: Iterable[str]) -> str:
    return listing(map(plain, topics))
