from ._confirm.analysis import confirm
from ._confirm.result import Confirmation
from ._shorten.analysis import shorten
from ._shorten.result import ShortForm
from .analysis import analyse
from .constructs.loadings import ConstructLoadings, construct_loadings
from .content.coherence import factor_coherence
from .demo import run_demo
from .paraphrases.residuals import WordingResiduals, wording_residuals
from .result import QuestionnaireResult
from .scales.scoring import scale_scores
from .simulation import simulate
from .wording.analysis import review_wording
from .wording.result import WordingReview
from .words.loadings import SemanticLoadings, semantic_loadings
from .words.overlap import WordingOverlap, wording_overlap

__all__ = [
    "Confirmation",
    "ConstructLoadings",
    "QuestionnaireResult",
    "SemanticLoadings",
    "ShortForm",
    "WordingOverlap",
    "WordingResiduals",
    "WordingReview",
    "analyse",
    "confirm",
    "construct_loadings",
    "factor_coherence",
    "review_wording",
    "run_demo",
    "scale_scores",
    "semantic_loadings",
    "shorten",
    "simulate",
    "wording_overlap",
    "wording_residuals",
]
