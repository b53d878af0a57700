from .play import PlayTester as PlayTester, metric_of as metric_of, threshold_text as threshold_text
from .result import Evidence as Evidence, evidence as evidence, variant_table as variant_table
from .subject import ClaimResults as ClaimResults, check_claims as check_claims, open_subject as open_subject
from .survey import Survey as Survey, ThresholdCurve as ThresholdCurve, count_with as count_with
