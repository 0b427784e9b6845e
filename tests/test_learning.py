"""Each test here fails if one part of training is switched off.

The made-up words mean nothing to the starter or the teacher, so only the corpus can teach them.
"""

import json
import random
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

CONFIG = Path(__file__).parents[1] / "configs" / "efficiency.cfg"
OBJECTIVE = "components.vwspr_textcat.objective"
# With a flat prior and no pretraining, nothing but the objective's steps can teach a word.
FLAT = {f"{OBJECTIVE}.uniform_prior": True, f"{OBJECTIVE}.pretrain_steps": 0}
FLAT[f"{OBJECTIVE}.alpha"] = 0.1
PLEASED, ANNOYED = ["zorpy", "blintish", "frandle"], ["grulky", "snarbish", "vempid"]


def write_corpus(path, sides):
    """Half the reviews hold a keyword. All hold a made-up adjective of their side."""
    rng, vocab, docs = random.Random(0), spacy.blank("en").vocab, []
    for number in range(600):
        keyword, own = ["great", "awful"][number % 2], sides[number % 2]
        first = keyword if number % 4 < 2 else rng.choice(own)
        words = [first, rng.choice(own), rng.choice(["room", "bed", "bar", "desk"])]
        parse = {"heads": [2, 2, 2], "deps": ["amod", "amod", "ROOT"], "tags": ["JJ", "JJ", "NN"]}
        docs.append(Doc(vocab, words, **parse))
    DocBin(docs=docs).to_disk(path)


@pytest.fixture
def gap_after(tmp_path):
    """How much more positive the pleased words score than the annoyed, at the least."""

    def run(overrides, sides=(PLEASED, ANNOYED)):
        write_corpus(tmp_path / "train.spacy", sides)
        (tmp_path / "keywords.yml").write_text("positive: [great]\nnegative: [awful]")
        settings = {
            "paths.train": str(tmp_path / "train.spacy"),
            "paths.keywords": str(tmp_path / "keywords.yml"),
            "initialize.components.vwspr_textcat.teacher.name": "none",
            "training.max_steps": 60,
            "training.eval_frequency": 60,
        }
        train(CONFIG, tmp_path / "out", overrides=settings | overrides)
        nlp = spacy.load(tmp_path / "out" / "model-last")
        pleased, annoyed = (
            [nlp(f"{word} room").cats["positive"] for word in words] for words in sides
        )
        return min(pleased) - max(annoyed)

    return run


def test_gradient_steps_move_the_weights(gap_after):
    assert gap_after(FLAT) > 0.5


def test_pretraining_fits_the_weak_labels(gap_after):
    # The keywords explain their reviews by themselves, and leave little to the other words.
    assert gap_after(FLAT | {f"{OBJECTIVE}.pretrain_steps": 100}) > 0.04


def test_the_likelihood_teaches_opinion_words(gap_after):
    assert gap_after(FLAT | {f"{OBJECTIVE}.beta": 0.0}) > 0.5


def test_the_regulariser_draws_like_reviews_together(gap_after):
    assert gap_after(FLAT | {f"{OBJECTIVE}.likelihood": 0.0}) > 0.3


def test_the_network_learns_while_the_ngrams_stand_still(gap_after):
    # It adapts only words that the starter has, so these are real, and of no side.
    sides = ["wooden", "northern", "oval"], ["metal", "southern", "square"]
    assert gap_after(FLAT | {"training.optimizer.learn_rate.initial_rate": 0.0}, sides) > 0.3


def test_the_corpus_teaches_its_own_ngrams(gap_after):
    assert gap_after({}) > 0.5


def test_the_teacher_knows_words_that_never_meet_a_keyword(vwspr, teacher, tmp_path):
    topics = {
        "food": "soup pasta salad bread cheese pizza curry pancake sandwich noodles".split(),
        "travel": "train airport taxi bus ferry tram subway airline railway motorway".split(),
    }
    frames = ["We had to wait for the {}.", "I will write about the {}.", "It was the {} again."]
    rows = [
        {"text": frame.format(word), "topic": label}
        for label, words in topics.items()
        for word in words
        for frame in frames
    ]
    corpus, keywords = tmp_path / "in.json", tmp_path / "keywords.yml"
    corpus.write_text(json.dumps(rows))
    keywords.write_text(json.dumps({label: words[:2] for label, words in topics.items()}))
    vwspr("train", corpus, "-o", tmp_path / "model", "--keywords", keywords)
    scored = map(json.loads, vwspr("predict", tmp_path / "model", corpus).out.splitlines())
    assert np.mean([row["predicted_label"] == row["topic"] for row in scored]) > 0.9
