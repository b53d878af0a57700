"""A resolved variant to typed IR, with the checks of names, types and limits."""
