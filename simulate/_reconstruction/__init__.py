"""Fills a ruleset's unknown topics from related games, and tests what comes of it."""
