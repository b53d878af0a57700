"""Why a candidate is no game. Each test gives a reason, or None."""

from __future__ import annotations

from simulate._reconstruction.answers import Answer
from simulate._reconstruction.content import RuleContents
from simulate._reconstruction.drafts import Drafter
from simulate._reconstruction.fragment import OF_THE_BOARD, Fragment
from simulate._reconstruction.scores import Loan
from simulate._stats import Summary, facts_of, share
from tablesdsl import Game
from tablesdsl._checks import travels
from tablesdsl._dossier import FAILS, ClaimTester, first_failure
from tablesdsl._english import tidy
from tablesdsl._errors import TablesError
from tablesdsl._examples import try_example
from tablesdsl._game import rules_of
from tablesdsl._ir import FREE, Ending, Forbid, Known, MoveRule, Pieces, Rules, leaves, walk

FINISHED = 0.95
WON = 0.1  # attested games can be drawn in most random play
_HOME = 6  # steps: a race that starts within these, up to the last, is no race
SHORTEST = 4  # turns, on average
NEVER_ENDS = "too many games never end"


def cause_of(error: TablesError) -> str:
    return tidy(getattr(error, "message", str(error))).partition(". ")[0].removesuffix(".")


def unmet_claim(fragment: Fragment, game: Game) -> str | None:
    """The dossier's claims about rules and positions, then the fragment's own worked examples."""
    if fragment.dossier and (failure := first_failure(fragment.dossier, game)):
        return f"it fails claim {failure.claim.id}"
    for example in fragment.examples:
        try:
            is_met = not try_example(example, game)
        except TablesError:
            is_met = False
        if not is_met:
            return f'it fails the example "{example.title.text}"'
    return None


def why_impossible(fragment: Fragment, answer: Answer) -> str | None:
    """Why an answer cannot stand beside what is known. Less can be told while other topics are unknown."""
    topic, donor = answer.topic, answer.donors[0]
    clauses = [*fragment.contents.clauses(), *donor.contents.clauses(topic)]
    try:
        if fragment.holes == (topic,) and fragment.is_whole:
            game = Drafter(fragment).ruleset([Loan(answer, donor)]).game()
            return unmet_claim(fragment, game) or why_incompatible(fragment, game)
        if topic in OF_THE_BOARD and any(map(fragment.contents.topic, OF_THE_BOARD)):
            contents = RuleContents(Drafter(fragment).ruleset([Loan(answer, donor)]), {})
            clauses = contents.clauses()
    except TablesError as error:
        return cause_of(error)
    bench, claims = ClaimTester(clauses, None), fragment.dossier.claims.values() if fragment.dossier else ()
    return next((f"it fails claim {c.id}" for c in claims if bench.verdict(c).verdict == FAILS), None)


def why_incompatible(fragment: Fragment, game: Game, strict: bool = False) -> str | None:
    """What shows without playing that the borrowed parts do not go together.

    The `strict` tests go with the ranking by weights. A few attested games fail them.
    """
    rules = rules_of(game)
    starts = [{pile.place for pile in setup.piles if pile.count} for setup in rules.setups]
    routes = rules.board.routes
    stretch = _HOME if travels(rules) and "setup" in fragment.holes else 1
    is_race = strict or all(pile.state == FREE for setup in rules.setups for pile in setup.piles)
    if is_race and any(
        places <= {*route[-stretch:], "off"} and places & {route[-1], "off"}
        for places, route in zip(starts, routes, strict=True)
    ):
        return "a side starts on its last point"
    if any(places - {*route, "bar", "hand", "off"} for places, route in zip(starts, routes, strict=True)):
        return "a side starts off its route"
    if any(isinstance(place, int) for place in starts[0] & starts[1]):
        return "both sides start on one point"
    if {"landing", "entry"} & {*fragment.holes} and (reason := _entry_misfit(game, strict)):
        return reason
    if _has_idle_state(rules):
        return "its topics are for different kinds of piece"
    return _why_contact_differs(rules, strict) if "landing" in fragment.holes else None


def _entry_misfit(game: Game, strict: bool) -> str | None:
    rules = rules_of(game)
    a_hit_ends_it = any(Known.PIECES_HIT in leaves(ending.condition) for ending in rules.all(Ending))
    if facts_of(game).bar_is_final and (strict or not a_hit_ends_it):
        return "hit pieces can never return"
    has_entry = any(rule.topic == "entry" and rule.clauses for rule in rules.rules)
    is_idle = has_entry and not (rules.holdings & {"bar", "hand"})
    return "it has rules for entering, and nothing is ever hit" if is_idle and not strict else None


def _has_idle_state(rules: Rules) -> bool:
    """Whether pieces start in a state that no move heeds, or a rule speaks of one that no piece can have."""
    set_out = {pile.state for setup in rules.setups for pile in setup.piles} - {FREE}
    moving = walk((*rules.all(MoveRule), *rules.all(Forbid)))
    heeded = {node.state for node in moving if isinstance(node, Pieces)}
    named = {pieces.state for pieces in rules.nodes(Pieces) if pieces.state} - {FREE}
    return bool(set_out - heeded) or not all(map(rules.rule_that_makes, named - set_out))


def _why_contact_differs(rules: Rules, strict: bool) -> str | None:
    """A game whose sides keep apart has no rules of landing, and one whose sides meet needs some."""
    if not travels(rules):
        return None
    white, black = (
        set(route[min(route.index(pile.place) if pile.place in route else 0 for pile in setup.piles) :])
        for setup, route in zip(rules.setups, rules.board.routes, strict=True)
    )
    if not white & black:
        return "it has rules for hitting, and the sides never meet" if rules.has_contact else None
    has_rules = any(rule.topic == "landing" for rule in rules.rules)
    return None if has_rules or not strict else "the sides meet, and no rule says what then"


def unfinished(summary: Summary) -> str | None:
    """The whole interval must clear the bar, so that a run from another seed bears it out."""
    if share(summary.games - summary.unfinished, summary.games).low < FINISHED:
        return stall(summary)
    return None


def stall(summary: Summary) -> str:
    return NEVER_ENDS if 2 * summary.stopped > summary.unfinished else "too many games deadlock"


def unplayable(summary: Summary) -> str | None:
    """What no attested game does in random play."""
    if 2 * summary.stopped > summary.games:
        return NEVER_ENDS
    if summary["completion"].value < WON:
        return stall(summary) if 2 * summary.unfinished > summary.games else "hardly a game has a winner"
    return "it is over as soon as it begins" if summary["turns"].value < SHORTEST else None


def strictly_unplayable(summary: Summary) -> str | None:
    """The test that goes with the ranking by weights."""
    if reason := unfinished(summary) or unplayable(summary):
        return reason
    if summary.with_choices is None:
        return "a throw has too many plays to count"
    if any(verdict.kind == "no_choices" for verdict in summary.verdicts):
        return "the players have no real choices"
    return None


def lopsided(summary: Summary, most: float) -> str | None:
    for name, seats in (("white_share", "colour"), ("first_share", "seat")):
        value = summary[name].value
        if max(value, 1 - value) > most:
            return f"one {seats} takes over {100 * most:g}% of the wins"
    return None
