"""What reports say of the players, and the report on a learnt one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from simulate._engine import PLAYER_SUFFIX
from simulate._reports.parts import named_or_counted
from simulate._stats import Summary, command
from tablesdsl._document import Block, Listing, Report, Table
from tablesdsl._text import counted

if TYPE_CHECKING:
    import pandas as pd

    from simulate._learning import LearntPlayer

Training: TypeAlias = Mapping[str, Any]  # a `LearntPlayer.to_dict()`

_SCORE = "{points:+.2f} ({low:+.2f} to {high:+.2f})"
_KINDS = {
    "random": "chooses each move by lot",
    "uniform": "chooses by lot among the results of its throw",
    "greedy": "takes the play that looks best at once, by a fixed reckoning of progress, blocks and risk",
    "expectimax": "tries greedy's five best plays against every next throw",
    "rollout": "tries greedy's five best plays in short trial games",
    "learnt": "is a neural network that learnt each variant by playing it against itself",
}
_ONE_SEED = (
    "The intervals leave out the luck of training. To include it, use several training seeds: learnt+seeds=5."
)
_SEVERAL_SEEDS = (
    "Where several training seeds take the games in turn, each interval covers both the dice and the spread"
    " between the seeds, by Student's t over the seeds. More seeds narrow it; more games may not."
)


def player_report(player: LearntPlayer, spec: str, agent: str, openings: pd.DataFrame | None) -> Report:
    """What `tablesdsl learn` prints. `spec` and `agent` name the variant and the player in a command."""
    report = Report(f"A player for {player.ruleset}")
    rows = [
        (f"{point['after']:,}", f"{point['points']:+.2f}", f"{point['low']:+.2f} to {point['high']:+.2f}")
        for point in player.to_dict()["curve"]
    ]
    header = ("Games learnt from", "Points a game against greedy", "95% interval")
    report.add("Strength", str(player), Table("curve", "The learning curve.", header, rows, range(3)))
    if openings is not None:
        report.add("Openings", _openings_table(openings))
    report.add(
        "Next",
        "To see how games between such players end, and what it is worth to begin:",
        Listing(command(["tablesdsl", "run", spec, "--agents", agent])),
    )
    return report


def players(pairs: Iterable[Sequence[str]], trainings: Sequence[Training] = ()) -> list[Block]:
    """For a report's method: who the players are, and how strong the learnt ones were measured to be."""
    named = dict.fromkeys(name for pair in pairs for name in pair)
    said = " ".join(f"The player {name} {_description(name)}." for name in named)
    blocks: list[Block] = [f"The players are programs, and every figure depends on them. {said}"]
    if trainings:
        seeds = {(t["fingerprint"], t["games"], t["seed"]) for t in trainings}
        has_several = len(seeds) > len({key[:2] for key in seeds})
        note = _SEVERAL_SEEDS if has_several else _ONE_SEED
        blocks += [f"{_strength(trainings)} {note}", _players_table(trainings)]
    return blocks


def players_of(summaries: Sequence[Summary]) -> list[Block]:
    return players((summary.agents for summary in summaries), trainings_of(summaries))


def trainings_of(summaries: Iterable[Summary]) -> list[Training]:
    every = (training for summary in summaries for training in summary.trainings)
    return list({training["digest"]: training for training in every}.values())


def player_warnings(trainings: Sequence[Training]) -> Iterator[str]:
    """For a first screen: the learnt players that cannot be taken for good ones."""
    if weak := [training for training in trainings if not training["beats_greedy"]]:
        which = named_or_counted(list(dict.fromkeys(training["ruleset"] for training in weak)))
        yield f"The learnt player of {which} is not shown to beat greedy: its games may not be good play."
    if improving := sum(training["still_improving"] for training in trainings):
        some = f"Of {len(trainings):,} learnt players, {improving:,} {'was' if improving == 1 else 'were'}"
        who = "The learnt player was" if len(trainings) == 1 else some
        yield f"{who} still improving when training stopped, so better players may play otherwise."


def play_warnings(summaries: Sequence[Summary]) -> Iterator[str]:
    """Those of `player_warnings`, and how to ask for better players, unless some played."""
    yield from player_warnings(trainings_of(summaries))
    kinds = {_parts(name)[0] for summary in summaries for name in summary.agents}
    if kinds <= {"random", "uniform", "greedy"}:
        yield "These players are weak. For good ones, use --agents learnt (about a minute a variant)."


def _parts(name: str) -> list[str]:
    """An agent's kind and its additions. The path of a saved player may have a plus sign too."""
    _, is_saved, additions = name.lower().rpartition(PLAYER_SUFFIX)
    return (f"learnt{additions}" if is_saved else name).split("+")


def _description(name: str) -> str:
    kind, *additions = _parts(name)
    if kind not in _KINDS:
        return "is a function of the user's own"
    said = [_KINDS[kind]]
    for addition in additions:
        if addition == "depth=2":
            said.append("it looks one throw ahead")
        elif "=" not in addition:
            ending, _, behind = addition.partition("@")
            said.append(f"it plays for the ending {ending.rstrip('?')}{' while it is behind' * bool(behind)}")
    return "; ".join(said)


def _strength(trainings: Sequence[Training]) -> str:
    scores = sorted(training["strength"]["points"] for training in trainings)
    if len(trainings) == 1:
        (training,) = trainings
        lead = f"After {counted(training['games'], 'game')} of training, the learnt player's"
        score = _SCORE.format(**training["strength"])
    else:
        lead = f"For the {len(trainings):,} learnt players, the"
        score = f"from {scores[0]:+.2f} to {scores[-1]:+.2f}"
    verdict = " ".join(player_warnings(trainings)) or "The second half of training brought no clear gain."
    return f"{lead} net score against greedy is {score} a game, where a plain win scores 1. {verdict}"


def _players_table(trainings: Sequence[Training]) -> Table:
    rows = [
        (
            training["ruleset"],
            training["seed"],
            f"{training['games']:,}",
            _SCORE.format(**training["strength"]),
            "yes" if training["beats_greedy"] else "NOT SHOWN",
            "yes" if training["still_improving"] else "no",
            training["digest"],
        )
        for training in trainings
    ]
    header = (
        *("Variant", "Training seed", "Games", "Net score against greedy"),
        *("Beats greedy", "Still improving", "Weights"),
    )
    note = "A player was still improving if it clearly beats itself as it was halfway through training."
    return Table("players", "The learnt players.", header, rows, (1, 2, 3), note)


def _openings_table(openings: pd.DataFrame) -> Table:
    rows = [
        (throw, play, f"{points:+.2f}", *(("", "") if math.isnan(loss) else (other, f"{loss:.3f}")))
        for throw, play, points, other, loss in openings.drop(columns="player").itertuples(index=False)
    ]
    note = (
        "Points are the network's estimate for the player who begins. Where the next best loses less than"
        " about 0.03, another training seed may well prefer it."
    )
    who = str(openings["player"].iloc[0]).title() if rows else "White"
    header = ("Throw", "Best play", "Points", "Next best", "Loses")
    caption = f"The first play when {who} begins, looking one throw ahead."
    return Table("openings", caption, header, rows, (2, 4), note)
