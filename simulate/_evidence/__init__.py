"""Rulesets held against their evidence: claims about play, and every reading at once."""

SURVEY_GAMES = 400  # for each figure, when every reading is tried
