"""The Data Shared Lasso, its bootstrap and its subgroup analysis. Arrays in, arrays out."""

from .bootstrap import BootstrappedLasso
from .comparison import Comparison, Sample
from .cross_validation import DataSharedLassoCV
from .estimator import DataSharedLasso, LassoPath
from .overlap import Overlap, analyse_overlaps
from .weightings import WEIGHTINGS

__all__ = [
    "WEIGHTINGS",
    "BootstrappedLasso",
    "Comparison",
    "DataSharedLasso",
    "DataSharedLassoCV",
    "LassoPath",
    "Overlap",
    "Sample",
    "analyse_overlaps",
]
