"""What the donors offer for each unknown topic. Equal answers are merged, and keep all their donors."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from simulate._reconstruction.content import RuleContent, topic_content
from simulate._reconstruction.donors import Donor
from simulate._reconstruction.fragment import Fragment, topics_text
from tablesdsl._english import plain
from tablesdsl._errors import TablesError
from tablesdsl._ir import clauses as c

# The topics that give a game its character. Who begins, the details of entering and bearing off, the duty to
# play and the score of a win vary from table to table without making another game.
MAIN_TOPICS = ("equipment", "routes", "setup", "dice", "movement", "landing", "endings")


@dataclass(frozen=True, eq=False)
class Answer:
    """`works` are the sources that have a say in it, and `heard` all that have one in the topic."""

    topic: str
    rules: tuple[RuleContent, ...]  # as the first donor has them
    donors: tuple[Donor, ...]
    works: tuple[str, ...]
    heard: int

    @property
    def support(self) -> float:
        return len(self.works) / self.heard if self.heard else 0.0

    @property
    def gist(self) -> str:
        """A few words for the rules, from their names."""
        return ", ".join(dict.fromkeys(rule.gist for rule in self.rules)) or "none"

    @property
    def english(self) -> str:
        return self.donors[0].contents.english(self.rules) or "No rule: the game has no use for one."

    @cached_property
    def outline(self) -> Hashable:
        """Equal for answers that differ only in detail."""
        acts = [act for rule in self.rules for act in rule.acts if not isinstance(act, c.Distance)]
        if self.topic == "endings":
            return frozenset(a.condition for a in acts if isinstance(a, c.Ending) and "wins" in a.verdict)
        return frozenset(acts if self.topic in MAIN_TOPICS else ())


@dataclass(frozen=True, eq=False)
class Hole:
    """`choices` are the answers that are searched: all of them, unless the topic is pinned."""

    topic: str
    answers: tuple[Answer, ...]
    choices: tuple[Answer, ...]
    pinned: Donor | None


def find_holes(
    fragment: Fragment, donors: Sequence[Donor], pins: Mapping[str, Donor], notes: Sequence[str] = ()
) -> list[Hole]:
    """The `notes` on donors that could not be read go into the error, if a hole has no answer."""
    holes = []
    for topic in fragment.holes:
        pin = pins.get(topic)
        if pin and not pin.lends(topic):
            raise TablesError(
                f"{pin.name} says nothing certain of the topic {plain(topic)}. Pin another game."
            )
        lenders = dict.fromkeys([*(donor for donor in donors if donor.lends(topic)), *([pin] if pin else [])])
        answers = _merged(fragment, topic, lenders)
        pinned = (
            replace(answer, rules=_offer(fragment, topic, pin), donors=(pin,))
            for answer in answers
            if pin and pin in answer.donors
        )
        holes.append(Hole(topic, answers, tuple(pinned) or answers, pin))
    if unfilled := [hole.topic for hole in holes if not hole.answers]:
        raise TablesError(
            f"no donor can fill {topics_text(unfilled)}: each leaves it unknown, or says nothing of it."
            f" Allow more donors, or write the topic into {fragment.name} yourself and mark it 'assumed'."
            + "".join(f"\n{note}" for note in notes)
        )
    return holes


def _merged(fragment: Fragment, topic: str, donors: Iterable[Donor]) -> tuple[Answer, ...]:
    """The best supported first."""
    alike: dict[Hashable, dict[Donor, tuple[RuleContent, ...]]] = {}
    for donor in donors:
        rules = _offer(fragment, topic, donor)
        alike.setdefault(topic_content(rules), {})[donor] = rules
    works = [
        sorted({d.work for d, rules in group.items() if _has_a_say(d, topic, rules)})
        for group in alike.values()
    ]
    heard = len({work for group in works for work in group})
    answers = (
        Answer(topic, next(iter(group.values())), tuple(group), tuple(voices), heard)
        for group, voices in zip(alike.values(), works, strict=True)
    )
    return tuple(sorted(answers, key=lambda answer: (-len(answer.works), -len(answer.donors))))


def _offer(fragment: Fragment, topic: str, donor: Donor) -> tuple[RuleContent, ...]:
    """What the fragment has already is no part of an answer."""
    known = {rule.name for rule in fragment.contents.topic(topic)}
    return tuple(rule for rule in donor.contents.topic(topic) if rule.name not in known)


def _has_a_say(donor: Donor, topic: str, rules: Sequence[RuleContent]) -> bool:
    return any(rule.sourced for rule in rules) or not donor.contents.topic(topic)
