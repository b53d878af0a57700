from .claims import claim_finding as claim_finding, dossier_sections as dossier_sections
from .clauses import clause_sentence as clause_sentence, is_idle as is_idle
from .explanation import explain as explain, rule_item as rule_item
from .framing import HEADINGS as HEADINGS, board_diagram as board_diagram
from .phrases import Phraser as Phraser
from .rules import Said as Said, say_rules as say_rules
from .wordings import is_library_path as is_library_path
from .words import (
    consecutive as consecutive,
    counted as counted,
    plain as plain,
    runs as runs,
    sentence as sentence,
    spelt as spelt,
    tidy as tidy,
)
