"""The aspects pipe, the side of a term, proposals, and what `predict` makes of them."""

import pickle
import random
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import spacy
import yaml
from spacy import displacy
from spacy.tokens import Doc, DocBin

import spacy_vwspr as api
from spacy_vwspr.errors import VwsprError

STORED = Path(__file__).parent / "stored"
MIXED = "The breakfast was superb, but the staff were rude."


def sides(doc):
    return {aspect: max(scores, key=scores.get) for aspect, scores in doc._.aspects.items()}


def fitted(keywords, texts, teacher=None):
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_aspects", config={"keywords": keywords}).fit(texts, teacher)
    return nlp


@pytest.mark.parametrize(
    "text",
    [
        MIXED,
        MIXED.upper(),
        "Superb breakfast, rude staff",
        "The breakfast was superb and the staff were rude",
        "Superb breakfast<br />The staff weren’t friendly",
    ],
)
def test_each_aspect_has_its_own_clause_and_side(with_aspects, text):
    doc = with_aspects(text)
    assert sides(doc) == {"breakfast": "positive", "staff": "negative"}
    first, second = doc.spans["aspects"]
    assert (first.label_, first.kb_id_, second.label_) == ("breakfast", "positive", "staff")
    assert "staff" not in first.text.lower()
    assert "superb" not in second.text.lower()


def test_aspects_that_share_a_verdict(with_aspects):
    doc = with_aspects("The room and the breakfast were dreadful.")
    assert sides(doc) == {"room": "negative", "breakfast": "negative"}
    assert all("dreadful" in span.text for span in doc.spans["aspects"])


@pytest.mark.parametrize("text", ["", " \n", "Great!", "12345", "Never again."])
def test_a_text_about_nothing_has_no_aspect(with_aspects, text):
    doc = with_aspects(text)
    assert not doc._.aspects
    assert not doc.spans["aspects"]


def test_words_that_no_review_held_count_by_their_meaning(with_aspects):
    assert sides(with_aspects("The pancakes were delicious.")) == {"breakfast": "positive"}


def test_the_corpus_teaches_its_own_words():
    keywords = {"food": ["food"], "staff": ["staff"]}
    plain = [
        f"The {what} was {how} on day {n}."
        for n in range(40)
        for what, how in (("food", "hot"), ("staff", "kind"), ("lift", "old"), ("lamp", "dim"))
    ]
    for aspect in keywords:
        taught = [f"The zorblat {aspect} of day {n}." for n in range(40)]
        assert list(fitted(keywords, plain + taught)("Awful zorblat.")._.aspects) == [aspect]
    assert not fitted(keywords, plain)("Awful zorblat.")._.aspects


def test_the_teacher_teaches_what_no_word_says(teacher, texts):
    keywords = {"food": ["food", "pasta"], "service": ["service", "waiter", "wait"]}
    clause = "Nobody came to take our order"
    logits = [
        fitted(keywords, [*texts[:30], "The food was hot.", clause], each)
        .get_pipe("vwspr_aspects")
        .detector.logits([clause.lower().split()])[0]
        for each in (None, teacher)
    ]
    assert logits[1][1] - logits[1][0] > logits[0][1] - logits[0][0] + 0.3


def test_phrases_stop_words_and_odd_names_serve(texts):
    keywords = {"a: b": ["leg room"], "100%": ["back"]}
    nlp = fitted(keywords, [*texts[:40], "No leg room.", "A sore back."])
    assert list(nlp("There was no leg room at all.")._.aspects) == ["a: b"]
    assert list(nlp("The back is torn.")._.aspects) == ["100%"]
    assert "a: b" in nlp.config.to_str()


def test_spans_lie_in_order_and_batches_change_nothing(with_aspects, texts):
    rng = random.Random(0)
    glue = [" ", "", "\n", "<br />", " but ", ", ", " - ", "😍", "... "]
    mixed = ["".join(t + rng.choice(glue) for t in rng.sample(texts, 3)) for _ in range(30)]
    for doc in with_aspects.pipe([*mixed, "room " * 500, "," * 900], batch_size=7):
        spans, alone = doc.spans["aspects"], with_aspects(doc.text)
        assert {span.label_ for span in spans} == set(doc._.aspects)
        assert [span.start for span in spans] == sorted(span.start for span in spans)
        for aspect, scores in doc._.aspects.items():
            assert scores == pytest.approx(alone._.aspects[aspect], abs=2e-4)


def test_aspects_survive_every_serialiser(with_aspects):
    doc, vocab = with_aspects(MIXED), spacy.blank("en").vocab
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(vocab)
    copies = stored, Doc(vocab).from_json(doc.to_json()), pickle.loads(pickle.dumps(doc))
    for copy in copies:
        assert copy._.aspects == doc._.aspects
        assert [span.kb_id_ for span in copy.spans["aspects"]] == ["positive", "negative"]
    assert "breakfast" in displacy.render(doc, "span", options={"spans_key": "aspects"})


def test_the_pipe_travels_to_other_processes(with_aspects, texts):
    expected = [sides(doc) for doc in with_aspects.pipe(texts[:8])]
    assert [sides(doc) for doc in with_aspects.pipe(texts[:8], n_process=2)] == expected
    pipe = pickle.loads(pickle.dumps(with_aspects.get_pipe("vwspr_aspects")))
    assert [sides(pipe(with_aspects.make_doc(text))) for text in texts[:8]] == expected


def test_an_untrained_pipe_says_how_to_train():
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_aspects", config={"keywords": {"food": ["food"]}})
    with pytest.raises(VwsprError, match="`fit`"):
        nlp("Good food")


def test_a_stored_pipe_opens():
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_aspects").from_disk(STORED / "aspects-1")
    assert sides(nlp(MIXED)) == {"breakfast": "positive", "staff": "negative"}


def test_the_side_of_a_term(with_aspects):
    text = "The pasta was superb, the wine dreadful, and I would skip the soup."
    assert api.side_of(with_aspects, text, "Pasta")["positive"] > 0.6
    assert api.side_of(with_aspects, with_aspects(text)[6:7])["negative"] > 0.6
    with pytest.raises(VwsprError, match="does not hold the term"):
        api.side_of(with_aspects, text, "past")


@pytest.mark.usefixtures("brief")
def test_from_a_proposal_to_columns(vwspr, examples_path, cache, tmp_path):
    path, model = tmp_path / "aspects.yml", tmp_path / "model"
    out = vwspr("aspects", examples_path, "-o", path).out
    proposed = yaml.safe_load(path.read_text("utf8"))
    assert {"staff", "room", "breakfast"} <= proposed.keys()
    assert not {"it", "place", "stay"} & proposed.keys()
    assert "% of the reviews" in out
    vwspr("train", examples_path, "-o", model, "--aspects", path, "--no-teacher", "--cache", cache)
    nlp = spacy.load(model)
    assert sides(nlp(MIXED)) == {"breakfast": "positive", "staff": "negative"}
    [row] = api.predict(model, [MIXED], opinion_words=True)
    assert (row["aspect_staff"], row["aspect_room"]) == ("negative", None)
    vwspr("assemble", model, "-o", model, "--aspects", path, fails="--corpus")


@pytest.mark.parametrize("make", [list, pd.DataFrame, pl.DataFrame])
def test_a_row_for_each_clause_loses_no_review(with_aspects, make):
    rows = make([{"id": i, "text": text} for i, text in enumerate([MIXED, "", "Great!"])])
    found = api.predict(with_aspects, rows, clauses=True)
    found = pd.DataFrame(found.to_dicts() if make is pl.DataFrame else found)
    assert found["id"].tolist() == [0, 0, 1, 2]
    assert found["clause"].tolist()[:2] == ["The breakfast was superb", "but the staff were rude."]
    assert found["clause_label"].tolist()[:2] == ["positive", "negative"]
    assert found["clause_aspect"].isna().tolist() == [False, False, True, True]


def test_mistakes_are_named(vwspr, examples_path, tmp_path):
    vwspr("predict", "starter", examples_path, "--clauses", fails="--aspects")
    vwspr(
        "train", examples_path, "-o", tmp_path / "m", "--aspects", "no.yml", fails="vwspr aspects"
    )
    with pytest.raises(VwsprError, match="named often enough"):
        api.propose_aspects(["Good", "Bad", "Fine"])
    with pytest.warns(UserWarning, match="aspects: spa"):
        fitted({"spa": ["suana"], "bed": ["bed"]}, ["A soft bed.", "A hard bed."])
