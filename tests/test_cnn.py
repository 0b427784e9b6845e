"""The fast CNN, its optimiser and its word vectors, against independent references."""

import numpy as np
import pytest
import spacy
import torch
from torch.nn.functional import conv1d, linear

from spacy_vwspr.errors import VwsprError
from spacy_vwspr.features.word_vectors import WordVectors, look_up
from spacy_vwspr.model.cnn_encoder import WordCnn
from spacy_vwspr.textcat.adadelta import make_adadelta
from spacy_vwspr.textcat.encoders.cnn import build_cnn_encoder


def textbook_logits(network, rows):
    inputs = network.vectors[rows].transpose(1, 2)
    maps = [conv1d(inputs, layer.weight, layer.bias).relu() for layer in network.convolutions]
    features = torch.cat([values.max(dim=2).values for values in maps], dim=1)
    return linear(features, network.output.weight, network.output.bias)


@pytest.mark.parametrize(
    ("padded", "lengths", "words"),
    [
        (256, [0, 1, 2, 15, 16, 17, 100, 251, 252, 253, 255, 256], 500),
        (37, list(range(38)), 500),
        (5, [5], 500),
        (32, [0, 0], 500),
        # With two words, most windows tie.
        (64, [64, 40, 9], 2),
    ],
)
def test_outputs_and_gradients_are_the_textbook_ones(padded, lengths, words):
    torch.manual_seed(0)
    vectors = torch.randn(words + 1, 12, dtype=torch.float64)
    vectors[0] = 0
    network = WordCnn(vectors, 3, (2, 3, 4, 5), 20).double()
    rows = torch.randint(1, words + 1, (len(lengths), padded))
    rows *= torch.arange(padded) < torch.tensor(lengths)[:, None]
    upstream = torch.randn(len(lengths), 3, dtype=torch.float64)

    fast, textbook = network(rows), textbook_logits(network, rows)
    torch.testing.assert_close(fast, textbook)
    torch.testing.assert_close(
        *(
            torch.autograd.grad(out, list(network.parameters()), upstream)
            for out in (fast, textbook)
        )
    )
    with torch.no_grad():
        torch.testing.assert_close(network(rows), textbook)


def test_adadelta_takes_the_steps_of_torch():
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(4, 3))
    reference = torch.nn.Parameter(torch.tensor(weights))
    theirs = torch.optim.Adadelta([reference], lr=1.0, rho=0.95, eps=1e-8)
    schedule = torch.optim.lr_scheduler.StepLR(theirs, step_size=4, gamma=0.5)
    ours = make_adadelta(decay=0.5, decay_steps=4, batch_size=8)
    for gradient in rng.normal(0, 1e-3, (15, 4, 3)):
        reference.grad = torch.tensor(gradient / 8)
        theirs.step()
        schedule.step()
        weights, _ = ours((0, "W"), weights, gradient)
    np.testing.assert_allclose(weights, reference.detach(), rtol=1e-10)


def vector_of(vectors, text):
    rows = look_up(vectors.keys, [text], 4)[0]
    vector = vectors.table[rows[rows > 0][-1]]
    return vector / np.linalg.norm(vector)


def test_words_that_share_reviews_get_similar_vectors():
    rng = np.random.default_rng(0)
    moods = ["great tasty fresh kind".split(), "awful stale rude cold".split()]
    texts = [f"it was {' and '.join(rng.choice(moods[i % 2], 3))}" for i in range(200)]
    vectors = WordVectors.from_corpus(texts, 2)
    great, tasty, awful = (vector_of(vectors, word) for word in ("great", "tasty", "awful"))
    assert great @ tasty > 0.3
    assert great @ awful < -0.1
    assert WordVectors.from_corpus(texts, 100).table.shape == (12, 100)


def test_a_pipelines_vectors_are_used_and_turned_around_by_negation():
    vocab = spacy.blank("en").vocab
    for word, vector in {"good": [1, 0, 0], "fine": [2, 0.1, 0], "bad": [0, 1, 0]}.items():
        vocab.set_vector(word, np.array(vector, np.float32))
    vectors = WordVectors.from_vocab(2 * ["Good, fine, bad", "not good"], vocab)
    good = vector_of(vectors, "good")
    assert good @ vector_of(vectors, "fine") > 0.95
    assert good @ vector_of(vectors, "not good") == pytest.approx(-1, abs=1e-3)


def test_a_long_text_keeps_its_start_and_its_end():
    words = [f"w{number}" for number in range(20)]
    keys = WordVectors.from_corpus(2 * [" ".join(words)], 4).keys
    whole, cut = (look_up(keys, ["unknown " + " ".join(words)], size)[0] for size in (20, 8))
    assert cut.tolist() == [*whole[:2], *whole[-6:]]


@pytest.mark.parametrize("settings", [{"widths": []}, {"filters": 0}, {"max_words": 4}])
def test_impossible_shapes_are_refused(settings):
    with pytest.raises(VwsprError, match="Correct them in the config"):
        build_cnn_encoder(**settings)
