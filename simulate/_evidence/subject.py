"""One ruleset with its dossier, and the verdicts on one of its variants."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simulate._evidence.play import Measured, PlayTester
from simulate._studies import one_or_more
from tablesdsl._dossier import (
    WITNESSES,
    Claim,
    ClaimTester,
    ClaimVerdict,
    Dossier,
    PlayTest,
    admitted,
    check_citations,
    citing_rules,
    dossier_of,
    open_dossier,
    unsupported_rules,
)
from tablesdsl._errors import RulesetError, TablesError
from tablesdsl._game import Game, Loadable, Ruleset, label_of, open_with_readings, resolve_variant, rules_of
from tablesdsl._lower import known_rules
from tablesdsl._resolve import Variant
from tablesdsl._text import suggestion

_UNPLAYABLE = "the ruleset has unknown topics, and cannot be played."


@dataclass(frozen=True, eq=False)
class Subject:
    """A ruleset with the dossier against which it is held.

    `chosen` are the readings that the user named. Rules cite the claims only of their `own` dossier.
    """

    ruleset: Ruleset
    chosen: Mapping[str, str]
    dossier: Dossier
    claims: Sequence[Claim]
    is_own: bool

    @property
    def label(self) -> str:
        return label_of(self.ruleset, self.chosen)

    @property
    def play_tests(self) -> list[PlayTest]:
        return [test for claim in self.claims for test in tests_of_play(claim)]

    def judged(self, variant: Variant) -> tuple[Game | None, list[ClaimVerdict]]:
        """By the tests of rules and positions. A fragment gives no game."""
        game = None if variant.holes else Game(self.ruleset, variant)
        tester = ClaimTester((rules_of(game) if game else known_rules(variant).rules).clauses, game)
        return game, [tester.verdict(claim) for claim in self.claims]


def tests_of_play(claim: Claim) -> list[PlayTest]:
    return [test for test in claim.tests if isinstance(test, PlayTest)]


def read_witnesses(without: str | Iterable[str]) -> tuple[str, ...]:
    given = one_or_more(without)
    names = [name.strip().casefold() for names in given for name in str(names).split(",") if name.strip()]
    for name in names:
        if name not in WITNESSES:
            raise TablesError(f"there is no kind of witness '{name}'.{suggestion(name, WITNESSES)}")
    return tuple(dict.fromkeys(names))


def open_subject(source: Loadable, dossier: str | os.PathLike[str] | None, without: Sequence[str]) -> Subject:
    ruleset, chosen = open_with_readings(source)
    own = dossier_of(ruleset)
    if own or dossier is None:
        check_citations(ruleset)
    held = own if dossier is None else open_dossier(dossier)
    if held is None:
        raise RulesetError(
            'this ruleset names no dossier. Add evidence "NAME" to it, with the claims in NAME.dossier '
            "beside it, or choose one with --dossier.",
            path=ruleset.path,
        )
    is_own = own is None or Path(own.path).resolve() == Path(held.path).resolve()
    return Subject(ruleset, chosen, held, admitted(held, without), is_own)


@dataclass(frozen=True)
class ClaimResults:
    """The verdicts on the variant that a subject names."""

    subject: Subject
    verdicts: Sequence[ClaimVerdict]
    measured: Mapping[PlayTest, Measured]
    citing: Mapping[str, Sequence[str]]
    unsupported: Mapping[str, str]

    @property
    def uncited(self) -> list[str]:
        claims = self.subject.claims if self.subject.is_own else ()
        return [claim.id for claim in claims if claim.id not in self.citing]


def check_claims(subjects: Sequence[Subject], tester: PlayTester) -> list[ClaimResults]:
    variants = [resolve_variant(subject.ruleset, subject.chosen) for subject in subjects]
    judged = [subject.judged(variant) for subject, variant in zip(subjects, variants, strict=True)]
    played = tester.measure(
        (game, test)
        for subject, (game, _) in zip(subjects, judged, strict=True)
        if game
        for test in subject.play_tests
    )
    results = []
    for subject, variant, (game, verdicts) in zip(subjects, variants, judged, strict=True):
        measured = {
            test: played[game, test] if game else Measured(test, fault=_UNPLAYABLE)
            for test in subject.play_tests
        }
        verdicts = [
            ClaimVerdict(v.claim, (*v.tests, *(measured[test].result() for test in tests_of_play(v.claim))))
            for v in verdicts
        ]
        citing = citing_rules(variant) if subject.is_own else {}
        unsupported = unsupported_rules(variant) if subject.is_own else {}
        results.append(ClaimResults(subject, verdicts, measured, citing, unsupported))
    return results
