"""The readings play as they say, on positions that were worked out from their meanings."""

from pathlib import Path

import pytest

import tablesdsl
from tablesdsl._checks.examples import try_example

EXAMPLES = tablesdsl.ruleset(Path(__file__).with_name("readings.tables"))._document.all("example")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.parts[0].text)
def test_the_reading_plays_as_it_says(example):
    assert [str(unmet) for unmet in try_example(example, tablesdsl.load(example.parts[0].text))] == []
