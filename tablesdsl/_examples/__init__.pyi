from .findings import (
    describe as describe,
    holds as holds,
    is_match_score as is_match_score,
    pieces_of as pieces_of,
    pile_words as pile_words,
)
from .runner import ExampleRunner as ExampleRunner, try_example as try_example
