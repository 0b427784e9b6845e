"""The report, in a real browser."""

import json
import random
import re
from datetime import date, timedelta

import openpyxl
import pytest
from scipy.stats import binomtest

import spacy_vwspr as api
from spacy_vwspr.errors import VwsprError

SCRIPT = "</script><script>alert(1)</script><img src=x onerror=alert(2)>"
SHOPS = ["North", "South", "=1+1", SCRIPT]


@pytest.fixture(scope="module")
def rows(texts):
    """From July, guests of the South complain of the breakfast."""
    rng = random.Random(0)
    rows = [
        {
            "text": text,
            "shop": rng.choice(SHOPS),
            "day": date(2025, 1, 1) + timedelta(rng.randrange(365)),
        }
        for text in 2 * texts
    ]
    for row in rows:
        if row["shop"] == "South" and row["day"].month >= 7 and rng.random() < 0.7:
            row["text"] += " The breakfast was cold and stale."
    return rows


@pytest.fixture(scope="module")
def folder(with_aspects, rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    files = {"output": folder / "report.html", "tables": folder / "tables.xlsx"}
    api.report(with_aspects, rows, group="shop", date="day", title="<b>Ours", **files)
    return folder


@pytest.fixture
def page(open_page, folder):
    return open_page(folder / "report.html")


def test_the_first_screen(page, with_aspects, rows):
    predicted = api.predict(with_aspects, rows)
    unhappy = sum(row["predicted_label"] == "negative" for row in predicted)
    low, high = binomtest(unhappy, 800).proportion_ci(method="wilson")
    assert page.inner_text("h1") == "<b>Ours"
    assert f"{unhappy} of 800 reviews; 95% interval {100 * low:.0f}–{high:.0%}" in page.inner_text(
        "#headline"
    )
    cards = page.locator("#complaints li").all()
    assert len(cards) == 3
    for card in cards:
        column = f"aspect_{card.locator('h3').text_content()}"
        complaints = [row["text"] for row in predicted if row[column] == "negative"]
        assert f"({len(complaints)} of 800;" in card.inner_text()
        assert any(card.locator("q").inner_text() in text for text in complaints)
    [change] = [text for text in page.locator("#changed li").all_inner_texts() if "South" in text]
    assert "South: more reviews complain of breakfast since Jul 2025" in change
    box = page.locator("#changed").bounding_box()
    assert box["y"] + box["height"] < page.viewport_size["height"]


def test_every_figure_opens_its_reviews(page):
    counts = page.evaluate(
        """() => [...document.querySelectorAll("button[data-open]")].map((button) => {
            button.click();
            document.querySelector("dialog").close();
            return [JSON.parse(button.dataset.open)[4], document.querySelector("#found").innerText];
        })"""
    )
    assert len(counts) > 100
    assert all(re.fullmatch(rf"{count} reviews?\.", said) for count, said in counts)


def test_reviews_are_marked_searched_and_filtered_by_keyboard(page):
    opener = page.locator("#changed li", has_text="South").locator("button")
    opener.focus()
    page.keyboard.press("Enter")
    assert page.locator("#list li").first.locator("mark.negative").count()
    page.locator("#search").focus()
    page.keyboard.type("COLD and stale")
    listed = page.locator("#list li").all_inner_texts()
    assert listed
    assert all("South" in text and "stale" in text for text in listed)
    page.select_option("#group", label="North")
    assert page.locator("#list li", has_text="cold and stale.").count() == 0
    page.locator("#close").focus()
    page.keyboard.press("Escape")
    assert opener.evaluate("button => button === document.activeElement")


def test_it_fits_a_phone_the_dark_and_paper(page, check_layout):
    assert page.locator("#aspects .legend").inner_text().split() == ["Complaints", "Praise"]
    check_layout(page)


def test_the_tables_go_to_xlsx_as_text(page, folder, rows):
    book = openpyxl.load_workbook(folder / "tables.xlsx")
    cells = [row for row in book["By group"].iter_rows(min_row=2) if row[1].value == "Unhappy"]
    assert {row[0].value: row[3].value for row in cells} == {
        shop: sum(row["shop"] == shop for row in rows) for shop in SHOPS
    }
    assert {row[0].data_type for row in cells} == {"s"}
    with page.expect_download() as download:
        page.get_by_text("Save the tables").click()
    assert download.value.path().read_bytes() == (folder / "tables.xlsx").read_bytes()


def test_no_other_workbook_is_replaced(with_aspects, texts, tmp_path):
    report = api.report(with_aspects, texts[:20], tables=tmp_path / "ours.xlsx")
    report.save_tables(tmp_path / "ours.xlsx")
    openpyxl.Workbook().save(tmp_path / "theirs.xlsx")
    with pytest.raises(VwsprError, match="will not be replaced"):
        report.save_tables(tmp_path / "theirs.xlsx")


def test_a_large_corpus_is_counted_whole_and_carried_in_part(
    with_aspects, rows, open_page, tmp_path, monkeypatch
):
    monkeypatch.setattr("spacy_vwspr.analysis.breakdown.excerpts.MAX_BYTES", 30_000)
    api.report(with_aspects, rows, tmp_path / "report.html", group="shop")
    page = open_page(tmp_path / "report.html")
    assert len(page.locator("#excerpts").text_content().encode()) <= 30_002
    assert "counts all 800 reviews" in page.inner_text("#sampled")
    page.locator("#groups td button").first.click()
    assert re.match(
        r"[1-9]\d* of the \d+ reviews. This page carries a sample", page.inner_text("#found")
    )


def test_the_report_with_labels(vwspr, model_dir, examples_path, open_page, check_layout, tmp_path):
    result = vwspr("report", model_dir, examples_path, "-o", tmp_path / "report.html")
    assert "these are proposed" in result.err
    page = open_page(tmp_path / "report.html")
    assert "400 rows: 400 scored" in page.inner_text("#accounting")
    bars = page.locator("#histogram title").all_text_contents()
    assert sum(int(bar.split()[-2]) for bar in bars) == 400
    assert "staff" in page.inner_text("#aspects")
    assert "terrible" in page.inner_text("#lexicon .negative")
    assert page.locator("#confusion td").count() == 4
    assert page.locator("#calibration circle").first.is_visible()
    assert page.locator("#unsure .review").count() == 10
    check_layout(page)


def test_the_report_without_labels_keeps_text_as_text(vwspr, texts, open_page, tmp_path):
    reviews = [f"{text}<br />{SCRIPT}" for text in texts[:60]] + [""]
    source = tmp_path / "<b>mine.json"
    source.write_text(json.dumps([{SCRIPT: review} for review in reviews]))
    vwspr("report", "starter", source, "-o", tmp_path / "report.html")
    page = open_page(tmp_path / "report.html")
    assert page.inner_text("h1") == "Reviews in <b>mine.json"
    assert "61 rows: 60 scored, 1 with no text" in page.inner_text("#accounting")
    assert "<script>alert(1)</script>" in page.inner_text("#unsure")
    assert "keywords that the model also calls" in page.inner_text("#health")
    assert not any(term.startswith("br ") for term in page.locator(".term").all_inner_texts())
    page.get_by_text("Search the reviews").click()
    assert "<script>alert(1)</script>" in page.inner_text("#list")
    assert page.locator("script:not([type]), img, #gold").count() == 1
