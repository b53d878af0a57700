"""Rulesets held against their evidence: claims about play, and every reading at once."""

GAMES = 2_000  # for each figure: a difference of shares is then known to about 3 points
