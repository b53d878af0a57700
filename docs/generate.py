"""Writes the parts of the manual that come from the rulesets: `python docs/generate.py`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from simulate._engine import options as setting
from simulate._evidence import survey
from simulate._runs import matches
from simulate._studies import design
from tablesdsl import Ruleset, _limits, parse, ruleset
from tablesdsl._checks import variants
from tablesdsl._game.loading import library
from tablesdsl._ir import clauses as c
from tablesdsl._ir.rules import TOPICS, Rule, Rules
from tablesdsl._locations import shipped
from tablesdsl._resolve.library import standard
from tablesdsl._resolve.lineage import declared_name
from tablesdsl._syntax.tree import Node, parts_of, text_of

DOCS = Path(__file__).parent
PAGES = ("games.md", "standard-rules.md", "limits.md")
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def current(page: str) -> str:
    """The page as it should be."""
    parts = {
        "games": _games,
        "differences": _differences,
        "readings": _readings,
        "stalls": _stalls,
        "file_limits": _file_limits,
        "game_limits": _game_limits,
        "run_limits": _run_limits,
        "rules": _standard_rules,
        "definitions": _standard_definitions,
        "frames": _frames,
    }
    text = (DOCS / page).read_text(encoding="utf-8")
    return _GENERATED.sub(lambda found: found[1] + parts[found[2]]() + found[3], text)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def _code(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


# ---- games.md


def _games() -> str:
    rows = [
        (
            f"[`{game.name}`](../rulesets/{game.name}.tables)",
            game.title,
            game.place,
            game.date,
            game.state,
            f"{game.variants:,}" if game.playable else f"unknown: {_holes(game)}",
        )
        for game in library()
    ]
    return _table(("Name", "Game", "Place", "Date", "State", "Variants"), rows)


def _holes(game: Ruleset) -> str:
    return "every topic" if len(game.holes) == len(TOPICS) - 1 else ", ".join(game.holes)


def _differences() -> str:
    """For each topic, the games grouped by the rules that they have in it."""
    games = {game.name: game.game()._rules for game in library() if game.playable}
    sections = []
    for topic in TOPICS:
        groups: dict[str, list[str]] = defaultdict(list)
        for name, rules in games.items():
            is_rotation = bool(rules.all(c.SeriesRotation))
            if topic == "series" and not any(rule.topic == topic for rule in rules.rules):
                continue
            if topic == "series" or not is_rotation:
                groups[_topic_summary(rules, topic)].append(name)
        rows = [(summary, ", ".join(names)) for summary, names in sorted(groups.items(), key=_commonest)]
        sections.append(f"### {topic.replace('_', ' ').capitalize()}\n\n{_table(('Rules', 'Games'), rows)}")
    return "\n".join(sections)


def _commonest(group: tuple[str, list[str]]) -> tuple[int, str]:
    return -len(group[1]), group[0]


def _topic_summary(rules: Rules, topic: str) -> str:
    said = {rule.name: _rule_summary(rule, rules) for rule in rules.rules if rule.topic == topic}
    for fact in ("route", "start"):
        if white := said.pop(f"white_{fact}", None):
            black = said.pop(f"black_{fact}")
            said[fact] = f"each {white}" if white == black else f"White {white}; Black {black}"
    return (
        "; ".join(sorted(said.values(), key=lambda text: (text.startswith("`"), text[0].isdigit()))) or "none"
    )


def _rule_summary(rule: Rule, rules: Rules) -> str:
    match rule.clauses:
        case [c.Points(count=count)]:
            return f"{count} points"
        case [c.PieceCount(count=count)]:
            return f"{count} pieces"
        case [c.Dice(count=count)]:
            return f"{count} dice"
        case [c.Route(points=points)]:
            return _runs(points)
        case [c.Setup(colour=colour, piles=piles)]:
            slots = rules.board.slot_of[c.COLOURS.index(colour)]
            held: dict[int | str, int] = defaultdict(int)
            for pile in sorted(piles, key=lambda pile: slots[pile.place]):
                held[pile.place if isinstance(pile.place, str) else slots[pile.place]] += pile.count
            return ", ".join(f"{n} {'in' if isinstance(at, str) else 'on'} {at}" for at, n in held.items())
        case [c.Opening(first=first, play=play)]:
            return f"{first.capitalize()} begins" if first else f"throw-off ({play})"
        case [c.SeriesTarget(points=total)]:
            return f"match to {total}"
        case [c.SeriesRotation(games=names)]:
            return f"rotation of {', '.join(names)}"
    return f"`{rule.name}`"


def _runs(points: Sequence[int]) -> str:
    runs = [[points[0]]]
    for point in points[1:]:
        if abs(point - runs[-1][-1]) == 1:
            runs[-1].append(point)
        else:
            runs.append([point])
    return ", ".join(f"{run[0]}..{run[-1]}" for run in runs)


def _choices(game: Ruleset) -> str:
    return "; ".join(f"`{name}`: {', '.join(reading.values)}" for name, reading in game.readings.items())


def _readings() -> str:
    return _table(("Game", "Readings"), [(game.name, _choices(game)) for game in library() if game.readings])


def _stalls() -> str:
    rows = [
        (game.name, choice.span.text if choice else "always", reason.text)
        for game in library()
        for choice, reason in (statement.parts for statement in game._document.all("stalls"))
    ]
    return _table(("Game", "When", "Why"), rows)


# ---- limits.md


def _limit_table(*rows: tuple[str, int]) -> str:
    return _table(("What", "At most"), [(what, f"{most:,}") for what, most in rows])


def _file_limits() -> str:
    return _limit_table(
        ("Bytes in a ruleset or a dossier", _limits.FILE_BYTES),
        ("Characters in a name or a number", _limits.WORD),
        (
            "Depth of nesting, also with definitions written out; each `and` of a chain counts",
            _limits.NESTING,
        ),
        ("Depth of files that build on each other, and of a dossier's tests", _limits.BORROWING_DEPTH),
        ("Borrowings in all, counting those that the donors make", _limits.BORROWINGS),
        ("Readings in one file", _limits.READINGS),
        ("Options of one reading", _limits.OPTIONS),
        ("Topics and items that one variant meets; parts of one test in a dossier", _limits.ITEMS),
        ("Faults, and warnings, reported in one pass", _limits.FAULTS),
        ("Variants that `check` tries; it warns if there are more to try", variants.MOST_VARIANTS),
    )


def _game_limits() -> str:
    return _limit_table(
        ("Points, with one that a route passes twice counted twice", _limits.POINTS),
        ("Those points with the bar, the hand, off and, if it is used, out of the game", _limits.SLOTS),
        ("Pieces a side", _limits.PIECES),
        ("Dice", _limits.DICE),
        ("The highest face of a die", _limits.FACE),
        ("Ways in which the dice can fall", _limits.THROWS),
        ("Rules in force", _limits.RULES),
        ("`move` clauses", _limits.MOVE_RULES),
        ("Counters and flags", _limits.COUNTERS),
        ("A number in the text, the value of a counter, a score", _limits.NUMBER),
        ("The value that a calculation could reach", _limits.ARITHMETIC),
        ("States of a piece, with `free`", _limits.PIECE_STATES),
        ("Labels for numbers", _limits.LABELS),
        ("Parts of all the rules, with definitions written out", _limits.EXPRESSION_SIZE),
        ("Steps to work out one clause, with `any`, `all` and loops multiplied out", _limits.EXPRESSION_COST),
        ("A number to play, and how many one throw may give", _limits.TOKEN),
        ("Different numbers from one throw", _limits.TOKEN_KINDS),
        ("Plays of one throw that `Game.plays` lists", _limits.PLAYS),
        ("Positions searched for the plays of one throw", _limits.SEARCH_STATES),
    )


def _run_limits() -> str:
    return _limit_table(
        ("Games in a run", setting.MOST_GAMES),
        ("The turn limit", setting.MOST_TURNS),
        ("Games in one match, which then stops as at the turn limit", matches.MOST_GAMES),
        (
            "Variants that a sweep plays unasked; past this it plays a sample, and says so",
            design.MOST_UNASKED,
        ),
        ("Variants in a sweep", design.MOST_VARIANTS),
        ("Variants that `evidence` judges", survey.MOST_VARIANTS),
    )


# ---- standard-rules.md


def _call(statement: Node) -> str:
    name = declared_name(statement).text
    parameters = () if statement.kind == "counter" else parts_of(statement.parts[1])
    return f"{name}({', '.join(word.text for word in parameters)})" if parameters else name


def _standard_rules() -> str:
    plain = parse("extends standard").game()._rules.names
    by_file = defaultdict(list)
    for rule in standard().all("rule", "ending"):
        row = f"`{_call(rule)}`" + " ✓" * (rule.parts[0].text in plain), text_of(rule.parts[2])
        by_file[Path(rule.span.source.path).stem.replace("-", "_")].append(row)
    in_order = sorted(by_file, key=lambda name: (*TOPICS, name).index(name))
    return "\n".join(
        f"## {name.replace('_', ' ').capitalize()}\n\n{_table(('Rule', 'Meaning'), by_file[name])}"
        for name in in_order
    )


def _standard_definitions() -> str:
    rows = [(f"`{_call(named)}`", named.parts[2].text) for named in standard().all("define", "region")]
    states = _code(state.parts[0].text for state in standard().all("piece_state"))
    counters = _code(map(_call, standard().all("counter")))
    rest = f"The states of pieces are {states}. The rules keep these counters and flags: {counters}."
    return f"{_table(('Name', 'Meaning'), rows)}\n{rest}\n"


def _frames() -> str:
    rows = []
    for path in sorted((shipped("rulesets") / "frames").glob("*.tables")):
        document = ruleset(path)._document
        own = [
            node for statement in document.statements for node in statement.walk() if node.kind == "reading"
        ]
        title, parent = text_of(document.word("library")), text_of(document.word("extends"))
        parents, readings = _code(filter(None, [parent])), _code(node.parts[1].text for node in own)
        rows.append((f"`{path.stem}`", title, parents, readings))
    return _table(("Frame", "Holds", "Extends", "Its own readings"), rows)


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(current(name), encoding="utf-8")
