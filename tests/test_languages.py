"""Reviews in other languages: telling them, leaving them out, and training on them."""

import random
import unicodedata
from dataclasses import replace

import pytest
import spacy

import spacy_vwspr as api
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.lang import bundled_codes, get_language
from spacy_vwspr.lang.accents import fold
from spacy_vwspr.lang.language import MULTILINGUAL_TEACHER
from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.supervision.teacher import Teacher
from spacy_vwspr.textcat import find_textcat
from spacy_vwspr.util.tuning import TUNING

SAMPLES = {
    "de": "Das Zimmer war sehr schön und die Bedienung äußerst freundlich.",
    "es": "La habitación era muy pequeña y el desayuno llegó frío.",
    "fr": "La chambre était très agréable et le petit déjeuner délicieux.",
    "it": "La camera era molto pulita, però il caffè non è un granché.",
    "nl": "De kamer was erg schoon en het ontbijt in het café was heerlijk.",
    "pt": "O quarto não estava limpo e a recepção foi péssima conosco.",
}
PARTS = {
    "fr": (
        ["Le repas", "Le dessert", "Le serveur", "Le personnel", "Le vin", "Le décor"],
        "{} était vraiment {} ce soir-là.",
        ["délicieux", "excellent", "remarquable", "très agréable"],
        ["décevant", "exécrable", "affreux", "très désagréable"],
    ),
    "de": (
        ["Das Essen", "Der Nachtisch", "Der Kellner", "Das Personal", "Der Wein", "Der Raum"],
        "{} war an diesem Abend wirklich {}.",
        ["köstlich", "großartig", "wunderbar", "sehr angenehm"],
        ["enttäuschend", "grauenhaft", "schlecht", "sehr unangenehm"],
    ),
}
LONG_RUSSIAN = "Номер был очень чистым, а завтрак просто отличный."


def reviews(code):
    things, frame, good, bad = PARTS[code]
    sides = [(word, "positive") for word in good] + [(word, "negative") for word in bad]
    return [
        {"text": frame.format(thing, word), "label": side}
        for thing in things
        for word, side in sides
    ]


def accuracy(nlp, rows):
    return sum(row["predicted_label"] == row["label"] for row in api.predict(nlp, rows)) / len(rows)


def assert_accents_change_nothing(nlp, text):
    forms = text, unicodedata.normalize("NFD", text), fold(text), text.upper()
    scores = find_textcat(nlp).predict_texts(forms)
    assert scores == pytest.approx(scores[[0, 0, 0, 0]], abs=1e-5)


@pytest.fixture(scope="module")
def multilingual():
    teacher = Teacher(MULTILINGUAL_TEACHER, max_tokens=0)
    try:
        teacher.load()
    except VwsprError as error:
        pytest.skip(str(error))
    return teacher


@pytest.fixture
def as_if_large(multilingual, brief, monkeypatch):
    tuning = replace(TUNING, reviews_to_replace_teacher=0)
    monkeypatch.setattr("spacy_vwspr.api.planning.TUNING", tuning)


def test_foreign_rows_keep_their_place_and_count_apart(with_aspects, texts, caplog):
    foreign = [*SAMPLES.values(), LONG_RUSSIAN]
    mixed = [*foreign, "Très bien", "Grande latte", *texts[:40]]
    rows = api.predict(with_aspects, mixed)
    assert [row["text"] for row in rows] == mixed
    assert [row["score_positive"] is None for row in rows] == [text in foreign for text in mixed]
    assert "1 in French" in caplog.text
    scores, alone = (
        api.evaluate(with_aspects, x, allow_unlabelled=True) for x in (mixed, mixed[7:])
    )
    assert scores["other_languages"] == dict.fromkeys([*SAMPLES, "ru"], 1)
    assert scores["predicted_shares"] == alone["predicted_shares"]
    assert "7 in a language that the model cannot read" in api.report(with_aspects, mixed).html
    assert api.predict(with_aspects, mixed, lang="English")[2]["score_positive"] is not None


def test_a_short_row_is_in_the_corpus_language(with_aspects):
    french = [row["text"] for row in reviews("fr")] + ["Excellent !"]
    assert {row["predicted_label"] for row in api.predict(with_aspects, french)} == {None}
    with pytest.raises(VwsprError, match="reads English, and the reviews are in French"):
        api.report(with_aspects, french)


@pytest.mark.parametrize("code", SAMPLES)
def test_a_windows_file_is_read_intact_and_told(vwspr, tmp_path, code):
    language = get_language(code)
    header = f"{language.title_columns[0]};{language.review_columns[0].title()}"
    rows = [f"Hotel Nr {n} Sol Mar;{SAMPLES[code]}" for n in range(5)]
    (tmp_path / "in.csv").write_bytes("\r\n".join([header, *rows]).encode("cp1252"))
    result = vwspr("predict", "starter", tmp_path / "in.csv")
    assert SAMPLES[code] in result.out
    assert f"Language: {language.name}." in result.err


@pytest.mark.parametrize("code", bundled_codes())
@pytest.mark.parametrize("name", ["two-classes", "three-classes", "five-stars"])
def test_every_language_has_every_set_of_keywords(code, name):
    keywords = Keywords.from_file(name, get_language(code))
    assert keywords.labels == Keywords.from_file(name).labels
    assert all(keywords.by_label.values())


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("部屋はとても清潔で、朝食も美味しかったです。", {}, "Japanese, is not supported"),
        (LONG_RUSSIAN, {}, "no bundled keywords in Russian"),
        (SAMPLES["fr"], {"teacher": None}, "French needs a teacher"),
        (SAMPLES["fr"], {"parser": "en_core_web_sm"}, "is for English"),
        (SAMPLES["fr"], {"lang": "klingon"}, "knows no language 'klingon'"),
    ],
)
def test_what_cannot_be_trained_is_refused_with_the_reason(text, options, message):
    with pytest.raises(VwsprError, match=message):
        api.train([text] * 5, **options)


@pytest.mark.usefixtures("multilingual", "brief")
def test_a_small_corpus_keeps_its_teacher(caplog):
    nlp = api.train(reviews("fr"))
    for said in ("Language: French", "taught in English", "teacher stays", "no opinion words"):
        assert said in caplog.text
    new = [
        ("Une soirée inoubliable, bravo !", "positive"),
        ("À fuir, c'est une honte.", "negative"),
    ]
    assert accuracy(nlp, [{"text": text, "label": label} for text, label in new]) == 1
    assert_accents_change_nothing(nlp, "Le décor était décevant à Noël.")
    with pytest.raises(VwsprError, match="fr_core_news_sm"):
        _ = nlp("Très bon.")._.opinion_words


@pytest.mark.usefixtures("as_if_large")
def test_one_model_serves_a_mixed_corpus(vwspr, tmp_path):
    rows = random.Random(0).sample(reviews("fr") + reviews("de"), 96)
    aspects = {"food": ["repas", "dessert", "essen"], "staff": ["serveur", "kellner"]}
    api.train(rows, tmp_path / "model", aspects=aspects, labelled=rows[:12])
    nlp = spacy.load(tmp_path / "model")
    assert accuracy(nlp, rows) > 0.9
    assert {row["detected_language"] for row in api.predict(nlp, rows)} == {"de", "fr"}
    assert_accents_change_nothing(nlp, "Le décor était décevant, das Essen großartig.")
    found = nlp("Le repas était délicieux, mais le serveur était affreux.")._.aspects
    assert found["food"]["positive"] > 0.5 > found["staff"]["positive"]
    page = api.report(nlp, rows).html
    assert all(f'<th scope="row">{name}</th>' in page for name in ("French", "German"))
    api.predict(nlp, rows, tmp_path / "rows.csv", prefix="first_")
    words = vwspr(
        "words",
        tmp_path / "rows.csv",
        "--model",
        tmp_path / "model",
        "--resamples",
        10,
        "-o",
        tmp_path / "words.html",
    )
    assert "décevant" in words.out + (tmp_path / "words.html").read_text("utf8")


@pytest.mark.usefixtures("as_if_large")
def test_labels_in_the_language_are_understood():
    keywords = {"réussi": ["délicieux", "parfait"], "raté": ["affreux", "décevant"]}
    label_set = find_textcat(api.train(reviews("fr"), keywords=keywords)).label_set
    assert label_set.worst_to_best == ["raté", "réussi"]
    keywords = {"cuisine": ["repas", "dessert", "vin"], "équipe": ["serveur", "personnel"]}
    cats = api.train(reviews("fr"), keywords=keywords)("Le serveur était affreux.").cats
    assert cats["équipe"] > 0.5
    assert "personnel" in api.propose_aspects([*reviews("fr"), {"text": "Le service est lent."}])
