"""What the classifier needs only while it trains: opinion words, and the loss."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from spacy.tokens import Doc

from ..corpus.sampling import text_key
from ..model.objective import Objective, keyword_term
from ..model.opinion_model import Codes, OpinionModel, OpinionWord
from ..opinions import Rules
from ..supervision.evidence import Evidence, Reviews
from ..supervision.prior import Prior
from ..supervision.ridge import Floats
from ..util.tuning import TUNING
from .doc_cache import DocCache

_CHECK_SAMPLE = 2000


@dataclass(frozen=True)
class _Targets:
    log_prior: NDArray[np.float32]
    # What pretraining fits: the prior itself, unless that is uniform.
    log_target: NDArray[np.float32]
    opinions: Codes


class Trainer:
    """Gives the gradient of the objective with respect to the encoder's logits.

    It reads the text and the parse of each Doc, and never its `cats`.
    """

    def __init__(
        self, docs: Sequence[Doc], prior: Prior, objective: Objective, rules: Rules, seed: int
    ) -> None:
        self.keywords, self.label_set = prior.reviews.keywords, prior.reviews.label_set
        self.objective, self.rules, self._of_new_texts = objective, rules, prior.of_new_texts
        self.knowledge, self.steps = prior.reviews.knowledge, 0
        weak_labels = np.exp(prior.evidence.log_prior)
        self._reads_opinions = self.label_set.is_sentiment or objective.uniform_prior
        # In another language there may be no parser to be had.
        expects_parse = self._reads_opinions and self.knowledge.language.is_english
        if expects_parse and not any(doc.has_annotation("DEP") for doc in docs):
            warnings.warn(
                "No training Doc is parsed, so the classifier learns without opinion words. "
                "Parse the reference Docs to use the whole objective.",
                stacklevel=2,
            )
        opinions = [self._opinion_words(doc) for doc in docs]
        rng = np.random.default_rng(seed)
        self.opinion_model = OpinionModel(opinions, weak_labels, rng)
        self.opinion_model.embeddings.requires_grad_(not objective.freeze_embeddings)
        # Its gradients are on another scale than the encoder's, so it has its own optimiser.
        self._optimizer = torch.optim.Adam(
            self.opinion_model.parameters(), TUNING.opinion_learn_rate
        )
        targets = self._targets(prior.evidence, opinions)
        self._by_text = dict(zip(map(text_key, prior.reviews.texts), targets, strict=True))
        self._by_doc: DocCache[_Targets] = DocCache()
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

    def _look_up(self, docs: list[Doc]) -> list[_Targets]:
        keys = [text_key(doc.text) for doc in docs]
        new = {key: doc for key, doc in zip(keys, docs, strict=True) if key not in self._by_text}
        fresh: dict[bytes, _Targets] = {}
        if new:
            reviews = Reviews(
                [doc.text for doc in new.values()], self.keywords, self.label_set, self.knowledge
            )
            opinions = [self._opinion_words(doc) for doc in new.values()]
            fresh = dict(
                zip(new, self._targets(self._of_new_texts(reviews), opinions), strict=True)
            )
        return [fresh.get(key) or self._by_text[key] for key in keys]

    def _targets(self, evidence: Evidence, opinions: list[list[OpinionWord]]) -> list[_Targets]:
        classes, weights = evidence.log_prior.shape[1], evidence.weights[:, None]
        if self.objective.uniform_prior:
            labels, priors = (
                np.exp(evidence.log_prior),
                np.full(evidence.log_prior.shape, -np.log(classes)),
            )
        else:
            floor = 2 * TUNING.min_probability / classes
            labels = softmax(evidence.log_prior, axis=1) * (1 - floor * classes) + floor
            priors = weights * np.log(labels, dtype=np.float32)
        with np.errstate(divide="ignore"):
            targets = np.log(weights * labels, dtype=np.float32)
        codes = map(self.opinion_model.encode, opinions)
        return list(map(_Targets, priors.astype(np.float32), targets, codes, strict=True))

    def _opinion_words(self, doc: Doc) -> list[OpinionWord]:
        if not (self._reads_opinions and doc.has_annotation("DEP")):
            return []
        return [(opinion["word"], opinion["negated"]) for opinion in self.rules(doc)]
