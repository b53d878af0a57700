from .document import (
    STATES as STATES,
    TABLES as TABLES,
    Date as Date,
    ParsedFile as ParsedFile,
    Place as Place,
    read_date as read_date,
    read_figure as read_figure,
    read_place as read_place,
    read_provenance as read_provenance,
)
from .library import (
    STANDARD as STANDARD,
    SUFFIX as SUFFIX,
    is_shipped as is_shipped,
    open_document as open_document,
    parse_document as parse_document,
    referable_names as referable_names,
    shipped_document as shipped_document,
    shipped_names as shipped_names,
    standard as standard,
)
from .lineage import declared_name as declared_name, unknown_reading as unknown_reading
from .mentions import (
    Surroundings as Surroundings,
    rules_named_in as rules_named_in,
    surroundings as surroundings,
)
from .names import (
    free_names as free_names,
    governing_readings as governing_readings,
    missed_edits as missed_edits,
    misused_readings as misused_readings,
    parameters_of as parameters_of,
    undefined_names as undefined_names,
    unused_names as unused_names,
    wording_of as wording_of,
)
from .readings import Option as Option, Reading as Reading, choose as choose, understood as understood
from .scope import Scope as Scope, with_both_places as with_both_places
from .space import Space as Space
from .variant import ResolvedRule as ResolvedRule, Variant as Variant, colours_of as colours_of
