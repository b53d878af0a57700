"""The public face of a ruleset: games, positions, moves and plays."""
