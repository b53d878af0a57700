from .game import Game as Game, KnownPart as KnownPart
from .internals import (
    check_possible as check_possible,
    engine_of as engine_of,
    file_of as file_of,
    game_of as game_of,
    judged_position as judged_position,
    label_of as label_of,
    make_play as make_play,
    resolve_variant as resolve_variant,
    rules_of as rules_of,
    scope_of as scope_of,
    space_of as space_of,
    state_in as state_in,
    state_of as state_of,
    variant_of as variant_of,
)
from .loading import (
    Loadable as Loadable,
    library as library,
    names as names,
    open_with_readings as open_with_readings,
    parse as parse,
)
from .moves import Move as Move, Play as Play, make_move as make_move
from .placing import read_piles as read_piles, read_throw as read_throw, side_of as side_of
from .position import Outcome as Outcome, Position as Position
from .refusals import (
    NO_PIECE as NO_PIECE,
    filtering_rule as filtering_rule,
    is_meant as is_meant,
    prohibitions as prohibitions,
    reason_against as reason_against,
)
from .rulesets import Ruleset as Ruleset
