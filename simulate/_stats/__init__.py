"""From games to figures with intervals, verdicts, comparisons and sweeps."""
