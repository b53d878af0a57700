from . import ranking as ranking
from .answers import MAIN_TOPICS as MAIN_TOPICS, Answer as Answer, Hole as Hole
from .candidates import (
    METRICS as METRICS,
    Candidate as Candidate,
    PublishedReconstruction as PublishedReconstruction,
    ScoredRuleset as ScoredRuleset,
)
from .content import RuleContents as RuleContents
from .donors import Donor as Donor
from .faults import FINISHED as FINISHED
from .fragment import Fragment as Fragment, topics_text as topics_text
from .pipeline import reconstruct as reconstruct
from .predict import NEW_RULE as NEW_RULE, chance_text as chance_text
from .result import Reconstruction as Reconstruction
from .scores import OF_DONORS as OF_DONORS, SCORES as SCORES
from .screening import CHOICE_GAMES as CHOICE_GAMES, SCREENING_GAMES as SCREENING_GAMES
from .similarity import FURTHEST_KM as FURTHEST_KM, LONGEST_YEARS as LONGEST_YEARS
