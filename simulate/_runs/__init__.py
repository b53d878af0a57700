"""Runs: from a ruleset, agents and a seed to a row for each game."""
