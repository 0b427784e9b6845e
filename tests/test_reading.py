"""Files as people save them, read through `Corpus`."""

import csv
import gzip
import io
import json
import random

import openpyxl
import pyarrow as pa
import pytest
import spacy
from pyarrow import parquet
from spacy.tokens import DocBin

from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.errors import VwsprError

TEXTS = [
    "The café was great, and so was the crème brûlée",
    'They said "five stars"; it wasn’t worth €20',
    "A quiet room with a view of the harbour",
]
TABLE = [["id", "Review", "stars"], *([f"00{i}", text, "4"] for i, text in enumerate(TEXTS))]
RECORDS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]


def delimited(rows=TABLE, encoding="utf8", **dialect):
    buffer = io.StringIO(newline="")
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def workbook(*sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def parquet_bytes():
    buffer = io.BytesIO()
    parquet.write_table(pa.Table.from_pylist(RECORDS), buffer)
    return buffer.getvalue()


TABLES = {
    "clean.csv": delimited(),
    "UPPER.CSV": delimited(),
    "bom.csv": delimited(encoding="utf-8-sig"),
    "utf16.csv": delimited(encoding="utf-16", delimiter="\t"),
    "windows.csv": delimited(encoding="cp1252"),
    "semicolons.csv": delimited(delimiter=";"),
    "quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "cr.csv": delimited(lineterminator="\r"),
    "lf.csv": delimited(lineterminator="\n"),
    "title.csv": delimited([["Guest reviews, May"], [], *TABLE]),
    "padded-title.csv": delimited([["Reviews", "", ""], *TABLE], delimiter=";"),
    "empty-rows.csv": delimited([[], TABLE[0], ["", "", ""], *TABLE[1:], [], [" "]]),
    "trailing-separator.csv": delimited([[*row, ""] for row in TABLE]),
    "excel-hint.csv": b"sep=;\r\n" + delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "unquoted.tsv": "\n".join(map("\t".join, TABLE)).encode(),
    "book.xlsx": workbook(TABLE),
    "title.xlsx": workbook([["Notes"]], [["Guest reviews"], [], *TABLE]),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "lines.json": "\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "array.json": json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-16"),
    "table.parquet": parquet_bytes(),
}
PLAIN = {
    "lines.txt": "\r\n\r\n".join(TEXTS).encode("cp1252"),
    "strings.json": json.dumps(TEXTS).encode(),
    "one-column.csv": delimited([["review"], *([text] for text in TEXTS)]),
    "docs.spacy": DocBin(docs=spacy.blank("en").pipe(TEXTS)).to_bytes(),
}


@pytest.fixture
def read(tmp_path):
    def read_file(name, content, *columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Corpus(tmp_path / name, columns)

    return read_file


@pytest.mark.parametrize("gzipped", [False, True])
@pytest.mark.parametrize("name", TABLES | PLAIN)
def test_every_form_reads_alike(read, name, gzipped):
    content = (TABLES | PLAIN)[name]
    corpus = read(f"{name}.gz", gzip.compress(content)) if gzipped else read(name, content)
    assert corpus.texts() == TEXTS
    if name in TABLES:
        assert [review.row for review in corpus] == RECORDS


def test_a_folder_of_text_files(tmp_path):
    (tmp_path / "more").mkdir()
    for name, text in zip(["a.txt", "b.TXT", "more/c.txt"], TEXTS, strict=True):
        (tmp_path / name).write_text(text, "utf8")
    (tmp_path / "._a.txt").write_bytes(b"\0\5")
    assert Corpus(tmp_path).texts() == TEXTS


@pytest.mark.parametrize("seed", range(20))
def test_any_cells_come_back_as_written(read, seed):
    rng = random.Random(seed)
    pieces = ["good", " room", ",", ";", '"', "\n", "'", "\t", "é", "|", " ", "\\", "\0"]
    texts = ["It was" + "".join(rng.choices(pieces, k=8)) for _ in range(rng.randint(1, 12))]
    rows = [["id", "text"], *enumerate(texts)]
    assert read("cells.csv", delimited(rows, delimiter=rng.choice(",;\t"))).texts() == texts


def test_text_columns_are_joined_in_any_case(read):
    corpus = read("a.csv", "Title,Body\nNot again,Good food\n,Only a body\n", "title", "BODY")
    assert corpus.texts() == ["Not again.\nGood food", "Only a body"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "holds no reviews"),
        ("a.csv", "id,text\n", "holds no reviews"),
        ("a.csv", "id,text\n1,\n", "No row"),
        ("a.csv", "pros,cons\nthe bed was soft,the bar was shut\n", "'pros', 'cons'"),
        ("a.csv", "\n".join(TEXTS[2:] * 3), "add a header row"),
        ("a.csv", 'id,text\n1,"unclosed\n2,good\n', "line 2"),
        ("a.csv", "id,text\n" + 30 * "1,good\n" + "2,good, cheap\n", "Row 32"),
        ("a.csv", TABLES["book.xlsx"], "not a text file"),
        ("a.csv.gz", gzip.compress(delimited())[:-9], "not a whole gzip file"),
        ("a.xlsx", delimited(), "cannot be read as an Excel workbook"),
        ("a.xlsx", workbook(TABLE, TABLE), "all hold text"),
        ("a.parquet", delimited(), "cannot be read as a Parquet file"),
        ("a.spacy", delimited(), "cannot be read as a DocBin"),
        ("a.jsonl", '{"text": "good"}\n{"text": \n', "Line 2"),
        ("a.jsonl", '{"text": "good"}\n{"text": ["bad"]}\n', "row 2"),
        ("a.jsonl", '"good"\n"' + "x" * 1_000_001 + '"', "row 2"),
        ("a.txt", "good\n" + "x" * 8_000_001, "Line 2"),
        ("a.pdf", "good", "suffix"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_its_cause_named(read, name, content, message):
    with pytest.raises(VwsprError, match=message):
        read(name, content).texts()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Positive", " NEGATIVE ", "pos", ""], ["positive", "negative", "positive", None]),
        ([5, float("nan"), "N/A"], ["positive", None, None]),
        ([5, 4.0, 3, "2", 1], ["positive", "positive", None, "negative", "negative"]),
        (["4 stars", "1 star", "★★☆☆☆", "5/5"], ["positive", "negative", "negative", "positive"]),
        (["8,5", "3", "6"], ["positive", "negative", None]),
        ([0, 1], ["negative", "positive"]),
        ([1, 2], "not plainly stars"),
        (["positive", "mixed"], "Row 2 has the label 'mixed'"),
    ],
)
def test_gold_labels(read, cells, expected):
    corpus = read("a.json", json.dumps([{"text": "Good", "Label": cell} for cell in cells]))
    if isinstance(expected, str):
        with pytest.raises(VwsprError, match=expected):
            corpus.gold_labels(list(corpus), ["negative", "positive"])
    else:
        assert corpus.gold_labels(list(corpus), ["negative", "positive"]) == expected
