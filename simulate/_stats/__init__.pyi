from . import intervals as intervals, metrics as metrics, wording as wording
from .differences import (
    ALIKE as ALIKE,
    DIFFERS as DIFFERS,
    SLIGHT as SLIGHT,
    UNDECIDED as UNDECIDED,
    LoneEnding as LoneEnding,
    MetricDifference as MetricDifference,
    compared_metrics as compared_metrics,
    conclude as conclude,
    difference as difference,
    holm as holm,
    lone_ending as lone_ending,
    margin as margin,
    p_of_disagreement as p_of_disagreement,
    telling_first as telling_first,
)
from .intervals import (
    ALPHA as ALPHA,
    UNKNOWN as UNKNOWN,
    Estimate as Estimate,
    Z as Z,
    critical_t as critical_t,
    critical_z as critical_z,
    over_seeds as over_seeds,
    share as share,
)
from .metrics import (
    DEADLOCK as DEADLOCK,
    TURN_LIMIT as TURN_LIMIT,
    UNFINISHED as UNFINISHED,
    Metric as Metric,
    Values as Values,
    metric as metric,
)
from .names import (
    LabelledResult as LabelledResult,
    Names as Names,
    readings_and_options as readings_and_options,
)
from .pairing import BlockSums as BlockSums, Residuals as Residuals, paired_error as paired_error
from .recipe import (
    Recipe as Recipe,
    command as command,
    derived_seed as derived_seed,
    limit_flags as limit_flags,
    players as players,
)
from .result import (
    PythonAgentName as PythonAgentName,
    Result as Result,
    StudyCall as StudyCall,
    kept_agents as kept_agents,
)
from .summary import MOST_PLOTTED as MOST_PLOTTED, Summary as Summary
from .tally import Tally as Tally
from .verdicts import FEW_CHOICES as FEW_CHOICES, TITLES as TITLES, Verdict as Verdict, facts_of as facts_of
from .wording import (
    MISSING as MISSING,
    estimate_parts as estimate_parts,
    estimate_text as estimate_text,
    figures as figures,
    gap_text as gap_text,
    p_text as p_text,
    percent as percent,
    value_text as value_text,
    value_texts as value_texts,
)
