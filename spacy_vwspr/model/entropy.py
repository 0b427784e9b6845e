"""The entropy term of Eq. 7: H(q) = -sum_c q(c | x) log q(c | x)."""

from torch import Tensor


def entropy(log_q: Tensor) -> Tensor:
    """The term summed over a batch."""
    return -(log_q.exp() * log_q).sum()
