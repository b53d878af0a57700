"""The library of rulesets, shipped as data."""
