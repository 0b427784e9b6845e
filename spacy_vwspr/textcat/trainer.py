"""What the classifier needs only while it trains: weak labels, opinion words and the loss."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax
from spacy.tokens import Doc

from ..corpus.sampling import text_key
from ..model.objective import Objective, keyword_term
from ..model.opinion_model import Codes, OpinionModel, OpinionWord
from ..ngrams import Words
from ..opinions import Rules
from ..supervision.keywords import Keywords
from ..supervision.prior import estimate_prior, keyword_prior
from ..supervision.ridge import Floats
from ..supervision.teacher import Teacher
from .doc_cache import DocCache
from .keyword_labels import KeywordLabels

# Weak labels are never certain, and J would chase a log-probability of minus infinity.
_MIN_PROBABILITY = 0.01
_OPINION_LEARN_RATE = 0.003
_CHECK_SAMPLE = 2000


@dataclass(frozen=True)
class _Evidence:
    log_prior: NDArray[np.float32]
    # What pretraining fits: the prior itself, unless that is uniform.
    log_target: NDArray[np.float32]
    opinions: Codes


class Trainer:
    """Gives the gradient of the objective with respect to the encoder's logits.

    It reads the text and the parse of each Doc, and never its `cats`.
    """

    def __init__(
        self,
        docs: Sequence[Doc],
        keywords: Keywords,
        objective: Objective,
        rules: Rules,
        teacher: Teacher | None,
        shares: Mapping[str, float] | None,
    ) -> None:
        self.keywords, self.objective, self.rules = keywords, objective, rules
        self.steps = 0
        texts = [doc.text for doc in docs]
        self._keyword_labels = None
        if objective.uniform_prior:
            if teacher or shares:
                warnings.warn("A uniform prior ignores the teacher and class shares.", stacklevel=2)
            self._keyword_labels = KeywordLabels(texts, keywords)
            keywords.warn_of_unseen(Words.from_texts(texts))
            weak_labels = self._keyword_labels.one_hot
            self.log_prior = log_softmax(np.zeros_like(weak_labels), axis=1)
        else:
            self.log_prior = estimate_prior(texts, keywords, teacher, shares)
            weak_labels = np.exp(self.log_prior)
        if not any(doc.has_annotation("DEP") for doc in docs):
            warnings.warn(
                "No training Doc is parsed, so the classifier learns without opinion words. "
                "Parse the reference Docs to use the whole objective.",
                stacklevel=2,
            )
        opinions = [self._opinion_words(doc) for doc in docs]
        # spaCy seeds NumPy's global generator from the config.
        rng = np.random.default_rng(np.random.randint(2**31))
        self.opinion_model = OpinionModel(opinions, weak_labels, rng)
        self.opinion_model.embeddings.requires_grad_(not objective.freeze_embeddings)
        # Its gradients are on another scale than the encoder's, so it has its own optimiser.
        self._optimizer = torch.optim.Adam(self.opinion_model.parameters(), _OPINION_LEARN_RATE)
        evidence = self._evidence(self.log_prior, weak_labels, opinions)
        self._by_text = dict(zip(map(text_key, texts), evidence, strict=True))
        self._by_doc: DocCache[_Evidence] = DocCache()
        checked = rng.permutation(np.flatnonzero(weak_labels.any(axis=1)))[:_CHECK_SAMPLE]
        self.check_docs = [docs[i] for i in checked]
        self.check_classes = weak_labels[checked].argmax(axis=1)

    def gradient(self, docs: Sequence[Doc], logits: Floats) -> tuple[dict[str, float], Floats]:
        """Each term's loss, and the gradient of their sum.

        `logits` has a row for each of `docs`, followed by a row for each keyword.
        """
        evidence = self._by_doc.get(docs, self._look_up)
        inputs = torch.tensor(logits, requires_grad=True)
        log_q, keyword_log_q = inputs.log_softmax(dim=1).tensor_split([len(docs)])
        cases: dict[str, int] = {}
        if self.steps < self.objective.pretrain_steps:
            log_targets = torch.from_numpy(np.stack([item.log_target for item in evidence]))
            terms = self.objective.pretraining_terms(log_q, log_targets)
        else:
            log_prior = torch.from_numpy(np.stack([item.log_prior for item in evidence]))
            codes = np.stack([item.opinions for item in evidence])
            terms, cases = self.objective.terms(log_q, log_prior, codes, self.opinion_model)
        terms["keywords"] = keyword_term(keyword_log_q, torch.from_numpy(self.keywords.classes))
        loss = -torch.stack(list(terms.values())).sum()
        loss.backward()
        assert inputs.grad is not None
        report = {"loss": loss.item()} | {name: -term.item() for name, term in terms.items()}
        return report | {f"{case}_pairs": n for case, n in cases.items()}, inputs.grad.numpy()

    def finish_step(self) -> None:
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.steps += 1

    def _look_up(self, docs: list[Doc]) -> list[_Evidence]:
        keys = [text_key(doc.text) for doc in docs]
        new = {key: doc for key, doc in zip(keys, docs, strict=True) if key not in self._by_text}
        fresh: dict[bytes, _Evidence] = {}
        if new:
            texts = [doc.text for doc in new.values()]
            if self._keyword_labels is None:
                log_prior = keyword_prior(texts, self.keywords)
                weak_labels = np.exp(log_prior)
            else:
                weak_labels = self._keyword_labels.label(texts)
                log_prior = np.zeros_like(weak_labels)
            opinions = [self._opinion_words(doc) for doc in new.values()]
            fresh = dict(zip(new, self._evidence(log_prior, weak_labels, opinions), strict=True))
        return [fresh.get(key) or self._by_text[key] for key in keys]

    def _evidence(
        self, log_prior: Floats, weak_labels: Floats, opinions: list[list[OpinionWord]]
    ) -> list[_Evidence]:
        floor = 2 * _MIN_PROBABILITY / log_prior.shape[1]
        smoothed = softmax(log_prior, axis=1) * (1 - floor * log_prior.shape[1]) + floor
        priors = targets = np.log(smoothed, dtype=np.float32)
        if self._keyword_labels is not None:
            targets = self._keyword_labels.log_targets(weak_labels)
        return list(
            map(_Evidence, priors, targets, map(self.opinion_model.encode, opinions), strict=True)
        )

    def _opinion_words(self, doc: Doc) -> list[OpinionWord]:
        if not doc.has_annotation("DEP"):
            return []
        return [(opinion["word"], opinion["negated"]) for opinion in self.rules(doc)]
