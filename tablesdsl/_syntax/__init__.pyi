from .colouring import coloured_html as coloured_html, vocabulary as vocabulary
from .dates import read_years as read_years, write_years as write_years
from .files import make_source as make_source, read_source as read_source
from .lexer import FORMS as FORMS, OPENING_MARKS as OPENING_MARKS, folded as folded
from .lookup import (
    SAVE as SAVE,
    cell_name as cell_name,
    cells_by_name as cells_by_name,
    files_in as files_in,
    find_cell as find_cell,
    find_file as find_file,
    is_file as is_file,
    loosely as loosely,
    name_of as name_of,
    with_cell as with_cell,
)
from .parser import Expectation as Expectation, Parser as Parser, ruleset_parser as ruleset_parser
from .tree import Node as Node, Word as Word, nodes_in as nodes_in, parts_of as parts_of, text_of as text_of
