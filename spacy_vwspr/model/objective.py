"""The whole objective: Eq. 10 of Zeng & Song (2021), with a prior that depends on the document.

J = E_q[ log p(opinion words | c) + log p(c | x) ] + alpha * H(q) + beta * R
"""

import math
from collections import Counter
from dataclasses import dataclass

import torch
from torch import Tensor

from ..util.tuning import TUNING
from .entropy import entropy
from .likelihood import opinion_likelihood
from .opinion_model import Codes, OpinionModel
from .prior import expected_log_prior, weak_label_likelihood
from .regularizer import pair_regularizer

# Pairs are formed within groups of the paper's batch size, so that their cost stays linear.
_PAIR_GROUP = 64


@dataclass(frozen=True)
class Objective:
    """The settings of J. Each method gives weighted terms to maximise, summed over a batch."""

    likelihood: float
    alpha: float
    beta: float
    gamma1: float
    gamma2: float
    delta: float
    opinion_samples: int
    negative_samples: int
    pretrain_steps: int
    uniform_prior: bool = False
    freeze_embeddings: bool = False

    def pretraining_terms(self, log_q: Tensor, log_prior: Tensor) -> dict[str, Tensor]:
        return {"pretrain": weak_label_likelihood(log_q, log_prior)}

    def terms(
        self, log_q: Tensor, log_prior: Tensor, codes: Codes, opinions: OpinionModel
    ) -> tuple[dict[str, Tensor], dict[str, int]]:
        """The terms of J, and how many pairs fell in each case of Eq. 9."""
        q = log_q.exp()
        sampled = opinions.sample(codes, self.opinion_samples)
        words, present = opinions(sampled), torch.as_tensor(sampled != 0)
        negatives = opinions(opinions.sample_negatives(self.negative_samples))
        likelihood = opinion_likelihood(q, words, present, negatives, opinions.classes)
        regularizer, cases = q.new_zeros(()), Counter[str]()
        # Batches come sorted by length. Striding gives each group some of every length.
        groups = -(-len(q) // _PAIR_GROUP)
        for group in (slice(start, None, groups) for start in range(groups)):
            mean, counts = pair_regularizer(
                q[group],
                words[group],
                present[group],
                gamma1=self.gamma1,
                gamma2=self.gamma2,
                delta=self.delta,
            )
            regularizer = regularizer + mean * present[group].any(dim=1).sum()
            cases.update(counts)
        if self.uniform_prior:
            # With no prior to answer it, the entropy would draw a text without opinions to a tie.
            log_q = log_q[present.any(dim=1)]
        terms = {
            "prior": expected_log_prior(q, log_prior),
            "likelihood": self.likelihood * likelihood,
            "entropy": self.alpha * entropy(log_q),
            "regularizer": self.beta * regularizer,
        }
        return terms, dict(cases)


def keyword_term(log_q: Tensor, classes: Tensor) -> Tensor:
    """Zero while each keyword, read alone, falls clearly in its own class; below zero if not."""
    own = log_q.gather(1, classes.unsqueeze(1))
    return (own - math.log(TUNING.keyword_confidence)).clamp(max=0).sum()
