"""What a rule book has besides the rules: what holds in every game, the words it uses, and boards."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from tablesdsl._diagrams import Scene, board_scene, draw_svg, draw_text, route_scene, start_scene
from tablesdsl._document import Diagram, without_controls
from tablesdsl._english.words import plain
from tablesdsl._ir import TOPICS, Rule, Rules, clauses as c, duty_outlasts_win, expressions as x
from tablesdsl._lower import SUPPOSED_STEPS, KnownRules, has_equipment
from tablesdsl._text import listing

PROGRESS = "progress"
HEADINGS = {
    "equipment": "Equipment",
    "routes": "Routes",
    "setup": "Setting up",
    "opening": "Who begins",
    "dice": "The throw",
    "movement": "Moving",
    "landing": "Landing",
    "entry": "Entering",
    "bearing_off": "Bearing off",
    "obligation": "How much must be played",
    "endings": "The end of the game",
    "series": "Matches",
    PROGRESS: "For agents and statistics only",
}
MARKS = (
    "Each rule is marked with its standing, and with the claims of the source on which it rests: attested "
    "by the source, interpreted from it, borrowed from another game, or assumed."
)
_SECOND_PASS = (
    "A route passes some points twice, so a player must remember which step each piece has reached. Pieces "
    "on one point meet there, whichever way they are going."
)
_SHARED_PILES = (
    "Unless a rule says otherwise, a piece may land on any number of enemy pieces, and they share the point."
)
_DUTY_TO_THE_END = (
    "What follows holds to the very end: a move that would win at once is not allowed if it leaves more of "
    "the throw unplayed than another play does."
)


def what_is_known(topics: Collection[str], holes: Collection[str], known: KnownRules) -> str:
    groups = {
        "Known": [topic for topic in TOPICS if topic in topics and topic not in holes],
        "Partly known": [topic for topic in TOPICS if topic in topics and topic in holes],
        "Unknown": [topic for topic in TOPICS if topic not in topics and topic in holes],
    }
    sentences = ["Too little is known of this game to play it."]
    sentences += [
        f"{name}: {listing(HEADINGS[t].lower() for t in group)}." for name, group in groups.items() if group
    ]
    if not known.has_routes and any(not entry.is_fact for entry in known.context.variant.entries):
        steps = known.context.board.steps if known.has("board") else SUPPOSED_STEPS
        sentences.append(
            f"Where a rule counts from the end of the route, a route of {steps} steps is supposed."
        )
    return " ".join(sentences)


def of_topic(topic: str, known: KnownRules) -> list[str]:
    """The sentences that go before a topic's rules."""
    rules, variant = known.rules, known.context.variant
    is_whole = not variant.holes and has_equipment(variant.entries)  # a library may just lack a fact
    match topic:
        case "equipment" if is_whole:
            return ["There are two players, White and Black.", *_holdings(rules), *_states(rules)]
        case "routes" if known.has_routes:
            return [
                "Points are numbered alike for both players. Steps are counted along a player's own route, "
                "from its first point, which is that player's step 1.",
                *[_SECOND_PASS]
                * any(len(set(route.points)) < len(route.points) for route in rules.all(c.Route)),
                *["No piece travels along the board in this game."] * (is_whole and not _travels(rules)),
            ]
        case "opening" if is_whole and not rules.all(c.Opening):
            return ["No rule says who begins, so White does."]
        case "dice" if topic not in variant.holes and rules.all(c.MoveRule):
            return [
                "The players take turns, and a turn is one throw of the dice with its play. Unless a rule "
                "says otherwise: each die gives one number; each number is spent on one move, in any order, "
                "by the same piece or another; the player must go on while any number can be played; and "
                "the rest are lost. A move is legal only if some rule gives it and none forbids it."
            ]
        case "landing" if is_whole and _travels(rules) and not _sides_meet(rules):
            return ["No point is closed and nothing is hit: pieces of both sides may share a point."]
        case "landing" if is_whole and _travels(rules) and _shares_piles(rules):
            return [_SHARED_PILES]
        case "entry" if is_whole:
            return _stranded(rules)
        case "obligation" if is_whole and duty_outlasts_win(rules):
            return [_DUTY_TO_THE_END]
        case "endings" if rules.all(c.Ending):
            return _endings(rules)
    return []


def board_diagram(scene: Scene, caption: str) -> Diagram:
    return Diagram(draw_svg(scene, without_controls(caption)), draw_text(scene), caption)


def topic_diagrams(topic: str, known: KnownRules) -> Iterator[Diagram]:
    rules = known.rules
    if not known.has("board"):
        return
    if topic == "equipment" and not known.has_routes:
        yield board_diagram(board_scene(rules), "The board.")
    elif topic == "routes" and known.has_routes:
        yield board_diagram(route_scene(rules), "The routes, with each player's steps.")
    elif topic == "setup" and len(rules.all(c.Setup)) == 2:
        yield board_diagram(start_scene(rules), "The start.")


def section_of(rule: Rule) -> str:
    """The topic under which a player would look for a rule."""
    if rule.clauses and all(isinstance(clause, c.Distance) for clause in rule.clauses):
        return PROGRESS
    is_entry = rule.topic == "setup" and isinstance(next(iter(rule.clauses), None), c.MoveRule)
    return "entry" if is_entry else rule.topic


def _travels(rules: Rules) -> bool:
    traits = (move.traits for move in rules.all(c.MoveRule))
    return any(x.Known.LANDING in held and x.Known.ENTERING not in held for held in traits)


def _sides_meet(rules: Rules) -> bool:
    """Whether any rule about moves takes notice of the other side's pieces."""
    about_moves = (*rules.all(c.MoveRule), *rules.all(c.Forbid), *rules.all(c.TurnBan), *rules.all(c.Hook))
    sides = (part.side for part in x.walk(about_moves) if isinstance(part, x.Pieces | x.EndPiece))
    return any(side is not x.Side.OWN for side in sides)


def _shares_piles(rules: Rules) -> bool:
    """Whether a side can make a pile that closes nothing, and no rule says so in words."""
    limits = (*rules.all(c.MoveRule), *rules.all(c.Forbid), *rules.all(c.TurnBan))
    counted = {part for part in x.walk(limits) if isinstance(part, x.Pieces)}
    is_single = any(rule.name == "at_most" and x.Number(1) in x.walk(rule.clauses) for rule in rules.rules)
    is_closed = any(pieces.side is not x.Side.OWN for pieces in counted)
    return not (is_closed or is_single or "shared_points" in rules.names)


def _holdings(rules: Rules) -> list[str]:
    places = {
        "hand": "Pieces in hand have yet to come onto the board.",
        "bar": "Pieces on the bar wait beside the board.",
        "out": "Pieces out of the game never return, and do not count as borne off.",
    }
    return [words for name, words in places.items() if name in rules.holdings]


def _states(rules: Rules) -> list[str]:
    states = listing(map(plain, rules.states[1:]), "or")
    words = f"A piece can be {states}, and can then be moved only by a rule that says so."
    return [words] * (len(rules.states) > 1)


def _stranded(rules: Rules) -> list[str]:
    is_stranded = "bar" in rules.holdings and all(shift.origin is not x.Zone.BAR for shift in rules.shifts)
    return ["No rule brings a piece back from the bar: it stays there for good."] * is_stranded


def _endings(rules: Rules) -> list[str]:
    several = len(rules.ending_names) > 1
    sentences = [
        "Unless it says otherwise, each ending is tried after every single move, with the side that moved "
        f"as the player{', in the order given here' * several}.",
        "The game then stops at once, even with numbers left to play.",
    ]
    if rules.all(c.Score) or any(getattr(ending.score, "value", 0) != 1 for ending in rules.all(c.Ending)):
        return [*sentences, "A win scores 1 unless a rule says more; if several do, only the highest counts."]
    return [*sentences, "A win scores 1."]
