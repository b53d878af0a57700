from ._bars import bars as bars
from ._forest import differences as differences, effects as effects
from ._reconstruction import chances as chances, donors as donors, places as places
from ._runs import board as board, endings as endings, lead as lead, lengths as lengths
