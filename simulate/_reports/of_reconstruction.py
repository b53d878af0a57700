"""The report on a reconstruction. It opens with the best candidate, and how little it is worth."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from simulate._reconstruction import (
    FINISHED,
    FURTHEST_KM,
    LONGEST_YEARS,
    MAIN_TOPICS,
    SCREENING_GAMES,
    Candidate,
    Fragment,
    RuleContents,
    chance_text,
    ranking,
    topics_text,
)
from simulate._reports import method, parts, reconstruction_tables as tables
from simulate._reports.of_players import player_warnings, players_of, trainings_of
from simulate._runs import spec_of
from simulate._stats import command, limit_flags, percent
from tablesdsl._document import Block, Finding, Findings, Listing, Report
from tablesdsl._english import HEADINGS, claim_finding, plain
from tablesdsl._game import label_of
from tablesdsl._syntax import coloured_html
from tablesdsl._text import counted, listing

if TYPE_CHECKING:
    from simulate._reconstruction import Reconstruction

_FACTS = {
    "equipment": "the board and the numbers of pieces and dice",
    "routes": "which way the pieces travelled",
    "setup": "where the pieces started",
    "opening": "who began",
    "dice": "what a throw gave (doublets above all)",
    "movement": "how the pieces moved",
    "landing": "what happened when pieces met (the rules of landing)",
    "entry": "how hit pieces came back",
    "bearing_off": "how pieces were borne off",
    "obligation": "how much of a throw had to be played",
    "endings": "how the game was won",
    "series": "how games made up a match",
}
_FORMULAS = (
    f"Geographical: 1 - km/{FURTHEST_KM:,}, by the great circle between the two places given.",
    f"Temporal: 1 - years/{LONGEST_YEARS:,}, by the gap between the two spans of dates, which is 0 if they"
    " overlap.",
    "Conceptual: of the attested rules and testable claims that are known for the donor too, the share that"
    " agree.",
    "Cultural: the figure supplied for the donor.",
    "Support: of the sources that have a say in the topic, the share that give this answer.",
    "Parsimony: 1 - (donors - 1)/(topics borrowed).",
)


def build(result: Reconstruction) -> Report:
    fragment, first = result.problem.fragment, result.summaries[0]
    played = f"{counted(first.games, 'game')} each of {first.recipe.players} play"
    report = Report(
        f"{fragment.ruleset.title}: {counted(len(result.candidates), 'conjecture')}",
        f"{played}, {method.conditions(first, result.screen.options.seed)}",
    )
    warnings = *result.warnings, _amiss(result), *player_warnings(trainings_of(result.summaries))
    report.open_with(*_answer(result), parts.warnings(*warnings))
    report.add("How little is attested", *_attested(fragment))
    report.add("The candidates", *_candidates(result))
    report.add("How they play", *_play(result))
    if not result.problem.by_chance:
        report.add("How far the order moves", *_order(result))
    report.add("Every answer, with its chance and its sources", *_support(result))
    report.add("The funnel", tables.funnel(result), tables.losses(result), _coverage(result))
    if result.published:
        report.add(
            "Beside the earlier reconstructions",
            *_earlier(result),
            tables.verdicts_beside(result),
            tables.play("play of all", "How they all play.", (*result.candidates, *result.published)),
        )
    report.add("The donors", *_donors(result), tables.donors(result))
    report.add(method.METHOD, *_method(result), method.versions())
    files = (fragment.ruleset, *(candidate.ruleset for candidate in result.candidates))
    report.add(
        method.RULESETS,
        *(Listing(file.text, "tables", f"{file.name}.tables", coloured_html) for file in files),
    )
    return report


def _answer(result: Reconstruction) -> Iterator[Block]:
    fragment, best, by_chance = result.problem.fragment, result.candidates[0], result.problem.by_chance
    holes, title = fragment.holes, fragment.ruleset.title
    rules = counted(len(fragment.attested), "rule") if fragment.attested else "no rule"
    unknown = f"{len(holes)} topics" if holes[3:] else topics_text(holes)
    sentences = [
        f"The sources give {rules} of {title}, and leave {unknown} unknown.",
        f"The {'likeliest' if by_chance else 'best scored'} reconstruction, {best.name}, borrows from"
        f" {listing(best.donors)}"
        + f", and so comes out the same as {listing(best.same_as)}" * bool(best.same_as)
        + ".",
    ]
    if by_chance:
        yield " ".join([*sentences, *_worth(result)])
        yield parts.plot("chances", "How the chances divide, for each unknown topic.", result)
        yield tables.likeliest(result)
    else:
        yield " ".join(
            [*sentences, "The scores are no probabilities: leave out --weights to rank by chance."]
        )
        yield tables.ranked(result)
    yield _files(result)


def _worth(result: Reconstruction) -> Iterator[str]:
    problem, best = result.problem, result.candidates[0]
    chances = [
        forecast.chance_of(loan.donor)
        for forecast, loan, hole in zip(problem.predictor.forecasts, best.loans, problem.holes, strict=True)
        if not hole.pinned
    ]
    if len(chances) == 1:
        yield f"The chance that it is right is {chance_text(best.chance)}."
    elif chances:
        yield (
            f"Expect about {sum(chances):.0f} of its {len(chances)} guesses to be right; the chance that all"
            f" are is {chance_text(best.chance)}."
        )
        topic, removed = next(iter(result.worth_knowing.items()))
        yield f"To learn {_FACTS[topic]} would narrow the doubt most, by about {removed:.0%}."


def _files(result: Reconstruction) -> str:
    first, *others = result.candidates
    if not first.path:
        return "To play or compare the candidates, write them to a folder with --out DIR."
    written = f"Written to {first.path}" + f", with {counted(len(others), 'other candidate')}" * bool(others)
    doubts = f" The likely answers are the readings of {result.doubts_path}." * bool(result.doubts_path)
    return f"{written}.{doubts}"


def _amiss(result: Reconstruction) -> Finding | None:
    numbers: dict[str, list[str]] = {}
    for number, candidate in enumerate(result.candidates, 1):
        for mark in filter(None, candidate.marks.split("; ")):
            numbers.setdefault(mark, []).append(str(number))
    marks = "; ".join(
        f"{mark} (no{'s' * bool(some[1:])}. {', '.join(some)})" for mark, some in numbers.items()
    )
    return Finding(f"{marks}.", "Kept, though with faults in play:") if marks else None


def _attested(fragment: Fragment) -> Iterator[Block]:
    ruleset, contents, dossier = fragment.ruleset, fragment.contents, fragment.dossier
    where = ", ".join(str(part) for part in (ruleset.place or fragment.place, fragment.date) if part)
    rules = counted(len(fragment.attested), "rule") if fragment.attested else "no rule of play"
    yield " ".join([f"{where}." * bool(where), f"The sources give {rules}.", *ruleset.notes]).strip()
    yield f"Unknown: {topics_text(fragment.holes)}. All that follows about these is conjecture."
    if dossier and dossier.claims:
        yield Findings([claim_finding(claim) for claim in dossier.claims.values()])
    topics = dict.fromkeys(rule.topic for rule in contents.rules)
    if topics:
        yield "Every candidate keeps these rules:"
        yield Findings([_kept(contents, topic) for topic in topics])


def _kept(contents: RuleContents, topic: str) -> Finding:
    sourced = {rule.sourced for rule in contents.topic(topic)}
    standing = "" if sourced == {True} else " (partly assumed)" if True in sourced else " (assumed)"
    return Finding(contents.english(contents.topic(topic)), f"{HEADINGS[topic]}{standing}:")


def _coverage(result: Reconstruction) -> str:
    examined, space = result.left("examined"), result.left("merged")
    if examined == space:
        return "Every combination of different answers was examined."
    share = f"{percent(examined / space)}%" if space < 1_000 * examined else f"one in {space // examined:,}"
    return (
        f"The search examined {examined:,} of the {space:,} combinations of different answers: {share}. It"
        " went best first, so these are no fair sample, and the later counts say nothing of the rest."
    )


def _donors(result: Reconstruction) -> Iterator[Block]:
    nearness = result.problem.scorer.nearness
    works = len({donor.work for donor in nearness})
    yield f"{counted(len(nearness), 'game')} could lend rules, from {counted(works, 'source')}."
    if any(donor.place and donor.date for donor in nearness):
        yield parts.plot("donors", "The donors by place and date. Those of the candidates are named.", result)


def _candidates(result: Reconstruction) -> Iterator[Block]:
    first, *others = result.candidates
    if others and result.least_gap < ranking.APART:
        gap = result.least_gap
        alike = "played the very same games" if gap < 0 else f"differ in {counted(gap, 'main topic')}"
        yield f"Too few candidates lie far apart: the two closest of these {alike}."
    yield Findings([_described(candidate, first) for candidate in result.candidates])
    yield tables.scores(result)
    yield from tables.topics(result)


def _described(candidate: Candidate, first: Candidate) -> Finding:
    """The first in full, and the others by what sets them apart from it."""
    pairs = zip(candidate.loans, first.loans, strict=True)
    shown = [own.answer for own, other in pairs if candidate is first or own.answer is not other.answer]
    text = f"from {listing(candidate.donors)}, chance {chance_text(candidate.chance)}."
    text += f" These are the very rules of {listing(candidate.same_as)}." if candidate.same_as else ""
    text += "" if candidate is first else " Unlike the first:"
    details = [Finding(answer.gist, f"{plain(answer.topic)}:") for answer in shown]
    return Finding(text, f"{candidate.name}:", details)


def _play(result: Reconstruction) -> Iterator[Block]:
    yield "A lopsided game is shown as such, and is dropped only on request: people did play unfair games."
    yield tables.play("play", "How the candidates play.", result.candidates)
    yield parts.verdicts_by_kind(result.summaries)
    yield parts.plot("lengths", parts.LENGTHS, result.summaries)


def _order(result: Reconstruction) -> Iterator[Block]:
    scorer = result.problem.scorer
    leaders = sum(candidate.standing.best == 1 for candidate in result.candidates)
    yield (
        "The weights are arbitrary. Each was left out, kept and doubled, in all"
        f" {len(ranking.weightings(scorer)):,} ways. Of those that give any order,"
        f" {result.candidates[0].standing.places[0]:.0%} put the first candidate first, and {leaders} of"
        f" the {len(result.candidates)} come first under at least one. The candidates and their donors are"
        " held fixed here; other weights would also lead the search to other candidates."
    )
    yield parts.plot("places", "The share of those weightings that give each candidate each place.", result)
    yield tables.without_each_score(result)


def _support(result: Reconstruction) -> Iterator[Block]:
    yield (
        "All the games of one source are one voice. A source has a say only where at least one of the"
        " answer's rules is attested in it or interpreted from it, or where its game has no use for the"
        " topic: what the donor's own file assumes is no support. A source with several games may give"
        " several answers."
    )
    yield from (tables.support(result, hole) for hole in result.problem.holes)


def _earlier(result: Reconstruction) -> Iterator[Block]:
    faulty = [entry for entry in result.published if entry.fault]
    yield (
        f"The library has {counted(len(result.published), 'other reconstruction')} of this game. Put to the"
        f" same tests, {len(faulty) or 'none'} would be dropped."
    )
    if faulty:
        yield Findings([Finding(f"{entry.fault}.", f"{entry.name}:") for entry in faulty])
    yield tables.earlier_scores(result)


def _method(result: Reconstruction) -> Iterator[Block]:
    problem = result.problem
    if problem.by_chance:
        yield _model(result)
    weights = listing(f"{name} {weight:.3g}" for name, weight in problem.scorer.weights.items())
    yield (
        "Each unknown topic is borrowed whole from one donor, under that donor's default readings unless"
        " others were named. Conjectures are never donors. Of the donors that give an answer, those are"
        " credited that make the combined score highest. Every score but parsimony is a mean over the"
        " borrowed topics:"
    )
    yield Findings(_FORMULAS)
    yield (
        f"The combined score is their weighted mean, with the weights {weights}. It is not a probability, and"
        f" {'plays no part in' if problem.by_chance else 'only gives'} the order of the candidates. In it, a"
        " donor's blank score stands at the donors' median."
        + f" Cultural figures: {problem.cultural_credit}."
        * bool(problem.cultural_credit)
    )
    finishing = f"the whole 95% interval of the games that finish lies above {FINISHED:.0%}"
    tests = (
        f"It is dropped if most games never end, or under a tenth have a winner. Those for which {finishing}"
        " are chosen before any other."
        if problem.by_chance
        else f"It is playable if {finishing}, a tenth have a winner, and the players have real choices."
    )
    yield (
        f"Each candidate was screened on {SCREENING_GAMES} random games, or on fewer once it could no longer"
        f" pass. {tests} The chosen were then played on fresh dice. They differ from each other, where that"
        f" can be had, in at least {ranking.APART} of {topics_text(MAIN_TOPICS)}."
    )
    yield from players_of(result.summaries)
    yield method.INTERVALS
    yield method.runs_table([entry.summary for entry in (*result.candidates, *result.published)])
    yield Findings([Finding("To repeat this:", command=_command(result))])


def _model(result: Reconstruction) -> str:
    fit = result.problem.predictor.fit
    weights = listing(f"{plain(name)} {weight:+.2f}" for name, weight in fit.weights.items())
    return (
        "Each donor votes for its own answer. Its vote is weighed by whether its source attests that answer,"
        " by its agreement with what is known, and by its distance in time and space. The weights were fitted"
        f" by hiding {counted(fit.cases, 'attested topic')} of the donors from all games of the same source:"
        f" {weights}. A chance says how often such answers were right for games that survive, which are no"
        " fair sample of those that were played. For a candidate's chance the topics are filled in turn, each"
        " as evidence for the next, and their chances multiplied."
    )


def _command(result: Reconstruction) -> str:
    fragment, first = result.problem.fragment, result.summaries[0]
    spec = spec_of(fragment.ruleset, label_of(fragment.ruleset, fragment.readings))
    words = ["tablesdsl", "reconstruct", spec]
    for name, given in result.options.items():
        words += [word for value in _values(given) for word in (f"--{name.replace('_', '-')}", value)]
    words += ["--games", str(first.games), "--agents", ",".join(dict.fromkeys(first.agents))]
    options = result.screen.options
    return command([*words, "--seed", str(options.seed), *limit_flags(None, options.turn_limit)])


def _values(given: Any) -> list[str]:
    if isinstance(given, dict):
        return [f"{name}={value}" for name, value in given.items()]
    values = given if isinstance(given, list | tuple) else [given]
    return [str(value) for value in values if value is not None]
