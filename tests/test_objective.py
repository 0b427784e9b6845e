"""Each term of the objective, in value and gradient, against plain loops over the equations."""

from collections import Counter

import numpy as np
import pytest
import torch

from spacy_vwspr.model.entropy import entropy
from spacy_vwspr.model.likelihood import opinion_likelihood
from spacy_vwspr.model.opinion_model import OpinionModel
from spacy_vwspr.model.prior import expected_log_prior, weak_label_likelihood
from spacy_vwspr.model.regularizer import CASES, pair_regularizer
from spacy_vwspr.textcat.settings import make_objective

DOCS, CLASSES, SLOTS, WIDTH = 14, 3, 3, 4


class Batch:
    def __init__(self, seed):
        generator = torch.Generator().manual_seed(seed)

        def normal(*shape):
            return torch.randn(*shape, generator=generator, dtype=torch.float64).requires_grad_()

        self.logits, self.words = normal(DOCS, CLASSES), normal(DOCS, SLOTS, WIDTH)
        self.negatives, self.classes = normal(7, WIDTH), normal(CLASSES, WIDTH)
        self.inputs = self.logits, self.words, self.negatives, self.classes
        self.present = torch.rand(DOCS, SLOTS, generator=generator) < 0.6
        self.present[0] = False
        self.log_q, self.q = self.logits.log_softmax(dim=1), self.logits.softmax(dim=1)
        self.log_prior = normal(DOCS, CLASSES).detach().log_softmax(dim=1)
        self.documents = [
            list(row[kept]) for row, kept in zip(self.words, self.present, strict=True)
        ]


@pytest.fixture(params=range(3))
def batch(request):
    return Batch(request.param)


def assert_same(value, expected, inputs):
    torch.testing.assert_close(value, expected, check_dtype=False)
    gradients = [
        torch.autograd.grad(term, inputs, retain_graph=True, materialize_grads=True)
        for term in (value, expected)
    ]
    torch.testing.assert_close(*gradients)
    assert gradients[0][0].abs().max() > 0


def loop_expectation(weights, values):
    return sum(weights[i, c] * values[i, c] for i, c in np.ndindex(*weights.shape))


def loop_likelihood(q, documents, negatives, classes):
    total = 0
    for i, words in enumerate(documents):
        for c, vector in enumerate(classes):
            noise = sum(torch.log(1 - torch.sigmoid(vector @ other)) for other in negatives)
            for word in words:
                total += q[i, c] * (
                    torch.log(torch.sigmoid(vector @ word)) + noise / len(negatives)
                )
    return total


def loop_regularizer(q, documents, gamma1, gamma2, delta):
    total, cases = 0, Counter()
    for i, first in enumerate(documents):
        for j, second in enumerate(documents[:i]):
            cosines = [a @ b / (a.norm() * b.norm()) for a in first for b in second]
            if not cosines:
                continue
            highest, lowest = max(cosines), min(cosines)
            if highest > gamma1 and lowest >= gamma2:
                case, score = "similar", highest
            elif highest <= gamma1 and lowest < gamma2:
                case, score = "opposite", lowest
            elif highest > gamma1 and lowest < gamma2:
                case, score = "mixed", delta
            else:
                case, score = "unrelated", 0
            cases[case] += 1
            total -= ((q[i] - q[j]) ** 2).sum().sqrt() * score
    return total / (cases.total() - cases["unrelated"]), cases


def test_entropy(batch):
    assert_same(entropy(batch.log_q), -loop_expectation(batch.q, batch.q.log()), batch.inputs)


def test_prior(batch):
    expected = loop_expectation(batch.q, batch.log_prior)
    assert_same(expected_log_prior(batch.q, batch.log_prior), expected, batch.inputs)


def test_pretraining(batch):
    expected = loop_expectation(batch.log_prior.exp(), batch.q.log())
    assert_same(weak_label_likelihood(batch.log_q, batch.log_prior), expected, batch.inputs)


def test_likelihood(batch):
    value = opinion_likelihood(batch.q, batch.words, batch.present, batch.negatives, batch.classes)
    expected = loop_likelihood(batch.q, batch.documents, batch.negatives, batch.classes)
    assert_same(value, expected, batch.inputs)


def test_regularizer_in_all_four_cases(batch):
    settings = {"gamma1": 0.6, "gamma2": -0.4, "delta": 0.8}
    value, cases = pair_regularizer(batch.q, batch.words, batch.present, **settings)
    expected, expected_cases = loop_regularizer(batch.q, batch.documents, **settings)
    assert set(expected_cases) == set(CASES)
    assert cases == expected_cases
    assert_same(value, expected, batch.inputs)


def test_equal_posteriors_have_a_finite_gradient(batch):
    q = torch.full((DOCS, CLASSES), 1 / CLASSES, requires_grad=True)
    value, _ = pair_regularizer(q, batch.words, batch.present, gamma1=0.6, gamma2=0, delta=1)
    assert torch.autograd.grad(value, q)[0].isfinite().all()


def test_the_whole_objective_weighs_its_terms():
    documents = 5 * [[("good", False)], [("bad", False), ("good", True)], [("bad", False)]]
    labels = np.array(5 * [[0.1, 0.9], [0.9, 0.1], [0.8, 0.2]])
    opinions = OpinionModel(documents, labels, np.random.default_rng(0))
    # One noise word, so that the loop knows what is sampled.
    opinions.noise = opinions.encode([("good", False)])[:1]
    logits = torch.randn(15, 2, generator=torch.Generator().manual_seed(0)).requires_grad_()
    q, log_prior = logits.softmax(dim=1), torch.tensor(labels).log().float()
    codes = np.stack([opinions.encode(words) for words in documents])
    objective = make_objective(likelihood=0.7, alpha=0.2, beta=0.4, gamma2=-0.3, delta=0.5)
    terms, _ = objective.terms(q.log(), log_prior, codes, opinions)

    table = {word: opinions.embeddings[number] for word, number in opinions.numbers.items()}
    words = [[-table[word] if negated else table[word] for word, negated in d] for d in documents]
    expected = (
        loop_expectation(q, log_prior)
        + 0.7 * loop_likelihood(q, words, [table["good"]], opinions.classes)
        - 0.2 * loop_expectation(q, q.log())
        + 0.4 * len(q) * loop_regularizer(q, words, objective.gamma1, -0.3, 0.5)[0]
    )
    assert_same(sum(terms.values()), expected, (logits, opinions.classes))
