"""The sheet to label, learning from it, and the audit."""

import csv
import pickle
import random

import numpy as np
import openpyxl
import pytest
import spacy

import spacy_vwspr as api
from spacy_vwspr.analysis.audit import powered_mean
from spacy_vwspr.corpus.label_sheet import Labels
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.textcat import find_textcat
from spacy_vwspr.textcat.correction import learn_labels


@pytest.fixture(scope="module")
def truth(example_rows):
    sides = {"1": "negative", "2": "negative", "4": "positive", "5": "positive"}
    return {row["review"]: sides.get(row["stars"]) for row in example_rows}


def filled(rows, truth):
    return [row | {"label": truth[row["text"]]} for row in rows]


def taught(nlp, corpus, pairs):
    textcat = pickle.loads(pickle.dumps(find_textcat(nlp)))
    texts, labels = zip(*pairs, strict=True)
    learn_labels(textcat, corpus, Labels("", texts, labels, [], ""), None)
    return textcat


def test_the_sheet_has_a_drop_down_and_no_answer(vwspr, examples_path, tmp_path):
    path = tmp_path / "sheet.xlsx"
    vwspr("sample", "starter", examples_path, "-n", 20, "-o", path)
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.values
    assert header == ("row", "text", "label", "drawn")
    assert (len(rows), {row[2:] for row in rows}) == (20, {(None, "at random")})
    assert str(book.active.data_validations.dataValidation[0].sqref) == "C2:C21"
    assert [*book["Legend"].values] == [("negative",), ("positive",)]
    vwspr("evaluate", "starter", examples_path, "--labelled", path, fails="has a label")
    vwspr("sample", "starter", examples_path, "-o", path, fails="may hold labels")


def test_the_draw_is_even_and_the_unsure_are_unsure(with_aspects, texts):
    drawn = [
        row["row"] for seed in range(8) for row in api.sample(with_aspects, texts, n=50, seed=seed)
    ]
    assert np.histogram(drawn, 4, (1, 401))[0].min() > 75
    unsure = [row["text"] for row in api.sample(with_aspects, texts, n=15, unsure=True)]
    sureness = find_textcat(with_aspects).predict_texts(texts).max(axis=1)
    assert len(set(unsure)) == 15
    assert sureness[[*map(texts.index, unsure)]].mean() < np.quantile(sureness, 0.2)


def test_the_sheet_comes_back_as_people_leave_it(with_aspects, texts, truth, tmp_path):
    rows = filled(api.sample(with_aspects, texts, n=80), truth)
    half = [row | {"label": None} for row in rows[40:]] + rows[:40]
    with (tmp_path / "sheet.csv").open(
        "w", encoding="cp1252", errors="replace", newline=""
    ) as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow(["Row", "Text", "Label ", "Drawn"])
        for row in sorted(half, key=lambda row: row["text"]):
            typed = {"positive": "Pos ", "negative": "NEGATIVE"}.get(row["label"])
            writer.writerow([row["row"], row["text"], typed, row["drawn"]])
    left, clean = (
        api.evaluate(with_aspects, texts, labelled=x) for x in (tmp_path / "sheet.csv", rows[:40])
    )
    assert left["audit"]["accuracy"] == pytest.approx(clean["audit"]["accuracy"], abs=1e-3)
    assert "not in this corpus" not in left["audit_note"]
    again = api.sample(with_aspects, texts, n=80, labelled=tmp_path / "sheet.csv")
    assert not {row["text"] for row in again} & {row["text"] for row in rows[:40] if row["label"]}


def test_the_audit_corrects_a_share_and_the_report_says_so(with_aspects, texts, truth):
    harsh = {
        text: "negative" if len(text) % 2 else label or "negative" for text, label in truth.items()
    }
    sheet = filled(api.sample(with_aspects, texts, n=150), harsh)
    scores = api.evaluate(with_aspects, texts, labelled=sheet)
    share = scores["audit"]["shares"]["negative"]
    assert scores["predicted_shares"]["negative"] < share["low"]
    assert share["low"] < np.mean([harsh[text] == "negative" for text in texts]) < share["high"]
    assert (
        "Audited with 150 labelled reviews" in api.report(with_aspects, texts, labelled=sheet).html
    )
    assert "are not audited" in api.report(with_aspects, texts[:20]).html


def test_unsure_rows_do_not_audit(with_aspects, texts, truth):
    sheet = filled(api.sample(with_aspects, texts, n=40, unsure=True), truth)
    scores = api.evaluate(with_aspects, texts, labelled=sheet)
    assert scores["audit"] is None
    assert "chosen for being unsure" in scores["audit_note"]


@pytest.mark.parametrize(("share", "noise"), [(0.5, 0.5), (0.93, 0.5), (0.97, 0.3), (0.5, 3)])
def test_intervals_hold_the_truth(share, noise):
    rng = np.random.default_rng(0)
    truth = 1.0 * (rng.random(20_000) < share)
    guesses = 1 / (1 + np.exp(-4 * (2 * truth - 0.7 + rng.normal(0, noise, len(truth)))))
    draws = rng.integers(len(truth), size=(500, 100))
    found = [powered_mean(truth[rows], guesses[rows], guesses.mean(), len(truth)) for rows in draws]
    assert np.mean([own.low <= truth.mean() <= own.high for own in found]) >= 0.93
    if (share, noise) == (0.5, 0.5):
        assert np.mean([own.high - own.low for own in found]) < 0.6 * 0.196


def test_labels_move_a_threshold_that_is_far_off(with_aspects, texts):
    odds = find_textcat(with_aspects).predict_texts(texts)[:, 1]
    labels = np.where(odds > np.quantile(odds, 0.25), "positive", "negative")
    rows = random.Random(0).sample(range(400), 100)
    after = taught(with_aspects, texts, [(texts[i], labels[i]) for i in rows]).predict_texts(texts)
    right = [
        np.delete((x > 0.5) == (labels == "positive"), rows).mean() for x in (odds, after[:, 1])
    ]
    assert right[1] > right[0] + 0.04


def test_labels_teach_a_word(with_aspects, texts):
    cases = [
        (f"Room {n} had a {thing}.", side)
        for n in range(20)
        for thing, side in (("zorb", "positive"), ("quux", "negative"))
    ]
    textcat = taught(with_aspects, texts + [text for text, _ in cases], cases)
    assert textcat.predict_texts(["It had a quux.", "It had a zorb."]).argmax(axis=1).tolist() == [
        0,
        1,
    ]


def test_a_few_wrong_labels_do_no_harm(with_aspects, texts, truth):
    rated = [text for text in texts if truth[text]]
    gold = np.array([truth[text] == "positive" for text in rated])
    pairs = [(text, truth[text]) for text in random.Random(0).sample(rated, 16)]
    pairs[:2] = [
        (text, "negative" if side == "positive" else "positive") for text, side in pairs[:2]
    ]
    models = find_textcat(with_aspects), taught(with_aspects, texts, pairs)
    before, after = (np.mean(m.predict_texts(rated).argmax(axis=1) == gold) for m in models)
    assert after >= before - 0.005


def test_training_again_uses_the_cache_and_cannot_flatter(
    vwspr, model_dir, examples_path, cache, texts, tmp_path
):
    sheet = api.sample(model_dir, texts, tmp_path / "sheet.xlsx", n=60)
    book, rng = openpyxl.load_workbook(tmp_path / "sheet.xlsx"), random.Random(0)
    for row in range(2, 62):
        book.active.cell(row, 3, rng.choice(["positive", "negative"]))
    book.save(tmp_path / "sheet.xlsx")
    options = "--labelled", tmp_path / "sheet.xlsx", "--no-teacher", "--cache", cache
    result = vwspr("train", examples_path, "-o", tmp_path / "model", *options)
    assert "was in the cache" in result.err
    nlp = spacy.load(tmp_path / "model")
    scores = api.evaluate(nlp, texts, labelled=tmp_path / "sheet.xlsx")
    assert scores["audit"]["accuracy"]["low"] < 0.5
    assert "60 taught the model" in scores["audit_note"]
    assert not {row["text"] for row in api.sample(nlp, texts)} & {row["text"] for row in sheet}


def test_an_unknown_label_names_its_row(with_aspects, texts):
    sheet = [{"text": text, "label": "positive"} for text in texts[:9]]
    with pytest.raises(VwsprError, match=r"(?i)row 10.*posative"):
        api.evaluate(with_aspects, texts, labelled=[*sheet, {"text": "Fine", "label": "posative"}])
