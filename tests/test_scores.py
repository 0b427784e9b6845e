"""What `doc.cats` holds, from the starter model and from a trained one."""

import json
import math
import random

import pytest
import spacy

from spacy_vwspr.errors import VwsprError
from spacy_vwspr.supervision.starter import STARTER_PATH
from spacy_vwspr.textcat import find_textcat


@pytest.fixture(params=["starter", "trained"])
def nlp(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def positive(nlp):
    return lambda text: find_textcat(nlp)(nlp.make_doc(text)).cats["positive"]


def test_the_starter_is_useful_and_small(starter, example_rows):
    rated = [row for row in example_rows if row["stars"] != "3"]
    docs = starter.pipe(
        (row["review"] for row in rated), disable=["tagger", "parser", "lemmatizer"]
    )
    right = [
        (doc.cats["positive"] > 0.5) == (int(row["stars"]) > 3)
        for doc, row in zip(docs, rated, strict=True)
    ]
    assert sum(right) / len(right) > 0.85
    assert STARTER_PATH.stat().st_size < 5_000_000


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("The soup wasn't tasty", "The soup was not tasty"),
        ("The soup wasn’t tasty", "The soup was not tasty"),
        ("THE SOUP WASN'T TASTY", "The soup was not tasty"),
        ("The soup wasn t tasty", "The soup was not tasty"),
        ("The soup wasnâ€™t tastyï¿½ï¿½ï¿", "The soup was not tasty"),
        ("A cotton t shirt", "A cotton t-shirt"),
        ("the soup wasnt tasty", "The soup was not tasty"),
        ("Awful.<br /><br />Boring too", "Awful. Boring too"),
        ("Awful.\\nBoring too", "Awful. Boring too"),
        ("Cheap &amp; nasty", "Cheap & nasty"),
        ("great!!!loved it", "great!!! loved it"),
    ],
)
def test_typing_and_markup_change_nothing(positive, typed, clean):
    assert positive(typed) == pytest.approx(positive(clean), abs=1e-6)


def test_negation_lowers_the_score(positive):
    assert positive("The soup wasn't tasty") < 0.5 < positive("The soup was tasty")


@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_text_scores_evenly(nlp, text):
    assert nlp(text).cats == {"negative": 0.5, "positive": 0.5}


def test_the_ending_of_a_long_review_counts(positive):
    story = "We arrived on a Tuesday and took the train into town. " * 400
    assert positive(story + "Terrible, the worst stay ever.") < 0.5
    assert positive(story + "Wonderful, the best stay ever.") > 0.5


def test_one_word_repeated(nlp, positive):
    assert 0.5 < positive("great " * 20_000) <= 1
    assert len(nlp("very good " * 1000)._.opinion_words) <= 1000


@pytest.mark.parametrize("batch_size", [1, 2, 64])
def test_scores_do_not_depend_on_the_batch(nlp, texts, batch_size):
    mixed = ["not", "good", "", "ok", " \n", *texts[:12]]
    for text, doc in zip(mixed, nlp.pipe(mixed, batch_size=batch_size), strict=True):
        assert doc.cats == pytest.approx(nlp(text).cats, abs=1e-5)


def test_any_text_gets_plain_probabilities(nlp):
    rng = random.Random(0)
    pieces = ["not", "good", "<", "br>", "&", "#0;", "\\n", "😍", "\x00", "İ", "n't", " ", "ﷺ", "."]
    noise = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(150)]
    for doc in nlp.pipe(noise):
        assert math.isclose(sum(doc.cats.values()), 1)
        assert {type(score) for score in doc.cats.values()} == {float}
        json.dumps(doc._.opinions, allow_nan=False)


def test_the_classifier_needs_no_parse(model_dir, trained, texts):
    alone = spacy.load(model_dir, enable=["vwspr_textcat"])
    for doc in alone.pipe(texts[:20]):
        assert doc.cats == pytest.approx(trained(doc.text).cats, abs=1e-5)


def test_python_and_the_cli_agree(vwspr, model_dir, trained, tmp_path):
    reviews = ["A LOVELY ROOM", "Dirty.<br />Rude staff", "It wasn’t  bad\n\nat all 😍"]
    path = tmp_path / "reviews.json"
    path.write_text(json.dumps(reviews))
    for line, text in zip(vwspr("predict", model_dir, path).out.splitlines(), reviews, strict=True):
        assert json.loads(line)["score_positive"] == pytest.approx(trained(text).cats["positive"])


def test_sentences_are_scored(trained):
    doc = trained("The breakfast was excellent. The bathroom was filthy.")
    first, second = find_textcat(trained).score_spans(doc.sents)
    assert first == pytest.approx(trained("The breakfast was excellent.").cats)
    assert second["negative"] > 0.5


def test_an_earlier_textcat_keeps_its_cats():
    nlp = spacy.blank("en")
    topics = nlp.add_pipe("textcat_multilabel")
    topics.add_label("travel")
    nlp.add_pipe("vwspr_textcat")
    nlp.initialize()
    assert set(nlp("A lovely room").cats) == {"travel", "positive", "negative"}


@pytest.mark.parametrize(
    "config", [{"keywords": {"food": ["soup"], "room": ["bed"]}}, {"pretrained": False}]
)
def test_an_untrained_classifier_says_how_to_train(config):
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat", config=config)
    with pytest.raises(VwsprError, match="vwspr train"):
        nlp("A lovely room")


def test_a_label_needs_keywords():
    with pytest.raises(VwsprError, match="needs keywords"):
        spacy.blank("en").add_pipe("vwspr_textcat").add_label("neutral")
