import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_vwspr.errors import VwsprError


def summary(doc):
    return ", ".join(
        f"{'not ' * item['negated']}{item['word']}/{item['target']}" for item in doc._.opinions
    )


def phrases(doc):
    return ["not " * item["negated"] + item["word"] for item in doc._.opinions]


@pytest.mark.parametrize(
    ("text", "expected", "rule"),
    [
        ("They have delicious food", "delicious/food", "modifier"),
        ("The room is big", "big/room", "predicate"),
        ("I like it", "like/it", "liking_verb"),
        ("I feel comfortable", "comfortable/i", "sense_verb"),
        ("I loved the ending", "loved/ending", "liking_verb"),
        ("It tasted awful", "awful/it", "sense_verb"),
        ("We were disappointed", "disappointed/we", "predicate"),
        ("I found it boring", "boring/it", "predicate"),
        ("The room is big and clean", "big/room, clean/room", "predicate"),
        ("The soup wasn't tasty", "not tasty/soup", "predicate"),
        ("The soup was not tasty", "not tasty/soup", "predicate"),
        ("The soup wasn’t tasty", "not tasty/soup", "predicate"),
        (
            "The staff wasn't friendly or helpful",
            "not friendly/staff, not helpful/staff",
            "predicate",
        ),
    ],
)
def test_rules(starter, text, expected, rule):
    doc = starter(text)
    assert summary(doc) == expected
    assert {item["rule"] for item in doc._.opinions} == {rule}
    assert [doc[item["index"]].lower_ for item in doc._.opinions] == doc._.opinion_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It looks like rain", []),
        ("", []),
        ("Queue? No. Great food.", ["great"]),
        ("Good cake, not good coffee", ["good", "not good"]),
        ("Never a dull moment", ["not dull"]),
        ("The room was not cheap but good", ["not cheap", "good"]),
        ("I don't think it is good", ["not good"]),
        ("It was not only good", ["good"]),
        ("I didn’t like the ending", ["not like"]),
        ("It couldn't be better", ["better"]),
    ],
)
def test_negation(starter, text, expected):
    assert phrases(starter(text)) == expected


def test_markup_is_no_opinion_word(starter):
    text = "A dull film.<br /><br />The acting was awful.<br />"
    doc = starter(text)
    assert doc.text == text
    assert "dull" in doc._.opinion_words
    assert all(word.isalpha() and word != "br" for word in doc._.opinion_words)


def test_opinions_carry_their_learned_polarity(trained):
    clean, rude = trained("The room was clean. The staff were rude.")._.opinions
    assert 0 < clean["polarity"] <= 1
    assert -1 <= rude["polarity"] < 0


def extractor(parser, **config):
    return spacy.blank("en", vocab=parser.vocab).add_pipe("vwspr_opinion_words", config=config)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, ["not big", "not clean", "love", "old"]),
        ({"rules": ["modifier"]}, ["old"]),
        ({"negation": False}, ["big", "clean", "love", "old"]),
        ({"liking_verbs": ["adore"]}, ["not big", "not clean", "old", "adored"]),
    ],
)
def test_settings_travel_with_the_doc(parser, config, expected):
    text = "The room isn't big or clean. I love the old bar. We adored the view."
    doc = extractor(parser, **config)(parser(text))
    other = extractor(parser, rules=["sense_verb"])(parser(text))
    assert (phrases(doc), phrases(other)) == (expected, [])


def test_an_unknown_rule_is_refused(parser):
    with pytest.raises(ValueError, match="Unknown opinion rules"):
        extractor(parser, rules=["adverb"])


ROUND_TRIPS = {
    "docbin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    ),
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "json": lambda doc: Doc(doc.vocab).from_json(doc.to_json()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": lambda doc: doc.copy(),
}


@pytest.mark.parametrize("way", ROUND_TRIPS)
def test_opinions_survive_serialisation(starter, way):
    doc = starter("I adored the view. The bed wasn't comfortable.")
    doc = extractor(starter, liking_verbs=["adore"])(doc)
    copy = ROUND_TRIPS[way](doc)
    assert phrases(copy) == ["adored", "not comfortable"]
    assert (copy._.opinions, copy.cats) == (doc._.opinions, doc.cats)


def test_opinions_are_read_in_a_new_process(starter, python, tmp_path):
    doc = starter("The bed wasn't comfortable.")
    DocBin(docs=[doc]).to_disk(tmp_path / "docs.spacy")
    code = (
        "import spacy; from spacy.tokens import DocBin; vocab = spacy.blank('en').vocab;"
        "print(next(DocBin().from_disk('docs.spacy').get_docs(vocab))._.opinions)"
    )
    assert python("-c", code, cwd=tmp_path).strip() == str(doc._.opinions)


def test_opinions_follow_retokenising(starter):
    doc = starter("New York has delicious food")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    [opinion] = doc._.opinions
    assert doc[opinion["index"]].text == "delicious"
    assert opinion["polarity"] > 0
    assert all(round_trip(doc)._.opinions == [opinion] for round_trip in ROUND_TRIPS.values())


def test_joined_docs_keep_their_opinions(starter):
    docs = [
        extractor(starter, negation=False)(starter(t)) for t in ("Not bad food.", "A fine bed.")
    ]
    joined = Doc.from_docs(docs)
    assert phrases(joined) == ["bad", "fine"]
    assert [o["polarity"] for o in joined._.opinions] == [d._.opinions[0]["polarity"] for d in docs]


def test_without_a_parser_cats_work_and_opinions_say_why_not():
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat")
    doc = nlp("A lovely room")
    assert doc.cats["positive"] > 0.5
    with pytest.raises(VwsprError, match="parser"):
        _ = doc._.opinion_words
