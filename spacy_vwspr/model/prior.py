"""The prior term of Eq. 7, where p(c) may depend on the document, and the pretraining loss."""

from torch import Tensor


def expected_log_prior(q: Tensor, log_prior: Tensor) -> Tensor:
    """E_q[ log p(c | x) ], summed over a batch."""
    return (q * log_prior).sum()


def weak_label_likelihood(log_q: Tensor, log_prior: Tensor) -> Tensor:
    """E_p[ log q(c | x) ], summed over a batch: the prior taken as soft labels."""
    return (log_prior.exp() * log_q).sum()
