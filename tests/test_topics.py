"""Topics that are about the topic."""

import random

import numpy as np
import pytest
import spacy
from spacy.training import Example

import spacy_vwspr as api
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.supervision.label_set import LabelSet
from spacy_vwspr.textcat import find_textcat

THINGS = {
    "food": "soup pasta dessert salad bread cheese steak rice pudding sauce".split(),
    "travel": "train airport taxi bus station ferry tram platform ticket subway".split(),
    "music": "guitar piano drums violin choir melody song concert trumpet chorus".split(),
}
KEYWORDS = {label: words[:3] for label, words in THINGS.items()}


def corpus(size=70):
    rng = random.Random(0)
    frames = ["The {} and {} by the {}.", "A {}, a {} and no {}!", "Some {} with {} or {}."]
    return [
        (rng.choice(frames).format(*rng.sample(words, 3)), label)
        for label, words in size * [*THINGS.items()]
    ]


def started(texts, keywords):
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat", config={"keywords": keywords})
    nlp.initialize(lambda: [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in texts])
    return nlp


def labels(nlp, texts):
    return [max(doc.cats, key=doc.cats.get) for doc in nlp.pipe(texts)]


@pytest.mark.parametrize(
    "forms",
    [
        ("@AcmeHelp {}", "@BoltCare {}"),
        ("{} #acmefail", "{} #boltfail"),
        ("{} I told Zenith Air so", "{} I told Kestrel so"),
        ("{} Sent from my phone", "{}\nBest wishes, the team."),
        ("Zenith, {}", "Kestrel, {}"),
        ("Dear customer care. {}", "{}"),
    ],
)
def test_what_merely_goes_with_a_topic_does_not_move_it(forms):
    texts = [forms[label != "food"].format(text) for text, label in corpus()]
    nlp = started(texts, KEYWORDS)
    nlp = spacy.blank("en").from_config(nlp.config).from_bytes(nlp.to_bytes())
    for text in ("The violin and the soup.", "A lamp and a rug.", "The ferry."):
        first, second = (nlp(form.format(text)).cats for form in forms)
        assert first == pytest.approx(second, abs=0.02)


def test_stock_sentences_that_carry_the_topic_are_read():
    rng = random.Random(0)
    openings = [f"We came on day {n}." for n in range(4)]
    pairs = [
        (f"{rng.choice(openings)} We had the {rng.choice(w[:5])}.", x)
        for x, w in 60 * [*THINGS.items()]
    ]
    texts, gold = zip(*pairs, strict=True)
    assert labels(started(texts, KEYWORDS), texts) == list(gold)


def test_a_heading_that_names_the_topic_is_read():
    texts = [f"{KEYWORDS[label][0].title()}: {text}" for text, label in corpus()]
    assert labels(started(texts, KEYWORDS), ["Soup: late again.", "Train: late again."]) == [
        "food",
        "travel",
    ]


def test_other_takes_what_fits_none():
    texts, gold = zip(*corpus(), strict=True)
    nlp = started(texts, {"food": KEYWORDS["food"], "travel": KEYWORDS["travel"], "other": []})
    assert np.mean(np.equal(labels(nlp, texts), [x.replace("music", "other") for x in gold])) > 0.9


def test_negation_is_nothing_to_a_topic_and_new_words_count():
    nlp = started([text for text, _ in corpus()], KEYWORDS)
    assert nlp("no soup").cats["food"] == pytest.approx(nlp("the soup").cats["food"], abs=0.15)
    assert labels(nlp, ["lasagna and noodles", "railway locomotive", "saxophone jazz"]) == [*THINGS]


@pytest.mark.usefixtures("brief")
def test_fifty_topics_by_their_names_alone(tmp_path):
    names = """apple baseball battery bicycle bread camera candle carpet castle cheese church coffee
    desert doctor dog election elephant football forest garden guitar hammer helicopter horse
    insurance jacket kitchen lawyer library mortgage mountain museum ocean painting passport piano
    pizza prison radio rain robot school shoe snake soldier spider tennis tiger volcano wedding"""
    names = [name.title() for name in names.split()]
    frames = "A word on my {}s.", "Any news of the {}?", "That {} again.", "Where is our {}?"
    texts = [frame.format(name.lower()) for name in names for frame in frames]
    nlp = api.train(texts, keywords=names, teacher=None)
    assert np.mean(np.equal(labels(nlp, texts), np.repeat(names, 4))) > 0.9
    page = api.report(nlp, texts).html
    assert "are about" in page
    assert not any(
        word in page.split("<main>")[1].split("<dialog")[0]
        for word in ("unhappy", "omplain", "raise")
    )


@pytest.mark.parametrize(
    ("keywords", "is_sentiment"),
    [
        (
            {"bug report": ["crash", "broken"], "request": ["add"], "remark": ["love", "great"]},
            False,
        ),
        ({"furious": ["awful"], "unmoved": ["okay"], "delighted": ["great"]}, True),
        ({"praise": ["great"], "question": ["how"], "complaint": ["awful"]}, True),
        ({"faults": ["awful"], "perks": ["great"], "other": []}, False),
    ],
)
def test_pleasant_keywords_do_not_make_topics_sentiments(keywords, is_sentiment):
    assert LabelSet.of(Keywords.from_dict(keywords)).is_sentiment == is_sentiment


def test_only_one_topic_goes_without_keywords():
    keywords = Keywords.from_dict({"lost_card": None, "TopUp": "", "Other": []})
    assert keywords.by_label == {"Other": [], "TopUp": ["top up"], "lost_card": ["lost card"]}
    with pytest.raises(VwsprError, match="only a topic may lack"):
        LabelSet.of(Keywords.from_dict({"positive": ["good"], "negative": ["bad"], "neutral": []}))
    with pytest.raises(VwsprError, match="No review holds a keyword of 'x'"):
        find_textcat(started(["The soup.", "The bus."], {"food": ["soup"], "x": ["qzxvw"]}))
