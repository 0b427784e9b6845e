"""The fast CNN against the textbook form: padded texts, `Conv1d` and autograd."""

import time
from collections.abc import Sequence
from copy import deepcopy
from statistics import median

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from spacy_vwspr.features.word_vectors import WordVectors, look_up
from spacy_vwspr.model.cnn_encoder import WordCnn

from .experiment import PRESET


class TextbookCnn(WordCnn):
    def pool(self, rows: Tensor) -> Tensor:
        inputs = torch.nn.functional.embedding(rows, self.vectors).transpose(1, 2)
        return torch.cat([layer(inputs).amax(dim=2) for layer in self.convolutions], dim=1)


def compare(texts: Sequence[str], repeats: int) -> list[float]:
    """Seconds for an epoch of each form, and their largest gaps in the logits and the gradients."""
    config = PRESET.config()
    shape = config["components"]["vwspr_textcat"]["model"]
    vectors = WordVectors.from_corpus(texts, shape["dimensions"])
    rows = torch.from_numpy(look_up(vectors.keys, texts, shape["max_words"])).long()
    batches = rows.split(config["training"]["batcher"]["size"])
    networks = []
    for form in (TextbookCnn, WordCnn):
        torch.manual_seed(0)
        networks.append(form(torch.from_numpy(vectors.table), 2, shape["widths"], shape["filters"]))
    # The forms take turns, so that a busy moment slows both.
    seconds = [[_epoch(deepcopy(network), batches) for network in networks] for _ in range(repeats)]
    logits = [_backpropagate(network, batches[0]) for network in networks]
    gradients = [
        torch.cat([p.grad.flatten() for p in network.parameters() if p.grad is not None])
        for network in networks
    ]
    gaps = [(first - second).abs().max().item() for first, second in (logits, gradients)]
    return [*map(median, zip(*seconds, strict=True)), *gaps]


def _epoch(network: WordCnn, batches: Sequence[Tensor]) -> float:
    optimizer = torch.optim.Adadelta(network.parameters(), rho=0.95, eps=1e-8)
    start = time.perf_counter()
    for batch in batches:
        _backpropagate(network, batch)
        optimizer.step()
    return time.perf_counter() - start


def _backpropagate(network: WordCnn, batch: Tensor) -> Tensor:
    network.zero_grad()
    logits = network(batch)
    # The time does not depend on the targets, so any will do.
    cross_entropy(logits, torch.arange(len(batch)) % 2).backward()
    return logits.detach()
