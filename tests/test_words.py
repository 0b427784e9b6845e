"""`vwspr words`, on reviews made up so that the right answer is known."""

import csv
import json
import random

import pytest

from spacy_vwspr.analysis.words import groups, reading
from spacy_vwspr.supervision.keywords import Keywords

FILLER = "box order week colour price shop brand parcel morning friend gift house".split()
# "Cold" ruins a meal and suits a drink. Only tents leak.
EFFECTS = {
    "Meals": {"excellent": 2, "awful": -2, "cold": -2},
    "Drinks": {"excellent": 2, "awful": -2, "cold": 2},
    "Tents": {"excellent": 2, "awful": -2, "cold": 0, "leaks": -2},
}
RATED = ("--target", "rating")
GROUPED = (*RATED, "--group", "kind")


def make_rows(size=80):
    chance = random.Random(0)
    rows = []
    for number in range(3 * size):
        kind = list(EFFECTS)[number % 3]
        words = [word for word in EFFECTS[kind] if chance.random() < 0.4]
        rating = 6 + sum(EFFECTS[kind][word] for word in words) + chance.choice([-0.5, 0, 0, 0.5])
        text = " ".join(["It was the", *chance.sample(FILLER, 3), "and it is", *words])
        rows.append({"id": f"r{number}", "text": text, "rating": rating + 1, "kind": kind})
    return rows


@pytest.fixture
def rows():
    return make_rows()


@pytest.fixture
def words(vwspr, tmp_path):
    """Runs the command on some rows, and gives its result with the table that it wrote."""

    def run(rows, *args, fails=None):
        corpus = tmp_path / "reviews.jsonl"
        corpus.write_text("".join(json.dumps(row) + "\n" for row in rows))
        result = vwspr("words", corpus, "-o", tmp_path, "--resamples", 20, *args, fails=fails)
        result.page, table = tmp_path / "words.html", tmp_path / "words_table.csv"
        if table.exists():
            result.table = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
        return result

    return run


def with_column(rows, column, value_of):
    return [row | {column: value_of(number, row)} for number, row in enumerate(rows)]


def totals(table, group, kind):
    chosen = [row for row in table if (row["group"], row["kind"]) == (group, kind)]
    return {row["word"]: float(row["total"]) for row in chosen if float(row["stability"]) > 0.9}


def test_the_table_holds_the_planted_effects(words, rows):
    table = words(rows, *GROUPED).table
    for group, kind, word, effect in [
        ("", "shared", "excellent", 2),
        ("", "shared", "awful", -2),
        ("Meals", "deviation", "cold", -2),
        ("Drinks", "deviation", "cold", 2),
        ("Tents", "typical", "leaks", -2),
    ]:
        assert totals(table, group, kind)[word] == pytest.approx(effect, abs=0.4)


def test_the_page_shows_them(words, rows, open_page, check_layout):
    page = open_page(words(rows, *GROUPED).page)
    assert "240 rows: 240 used" in page.inner_text("#accounting")
    assert "excellent" in page.inner_text("#shared-up .cloud")
    assert "awful" in page.inner_text("#shared-down table")
    assert "leaks" not in page.inner_text("#shared")
    assert "leaks" in page.inner_text(".group:has-text('Tents') .typical")
    for group, side in (("Drinks", "up"), ("Meals", "down")):
        assert (
            "cold" in page.locator(f".group:has-text('{group}') .cloud .{side}").all_inner_texts()
        )
    assert page.locator("#overlap tr").nth(1).locator(".dot.in").count() == 4
    assert "better than the pooled one" in page.inner_text("#errors")
    assert page.locator("#from-model, #weak").count() == 0
    check_layout(page)


def test_without_groups_it_is_a_plain_bootstrapped_lasso(words, rows, open_page):
    result = words(rows, *RATED)
    assert {row["kind"] for row in result.table} == {"shared"}
    assert totals(result.table, "", "shared")["awful"] < -1
    assert open_page(result.page).locator("#groups, #overlap").count() == 0


def test_a_model_needs_no_labels_and_the_page_says_so(words, rows, open_page):
    unlabelled = [{"text": row["text"], "kind": row["kind"]} for row in rows]
    result = words(unlabelled, "--model", "starter", "--group", "kind")
    shared = totals(result.table, "", "shared")
    assert shared["awful"] < 0 < shared["excellent"]
    assert "describe the model's verdicts" in open_page(result.page).inner_text("#from-model")
    flipped = words(unlabelled, "--model", "starter", "--label", "Negative")
    assert totals(flipped.table, "", "shared")["awful"] > 0


def test_opinion_words_keep_their_negation(words, example_rows, model_dir, cache):
    result = words(example_rows, "--model", model_dir, "--opinion-words", "--cache", cache)
    effects = {row["word"]: float(row["total"]) for row in result.table}
    assert effects["not friendly"] < 0 < effects["wonderful"]
    assert effects.keys().isdisjoint({"the", "room", "not"})


def test_ratings_that_words_cannot_explain_get_a_warning(words, rows, open_page):
    chance = random.Random(1)
    result = words(with_column(rows, "rating", lambda *_: chance.randint(1, 5)), *GROUPED)
    assert "do not clearly beat guessing" in open_page(result.page).inner_text("#weak")


def test_the_keywords_file_is_one_that_training_reads(words, rows, tmp_path):
    path = tmp_path / "keywords.yml"
    rows = with_column(rows, "text", lambda _, row: row["text"].replace("awful", "false"))
    words(rows, *GROUPED, "--keywords-output", path, "--min-stability", 1)
    assert Keywords.from_file(path).by_label == {"negative": ["false"], "positive": ["excellent"]}


def test_a_word_that_is_mostly_negated_is_shown_so(words, rows, open_page):
    rows = with_column(rows, "text", lambda _, r: r["text"].replace("excellent", "no complaints"))
    for row in rows[:9]:
        row["text"] += " no"
    page = open_page(words(rows, *RATED).page)
    assert "(no) complaints" in page.inner_text("#shared-up table")


def test_no_keywords_file_is_written_with_an_empty_side(words, rows, tmp_path):
    rows = with_column(rows, "rating", lambda _, row: 1 + ("excellent" in row["text"]))
    path = tmp_path / "keywords.yml"
    with pytest.raises(AssertionError, match="No shared word for 'negative'"):
        words(rows, *RATED, "--keywords-output", path)
    assert not path.exists()


@pytest.mark.parametrize(
    "spell",
    [
        lambda number, value: f"{value:g} stars",
        lambda number, value: f" {value} ".replace(".", ","),
        lambda number, value: f"{value:g}/20" if number % 3 else f"{value / 2:g} out of 10",
        lambda number, value: f"{value - 8:+}".replace("-", "−"),
    ],
)
def test_ratings_as_people_type_them(words, rows, spell):
    typed = with_column(rows, "rating", lambda number, row: spell(number, row["rating"]))
    assert words(typed, *RATED).table == words(rows, *RATED).table


def test_labels_serve_as_a_target(words, rows):
    labelled = with_column(rows, "rating", lambda _, r: "Positive" if r["rating"] > 7 else "neg")
    assert totals(words(labelled, *RATED).table, "", "shared")["excellent"] > 0.3


def test_groups_as_people_type_them(words, rows):
    spellings = [str, str, str.upper, " {}\u00a0".format, "{}.".format]
    typed = with_column(rows, "kind", lambda number, row: spellings[number % 5](row["kind"]))
    assert words(typed, *RATED, "--group", "KIND").table == words(rows, *GROUPED).table


def test_renaming_a_group_changes_no_effect(words, rows):
    renamed = with_column(rows, "kind", lambda _, row: row["kind"].replace("Tents", "Camping"))
    expected = totals(words(rows, *GROUPED).table, "Meals", "deviation")
    assert totals(words(renamed, *GROUPED).table, "Meals", "deviation") == expected


def test_every_row_is_accounted_for(words, rows, open_page):
    for number, change in enumerate(
        [{"text": " "}, {"rating": "N/A"}, {"rating": None}, {"rating": float("nan")}, {"kind": ""}]
    ):
        rows[number] |= change
    result = words(rows, *GROUPED)
    counts = "240 rows: 235 used, 1 with no text, 3 with no value in “rating”, 1 whose “kind”"
    assert counts in open_page(result.page).inner_text("#accounting")
    assert "with no value in “rating”: 3." in result.err


def test_blank_and_small_groups_can_be_groups_of_their_own(words, rows):
    rows = with_column(
        rows, "kind", lambda n, r: None if n < 25 else n % 4 if n < 50 else r["kind"]
    )
    result = words(rows, *GROUPED, "--merge-small")
    assert "(blank)" in result.out
    assert "(other)" in result.out
    assert "left out" not in result.err


def test_copied_reviews_are_not_tested_on_themselves(words, open_page):
    chance = random.Random(0)
    originals = [
        {"text": f"{'so ' * 8} word{n}", "rating": chance.randint(1, 5), "film": n}
        for n in range(60)
    ]
    assert open_page(words(originals * 6, *RATED).page).locator("#weak").count() == 1
    short = with_column(originals, "text", lambda number, _: f"word{number}") * 6
    assert open_page(words(short, *RATED).page).locator("#weak").count() == 0
    assert open_page(words(short, *RATED, "--related", "film").page).locator("#weak").count() == 1


@pytest.mark.parametrize("related", [[], ["--related", "id"]])
def test_copies_stay_together_whatever_the_groups_sizes(words, related):
    chance = random.Random(0)
    originals = [
        {"text": f"{'so ' * 8} word{n}", "rating": chance.randint(1, 5), "kind": "ABB"[n % 3]}
        for n in range(45)
    ]
    rows = with_column(originals * 8, "id", lambda number, _: number)
    rows = with_column(rows, "text", lambda number, row: row["text"] + "!" * (number // 45))
    errors = words(rows, *GROUPED, *related).out.partition("Held-out MSE: ")[2].splitlines()[0]
    mean, *fits = (float(part.split()[1].rstrip(".")) for part in errors.split(", "))
    assert min(fits) > 0.8 * mean


def test_users_text_stays_text(words, rows, open_page):
    names = {"Meals": "<script>alert(1)</script>", "Drinks": "=1+1", "Tents": "{{ 7 * 7 }}\x1b[2J"}
    result = words(with_column(rows, "kind", lambda _, row: names[row["kind"]]), *GROUPED)
    text = open_page(result.page).inner_text("#groups")
    assert all(name in text for name in names.values())
    assert "'=1+1" in {row["group"] for row in result.table}
    assert "\x1b" not in result.out


@pytest.mark.parametrize(
    ("column", "value_of", "args", "message"),
    [
        (None, None, [], "Give either --target rating"),
        (None, None, [*RATED, "--model", "starter"], "Give either --target"),
        (None, None, ["--target", "stars"], "has no column 'stars'"),
        (None, None, [*RATED, "--group", "id"], "looks like an id"),
        (None, None, [*RATED, "--group", "text"], "looks like an id"),
        (None, None, ["--target", "kind"], "Row 1 has 'Meals' in 'kind', which is not a rating"),
        (None, None, [*GROUPED, "--related", "kind"], "too few different values"),
        (None, None, [*RATED, "--label", "positive"], "Add --model"),
        (None, None, ["--model", "starter", "--label", "odd"], "has no label 'odd'"),
        (None, None, [*RATED, "--opinion-words", "--parser", "none"], "vwspr get-parser"),
        (None, None, [*RATED, "--table", "words.pdf"], "End its name in .xlsx"),
        (None, None, [*RATED, "-o", "words.csv"], "in .html"),
        ("rating", lambda n, row: "5 stars", RATED, "is constant: 5 in every review"),
        ("rating", lambda n, row: n % 3, GROUPED, "constant within each group"),
        ("rating", lambda n, row: "", RATED, "240 with no value in “rating”"),
        ("rating", lambda n, row: "inf" if n == 6 else n, RATED, "Row 7 has 'inf'"),
        ("rating", lambda n, row: "1,200" if n else 950, RATED, "may mark thousands"),
        ("rating", lambda n, row: ("4/5", "8/10", "3")[n % 3], RATED, "out of 5 and 10"),
        ("kind", lambda n, row: row["kind"] if n else "Taps", GROUPED, "'Taps' (1). Check"),
        ("kind", lambda n, row: "Meals", GROUPED, "does not hold two groups"),
        ("text", lambda n, row: f"word{n}", RATED, "No word occurs in 5 reviews"),
        ("text", lambda n, row: "Good" if n < 9 else "", RATED, "has 9 usable reviews"),
    ],
)
def test_bad_input_gets_a_clear_message(words, rows, column, value_of, args, message):
    result = words(with_column(rows, column, value_of) if column else rows, *args, fails=message)
    assert not result.page.exists()


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (reading, "MAX_WORDS", "Give a random sample"),
        (reading, "MAX_REVIEWS", "Give a random sample"),
        (groups, "MAX_GROUPS", "has 3 groups, and the limit is 2"),
    ],
)
def test_input_past_a_limit_is_refused(words, rows, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 2)
    assert not words(rows, *GROUPED, fails=message).page.exists()


def test_the_input_is_never_overwritten(words, rows, tmp_path):
    corpus = tmp_path / "reviews.jsonl"
    for option in ("--table", "--keywords-output"):
        words(rows, *RATED, option, corpus, fails="is also the input")
        assert len(corpus.read_text().splitlines()) == len(rows)
