"""Ratings and labels as exports hold them."""

import json
import random

import pytest

from spacy_vwspr.corpus.gold import read_gold
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.errors import VwsprError

SIDES = ["negative", "positive"]
DEGREES = ["negative", "neutral", "positive"]
STARS = list("12345")


@pytest.fixture
def gold(tmp_path):
    """Each row's label by its first letter, with "0" for neutral and "." for none."""

    def read(columns, labels=DEGREES, column=None, scale=None):
        rows = [
            {"text": "Good"} | dict(zip(columns, cells, strict=True))
            for cells in zip(*columns.values(), strict=True)
        ]
        (tmp_path / "a.json").write_text(json.dumps(rows))
        corpus = Corpus(tmp_path / "a.json")
        found = read_gold(corpus, labels, labels, column, scale)
        signs = {"negative": "-", "neutral": "0", "positive": "+", None: "."}
        return found and "".join(signs.get(label, label) for label in map(found.label_of, corpus))

    return read


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Label", ["Positive", " NEGATIVE ", "pos", "Neutral", "", "N/A"], "+-+0.."),
        ("sentiment", ["Very negative", "mixed", "Extremely Positive"], "-0+"),
        ("sentiment", [-1, 0, 1, "+1"], "-0++"),
        ("label", [0, 1, float("nan")], "-+."),
        ("voted_up", [True, False, "TRUE"], "+-+"),
        ("Would you recommend us?", ["Yes", "no", "Y"], "+-+"),
        ("title", ["Recommended", "Not Recommended"], "+-"),
        ("Is_Response", ["happy", "not happy"], "+-"),
        ("Review_Rating", ["ui_bubble_rating bubble_50", "bubble_10"], "+-"),
        ("stars", [5, 4.0, 3, "2", 1], "++0--"),
        ("stars", [1, 2, 3], "--0"),
        ("Score", [5, 4, 3, 1], "++0-"),
        ("rating", ["4 stars", "1 star", "★★☆☆☆", "5/5"], "+--+"),
        ("review_rating", ["4.0 out of 5 stars", "Rated 2 out of 5", "3 of 5 bubbles"], "+-0"),
        ("starRating", ["FIVE", "ONE", "THREE"], "+-0"),
        ("rating", ["5 - Very satisfied", "2 - Dissatisfied"], "+-"),
        ("Overall Rating", [10, 9, 7, 6, 5, 4, 1, "n"], "+++00--."),
        ("Reviewer_Score", ["8,5", "9,6", "2,5", "6"], "++-0"),
        ("Rating", [50, 40, 30, 20, 10], "++0--"),
        ("score", [100, 75, 55, 40, 0], "++0--"),
        ("rating", ["90%", "20%"], "+-"),
        ("score", [0.95, 0.5, 0.1], "+0-"),
        ("NPS_Score", [10, 9, 8, 7, 6, 0], "++00--"),
        ("How likely are you to recommend us to a friend?", [10, 8, 6], "+0-"),
        ("rating", [5, 4, 2, 1, "8/10"], "++--+"),
        ("notes", [1, 5], None),
    ],
)
def test_what_exports_hold(gold, name, cells, expected):
    assert gold({name: cells}) == expected
    assert gold({name: cells}, SIDES) == (expected and expected.replace("0", "."))


@pytest.mark.parametrize(
    ("name", "cells", "scale", "expected"),
    [
        ("label", [0, 1, 2], "0-2", "-0+"),
        ("label", [0, 1, 2, 3, 4], "0-4", "--0++"),
        ("rating", [1, 2, 3], "1-3", "-0+"),
        ("label", [1, 2], "1-2", "-+"),
        ("rating", [1, 3, 4, 5, 6, 7], "1-7", "--0+++"),
        ("score", [0, 6, 7, 9, 10], "nps", "--0++"),
        ("score", [0, 1, 2, 7, 9, 4], "0-10", "---++-"),
    ],
)
def test_an_unclear_scale_is_refused_until_it_is_given(gold, name, cells, scale, expected):
    with pytest.raises(VwsprError, match=f"`label_scale='{scale}'`"):
        gold({name: cells})
    assert gold({name: cells}, scale=scale) == expected


@pytest.mark.parametrize("seed", range(40))
def test_one_stray_value_never_changes_the_other_rows(gold, seed):
    rng = random.Random(seed)
    name, steps = rng.choice(
        [("stars", range(1, 6)), ("label", [0, 1]), ("label", [-1, 0, 1]), ("rating", range(1, 11))]
    )
    cells = [*2 * list(steps), *rng.choices(steps, k=rng.choice([3, 40, 300]))]
    clean = gold({name: cells})
    for stray in (-1, 0, 2, 6, 9, 11, 50, 99, 2026, 0.5, "great!"):
        try:
            outcome = gold({name: [*cells, stray]})[:-1]
        except VwsprError as error:
            outcome = str(error)
        assert outcome == clean or f"Row {len(cells) + 1} has" in outcome


@pytest.mark.parametrize(
    ("best", "others"),
    [
        ("stars", {"class": [1, 3], "score": [0, 17]}),
        ("overall_rating", {"seat_rating": [1, 5], "recommended": ["no", "yes"]}),
        ("rating", {"label": ["economy", "first"], "average_rating": [1, 5]}),
        ("Score", {"HelpfulnessNumerator": [0, 9], "predicted_label": SIDES}),
    ],
)
def test_the_rating_is_told_from_its_neighbours(gold, best, others):
    assert gold(others | {best: [5, 1]}) == "+-"


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"Food rating": [1, 5], "Bar rating": [5, 5]}, {}, "could each hold the labels"),
        ({"label": ["positive", "negative", "odd"]}, {}, "Row 3 has 'odd'"),
        ({"label": ["positive", "negative", 4]}, {}, "Row 3 has '4'"),
        ({"stars": [1, 5, 7]}, {"scale": "1-5"}, "Row 3 has '7'"),
        ({"stars": [1, 5]}, {"scale": "five"}, "Cannot read the scale"),
        ({"stars": [1, 5]}, {"column": "grade"}, "no column 'grade'"),
    ],
)
def test_refusals(gold, columns, options, message):
    with pytest.raises(VwsprError, match=message):
        gold(columns, **options)


def test_a_nearly_empty_column_and_a_row_of_totals_are_no_rivals(gold):
    assert gold({"a_sentiment": 10 * SIDES, "b_sentiment": ["neutral", *19 * [""]]}) == 10 * "-+"
    assert gold({"text": ["Good", "Bad", ""], "stars": [5, 1, 6]}) == "+-."


def test_other_scales_are_put_on_a_models_stars(gold):
    assert gold({"rating": ["1 star", 2, 3.0, 4, 5]}, STARS) == "12345"
    assert gold({"rating": range(1, 11)}, STARS) == "1122334455"
    assert gold({"rating": [10, 30, 50]}, STARS) == "135"


def test_every_command_reads_ratings_alike_and_says_how(vwspr, example_rows, open_page, tmp_path):
    path, scores, page = tmp_path / "in.json", tmp_path / "scores.json", tmp_path / "report.html"
    rows = [{"text": r["review"], "label": int(r["stars"]) - 1} for r in example_rows[:80]]
    path.write_text(json.dumps([*rows, {"text": "N/A", "label": 4}]))
    vwspr("evaluate", "starter", path, fails="--label-scale 0-4")
    vwspr("train", path, "-o", tmp_path / "model", "--dev", path, fails="--label-scale 0-4")
    for command in (
        ["evaluate", "starter", path, "-o", scores],
        ["report", "starter", path, "-o", page],
        ["words", path, "--target", "label", "-o", tmp_path, "--resamples", 10],
        ["train", path, "-o", tmp_path / "model", "--dev", path, "--no-teacher"],
    ):
        result = vwspr(*command, "--label-scale", "0-4")
        assert f"Read 81 rows of {path}, 1 with no text. Text from 'text'." in result.err
        assert "from 'label', on a scale of 0 to 4." in result.err
    assert float(result.out.splitlines()[-2].split()[-1]) > 0.8
    written = json.loads(scores.read_text())
    assert written["macro_f1"] > 0.8
    said = {"rows": 81, "rows_without_text": 1, "label_column": "label", "label_scale": "0-4"}
    assert said.items() <= written["input"].items()
    assert "on a scale of 0 to 4" in open_page(page).inner_text("#accounting")
