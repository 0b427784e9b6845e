"""Files as people save them, read through `Corpus`."""

import csv
import gzip
import io
import json
import random
import re
import zipfile
from pathlib import Path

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


def open_document():
    rows = "".join(
        "<t:table-row>"
        + "".join(
            f'<t:table-cell o:value-type="string"><x:p>{cell}</x:p></t:table-cell>' for cell in row
        )
        + "</t:table-row>"
        for row in TABLE
    )
    content = (
        '<o:document-content><o:body><o:spreadsheet><t:table t:name="May">'
        f"{rows}</t:table></o:spreadsheet></o:body></o:document-content>"
    )
    for short, name in {"o": "office", "t": "table", "x": "text"}.items():
        content = re.sub(rf"\b{short}:", f"{name}:", content)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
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
    "book.ods": open_document(),
    "table.txt": delimited(encoding="utf-16", delimiter="\t"),
    "wrapped.json": json.dumps({"total": 3, "data": {"items": RECORDS}}, indent=1).encode(),
    "by-column.json": json.dumps(
        {name: {i: row[name] for i, row in enumerate(RECORDS)} for name in TABLE[0]}
    ).encode(),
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
        ("a.csv", "pros,cons\nthe bed was soft,the bar was shut\n", "'pros' and 'cons'"),
        ("a.csv", "id,text,stars,note\n1,Good,5\n2,Nice, but cold,1\n3,Bad,1", "Row 3"),
        ("a.csv", "id,text,stars,note\n1,Good,5,\n2,Nice, but cold,1\n3,Bad,1,", "Row 3"),
        ("a.csv", "text,name,note\nGood,Al,\nNice, but cold,Bo,\nBad,Cy,", "Row 3"),
        ("a.csv", "id,stars,text\n1,5,Good\n2,1,Nice\nbut cold\n3,1,Bad", "Row 4"),
        ("a.csv", 'id,text\n1,"Good\n2,Bad\n3,A TV of 12"\n4,Fine', "line 2 .* over other rows"),
        ("a.csv", "id,text\n1,Good\ntext,id\nBad,2", "Row 3 .* another order"),
        ("a.csv", "1,The bed was soft\n2,The bar was shut", "add a header row"),
        ("a.csv", "\n".join(f"{TEXTS[2]} {n}" for n in "abc"), "add a header row"),
        ("a.csv", 'id,text\n1,"unclosed\n2,good\n', "line 2"),
        ("a.csv", "id,text\n" + 30 * "1,good\n" + "2,good, cheap\n", "Row 32"),
        ("a.csv", TABLES["book.xlsx"], "not a text file"),
        ("a.csv.gz", gzip.compress(delimited())[:-9], "not a whole gzip file"),
        ("a.xlsx", delimited(), "cannot be read as an Excel workbook"),
        ("a.xlsx", workbook(TABLE, TABLE), "all hold text.*`sheet="),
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


@pytest.mark.parametrize("name", [*TABLES, "lines.txt", "strings.json", "one-column.csv"])
def test_standard_input_is_read_by_its_content(monkeypatch, name):
    content = (TABLES | PLAIN)[name]
    content = gzip.compress(content) if name == "clean.csv" else content
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    corpus = Corpus(Path("-"))
    assert corpus.texts() == corpus.texts() == TEXTS


ASCII = "review\n" + 3000 * "The room was quiet and the bed was soft\n"


@pytest.mark.parametrize(
    ("last", "encoding"),
    [
        ("The café wasn’t open 😡", "utf-8"),
        ("The café wasn’t open", "cp1252"),
        ("The breakfast wasn’t good", "mac-roman"),
        ("Thanks to Łukasz Dvořák and Małgorzata Wiśniewska", "cp1250"),
    ],
)
def test_an_encoding_that_shows_only_late(read, last, encoding):
    corpus = read("a.csv", (ASCII + last).encode(encoding))
    assert corpus.texts()[-1] == last
    assert corpus.account()["encoding"] == encoding


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("text\nIt wasn’t good\nA café".encode() + b"\nIt wasn\xe2\x80\nFine", 4),
        ("text\r\nA café\r\n".encode("cp1252") + "It wasn’t good".encode(), 2),
        ((ASCII + "A café\n").encode() + "A café".encode("cp1252"), 3003),
    ],
    ids=["cut", "joined", "late"],
)
def test_mixed_encodings_are_refused(read, content, line):
    with pytest.raises(VwsprError, match=f"Line {line} of .*`encoding=`"):
        read("a.csv", content).texts()


def test_an_encoding_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_text("text,name\nGood,Иван", "cp1251")
    assert next(iter(Corpus(tmp_path / "a.csv", encoding="Windows-1251"))).row["name"] == "Иван"
    with pytest.raises(VwsprError, match="no encoding 'hex'"):
        Corpus(tmp_path / "a.csv", encoding="hex")


QUOTING = ['"Great" it was not', '"Fine', 'A 12" TV', 'So "cosy"']
PLAINLY = [f"Room {n} was quiet and clean" for n in range(70)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", delimited([["text"], *([t] for t in [*PLAINLY, "a; b"])]), [*PLAINLY, "a; b"]),
        ("a.csv", delimited([["text", "tags"], *([t, "a;b;c;d;e"] for t in PLAINLY)]), PLAINLY),
        ("a.csv", delimited([["Why so", "k"], *([t, "a;b;c;d;e"] for t in PLAINLY)]), PLAINLY),
        ("a.csv", "Review\nGood, cheap\nBad, dear, cold", ["Good, cheap", "Bad, dear, cold"]),
        ("a.csv", "review\nGood\nFine\nreview\nBad", ["Good", "Fine", "Bad"]),
        ("a.csv", "id,text\n1,Good\n\ufeffid,text\n2,Bad", ["Good", "Bad"]),
        ("a.csv", "Reviews\n\ntext\nGood", ["Good"]),
        (
            "a.csv",
            "Hotel,Grand\nMonth,May\n\nid,Your view?\n1,The bed was soft",
            ["The bed was soft"],
        ),
        ("a.csv", ",text,kind\n0,Good,review\n1,Bad,review", ["Good", "Bad"]),
        ("a.csv", "id, text, stars\n1, Good, 5\n2, Bad, 1", [" Good", " Bad"]),
        ("a.csv", "id,text\n1,Good\n2,Bad\nTwo in all", ["Good", "Bad"]),
        ("a.csv", 'n,text\n4,"I paid\n1,200 for it"\n5,Good', ["I paid\n1,200 for it", "Good"]),
        (
            "a.tsv",
            "id\ttext\n" + "".join(f"1\t{t}\n" for t in [*PLAINLY, *QUOTING]),
            [*PLAINLY, *QUOTING],
        ),
        ("a.txt", "id\treview\n1\tGood\n2\tBad", ["Good", "Bad"]),
        (
            "a.txt",
            "Text, pictures and price are fine.\nBad",
            ["Text, pictures and price are fine.", "Bad"],
        ),
        (
            "a.csv",
            "Start,Q1,Q2\nStart date,How likely are you?,Tell us why you said so\n"
            "2026-05-01,9,The bed was soft\n2026-05-02,2,The bar was shut",
            ["The bed was soft", "The bar was shut"],
        ),
        (
            "a.csv",
            "id,Any thoughts?\n,Open-Ended Response\n1,The bed was soft\n2,The bar was shut",
            ["The bed was soft", "The bar was shut"],
        ),
        ("a.xlsx", workbook([["text"], ["Not_x000D_\ngood"]]), ["Not\r\ngood"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_no_row_is_split_merged_or_lost(read, name, content, expected):
    assert read(name, content).texts() == expected


def test_formatted_empty_cells_are_not_columns(read):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["review"])
    book.active.append(["Good"])
    for row in range(1, 2000):
        book.active.cell(row, 16_384).number_format = "0%"
    book.save(buffer)
    assert [review.row for review in read("a.xlsx", buffer.getvalue())] == [{"review": "Good"}]


def test_an_old_excel_file():
    corpus = Corpus(Path(__file__).parent / "stored" / "reviews.xls")
    assert [(review.number, review.row) for review in corpus] == [
        (4, {"review": "The café was great", "stars": 5}),
        (5, {"review": "It wasn’t clean", "stars": 1}),
    ]


@pytest.mark.parametrize(
    "cell", ["N/A", "n.a.", " - ", "No comment.", "NULL", "None", "12345", 4.5, "...", "[deleted]"]
)
def test_a_placeholder_keeps_its_row_and_has_no_text(read, cell):
    texts = ["ok", cell, "😡", ":(", "10/10", "None of it worked"]
    corpus = read("a.json", json.dumps([{"text": text} for text in texts]))
    assert [review.text for review in corpus] == [texts[0], "", *texts[2:]]
    assert (corpus.rows, corpus.rows_without_text) == (6, 1)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("formats.MAX_FILE_BYTES", "clean.csv"),
        ("formats.MAX_FILE_BYTES", "long.csv.gz"),
        ("sheets.MAX_WHOLE_FILE_BYTES", "book.xlsx"),
        ("json_rows.MAX_JSON_DOCUMENT_CHARS", "array.json"),
        ("parquet.MAX_FILE_BYTES", "table.parquet"),
        ("shards.MAX_WHOLE_FILE_BYTES", "docs.spacy"),
    ],
)
def test_a_file_past_its_limit_is_refused_on_opening(read, monkeypatch, limit, name):
    monkeypatch.setattr(f"spacy_vwspr.corpus.{limit}", 120)
    content = (TABLES | PLAIN | {"long.csv.gz": gzip.compress(b"text" + 900 * b"\nGood")})[name]
    with pytest.raises(VwsprError, match="the limit of"):
        read(name, content)
