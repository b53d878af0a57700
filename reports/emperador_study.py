"""Emperador: when do players who try for ties and primes get them, and which doubts matter?"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import emperador_evidence
import trying
from size import SEED, Size
from trying import Attempt

import simulate
import tablesdsl
from simulate._reports import method, of_comparison, of_sweep, parts
from simulate._reports.blocks import Figure, Finding, Findings, Listing, Report, Table
from simulate._stats.differences import DIFFERS
from simulate._stats.wording import counted
from tablesdsl._errors import listing

GAME = "emperador"
MOVEMENT = ("hit_piece", "entry", "doubling")  # the readings that decide whether a side can be shut out
PLAIN, FOR_TIE, FOR_PRIME = "greedy", "greedy+tie@behind", "greedy+prime"
FOR_BOTH = "greedy+prime?+tie@behind"
ZEALS = (4, 12, 24)  # pips given up to come one piece nearer to an ending; 12 is usual
COMMON = 0.05  # of games: an ending that players would know


def build(size: Size) -> Report:
    ruleset = tablesdsl.ruleset(GAME)
    movement = _movement(ruleset, size)
    kinds = [value for value in ruleset.readings["prime"].values if value != "none"]
    ties = trying.attempt(movement, "ending.tie", PLAIN, FOR_TIE, **size.options(600))
    primes = {
        kind: trying.attempt(
            _with(movement, prime=kind), "ending.prime", PLAIN, FOR_PRIME, **size.options(200)
        )
        for kind in kinds
    }
    # Where ties happen at all: does the player who seeks them lose less, and do better players get more?
    tying = {each.name: movement[each.name] for each in ties if max(each.gap.a.low, each.gap.b.low) > 0.01}
    tying = tying or dict(itertools.islice(movement.items(), 1))
    losses = trying.attempt(tying, "black_wins", PLAIN, (FOR_TIE, PLAIN), **size.options(2000))
    deeper = trying.attempt(tying, "ending.tie", "expectimax", "expectimax+tie@behind", **size.options(150))
    zealous = {
        ending: trying.attempt_each(
            {
                f"{name}; zeal {zeal}": (spec, f"{agent}+zeal={zeal}")
                for name, spec in tying.items()
                for zeal in ZEALS
            },
            f"ending.{ending}",
            PLAIN,
            **size.options(400),
        )
        for ending, agent in (("tie", FOR_TIE), ("prime", FOR_PRIME))
    }
    walls = {f"prime={kind}": f"{GAME}:prime={kind}" for kind in kinds}
    gains = trying.attempt(walls, "white_wins", PLAIN, (FOR_PRIME, PLAIN), **size.options(1000))
    swept = simulate.sweep(GAME, readings=None if size.is_full else ("entry", "tie"), **size.options(500))
    changes = [GAME] if size.is_full else [GAME, f"{GAME}:entry=optional"]
    singly = simulate.compare(
        changes, each_reading=size.is_full, agents=["random", PLAIN, FOR_BOTH], **size.options(1000)
    )

    report = Report("Emperador: ties, primes and seven doubts", f"{ruleset.place}, {ruleset.date}")
    report.add(
        "Findings",
        "Alfonso X says that good players bring about two things: a tie, which saves the one who stands"
        " worse, and a prime, which is a greater win. His text leaves seven points open. The ruleset has a"
        f" reading for each, {ruleset.variants:,} variants in all. The readings are model-written from the"
        " cited sources, and no historian has yet reviewed them.",
        Findings(
            [
                _answer("Ties.", "tie", ties),
                *(_answer(f"Primes, read as {kind}.", "prime", each) for kind, each in primes.items()),
                _both(ties, primes),
                _gain("Does seeking a tie save a player?", "loses", losses),
                _gain("Does seeking a prime pay?", "wins", gains),
                _gain("Does it hold for players who look a throw ahead?", "gets ties", deeper),
                _zeal(zealous),
                *_doubts(swept, singly),
            ]
        ),
        "These players are short-sighted programs that are told to value an ending. Where they fail to"
        " get it, a skilled person still might; where they get it, the rules certainly allow it.",
    )
    report.add("The seven doubts", _readings_table(ruleset))
    panels = {"tie": ties, **{f"prime={kind}": each for kind, each in primes.items()}}
    report.add(
        "Trying for ties and primes",
        f"Each combination of {listing(MOVEMENT)} is played by two {PLAIN} players, and again by two"
        " who also value the ending: the tie only while behind, the prime always. The other readings keep"
        " their defaults.",
        Figure(
            "trying",
            "How often each ending comes about, without and with trying.",
            lambda: trying.plot(panels),
        ),
        trying.table("ties", "Games that end in a tie.", ties),
        *(trying.table(f"primes-{kind}", f"Primes, read as {kind}.", each) for kind, each in primes.items()),
    )
    report.add(
        "Who gains",
        trying.table("tie-losses", "White's losses, when White alone seeks a tie while behind.", losses),
        trying.table("prime-wins", "White's wins, when White alone seeks a prime.", gains),
        trying.table("ties-expectimax", "Ties between players who look a throw ahead.", deeper),
    )
    report.add(
        "How hard they try",
        "A player's zeal is the pips that it gives up to come one piece nearer to its ending. The tables"
        f" above use {simulate.Agent(PLAIN).zeal}.",
        *(
            trying.table(f"zeal-{name}", f"Games that end in a {name}.", each)
            for name, each in zealous.items()
        ),
    )
    report.add(
        "Which doubts change the game",
        f"{counted(len(swept.summaries), 'variant')} were played at random,"
        f" {swept.summaries[0].games:,} games each.",
        of_sweep.findings(swept),
        parts.plot("effects", of_sweep.EFFECTS, swept),
        of_sweep.ranking_table(swept),
        of_sweep.interactions_table(swept),
        *of_sweep.groups(swept),
        parts.verdicts_by_kind(swept.summaries, most_named=4),
    )
    report.add(
        "One change at a time, with better players",
        f"Each change of one reading is set against the default, in {singly.summaries[0].games:,} games"
        " for each kind of player.",
        parts.plot("differences", "Differences from the default.", singly, ["ending.tie", "turns", "hits"]),
        parts.plot("endings", f"How games end with {FOR_BOTH} play.", list(singly._by_agents.values())[-1]),
        _changes_table(singly),
    )
    emperador_evidence.add_to(report, size)
    method.add_method(
        report,
        [ruleset],
        method.INTERVALS,
        method.TESTS.format(family="the tests of one table or one sweep"),
        f"The seed is {SEED}. The CSV files give each run's own seed. To rebuild this page:",
        Listing(f"python reports/build.py {GAME}"),
    )
    return report


def _movement(ruleset: tablesdsl.Ruleset, size: Size) -> dict[str, str]:
    """Each combination of the readings of movement, by a short name."""
    combinations = list(itertools.product(*(ruleset.readings[name].values for name in MOVEMENT)))
    return {
        ", ".join(values): f"{GAME}:" + ",".join(map("=".join, zip(MOVEMENT, values, strict=True)))
        for values in combinations[: None if size.is_full else 2]
    }


def _with(variants: dict[str, str], prime: str) -> dict[str, str]:
    return {name: f"{spec},prime={prime}" for name, spec in variants.items()}


def _named(attempts: Sequence[Attempt]) -> str:
    return "; ".join(f"{each.name} ({each.figures})" for each in attempts)


def _answer(lead: str, ending: str, attempts: Sequence[Attempt]) -> Finding:
    more, fewer = ([each for each in attempts if each.direction == way] for way in (1, -1))
    common = [each for each in attempts if each.gap.a.low > COMMON]
    never = [each for each in attempts if not each.gap.a.value]
    shares = [each.gap.a.value for each in attempts]
    text = (
        f"Of {len(attempts)} combinations of {listing(MOVEMENT)}, players who try get a {ending} in more than"
        f" {COMMON:.0%} of games under {len(common) or 'none'}, and never under {len(never) or 'none'}"
        f" (from {min(shares):.1%} to {max(shares):.1%} of games). Trying is shown to raise the share under"
        f" {len(more) or 'none'}."
    )
    details = [
        Finding(_named(chosen) + ".", label)
        for label, chosen in (
            ("Raised by trying:", more),
            ("Lowered by trying:", fewer),
            ("Common, but not shown to depend on trying:", [each for each in common if not each.direction]),
        )
        if 0 < len(chosen) <= len(attempts) // 2
    ]
    if len(more) > len(attempts) // 2 and (rest := [each for each in attempts if not each.direction]):
        details = [detail for detail in details if detail.lead.startswith("Lowered")]
        details.append(Finding(_named(rest) + ".", "Not shown to depend on trying:"))
    values = zip(MOVEMENT, zip(*(each.name.split(", ") for each in common), strict=True), strict=False)
    shared = [f"{reading}={taken[0]}" for reading, taken in values if len(set(taken)) == 1]
    if shared:
        text += f" Wherever it is that common, the readings include {listing(shared)}."
    return Finding(text, lead, details)


def _both(ties: Sequence[Attempt], primes: dict[str, list[Attempt]]) -> Finding:
    cases = [
        (tie, kind, prime) for kind, each in primes.items() for tie, prime in zip(ties, each, strict=True)
    ]
    earned = [
        f"{tie.name} with {kind}" for tie, kind, prime in cases if tie.direction == prime.direction == 1
    ]
    seen = [f"{tie.name} with {kind}" for tie, kind, prime in cases if tie.gap.a.value and prime.gap.a.value]
    text = f"Of {len(cases)} combinations, trying is shown to raise both endings under "
    text += f"{len(earned)}: {'; '.join(earned)}." if earned else "none."
    text += f" Each came about at least once, for those who tried, under {len(seen) or 'none'}"
    return Finding(text + (f": {'; '.join(seen)}." if 0 < len(seen) <= 8 else "."), "Both together.")


def _gain(lead: str, verb: str, attempts: Sequence[Attempt]) -> Finding:
    clauses = [
        f"{said} {_named(chosen)}."
        for way, said in (
            (1, f"Trying {verb} more often under"),
            (-1, f"Trying {verb} less often under"),
            (0, "No difference is shown under"),
        )
        if (chosen := [each for each in attempts if each.direction == way])
    ]
    return Finding(" ".join(clauses), lead)


def _zeal(zealous: dict[str, list[Attempt]]) -> Finding:
    details = []
    for ending, attempts in zealous.items():
        for name, group in itertools.groupby(attempts, key=lambda each: each.name.partition(";")[0]):
            tried = list(group)
            shares = listing(f"{each.gap.a.value:.1%}" for each in tried)
            details.append(
                Finding(f"{shares}, against {tried[0].gap.b.value:.1%}.", f"{ending.title()}s under {name}:")
            )
    text = f"Here are the shares at a zeal of {listing(ZEALS)} pips, against players who do not try."
    return Finding(text, "Does it matter how hard they try?", details)


def _doubts(swept: simulate.Sweep, singly: simulate.Comparison) -> Iterator[Finding]:
    effects, tests = swept.effects, singly.differences
    readings = list(effects["reading"].unique())
    on_average = set(effects.loc[effects["conclusion"] == DIFFERS, "reading"])
    somewhere = set(effects.loc[effects["settings_changed"] > 0, "reading"]) - on_average
    details = []
    for agents, rows in tests.groupby("agents", sort=False):
        changed = rows.loc[rows["conclusion"] == DIFFERS, "ruleset"]
        names = dict.fromkeys(label.partition(":")[2].partition("=")[0] for label in changed)
        details.append(Finding(f"{listing(names)}.", f"Changed alone from the default, with {agents} play:"))
    groups = (
        ("On average over all variants, with random play:", [r for r in readings if r in on_average]),
        ("Only under some settings of the other readings:", [r for r in readings if r in somewhere]),
        (
            "Too little to matter, or not at all, with random play:",
            [r for r in readings if r not in on_average | somewhere],
        ),
    )
    shown = [Finding(f"{listing(names)}.", label) for label, names in groups if names]
    text = (
        "A doubt changes the game if some metric moves by more than chance, and may move by enough to matter."
    )
    yield Finding(text, "Which doubts change the game?", shown + details)


def _readings_table(ruleset: tablesdsl.Ruleset) -> Table:
    rows = [
        [name if option.value == reading.default else "", option.value, option.meaning, option.provenance]
        for name, reading in ruleset.readings.items()
        for option in reading.options
    ]
    caption = "The readings. The first value of each is the default."
    return Table("readings", caption, ["Reading", "Value", "Meaning", "Standing"], rows)


def _changes_table(singly: simulate.Comparison) -> Table | str:
    """Only the conclusions about endings and length; the CSV has the rest."""
    found = of_comparison.changes_with_agents(singly)
    if not isinstance(found, Table):
        return "No conclusion was shown to change with the players."
    rows = [
        row
        for row in found.rows
        if str(row[1]).startswith(("Ended by tie", "Ended by prime", "Turns a game"))
    ]
    caption = (
        "Conclusions about ties, primes and length that change with the players. The CSV has every test."
    )
    return Table("changes", caption, found.header, rows, found.right, data=lambda: singly.differences)
