"""The reference engine: a plain interpreter, and the definition of what the rules mean."""
