"""Plots of results. Each gives its Matplotlib figure, and draws on `ax` if one is given."""

from simulate.plots._course import board, lead
from simulate.plots._forest import differences, effects
from simulate.plots._outcomes import endings, lengths
from simulate.plots._reconstruction import donors, places

__all__ = ["board", "differences", "donors", "effects", "endings", "lead", "lengths", "places"]
