from .rerunning import rerun as rerun
from .writing import export as export
