"""Which sheet and which column hold the reviews."""

import json

import openpyxl
import pytest

from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.errors import VwsprError

REVIEWS = ["The soup was cold and we left", "I loved the view from the bar", "It is far too loud"]
OTHERS = ["They have a table in the yard", "We came in on a late train", "It was our first time"]
LONG = [f"{text}, and then {text.lower()}, as it is said to be" for text in OTHERS]
REPLIES = [f"Dear {name}, thank you for your review of the inn" for name in ("Al", "Bo", "Cy")]
SHORT = ["Super!", "Terrible", "Just okay"]


@pytest.fixture
def read(tmp_path):
    def read_json(*values, columns=()):
        (tmp_path / "a.json").write_text("\n".join(map(json.dumps, values)))
        return Corpus(tmp_path / "a.json", columns)

    return read_json


def rows(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("Review Description", {"Response": REPLIES}),
        ("Your view", {"text": REPLIES}),
        ("content", {"replyContent": LONG, "userName": OTHERS}),
        ("review", {"developer_response": LONG, "title": LONG}),
        ("reviews.text", {"reviews.title": OTHERS, "name": LONG}),
        ("reviewText", {"summary": OTHERS, "description": LONG}),
        (
            "customer_review",
            {"route": ["London to Paris via Lyon", "Oslo to Rome", "Bern to Nice"]},
        ),
        ("How was it?", {"Cabin": 3 * ["Flew in the premium cabin"], "Staff comments": LONG}),
        ("description", {"title": OTHERS}),
        ("Response", {"Address": ["1 High Street Leeds UK", "2 Low Road York UK", "3 A Lane B C"]}),
        ("review_body", {"review": ["R1x", "R2x", "R3x"]}),
        ("text", {"review": REVIEWS}),
        ("review_full", {"review_preview": OTHERS}),
    ],
)
def test_the_review_is_told_from_its_neighbours(read, name, others):
    for columns in (others | {name: REVIEWS}, {name: REVIEWS} | others):
        assert read(rows(columns)).texts() == REVIEWS


@pytest.mark.parametrize(
    "columns",
    [
        {"Positive_Review": REVIEWS, "Negative_Review": OTHERS},
        {"What was good?": REVIEWS, "What was bad?": OTHERS},
        {"Review": SHORT, "Details": LONG},
        {"Review": SHORT, "Summary": LONG},
        {"comments": REVIEWS, "Tell us about it": LONG},
    ],
)
def test_two_plausible_columns_are_both_named(read, columns):
    with pytest.raises(VwsprError, match="could each hold") as refusal:
        read(rows(columns))
    assert f"`text_column={list(columns)!r}`" in str(refusal.value)


def test_replies_alone_are_refused(read):
    with pytest.raises(VwsprError, match="Cannot tell"):
        read(rows({"id": [1, 2, 3], "Response": REPLIES}))


def test_a_nested_review_leaves_its_row_as_it_was(read):
    records = rows({"title": OTHERS, "review": [{"text": text, "stars": 1} for text in REVIEWS]})
    for columns in [], ["review.text"], ["TEXT"]:
        corpus = read(records, columns=columns)
        assert (corpus.texts(), corpus.text_columns) == (REVIEWS, ["review.text"])
        assert [review.row for review in corpus] == records


def test_each_review_of_a_place_gets_a_row(read):
    lists = [[{"text": text} for text in REVIEWS[:2]], [], [{"text": REVIEWS[2]}]]
    corpus = read(*rows({"name": "ABC", "description": LONG, "reviews": lists}))
    assert [(review.row["name"], review.text) for review in corpus] == [
        *zip("AABC", [*REVIEWS[:2], "", REVIEWS[2]], strict=True)
    ]


def test_the_comments_on_a_review_are_not_reviews(read):
    assert (
        read(rows({"text": REVIEWS, "comments": [[{"text": t}] for t in LONG]})).texts() == REVIEWS
    )


NOTES = [["Date", "Comments"], ["May", "It was sent by the front office"]]
FIELDS = [["Field", "Meaning"], *zip(["id", "Field", "How was it?"], LONG, strict=True)]
SHEET = [["id", "How was it?"], *enumerate(REVIEWS)]


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        workbook = openpyxl.Workbook()
        for name, lines in sheets.items():
            sheet = workbook.create_sheet(name)
            for line in lines:
                sheet.append(line)
        workbook.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


@pytest.mark.parametrize(
    "other", [{"Notes": NOTES}, {"Sheet2": FIELDS}, {"Feb": list(enumerate(OTHERS))}]
)
def test_the_sheet_of_reviews_is_read_and_the_others_are_named(vwspr, book, other):
    result = vwspr("predict", "starter", book(**other, Jan=SHEET))
    assert [json.loads(line)["How was it?"] for line in result.out.splitlines()] == REVIEWS
    assert f"in the sheet 'Jan'; sheets left out: {next(iter(other))!r}" in result.err


def test_two_sheets_of_reviews_need_the_option(vwspr, book):
    path = book(Jan=SHEET, Feb=SHEET[:2])
    vwspr("predict", "starter", path, fails="'Jan' and 'Feb' of")
    vwspr("predict", "starter", path, "--sheet", "March", fails="Its sheets are")
    assert len(vwspr("predict", "starter", path, "--sheet", "feb").out.splitlines()) == 1
