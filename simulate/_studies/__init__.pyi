from .comparison import CHANGES as CHANGES, Comparison as Comparison, compare as compare
from .design import Design as Design
from .execute import play as play, play_without_probes as play_without_probes, summarise as summarise
from .ladders import Ladder as Ladder, ladder as ladder
from .study import (
    Failure as Failure,
    Study as Study,
    flattened as flattened,
    one_or_more as one_or_more,
    plan_with_own_dice as plan_with_own_dice,
    records as records,
    row_of as row_of,
    table_of as table_of,
)
from .sweeps import Sweep as Sweep, sweep as sweep
