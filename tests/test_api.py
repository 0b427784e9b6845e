"""Whole jobs from Python, and the classifier for scikit-learn."""

import json
import logging
import pickle
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import spacy
from sklearn.base import clone
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import spacy_vwspr as api
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.textcat import find_textcat

TEXTS = ["A great room", None, "The staff were rude", "N/A"]
LABELS = ["positive", None, "negative", None]


def test_training_gives_the_commands_model_and_leaves_no_trace(
    trained, example_rows, texts, cache, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    nlp = api.train(pd.DataFrame(example_rows), teacher=None, cache=cache)
    assert (list(tmp_path.iterdir()), capsys.readouterr().out) == ([], "")
    assert [(d.cats, d._.opinions) for d in nlp.pipe(texts[:9])] == [
        (d.cats, d._.opinions) for d in trained.pipe(texts[:9])
    ]


def test_every_way_of_predicting_agrees(vwspr, model_dir, trained, examples_path, example_rows):
    lines = vwspr("predict", model_dir, examples_path, "--opinion-words").out.splitlines()
    expected = [json.loads(line) for line in lines]
    for reviews in (examples_path, str(examples_path), example_rows, iter(example_rows)):
        assert api.predict(trained, reviews, opinion_words=True) == expected
    scores = [trained(row["review"]).cats["positive"] for row in example_rows[:30]]
    for frame in (pd.DataFrame(example_rows[:30]), pl.DataFrame(example_rows[:30])):
        assert list(api.predict(model_dir, frame)["score_positive"]) == pytest.approx(scores)


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_pandas_frame_keeps_its_index_and_types(starter, missing):
    frame = pd.DataFrame(
        {
            "review": pd.array([text or missing for text in TEXTS], dtype=object),
            7: pd.array([1, None, 3, 4], dtype="Int8"),
            "shop": pd.Categorical(list("abab")),
            "day": pd.date_range("2026-05-01", periods=4, tz="UTC"),
        },
        index=pd.MultiIndex.from_tuples([("x", 1), ("x", 1), ("y", 0), ("a", 9)]),
    )
    before = frame.copy()
    scored = api.predict(starter, frame)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(scored.iloc[:, :4], before)
    assert [None if pd.isna(label) else label for label in scored["predicted_label"]] == LABELS
    assert scored["score_positive"].isna().tolist() == [label is None for label in LABELS]
    assert api.predict(starter, frame["review"]).index.equals(frame.index)


def test_a_polars_frame_keeps_its_types(starter):
    frame = pl.DataFrame({"review": TEXTS, "n": pl.Series([1, None, 3, 4], dtype=pl.UInt8)})
    scored = api.predict(starter, frame)
    assert scored.select(frame.columns).equals(frame)
    assert scored["predicted_label"].to_list() == LABELS
    assert scored.schema["score_positive"] == pl.Float64


def test_strings_come_back_as_dicts(starter):
    for reviews in (TEXTS, np.array(TEXTS, dtype=object), [t and starter(t) for t in TEXTS]):
        rows = api.predict(starter, reviews)
        assert [(row["text"], row["predicted_label"]) for row in rows] == [
            *zip(TEXTS, LABELS, strict=True)
        ]


def test_neither_kind_of_frame_is_needed(python):
    code = (
        "import sys; sys.modules.update(pandas=None, polars=None); import spacy_vwspr as vwspr;"
        "print(vwspr.predict('starter', ['A great room'])[0]['predicted_label'])"
    )
    assert python("-c", code) == "positive\n"


def test_evaluate_returns_what_the_command_writes(
    vwspr, trained, model_dir, examples_path, tmp_path
):
    vwspr("evaluate", model_dir, examples_path, "-o", tmp_path / "scores.json")
    written = json.loads((tmp_path / "scores.json").read_text())
    assert api.evaluate(trained, examples_path) == written
    assert api.evaluate(trained, pd.read_csv(examples_path))["confusion"] == written["confusion"]


def test_the_report_shows_in_a_notebook_and_leaves_the_pipeline_alone(
    starter, example_rows, open_page, tmp_path
):
    before = starter.pipe_names, starter.config.to_str(), starter("A rude waiter")[0].pos_
    page = api.report(starter, pl.DataFrame(example_rows[:60]))
    assert (starter.pipe_names, starter.config.to_str(), starter("A rude waiter")[0].pos_) == before
    page.save(tmp_path / "report.html")
    assert "60 rows: 60 scored" in open_page(tmp_path / "report.html").inner_text("#accounting")
    (tmp_path / "notebook.html").write_text(page._repr_html_(), "utf8")
    frame = open_page(tmp_path / "notebook.html").frames[1]
    assert frame.inner_text("h1") == "Reviews in the frame"


def test_a_notebook_sees_notes_and_progress(starter, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    api.predict(starter, TEXTS)
    said = capsys.readouterr().err
    assert "Read 4 rows of the list, 2 with no text" in said
    assert "Scoring" in said


@pytest.mark.parametrize(
    ("reviews", "options", "message"),
    [
        ([{"pros": "The bed was soft", "cons": "The bar was shut"}], {}, r"`text_column=\['pros'"),
        ([{"text": "Good", "predicted_label": 1}], {}, "`prefix='new_'`"),
        (["Good"], {"cascade": 0.5}, "`preset='accuracy'`"),
        (["Good"], {"sheet": "May"}, "Leave out `sheet=`"),
        ("The room was great", {}, "Give texts in a list"),
        ({"text": ["Good"]}, {}, "Cannot read reviews from a dict"),
        ([["Good", 5]], {}, "Row 1 of the list"),
        (pl.DataFrame({"reviews": [["The bed was soft", "It was loud"]]}), {}, "Explode"),
    ],
)
def test_errors_name_keywords(starter, reviews, options, message):
    with pytest.raises(VwsprError, match=message) as refusal:
        api.predict(starter, reviews, **options)
    assert "--" not in str(refusal.value)


ODD = {"verdict: very good": ["great", "excellent"], "$5 = too much.": ["terrible", "awful"]}


@pytest.mark.usefixtures("brief")
def test_labels_may_hold_any_character(vwspr, parsed, examples_path, cache, tmp_path):
    good = "verdict: very good"
    (tmp_path / "k.yml").write_text(json.dumps(ODD))
    options = "--keywords", tmp_path / "k.yml", "--class-share", f"{good}=0.6", "--cache", cache
    vwspr("train", examples_path, "-o", tmp_path / "cli", "--no-teacher", *options)
    assert vwspr("evaluate", tmp_path / "cli", examples_path).out.count(good) > 2
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat", config={"keywords": ODD})
    nlp.initialize(lambda: [spacy.training.Example(nlp.make_doc(d.text), d) for d in parsed])
    nlp.to_disk(tmp_path / "python")
    for name in ("cli", "python"):
        assert api.predict(tmp_path / name, ["A great room"])[0][f"score_{good}"] > 0.5


@pytest.mark.parametrize(
    ("keywords", "kind", "said", "has_rating"),
    [
        (
            {"a": ["great"], "b": ["awful"]},
            None,
            "sentiment with two sides, from 'b' to 'a'",
            False,
        ),
        ({"a": ["great"], "b": ["awful"]}, "topics", "topics", False),
        ({"positive": ["view"], "negative": ["shower"]}, None, "sentiment with two sides", False),
        ({1: ["awful"], 2: ["room"], 3: ["great"]}, None, "sentiment on an ordered scale", True),
        ({1: ["bed"], 2: ["breakfast"], 3: ["staff"]}, None, "topics", False),
    ],
)
def test_the_kind_is_said_and_stored(texts, cache, caplog, keywords, kind, said, has_rating):
    nlp = api.train(texts[::5], keywords=keywords, kind=kind, teacher=None, cache=cache)
    assert f"taken as {said}" in caplog.text
    nlp = pickle.loads(pickle.dumps(nlp))
    assert said in find_textcat(nlp).label_set.describe()
    assert (nlp("A fine bed")._.expected_rating is not None) == has_rating
    assert ("expected_rating" in api.predict(nlp, ["A fine bed"])[0]) == has_rating


@pytest.mark.usefixtures("brief")
def test_the_classifier_works_in_scikit_learn(example_rows):
    rows = [row for row in example_rows if row["stars"] != "3"][:120]
    X = [row["review"] for row in rows]
    y = np.array(["positive" if int(row["stars"]) > 3 else "negative" for row in rows])
    classifier = api.VwsprClassifier({"positive": ["great"], "negative": ["awful"]}, teacher=None)
    pipeline = clone(make_pipeline(FunctionTransformer(np.strings.upper), classifier))
    assert pipeline.fit(X).score(X, y) > 0.85
    assert pipeline[-1].predict(TEXTS).tolist() == LABELS
    shuffled = np.random.default_rng(0).permutation(y)
    scores = cross_val_predict(classifier, X, shuffled, cv=2, method="predict_proba")
    assert np.mean(pipeline.classes_[scores.argmax(axis=1)] == y) > 0.85
