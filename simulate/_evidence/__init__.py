"""Rulesets held against their evidence: claims about play, and every reading at once."""
