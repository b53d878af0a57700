from . import examples as examples
from .clauses import POSITION as POSITION, check_subjects as check_subjects
from .environment import (
    Environment as Environment,
    LoweringContext as LoweringContext,
    int_literal as int_literal,
)
from .examples import Example as Example, examples_in as examples_in
from .expressions import lower as lower, truth as truth
from .facts import has_equipment as has_equipment, lower_piles as lower_piles, written_piles as written_piles
from .rules import (
    SUPPOSED_STEPS as SUPPOSED_STEPS,
    KnownRules as KnownRules,
    free_environment as free_environment,
    known_rules as known_rules,
    lower_known as lower_known,
    lower_rule as lower_rule,
    lower_variant as lower_variant,
)
