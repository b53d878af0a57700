"""Tavlej: what can be said of a game whose rules are lost?"""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from size import SEED, Size
from wording import listing, share_text

import simulate
import tablesdsl
from simulate.reporting import Figure, Finding, Findings, Link, Listing, Report, Table, add_method

TEN = [f"tavlej-{number}" for number in range(1, 11)]
EIGHTH = "tavlej-8"
BUDGET = 300
RECOVERY = Path(__file__).parents[1] / "benchmarks" / "recovery"
LIKE_TAVLEJ = "place and date"
TOPICS = {  # where a topic's name says too little
    "setup": "the start",
    "opening": "who begins",
    "dice": "doublets",
    "landing": "hitting and blocking",
    "bearing_off": "bearing off",
    "obligation": "the duty to play",
    "endings": "the ending",
}
LEVELS = {
    LIKE_TAVLEJ: "Only its place and date, as of Tavlej",
    "two topics": "Those, and two topics",
    "all other topics": "Those, and all other topics",
}
CONTRASTS = {
    "place alone": "Giving our model the place",
    "place, given the date": "Giving it the place as well as the date",
    "date alone": "Giving it the date",
    "date, given the place": "Giving it the date as well as the place",
    "the nearest donor, against the commonest rule": "Taking the nearest donor's rule for the commonest",
}


@dataclass(frozen=True)
class Results:
    """Our reconstruction, its best candidate played beside the published ones, and the method's test."""

    ours: simulate.Reconstruction
    at_random: simulate.Comparison
    greedy: simulate.Comparison
    accuracy: pd.DataFrame
    contrasts: pd.DataFrame

    @classmethod
    def of(cls, size: Size) -> Results:
        budget, count = (BUDGET, 10) if size.is_full else (6, 2)
        ours = simulate.reconstruct("tavlej", budget=budget, count=count, **size.options(1_000))
        games = [ours.candidates[0].ruleset, *(TEN if size.is_full else [TEN[4], EIGHTH])]
        accuracy = pd.read_csv(RECOVERY / "accuracy.csv")
        return cls(
            ours,
            simulate.compare(games, **size.options(10_000)),
            simulate.compare(games, agents="greedy", **size.options(1_000)),
            accuracy[accuracy["sources"] == "all"].set_index("known"),
            pd.read_csv(RECOVERY / "contrasts.csv").set_index("contrast"),
        )

    @property
    def best(self) -> simulate.Candidate:
        return self.ours.candidates[0]

    def differences(self, other: str) -> dict[str, tuple[str, str]]:
        """For each topic in which the two differ, the English of our rules and of the other game's."""
        ours, theirs = _by_topic(self.best.ruleset), _by_topic(other)
        pairs = {topic: (ours.get(topic, ""), theirs.get(topic, "")) for topic in self.best.borrowed}
        return {TOPICS.get(topic, topic): pair for topic, pair in pairs.items() if pair[0] != pair[1]}


def write(folder: Path, size: Size) -> None:
    results = Results.of(size)
    for generated in ("figures", "tables", "rulesets"):  # or files that the study no longer has would linger
        shutil.rmtree(folder / generated, ignore_errors=True)
    results.ours.write(folder / "rulesets")
    report_on(results).export(folder, every_format=False)
    more = {
        "chances": results.ours.prediction,
        "candidates": results.ours.table,
        "greedy": results.greedy.table,
    }
    for name, table in more.items():
        table.to_csv(
            folder / "tables" / f"{name}.csv", index=False, float_format="%.5g", encoding="utf-8-sig"
        )


def report_on(results: Results) -> Report:
    report = Report("Tavlej: what can be said of a game whose rules are lost?", "Russia, about 1500-1599")
    report.open_with(
        "Very little. The games that survive allow a guess at its rules, and about half of that guess will"
        " be wrong.",
        Findings(list(_answer(results))),
        Figure(
            "chances",
            "The chance that each rule of our best reconstruction, the first candidate, was Tavlej's.",
            lambda: simulate.plots.chances(results.ours),
        ),
    )
    report.add(
        "How often the method is right",
        "Each surviving game votes for its own rule. Its vote counts for more if its source attests the rule,"
        " and if it agrees with what is known of the lost game. To test this, each attested topic of each"
        " complete game was hidden, and the game's whole source and its variants were kept out of both the"
        " donors and the fit.",
        _recovery(results),
    )
    report.add(
        "Our best reconstruction",
        f"This is a conjecture, and none of its rules is attested for Tavlej. They are borrowed from"
        f" {listing(map(_described, results.best.donors))}."
        + "".join(
            f" Together they are the rules of {_described(name)}." for name in results.best.same_as[:1]
        ),
        *tablesdsl.explain(results.best.ruleset, short=True).blocks()[:-1],  # the last has Tavlej's sources
    )
    report.add(
        "Beside Ludii's Tavlej 8",
        "The Digital Ludeme Project's eighth reconstruction joins the route and moves of Swedish tables to"
        " the start of Persian nard. That start assumes that the sides meet head on. Here they chase each"
        " other, and so Black has further to go.",
        _beside_the_eighth(results),
    )
    report.add("How they play", *_play(results))
    report.add("Does distance predict anything?", *_distance(results))
    report.add("Limits", Findings(_LIMITS))
    add_method(
        report,
        [],
        f"We examined {results.ours.to_dict()['budget']} combinations of the donors' rules, the likeliest"
        " first. A random player takes any legal play; a greedy one takes the play that leaves it the best"
        f" position, without looking ahead. Intervals are 95%, and the seed is {SEED}.",
        Link("The model and its test", "../../docs/reconstruction.md"),
        Link("Our candidates, and one ruleset with all the likely answers as readings", "rulesets"),
        Link("The chance of every answer to every topic (CSV)", "tables/chances.csv"),
        Link("Our candidates' donors, scores and play (CSV)", "tables/candidates.csv"),
        Link("The games of greedy players (CSV)", "tables/greedy.csv"),
        Listing("python reports/build.py tavlej"),
    )
    return report


_LIMITS = (
    "Every chance supposes that Tavlej was a tables game. The word can also mean a game board, or draughts.",
    "A chance says how often such a guess was right for games that survive. They are no fair sample: many"
    " come from a few western books, and none is a Russian game of that time.",
    "The chance of the whole reconstruction is a product of those of its topics, each given those before"
    " it. Only the chances of single topics have been tested.",
    "Ludii's ranking also uses a score of cultural closeness, which we have for Tavlej alone and so could not"
    " test.",
    "The rulesets, our transcriptions of Ludii's ten among them, are model-written from the cited sources."
    " No historian has yet reviewed them.",
)


def _answer(results: Results) -> Iterator[Finding]:
    tested, best = results.accuracy.loc[LIKE_TAVLEJ], results.best
    yield Finding(
        "It was played with dice, and a church council banned it in 1551. No board, piece or rule is"
        " recorded, and only its name suggests that it was a tables game.",
        "What is known.",
    )
    yield Finding(
        f"Given only the place and date of a known game, it names a hidden rule rightly {tested['model']:.0%}"
        f" of the time. Always naming the commonest rule gets {tested['commonest']:.0%}.",
        "How far to trust the method.",
    )
    topic, removed = next(iter(results.ours.worth_knowing.items()))
    yield Finding(
        f"It is present-day backgammon, but for {listing(results.differences('backgammon'))}. The chance that"
        f" all {len(best.borrowed)} of its topics are right is about 1 in"
        f" {float(f'{1 / best.chance:.2g}'):,.0f}. Evidence on {TOPICS.get(topic, topic)} would narrow the"
        f" doubt most: by about {removed:.0%}.",
        "Our best reconstruction.",
    )
    published = results.at_random.summaries[1:]
    yield Finding(
        f"Of the {len(published)} that the Digital Ludeme Project made with its program Ludii,"
        f" {sum(not run.playable for run in published)} are decided by their set-up or seldom end. Tavlej 8"
        f" can be played, and differs from ours in {len(results.differences(EIGHTH))} topics.",
        "Ludii's reconstructions.",
    )
    nearest = f"The nearest game has the true rule {tested['nearest']:.0%} of the time"
    yield Finding(f"{_verdict_on_distance(results)} {nearest}.", "Distance, on which Ludii's ranking rests.")


def _described(name: str) -> str:
    game = tablesdsl.ruleset(name)
    return f"{game.title} ({game.place.name if game.place else 'place unknown'}, {game.date})"


def _verdict_on_distance(results: Results) -> str:
    helps = results.contrasts.loc[["place alone", "place, given the date"], "gain.low"].max() > 0
    return "It helps a little." if helps else "We find no sign that it predicts anything."


def _recovery(results: Results) -> Table:
    tested = results.accuracy.loc[list(LEVELS)]
    rows = [
        [LEVELS[str(known)], *(f"{row[name]:.0%}" for name in ("stated", "model", "commonest")), _gain(row)]
        for known, row in tested.iterrows()
    ]
    first = tested.iloc[0]
    return Table(
        "recovery",
        f"How often the first answer was right, for {first['cases']} topics of {first['games']} games.",
        ["Known of the game", "Chance stated", "Right", "The commonest rule", "Gain, in percentage points"],
        rows,
        range(1, 5),
        f"In {1 - first['on_offer']:.0%} of the cases no donor had the true rule.",
        tested.reset_index,
    )


def _gain(row: Any) -> str:
    gain, low, high = (f"{100 * row[name]:+.1f}" for name in ("gain", "gain.low", "gain.high"))
    return f"{gain} ({low} to {high})"


def _by_topic(ruleset: tablesdsl.Ruleset | str) -> dict[str, str]:
    rules: Any = tablesdsl.explain(ruleset).to_dict()["rules"]
    return dict(pd.DataFrame(rules).groupby("topic")["text"].agg(" ".join).items())  # type: ignore[arg-type]


def _beside_the_eighth(results: Results) -> Table:
    rows = [[topic.capitalize(), *pair] for topic, pair in results.differences(EIGHTH).items()]
    caption = "The topics in which the two differ. In all others Tavlej 8 is played as above."
    return Table("tavlej-8", caption, ["Topic", "Ours", "Tavlej 8"], rows)


def _play(results: Results) -> Iterator[str | Table]:
    runs, better = results.at_random.summaries, results.greedy.summaries
    scores = {run.ruleset: tablesdsl.ruleset(run.ruleset).published["combined"] for run in runs[1:]}
    bad, good = (
        [scores[run.ruleset] for run in runs[1:] if run.playable == is_it] for is_it in (False, True)
    )
    changed = [run.ruleset for run, other in zip(runs, better, strict=True) if run.playable != other.playable]
    yield (
        f"Ludii's score takes no account of play. It is {min(bad):.3f} to {max(bad):.3f} for the"
        f" reconstructions with a serious fault, and {min(good):.3f} to {max(good):.3f} for the rest. With"
        f" greedy players for random ones, that division changes for {listing(changed) or 'none of them'}."
    )
    rows = [
        [
            run.ruleset if run.ruleset in scores else "Ours",
            f"{scores[run.ruleset]:.3f}" if run.ruleset in scores else "",
            f"{run['completion'].value:.0%}",
            share_text(run["white_share"]),
            "; ".join(dict.fromkeys(verdict.title for verdict in run.verdicts if verdict.serious)),
        ]
        for run in runs
    ]
    header = [
        "Reconstruction",
        "Ludii's score",
        "Games with a winner",
        "White's share of wins",
        "Serious faults",
    ]
    caption = f"Random play, {runs[0].games:,} games each."
    yield Table("random", caption, header, rows, (1, 2, 3), data=lambda: results.at_random.table)


def _distance(results: Results) -> Iterator[str | Table]:
    weights = results.ours.to_dict()["fitted_weights"]
    yield (
        f"{_verdict_on_distance(results)} Half of Ludii's score for Tavlej is the distance of its donors. Our"
        " model is free to use distance too. Fitted to the whole library, it multiplies the vote of a donor"
        f" 2,700 km away by {10 ** weights['km']:.2f}, and that of one 900 years away by"
        f" {10 ** weights['years']:.2f}, against a donor of the same place and time."
    )
    rows = [[words, _gain(results.contrasts.loc[name])] for name, words in CONTRASTS.items()]
    yield Table(
        "distance",
        "What place and date are worth, when no rule of a game is known.",
        ["Change", "First answers right, in percentage points"],
        rows,
        (1,),
        data=results.contrasts.reset_index,
    )
