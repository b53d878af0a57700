"""A person playing in the terminal."""
