from . import clauses as clauses, effects as effects, expressions as expressions
from .board import Board as Board, SecondPass as SecondPass, SlotPlace as SlotPlace, on_board as on_board
from .clauses import (
    COLOURS as COLOURS,
    Clause as Clause,
    Dice as Dice,
    Duty as Duty,
    Ending as Ending,
    Event as Event,
    Forbid as Forbid,
    MoveRule as MoveRule,
    NamingDuty as NamingDuty,
    Points as Points,
    Score as Score,
    SeriesCounts as SeriesCounts,
    SeriesRotation as SeriesRotation,
    SeriesTarget as SeriesTarget,
    Setup as Setup,
    TurnBan as TurnBan,
)
from .effects import (
    Branch as Branch,
    GiveNumbers as GiveNumbers,
    Place as Place,
    SetCounter as SetCounter,
    SetUpAgain as SetUpAgain,
    Transfer as Transfer,
)
from .ending_distance import EndingDistance as EndingDistance
from .expressions import (
    FREE as FREE,
    Fact as Fact,
    Frame as Frame,
    Known as Known,
    Pieces as Pieces,
    Pips as Pips,
    Side as Side,
    Zone as Zone,
    leaves as leaves,
    walk as walk,
)
from .ranges import (
    ARITHMETIC as ARITHMETIC,
    COMPARISONS as COMPARISONS,
    bounds as bounds,
    constant_width as constant_width,
    cost as cost,
)
from .rules import (
    TOPICS as TOPICS,
    UNMARKED as UNMARKED,
    Provenance as Provenance,
    Rule as Rule,
    Rules as Rules,
)
from .saving import saved_numbers as saved_numbers
from .traits import (
    commuting_condition as commuting_condition,
    dead_moves as dead_moves,
    duty_outlasts_win as duty_outlasts_win,
    held_states as held_states,
    moves_commute as moves_commute,
    only_moves_shift_own_pieces as only_moves_shift_own_pieces,
    throw_is_fixed as throw_is_fixed,
)
