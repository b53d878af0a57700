from .commentary import ending_words as ending_words, hint as hint, step_words as step_words
from .dialogue import Dialogue as Dialogue
from .illegal_moves import (
    has_piece as has_piece,
    is_forbidden as is_forbidden,
    no_piece_words as no_piece_words,
    why_refused as why_refused,
)
from .match import HUMAN as HUMAN, InteractiveGame as InteractiveGame, Step as Step, seats_of as seats_of
from .notation import (
    NUMBERINGS as NUMBERINGS,
    Blocked as Blocked,
    Hop as Hop,
    MoveSequence as MoveSequence,
    Numbering as Numbering,
    distinct_ways as distinct_ways,
    journeys as journeys,
    read_dice as read_dice,
    read_hops as read_hops,
    resolve as resolve,
    spell as spell,
)
from .replays import (
    record_dict as record_dict,
    replay_frames as replay_frames,
    replay_page as replay_page,
    transcript as transcript,
)
from .saving import SaveFile as SaveFile, resume as resume
