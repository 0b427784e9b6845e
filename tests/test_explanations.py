"""Explanations."""

import math
import random

import pytest

from spacy_vwspr import explain
from spacy_vwspr.errors import VwsprError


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
