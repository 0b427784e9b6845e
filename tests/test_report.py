"""Explanations, and the report in a real browser."""

import json
import math
import random

import pytest

from spacy_vwspr import explain
from spacy_vwspr.errors import VwsprError

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def test_contributions_add_up_to_the_score(trained, texts):
    rng = random.Random(0)
    odd = ["", "ok", "NOT good<br />wasn’t bad:)", "great " * 50, "can't,won't 😍😍 --"]
    for text in odd + [" ".join(rng.sample(texts, rng.randint(1, 4))) for _ in range(25)]:
        cats, result = trained(text).cats, explain(trained, text, "positive")
        log_odds = math.log(cats["positive"] / cats["negative"])
        total = result.baseline + sum(item.weight for item in result.contributions)
        assert (total, result.score) == pytest.approx((log_odds, log_odds), abs=1e-4)
        assert abs(result.baseline) < 2
        assert all(result.text[c.start : c.end] == c.text for c in result.contributions)


def test_the_telling_word_weighs_most(trained):
    result = explain(trained, next(trained("We found the breakfast terrible.<br />Br.").sents))
    assert result.label == "negative"
    assert max(result.contributions, key=lambda item: item.weight).text == "terrible."


def test_an_unknown_label_is_refused(trained):
    with pytest.raises(VwsprError, match="no label 'happy'"):
        explain(trained, "Good", "happy")


def test_an_explanation_stays_text(trained, open_page, tmp_path):
    page = tmp_path / "page.html"
    page.write_text(explain(trained, "Awful <script>alert(1)</script>")._repr_html_())
    assert "Awful <script>alert(1)</script>" in open_page(page).inner_text("p")


def test_the_report_with_labels(vwspr, model_dir, examples_path, open_page, tmp_path):
    vwspr("report", model_dir, examples_path, "-o", tmp_path / "report.html")
    page = open_page(tmp_path / "report.html")
    assert "400 rows: 400 scored" in page.inner_text("#accounting")
    bars = page.locator("#histogram title").all_text_contents()
    assert sum(int(bar.split()[-2]) for bar in bars) == 400
    criticised = page.locator("#targets .columns > div").nth(1)
    assert "rude" in criticised.locator(".target", has_text="staff:").inner_text()
    assert "terrible" in page.locator("#lexicon .columns > div").nth(1).inner_text()
    assert page.locator("#confusion td").count() == 4
    assert page.locator("#calibration circle").first.is_visible()
    assert page.locator("#unsure .review").count() == 10
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_report_without_labels_keeps_text_as_text(vwspr, texts, open_page, tmp_path):
    reviews = [f"{text}<br />{SCRIPT}" for text in texts[:60]] + [""]
    source = tmp_path / "<b>mine.json"
    source.write_text(json.dumps([{SCRIPT: review} for review in reviews]))
    vwspr("report", "starter", source, "-o", tmp_path / "report.html")
    page = open_page(tmp_path / "report.html")
    assert page.inner_text("h1") == "Reviews in <b>mine.json"
    assert "61 rows: 60 scored, 1 with no text" in page.inner_text("#accounting")
    assert "<script>alert(1)</script>" in page.inner_text("#unsure")
    assert page.locator("script, img, #gold").count() == 0
    assert "keywords that the model also calls" in page.inner_text("#health")
    assert not any(term.startswith("br ") for term in page.locator(".term").all_inner_texts())
