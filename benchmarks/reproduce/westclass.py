"""The WeSTClass baseline (Meng et al. 2018), on the same word vectors as the `paper` preset.

The keywords are expanded, a CNN is pretrained on documents generated from them, and it then
trains on its own sharpened predictions for the corpus.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from scipy.stats import vonmises_fisher
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from spacy_vwspr.features.word_vectors import WordVectors, look_up
from spacy_vwspr.model.cnn_encoder import WordCnn
from spacy_vwspr.supervision.keywords import Keywords

_MAX_WORDS = 256
# With these vectors, a longer list drifts from the sentiment to what the reviews are about.
_MAX_EXPANSION = 10
_PSEUDO_DOCUMENTS_PER_CLASS = 500
# A pseudo-document draws on the words nearest its topic, and on the corpus at large.
_TOPIC_WORDS, _BACKGROUND_SHARE = 50, 0.2
_WIDTHS, _FILTERS = (2, 3, 4, 5), 20
_BATCH, _PRETRAIN_STEPS = 64, 200
_PRETRAIN_RATE, _SELF_TRAIN_RATE = 0.001, 0.0005
_MAX_ROUNDS, _STEPS_PER_ROUND = 10, 50
# Self-training ends once a round changes the class of fewer documents than this.
_SETTLED_SHARE = 0.001

Rows = NDArray[np.integer]


class WestClass:
    def __init__(self, texts: Sequence[str], keywords: Keywords) -> None:
        self._labels = keywords.labels
        vectors = WordVectors.from_corpus([*texts, *2 * keywords.phrases], dimensions=100)
        self._table = torch.from_numpy(vectors.table)
        self._unit = normalize(self._table.double(), dim=1).numpy()
        self._corpus = look_up(vectors.keys, texts, _MAX_WORDS)
        seeds = [look_up(vectors.keys, words, _MAX_WORDS) for words in keywords.by_label.values()]
        self._class_words = expand_keywords(self._unit, [rows[rows > 0] for rows in seeds])

    def classify(self, seed: int) -> list[str]:
        """Train from this seed, and label the corpus."""
        torch.manual_seed(seed)
        network = WordCnn(self._table, len(self._labels), _WIDTHS, _FILTERS)
        documents, targets = self._pseudo_documents(np.random.default_rng(seed))
        optimizer = torch.optim.Adam(network.parameters(), _PRETRAIN_RATE)
        batches = islice(_shuffled_batches(len(documents)), _PRETRAIN_STEPS)
        _fit(network, optimizer, documents, targets, batches)
        scores = _self_train(network, torch.from_numpy(self._corpus).long())
        return [self._labels[best] for best in scores.argmax(dim=1).tolist()]

    def _pseudo_documents(self, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Bags of words around each class's topics, and their soft labels."""
        background = self._corpus[self._corpus > 0]
        length = max(1, len(background) // len(self._corpus))
        documents = []
        for words in self._class_words:
            for cosines in _draw_topics(self._unit[words], rng) @ self._unit[1:].T:
                # In a tiny vocabulary, every word would be among the nearest.
                nearest = np.argsort(-cosines)[: min(_TOPIC_WORDS, len(cosines) // 4 + 1)]
                topical = rng.choice(nearest + 1, length, p=softmax(cosines[nearest]))
                is_background = rng.random(length) < _BACKGROUND_SHARE
                documents.append(np.where(is_background, rng.choice(background, length), topical))
        rows = np.pad(documents, ((0, 0), (0, _MAX_WORDS - length)))
        classes = len(self._labels)
        own = torch.eye(classes).repeat_interleave(_PSEUDO_DOCUMENTS_PER_CLASS, dim=0)
        return torch.from_numpy(rows), (1 - _BACKGROUND_SHARE) * own + _BACKGROUND_SHARE / classes


def expand_keywords(unit: NDArray[np.floating], seeds: Sequence[Rows]) -> list[Rows]:
    """Each class's keywords and their nearest words, as many as leave the classes disjoint."""
    rankings = [np.argsort(-unit[1:] @ unit[rows].mean(axis=0)) + 1 for rows in seeds]
    # Two words at least, since a spread is fitted to them.
    size = 2
    while size < min(_MAX_EXPANSION, len(unit)):
        longer = list(chain.from_iterable(ranking[: size + 1] for ranking in rankings))
        if len(set(longer)) < len(longer):
            break
        size += 1
    return [np.union1d(rows, ranking[:size]) for rows, ranking in zip(seeds, rankings, strict=True)]


def sharpen(scores: Tensor) -> Tensor:
    """Self-training's targets: squared scores, divided by the size of their class."""
    return normalize(scores**2 / scores.sum(dim=0), p=1, dim=1)


def _draw_topics(words: NDArray[np.floating], rng: np.random.Generator) -> NDArray[np.floating]:
    """Directions from a von Mises-Fisher distribution fitted to these unit vectors."""
    centre = words.mean(axis=0)
    length = np.linalg.norm(centre)
    # The usual approximation, since SciPy's exact fit underflows in a hundred dimensions.
    concentration = length * (len(centre) - length**2) / (1 - length**2)
    distribution = vonmises_fisher(centre / length, concentration, seed=rng)
    return np.asarray(distribution.rvs(_PSEUDO_DOCUMENTS_PER_CLASS))


def _self_train(network: WordCnn, corpus: Tensor) -> Tensor:
    optimizer = torch.optim.Adam(network.parameters(), _SELF_TRAIN_RATE)
    batches, scores = _shuffled_batches(len(corpus)), _predict(network, corpus)
    for _ in range(_MAX_ROUNDS):
        _fit(network, optimizer, corpus, sharpen(scores), islice(batches, _STEPS_PER_ROUND))
        before, scores = scores, _predict(network, corpus)
        if (before.argmax(dim=1) != scores.argmax(dim=1)).float().mean() < _SETTLED_SHARE:
            break
    return scores


def _shuffled_batches(size: int) -> Iterator[Tensor]:
    return chain.from_iterable(torch.randperm(size).split(_BATCH) for _ in count())


def _fit(
    network: WordCnn,
    optimizer: torch.optim.Optimizer,
    rows: Tensor,
    targets: Tensor,
    batches: Iterator[Tensor],
) -> None:
    for batch in batches:
        optimizer.zero_grad()
        cross_entropy(network(rows[batch]), targets[batch]).backward()
        optimizer.step()


def _predict(network: WordCnn, rows: Tensor) -> Tensor:
    with torch.no_grad():
        return torch.cat([network(batch) for batch in rows.split(8 * _BATCH)]).softmax(dim=1)
