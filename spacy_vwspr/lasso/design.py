"""The augmented matrix [X, X_1, ..., X_G], held as one copy of X.

Rows are sorted by group, so a column of X falls into *segments*, one for each group that has the
feature. A deviation's column is one segment, and a shared coefficient's is a run of them.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .kernel import Floats, Ints, Segments, keep_rows


@dataclass(frozen=True)
class Design:
    """Training rows in the kernel's layout.

    The coordinates are the shared coefficients, then one deviation for each segment.

    order: The caller's number for each row.
    y, codes, weights: Each row's target, group number and sample weight, in the sorted order.
    features, groups: Where each segment lies.
    first, last: Each coordinate's run of segments.
    """

    segments: Segments
    order: Ints
    y: Floats
    codes: Ints
    weights: Floats
    features: Ints
    groups: Ints
    first: Ints
    last: Ints
    n_features: int
    n_groups: int

    @classmethod
    def build(cls, X: Any, y: Floats, codes: Ints, weights: Floats, n_groups: int) -> Design:
        order = np.argsort(codes, kind="stable")
        codes = codes[order]
        columns = sparse.csr_array(X)[order].tocsc()
        columns.sum_duplicates()
        columns.eliminate_zeros()
        is_start = np.ones(columns.nnz + 1, dtype=bool)
        entry_groups = codes.astype(np.min_scalar_type(n_groups))[columns.indices]
        is_start[1:-1] = entry_groups[1:] != entry_groups[:-1]
        is_start[columns.indptr] = True
        bounds = np.flatnonzero(is_start)
        runs = np.searchsorted(bounds, columns.indptr)
        singles = np.arange(len(bounds))
        is_binary = (columns.data == 1).all()
        values = np.empty(0) if is_binary else columns.data.astype(np.float64)
        return cls(
            # Unsigned indices spare the kernel a test for negative ones at every entry.
            Segments(bounds.astype(np.uint64), columns.indices.astype(np.uint32), values),
            order=order,
            y=y[order].astype(np.float64),
            codes=codes,
            weights=weights[order],
            features=np.repeat(np.arange(X.shape[1]), np.diff(runs)),
            groups=entry_groups[bounds[:-1]].astype(np.int64),
            first=np.concatenate([runs[:-1], singles[:-1]]),
            last=np.concatenate([runs[1:], singles[1:]]),
            n_features=X.shape[1],
            n_groups=n_groups,
        )

    def resampled(self, counts: NDArray[Any]) -> Design:
        """The caller's row i taken `counts[i]` times. The coordinates stay the same."""
        weights = self.weights * counts[self.order]
        kept = weights > 0
        numbers = (np.cumsum(kept) - 1).astype(np.uint32)
        return replace(
            self,
            segments=Segments(*keep_rows(self.segments, kept, numbers)),
            order=self.order[kept],
            y=self.y[kept],
            codes=self.codes[kept],
            weights=weights[kept],
        )

    def per_coordinate(self, per_segment: Floats) -> Floats:
        """Add up a quantity over each coordinate's segments."""
        shared = np.bincount(self.features, per_segment, self.n_features)
        return np.concatenate([shared, per_segment])

    def features_of(self, coordinates: Ints) -> Ints:
        return np.unique(self.features[self.first[coordinates]])

    def unpack(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """The shared coefficients, and the deviations with a row for each group."""
        deviations = np.zeros((self.n_groups, self.n_features))
        deviations[self.groups, self.features] = coordinates[self.n_features :]
        return coordinates[: self.n_features].copy(), deviations

    def pack(self, shared: Floats, deviations: Floats) -> Floats:
        return np.concatenate([shared, deviations[self.groups, self.features]])
