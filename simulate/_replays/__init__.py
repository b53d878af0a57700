"""One game of a run, as text or as a page that steps through it."""
