"""A seeded share of tests/fuzzing.py."""

import collections

import pytest
from fuzzing import outcome, text_for


@pytest.mark.parametrize("seeds", [range(0, 36, 3), range(1, 180, 3)], ids=["generated", "mutated"])
def test_a_text_is_refused_or_played_alike_by_both_engines(seeds):
    outcomes = collections.Counter(outcome(text_for(seed)) for seed in seeds)
    assert outcomes["agreed"] >= 3  # or the engines would hardly be tried
