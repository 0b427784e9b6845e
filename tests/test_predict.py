"""`vwspr predict` and `vwspr evaluate`."""

import csv
import datetime
import json

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet
from sklearn import metrics

from spacy_vwspr.corpus.reading import Corpus

ROWS = [
    {"id": "007", "country": "NA", "text": "A great room,\nand the staff weren't rude 😍"},
    {"id": "008", "country": "1e5", "text": " "},
    {"id": "009", "country": "-5", "text": "<script>alert(1)</script> Terrible food"},
]
FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3 awful", "@SUM(A1)", " =A1", "{=A1}", "<r>a</r>"]


@pytest.fixture
def predict(vwspr, tmp_path):
    def run(rows, name, *options, **expectation):
        (tmp_path / "in.json").write_text(json.dumps(rows))
        vwspr(
            "predict",
            "starter",
            tmp_path / "in.json",
            "-o",
            tmp_path / name,
            *options,
            **expectation,
        )
        return tmp_path / name

    return run


@pytest.mark.parametrize("suffix", ["csv", "tsv", "csv.gz", "xlsx", "jsonl", "jsonl.gz", "parquet"])
def test_every_row_comes_back_untouched(predict, suffix):
    rows = [review.row for review in Corpus(predict(ROWS, f"out.{suffix}"), ["text"])]
    assert list(rows[0]) == [*ROWS[0], "predicted_label", "score_negative", "score_positive"]
    assert [{column: row[column] for column in ROWS[0]} for row in rows] == ROWS
    assert [row["predicted_label"] or None for row in rows] == ["positive", None, "negative"]
    assert float(rows[0]["score_negative"]) + float(rows[0]["score_positive"]) == pytest.approx(1)


def test_opinion_words_on_request(predict):
    rows = [review.row for review in Corpus(predict(ROWS, "out.jsonl", "--opinion-words"))]
    assert [row["opinion_words"] for row in rows] == ["great, not rude", None, "terrible"]


def test_formulas_stay_text_in_csv(predict):
    with predict([{"text": t, "=x": 1} for t in FORMULAS], "out.csv").open(
        encoding="utf-8-sig"
    ) as file:
        header, *rows = csv.reader(file)
    assert header[1] == "'=x"
    assert [row[0] for row in rows] == [f"'{text}" for text in FORMULAS[:5]] + FORMULAS[5:]


def test_formulas_stay_text_in_xlsx(predict):
    cells = openpyxl.load_workbook(predict(FORMULAS, "out.xlsx")).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


def test_parquet_keeps_its_types(vwspr, tmp_path):
    columns = {"text": ["Good"], "stars": pa.array([4], pa.int8()), "tags": [["a"]]}
    table = pa.table(columns | {"day": [datetime.date(2026, 5, 1)]})
    parquet.write_table(table, tmp_path / "in.parquet")
    vwspr("predict", "starter", tmp_path / "in.parquet", "-o", tmp_path / "out.parquet")
    assert parquet.read_table(tmp_path / "out.parquet", columns=table.column_names).equals(table)


def test_times_in_nanoseconds_come_back(vwspr, tmp_path):
    exact = pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC"))
    table = pa.table(
        {"text": ["Good", "Bad"], "at": exact, "took": exact.cast("int64").cast(pa.duration("ns"))}
    )
    parquet.write_table(table, tmp_path / "in.parquet")
    for name in ("out.parquet", "out.csv"):
        vwspr("predict", "starter", tmp_path / "in.parquet", "-o", tmp_path / name)
    assert parquet.read_table(tmp_path / "out.parquet", columns=table.column_names).equals(table)
    assert "22:13:20.123456789" in (tmp_path / "out.csv").read_text("utf8")


def test_cells_written_to_xlsx_look_as_they_did(vwspr, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text", "zip", "share", "day", "took", "paid", "page"])
    day, took = datetime.datetime(2026, 5, 1), datetime.timedelta(hours=30)
    book.active.append(["Good\nroom", 2134, 0.25, day, took, True, "open"])
    for place, code in {"B2": "00000", "C2": "0%", "D2": "d mmm yy"}.items():
        book.active[place].number_format = code
    book.active["G2"].hyperlink = "https://example.com/1"
    book.save(tmp_path / "in.xlsx")
    vwspr("predict", "starter", tmp_path / "in.xlsx", "-o", tmp_path / "out.xlsx")
    before, after = (
        [(c.value, c.number_format, c.hyperlink and c.hyperlink.target) for c in sheet[2][:7]]
        for sheet in (book.active, openpyxl.load_workbook(tmp_path / "out.xlsx").active)
    )
    assert after == before


def test_json_output_is_valid_json(predict):
    rows = [{"text": "Good", "a": float("inf"), "b": {"c": [float("nan"), 1]}}]
    row = json.loads(predict(rows, "out.jsonl").read_text(), parse_constant=pytest.fail)
    assert (row["a"], row["b"]) == (None, {"c": [None, 1]})


def test_a_column_is_never_overwritten(predict):
    rows = [{"text": "Good", "Predicted_Label": "mine"}]
    assert not predict(rows, "out.jsonl", fails="--prefix").exists()
    row = json.loads(predict(rows, "out.jsonl", "--prefix", "new_").read_text())
    assert (row["Predicted_Label"], row["new_predicted_label"]) == ("mine", "positive")


def test_a_cell_too_long_for_xlsx_is_refused(predict):
    assert not predict(["Good", "good " * 7000], "out.xlsx", fails="Row 2 does not fit").exists()


def test_evaluate_agrees_with_scikit_learn(vwspr, examples_path, tmp_path):
    rows = map(json.loads, vwspr("predict", "starter", examples_path).out.splitlines())
    rated = [row for row in rows if row["stars"] != "3"]
    gold = ["positive" if int(row["stars"]) > 3 else "negative" for row in rated]
    predicted = [row["predicted_label"] for row in rated]
    out = vwspr("evaluate", "starter", examples_path, "-o", tmp_path / "scores.json").out
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["macro_f1"] == pytest.approx(metrics.f1_score(gold, predicted, average="macro"))
    assert scores["confusion"] == metrics.confusion_matrix(gold, predicted).tolist()
    precision = metrics.precision_score(gold, predicted, pos_label="negative")
    assert scores["per_class"]["negative"]["p"] == pytest.approx(precision)
    assert scores["scored"] + scores["unlabelled"] == 400
    assert f"{scores['macro_f1']:.4f}" in out


def test_a_column_that_holds_no_labels_need_not_stop_the_project(vwspr, tmp_path):
    (tmp_path / "in.csv").write_text("text,class\nA great flight,economy\n")
    vwspr("evaluate", "starter", tmp_path / "in.csv", fails="Row 2 has 'economy'")
    result = vwspr("evaluate", "starter", tmp_path / "in.csv", "--allow-unlabelled")
    assert "100.0% positive" in result.out
