"""The Lark grammars, shipped as data."""
