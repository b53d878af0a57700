from .effects import (
    NUMBER_TOO_LARGE as NUMBER_TOO_LARGE,
    THROW_TOO_LARGE as THROW_TOO_LARGE,
    add_token as add_token,
)
from .expressions import (
    EvalContext as EvalContext,
    Evaluator as Evaluator,
    Function as Function,
    Piles as Piles,
    spending as spending,
)
from .moves import PreparedMove as PreparedMove
from .opening import Start as Start, starts as starts
from .plays import SEARCH_TOO_LARGE as SEARCH_TOO_LARGE, Engine as Engine
from .probes import count_index as count_index, landings as landings, steps_for_singles as steps_for_singles
from .state import (
    DECLINING as DECLINING,
    NAMING as NAMING,
    NOBODY as NOBODY,
    VOID as VOID,
    Action as Action,
    Phase as Phase,
    State as State,
    Token as Token,
)
from .turns import AVOIDED as AVOIDED, FORBIDDEN as FORBIDDEN, Turns as Turns, duty_weights as duty_weights
