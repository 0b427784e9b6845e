"""Three or more labels with an order."""

import json
from itertools import cycle

import numpy as np
import pytest
import spacy
from scipy.stats import spearmanr
from spacy.tokens import Doc

from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.supervision.label_set import LabelSet


@pytest.mark.parametrize(
    ("cats", "expected"),
    [
        ({"1": 0.0, "2": 0.25, "10": 0.75}, 8),
        ({"1 star": 0.5, "2 stars": 0.0, "3 stars": 0.5, "travel": 1.0}, 2),
        ({"Positive": 0.5, "neutral": 0.5, "negative": 0.0}, 4),
        ({"positive": 0.5, "negative": 0.5}, None),
        ({"food": 0.2, "room": 0.3, "travel": 0.5}, None),
    ],
)
def test_the_expected_rating(starter, cats, expected):
    doc = Doc(starter.vocab)
    doc.cats = cats
    assert doc._.expected_rating == expected


def test_grades_may_run_from_best_to_worst():
    keywords = Keywords.from_dict({1: ["excellent"], 2: ["okay"], 3: ["terrible"]})
    assert LabelSet.of(keywords).positions == (1, 0, -1)


@pytest.fixture
def corpus(example_rows, tmp_path):
    """The example reviews, with three-star ones made from a mild praise and a mild complaint."""
    two, four = ([row["review"] for row in example_rows if row["stars"] == s] for s in "24")
    endings = cycle(["It was okay.", "An average stay.", ""])
    rows = example_rows + [
        {"review": " ".join(parts), "stars": "3"}
        for parts in zip(four[:60], two, endings, strict=False)
    ]
    rows += [{"review": f"{text} A nice stay.", "stars": "4"} for text in four[:20]]
    (tmp_path / "reviews.json").write_text(json.dumps(rows))
    return tmp_path / "reviews.json"


@pytest.mark.parametrize(
    ("keywords", "taught", "lukewarm"),
    [("three-classes", False, "neutral"), ("five-stars", True, "3")],
)
def test_bundled_scales(vwspr, corpus, cache, tmp_path, request, keywords, taught, lukewarm):
    model, scores = tmp_path / "model", tmp_path / "scores.json"
    teacher = request.getfixturevalue("teacher").name if taught else "none"
    options = "--keywords", keywords, "--teacher", teacher, "--cache", cache
    vwspr("train", corpus, "-o", model, *options)
    rows = [json.loads(line) for line in vwspr("predict", model, corpus).out.splitlines()]
    ratings, stars = np.array([[row["expected_rating"], int(row["stars"])] for row in rows]).T
    assert spearmanr(ratings, stars).statistic > 0.7
    assert (np.diff([ratings[stars == star].mean() for star in range(1, 6)]) > 0).all()

    nlp = spacy.load(model)
    assert nlp(rows[0]["review"])._.expected_rating == pytest.approx(ratings[0])
    cats = nlp("It was okay, about average.").cats
    assert max(cats, key=cats.get) == lukewarm
    vwspr("evaluate", model, corpus, "-o", scores)
    result = json.loads(scores.read_text())
    assert result["scored"] == len(rows)
    assert result["rank_correlation"] > 0.7
    vwspr("report", model, corpus, "-o", tmp_path / "report.html")
    assert f"Called {lukewarm}" in (tmp_path / "report.html").read_text("utf8")
