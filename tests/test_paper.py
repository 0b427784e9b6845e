"""The `paper` preset, as its users meet it."""

import pickle
from unittest import mock

import numpy as np
import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp

from spacy_vwspr.api.presets import INITIALIZE, Preset
from spacy_vwspr.api.training import train_classifier
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.textcat import find_textcat

PAPER = Preset.named("paper")
SHORT = {
    "training.max_steps": 20,
    "training.eval_frequency": 20,
    "components.vwspr_textcat.objective.pretrain_steps": 10,
}
PRAISE, COMPLAINT = "The staff were friendly and the room was great.", "A dirty, terrible room."


@pytest.fixture(scope="module")
def paper(vwspr, examples_path, cache, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper") / "model"
    vwspr("train", examples_path, "-o", folder, "--preset", "paper", "--cache", cache)
    with mock.patch("torch.load", side_effect=AssertionError("This would unpickle the weights.")):
        return spacy.load(folder, enable=["vwspr_textcat"])


@pytest.fixture(scope="module")
def docbin(parsed, tmp_path_factory):
    path = tmp_path_factory.mktemp("docbin") / "train.spacy"
    DocBin(docs=parsed).to_disk(path)
    return path


def config(docbin, overrides=None):
    return PAPER.config({"paths.train": str(docbin)} | SHORT | (overrides or {}))


def positive(nlp, texts, **options):
    return [doc.cats["positive"] for doc in nlp.pipe(texts, **options)]


def test_it_learns_the_example_reviews(paper, example_rows):
    rows = [row for row in example_rows if row["stars"] != "3"]
    predicted = np.array(positive(paper, [row["review"] for row in rows])) > 0.5
    assert (predicted == [int(row["stars"]) > 3 for row in rows]).mean() > 0.7


def test_a_text_scores_alike_in_any_batch(paper, texts):
    sample = ["", *texts[:300], "great " * 1000]
    alone = positive(paper, sample, batch_size=1)
    assert positive(paper, sample, batch_size=1000) == pytest.approx(alone, abs=1e-5)


def test_a_text_with_no_known_word_is_a_tie(paper):
    assert positive(paper, ["", " \n", "zzyzx"]) == [0.5, 0.5, 0.5]


def test_the_ending_of_a_very_long_text_counts(paper):
    filler = "We took the room. " * 20_000
    praised, blamed = positive(paper, [filler + PRAISE, filler + COMPLAINT])
    assert praised > blamed + 0.2


def test_it_survives_pickling_and_other_processes(paper, texts):
    expected = pytest.approx(positive(paper, texts[:20]), abs=1e-5)
    assert positive(pickle.loads(pickle.dumps(paper)), texts[:20]) == expected
    assert positive(paper, texts[:20], n_process=2, batch_size=5) == expected


def test_spacy_train_takes_three_labels(docbin, tmp_path):
    keywords = tmp_path / "keywords.yml"
    keywords.write_text("food: [breakfast, coffee]\nroom: [bed, shower]\nservice: [staff]")
    paths = {"paths.train": str(docbin), "paths.keywords": str(keywords)}
    spacy_train(PAPER.path, tmp_path, overrides=paths | {"training.max_steps": 200})
    nlp = spacy.load(tmp_path / "model-last")
    cats = [nlp(f"We noticed the {topic}.").cats for topic in ("breakfast", "shower", "staff")]
    assert [max(scores, key=scores.get) for scores in cats] == ["food", "room", "service"]


def test_the_starter_model_has_no_say(docbin, texts):
    def scores():
        nlp = train_classifier(config(docbin, {"training.before_to_disk": None}))
        return positive(nlp, texts[:20])

    expected = scores()
    with mock.patch("spacy_vwspr.supervision.starter.Starter.polarity") as polarity:
        polarity.side_effect = lambda bags: np.zeros(len(bags))
        assert scores() == expected


def test_the_regularizer_fires_and_frozen_weights_stay(docbin, parsed):
    nlp = init_nlp(config(docbin))
    textcat = find_textcat(nlp)
    opinions = textcat.trainer.opinion_model
    embeddings, classes = opinions.embeddings.clone(), opinions.classes.clone()
    examples, losses = [Example(doc.copy(), doc) for doc in parsed[::6]], {}
    for _ in range(15):
        nlp.update(examples, losses=losses)
    for case in ("similar", "opposite", "mixed"):
        assert losses[f"vwspr_textcat_{case}_pairs"] > 0
    assert losses["vwspr_textcat_regularizer"] != 0
    assert opinions.embeddings.equal(embeddings)
    assert not opinions.classes.equal(classes)


def test_reviews_without_evidence_get_no_gradient(docbin, parser):
    trainer = find_textcat(init_nlp(config(docbin))).trainer
    docs = [parser("We came by train."), parser("The room was terrible.")]
    logits = np.tile(np.float32([0, 1]), (len(docs) + len(trainer.keywords.phrases), 1))
    for trainer.steps in (0, 10):
        _, gradient = trainer.gradient(docs, logits)
        assert gradient[0] == pytest.approx([0, 0], abs=1e-6)
        assert gradient[1, 0] < -1e-3


def test_a_class_that_no_review_shows_is_refused(docbin, tmp_path):
    keywords = tmp_path / "keywords.yml"
    keywords.write_text("positive: [great]\nnegative: [atrocious]")
    with pytest.raises(VwsprError, match=r"no review the label 'negative' \(atrocious\)"):
        init_nlp(config(docbin, {"paths.keywords": str(keywords)}))


def test_class_shares_are_not_silently_dropped(docbin):
    with pytest.warns(UserWarning, match="uniform prior ignores"):
        init_nlp(config(docbin, {f"{INITIALIZE}.class_shares": {"positive": 0.8}}))
