"""The four rules in German's TIGER labels, and in Universal Dependencies."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import spacy_vwspr  # noqa: F401


def found(doc):
    return [f"{'-' * o['negated']}{o['word']} {o['target']} {o['rule']}" for o in doc._.opinions]


@pytest.fixture(scope="module")
def german():
    if not spacy.util.is_package("de_core_news_sm"):
        pytest.skip("Install the German parser with: vwspr get-parser de")
    nlp = spacy.load("de_core_news_sm", exclude=["ner", "lemmatizer"])
    nlp.add_pipe("vwspr_opinion_words")
    return nlp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sie haben leckeres Essen.", ["leckeres essen modifier"]),
        ("Das ist kein guter Kaffee.", ["-guter kaffee modifier"]),
        ("Das Zimmer ist groß und sauber.", ["groß zimmer predicate", "sauber zimmer predicate"]),
        ("Das Personal war nicht freundlich.", ["-freundlich personal predicate"]),
        (
            "Das Bett ist nicht groß, aber bequem.",
            ["-groß bett predicate", "bequem bett predicate"],
        ),
        ("Der Preis ist nicht nur fair.", ["fair preis predicate"]),
        ("Ich liebe diesen Kaffee.", ["liebe kaffee liking_verb"]),
        ("Ich mag den Kaffee nicht.", ["-mag kaffee liking_verb"]),
        ("Der Kaffee schmeckt bitter.", ["bitter kaffee sense_verb"]),
        ("Der Kaffee schmeckt nicht gut.", ["-gut kaffee sense_verb"]),
    ],
)
def test_german(german, text, expected):
    assert found(german(text)) == expected


def test_a_doc_keeps_its_language_without_its_vocabulary(german):
    stored = DocBin(docs=[german("Das Personal war nicht freundlich.")]).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(Vocab())
    assert found(doc) == ["-freundlich personal predicate"]


@pytest.mark.parametrize(
    ("code", "parse", "expected"),
    [
        ("fr", "un/DET/det/1 repas/NOUN/ROOT/1 délicieux/ADJ/amod/1", ["délicieux repas modifier"]),
        (
            "fr",
            "Le/DET/det/1 plat/NOUN/nsubj/5 n'/ADV/advmod/5 est/AUX/cop/5 "
            "pas/ADV/advmod/5 bon/ADJ/ROOT/5",
            ["-bon plat predicate"],
        ),
        (
            "fr",
            "Je/PRON/nsubj/2 n'/ADV/advmod/2 aime/VERB/ROOT/2 pas/ADV/advmod/2 ça/PRON/obj/2",
            ["-aime ça liking_verb"],
        ),
        (
            "fr",
            "Pas/ADV/advmod/1 cher/ADJ/ROOT/1 mais/CCONJ/cc/3 bon/ADJ/conj/1",
            ["-cher None predicate", "bon None predicate"],
        ),
        (
            "es",
            "No/ADV/advmod/2 me/PRON/obj/2 gustó/VERB/ROOT/2 la/DET/det/4 comida/NOUN/nsubj/2",
            ["-gustó comida liking_verb"],
        ),
        (
            "pt",
            "Cama/NOUN/nsubj/2 não/ADV/advmod/2 parece/VERB/ROOT/2 limpa/ADJ/xcomp/2",
            ["-limpa cama sense_verb"],
        ),
        (
            "it",
            "Camera/NOUN/nsubj/3 non/ADV/advmod/3 è/AUX/cop/3 "
            "pulita/ADJ/ROOT/3 o/CCONJ/cc/5 calda/ADJ/conj/3",
            ["-pulita camera predicate", "-calda camera predicate"],
        ),
        ("nl", "geen/DET/det/2 goede/ADJ/amod/2 koffie/NOUN/ROOT/2", ["-goede koffie modifier"]),
    ],
)
def test_universal_dependencies(code, parse, expected):
    words, pos, deps, heads = zip(*(token.split("/") for token in parse.split()), strict=True)
    doc = Doc(spacy.blank(code).vocab, words, pos=pos, deps=[*deps], heads=[*map(int, heads)])
    assert found(doc) == expected


def test_the_starter_does_not_answer_in_another_language():
    nlp = spacy.blank("fr")
    nlp.add_pipe("vwspr_textcat")
    with pytest.raises(ValueError, match="not been trained"):
        nlp("Très bon.")
