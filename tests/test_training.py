"""Training through `nlp.initialize` and `nlp.update`, and through the presets."""

import json
import random

import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import SGD, Adam, Linear, chain, list2ragged, reduce_mean

from spacy_vwspr import train
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.textcat import find_textcat
from spacy_vwspr.textcat.health import check_health
from spacy_vwspr.textcat.logger import TERMS

KEYWORDS = {"positive": ["great", "excellent"], "negative": ["terrible", "awful"]}
QUICK = {"@misc": "spacy-vwspr.Objective.v1", "pretrain_steps": 2}


def fit(docs, keywords=KEYWORDS, steps=8, optimizer=None, config=None, **initialize):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en", vocab=docs[0].vocab)
    settings = {"keywords": keywords, "objective": QUICK} | (config or {})
    textcat = nlp.add_pipe("vwspr_textcat", config=settings)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    textcat.initialize(lambda: examples, nlp=nlp, **initialize)
    optimizer, losses = optimizer or SGD(0.1), {}
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer, losses=losses)
    return nlp, losses


def positives(nlp, texts):
    return np.array([doc.cats["positive"] for doc in nlp.pipe(texts)])


def accuracy(nlp, rows):
    rated = [row for row in rows if row["stars"] != "3"]
    scores = positives(nlp, [row["review"] for row in rated])
    return np.mean((scores > 0.5) == [int(row["stars"]) > 3 for row in rated])


def test_initialize_and_update(parsed, example_rows):
    nlp = spacy.blank("en", vocab=parsed[0].vocab)
    nlp.add_pipe("vwspr_textcat", config={"keywords": KEYWORDS, "objective": QUICK})
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in parsed]
    optimizer, losses = nlp.initialize(lambda: examples), {}
    before = positives(nlp, ["A quiet room"])
    for batch in spacy.util.minibatch(examples, 64):
        nlp.update(batch, sgd=optimizer, losses=losses)
    assert positives(nlp, ["A quiet room"]) != before
    assert accuracy(nlp, example_rows) > 0.85
    terms = [losses[f"vwspr_textcat_{term}"] for term in TERMS]
    assert sum(terms) == pytest.approx(losses["vwspr_textcat"], rel=1e-4)
    assert all(terms[:-1])


def test_updating_needs_initialising(starter):
    with pytest.raises(VwsprError, match="initialize"):
        starter.update(
            [Example.from_dict(starter.make_doc("Good"), {})],
            exclude=["tok2vec", "parser", "tagger"],
        )


@pytest.mark.parametrize("batch", [["We came on Monday.", "", " "], ["A great room."], [""]])
def test_odd_batches_have_a_finite_loss(parsed, parser, batch):
    nlp, _ = fit(parsed, steps=2)
    examples = [Example(nlp.make_doc(text), parser(text)) for text in batch]
    assert np.isfinite(list(nlp.update(examples, sgd=SGD(0.1)).values())).all()
    assert np.isfinite(positives(nlp, batch)).all()


def test_the_order_of_keywords_changes_nothing(parsed, texts):
    reordered = {label: words[::-1] for label, words in reversed(KEYWORDS.items())}
    first, second = (positives(fit(parsed, words)[0], texts) for words in (KEYWORDS, reordered))
    assert (first == second).all()


def test_gold_labels_change_nothing(parsed, texts):
    rng, labelled = random.Random(0), [doc.copy() for doc in parsed]
    for doc in labelled:
        doc.cats = {rng.choice(["positive", "negative"]): 1.0}
    assert (positives(fit(labelled)[0], texts) == positives(fit(parsed)[0], texts)).all()


def test_the_same_seed_gives_the_same_model(
    python, model_dir, cache, texts, examples_path, tmp_path
):
    """In another process, with another hash seed, no gold labels, and a dev set."""
    corpus, again = tmp_path / "unlabelled.json", tmp_path / "again"
    corpus.write_text(json.dumps(texts))
    options = ["-o", again, "--no-teacher", "--cache", cache, "--dev", examples_path]
    log = python("-m", "spacy_vwspr", "train", corpus, *options, PYTHONHASHSEED="7")
    assert float(log.splitlines()[-2].split()[-1]) > 0.85
    saved = "vwspr_textcat/model"
    assert (again / saved).read_bytes() == (model_dir / saved).read_bytes()


def test_a_misspelt_keyword_gets_one_warning(examples_path, cache, tmp_path):
    keywords = tmp_path / "keywords.yml"
    keywords.write_text("positive: [great, excelent]\nnegative: [terrible]")
    with pytest.warns(UserWarning, match="excelent") as caught:
        train(examples_path, keywords=keywords, teacher=None, cache=cache)
    assert len(caught) == 1


@pytest.mark.filterwarnings("ignore:These keywords occur in no review")
@pytest.mark.parametrize("negatives", [0, 15])
@pytest.mark.parametrize("taught", [False, True])
def test_no_negatives_are_invented(parsed, example_rows, negatives, taught, request):
    stars = [row["stars"] for row in example_rows]
    happy = [doc for doc, star in zip(parsed, stars, strict=True) if star == "5"]
    angry = [doc for doc, star in zip(parsed, stars, strict=True) if star == "1"][:negatives]
    teacher = request.getfixturevalue("teacher") if taught else None
    nlp, _ = fit(happy + angry, teacher=teacher)
    assert (positives(nlp, [doc.text for doc in happy]) > 0.5).mean() > 0.97
    complaints = ["Terrible, an awful stay.", "The room was dirty and the staff were rude."]
    assert (positives(nlp, complaints) < 0.5).all()


@pytest.mark.filterwarnings("ignore:These keywords occur in no review")
@pytest.mark.parametrize("size", [3, 40])
def test_a_tiny_corpus_learns_its_keywords_and_keeps_the_starter(parsed, example_rows, size):
    keywords = {"positive": ["great", "lit", "slaps"], "negative": ["awful", "meh", "janky"]}
    nlp, _ = fit(parsed[:size], keywords, steps=60, optimizer=SGD(0.5))
    assert (positives(nlp, keywords["positive"]) > 0.5).all()
    assert (positives(nlp, keywords["negative"]) < 0.5).all()
    assert accuracy(nlp, example_rows) > 0.85


def test_the_class_share_can_be_set(parsed, texts):
    low, high = (
        positives(fit(parsed, class_shares={"positive": share})[0], texts).mean()
        for share in (0.3, 0.8)
    )
    assert (low, high) == pytest.approx((0.3, 0.8), abs=0.08)


@pytest.mark.parametrize("taught", [False, True])
def test_labels_may_be_topics(parser, taught, request):
    topics = {
        "food": ["soup", "pasta", "dessert", "salad", "bread"],
        "room": ["bed", "pillow", "shower", "towel", "curtain"],
        "travel": ["train", "airport", "taxi", "bus", "station"],
    }
    rng = random.Random(0)
    reviews = [
        "The {} and the {} were near the {}.".format(*rng.sample(words, 3))
        for words in 40 * list(topics.values())
    ]
    keywords = {label: words[:2] for label, words in topics.items()}
    teacher = request.getfixturevalue("teacher") if taught else None
    nlp, _ = fit(list(parser.pipe(reviews)), keywords, teacher=teacher)
    for label, words in topics.items():
        cats = nlp(f"The {words[3]} and the {words[4]}.").cats
        assert max(cats, key=cats.get) == label


def test_the_teacher_trains_through_the_cli(
    vwspr, teacher, examples_path, example_rows, cache, tmp_path
):
    log = vwspr("train", examples_path, "-o", tmp_path / "model", "--cache", cache).out
    assert all(term in log for term in TERMS)
    assert accuracy(spacy.load(tmp_path / "model", enable="vwspr_textcat"), example_rows) > 0.88


@spacy.registry.architectures("test.MeanEmbedding.v1")
def build_mean_embedding():
    embed = spacy.registry.architectures.get("spacy.MultiHashEmbed.v2")(16, ["LOWER"], [500], False)
    return chain(embed, list2ragged(), reduce_mean(), Linear())


def test_the_encoder_can_be_swapped(parsed, example_rows):
    config = {"model": {"@architectures": "test.MeanEmbedding.v1"}}
    config["objective"] = QUICK | {"pretrain_steps": 20}
    nlp, _ = fit(parsed, steps=25, optimizer=Adam(0.05), config=config)
    assert accuracy(nlp, example_rows) > 0.8


def test_a_flipped_model_is_not_a_success(parsed):
    nlp, _ = fit(parsed)
    check_health(nlp)
    find_textcat(nlp).cfg["keywords"] = {"negative": ["great"], "positive": ["awful"]}
    with pytest.raises(VwsprError, match="lost its own keywords"):
        check_health(nlp)


def test_trained_keywords_keep_their_class(trained):
    for label, phrases in find_textcat(trained).keywords.by_label.items():
        assert all(doc.cats[label] > 0.5 for doc in trained.pipe(phrases))
