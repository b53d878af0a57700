"""Dossiers: what the sources say, as numbered claims, and whether a game bears them out."""
