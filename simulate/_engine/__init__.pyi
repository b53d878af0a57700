from . import columns as columns
from .agents import (
    KINDS as KINDS,
    LEARNT as LEARNT,
    PLAYER_SUFFIX as PLAYER_SUFFIX,
    Agent as Agent,
    AgentError as AgentError,
    AgentPair as AgentPair,
    LearntAgent as LearntAgent,
    OneAgent as OneAgent,
    Player as Player,
    PythonAgent as PythonAgent,
    agent_pair as agent_pair,
    is_built_in as is_built_in,
    one_agent as one_agent,
)
from .codegen.program import Program as Program
from .columns import (
    COUNTS as COUNTS,
    REAL as REAL,
    TRAINING as TRAINING,
    UNFINISHED as UNFINISHED,
    column_names as column_names,
)
from .kernel.abi import ALWAYS as ALWAYS, AT_LIMIT as AT_LIMIT
from .kernel.compile import kernel_functions as kernel_functions
from .kernel.learning.records import UNITS as UNITS
from .network import Inputs as Inputs, Network as Network, aligned as aligned
from .options import (
    MOST_GAMES as MOST_GAMES,
    MOST_THREADS as MOST_THREADS,
    RunOptions as RunOptions,
    checked_int as checked_int,
    checked_seed as checked_seed,
    thread_count as thread_count,
)
from .playout import PlayedTurn as PlayedTurn
from .recorder import Batch as Batch, Recorder as Recorder, States as States
from .rng import SEEDS as SEEDS, Stream as Stream
from .runner import (
    CancelFlag as CancelFlag,
    GameRunner as GameRunner,
    Stopped as Stopped,
    choose_play as choose_play,
    program_of as program_of,
)
from .session import Session as Session
from .units import compile_for_run as compile_for_run, compile_for_training as compile_for_training
