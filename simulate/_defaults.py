"""Defaults that the Python interface and the command line share."""

GAMES = 1_000
SEED = 0
TURN_LIMIT = 2_500
