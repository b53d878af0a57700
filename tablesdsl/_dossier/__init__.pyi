from .citations import (
    check_citations as check_citations,
    citing_rules as citing_rules,
    unsupported_rules as unsupported_rules,
)
from .model import (
    WITNESSES as WITNESSES,
    AgentDescription as AgentDescription,
    Claim as Claim,
    Dossier as Dossier,
    PlayTest as PlayTest,
)
from .reading import (
    SUFFIX as SUFFIX,
    dossier_named_in as dossier_named_in,
    dossier_names as dossier_names,
    dossier_of as dossier_of,
    dossier_parser as dossier_parser,
    named_tests as named_tests,
    names_a_dossier as names_a_dossier,
    open_dossier as open_dossier,
    read_dossier as read_dossier,
)
from .verdicts import (
    FAILS as FAILS,
    HOLDS as HOLDS,
    NOT_TESTABLE as NOT_TESTABLE,
    UNDECIDED as UNDECIDED,
    ClaimTester as ClaimTester,
    ClaimVerdict as ClaimVerdict,
    TestResult as TestResult,
    admitted as admitted,
    first_failure as first_failure,
    judge as judge,
)
