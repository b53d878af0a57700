"""Syntax trees to a resolved ruleset: files, extension, borrowing and readings."""
