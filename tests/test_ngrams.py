"""The compiled n-gram loops against plain Python, and Docs against their texts."""

import random
from collections import defaultdict

import murmurhash
import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import SGD

from spacy_vwspr.features.ngrams import WeightTable, bag_texts
from spacy_vwspr.lang.spelling import split_words

FRAGMENTS = [
    *"good Bad not NEVER but didn t can isn n't ’t dont ca wo 10 mg é 😍 ïx _ a b br".split(),
    *". , ! ? ... : ; - ( ) ' ` \" < > / = 3 & $ * \\ \\n \\\" \\' \x7f \u200d \ufe0f".split(),
    *["<br />", "<br", "<BR/>", "<p >", '<a href="x.y">', "<br clear=all>", "</i>", "&amp;"],
    *["&lt;a href=x&gt;", "&lt;br /&gt;", "&#39;", "â€™", "\n", "\n\n", "\t", "\xa0", "  "],
    *25 * [" "],
]


def messy_texts(seed, count=400):
    draw = random.Random(seed)
    return ["".join(draw.choices(FRAGMENTS, k=draw.randrange(25))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_a_doc_scores_as_its_text_does(seed):
    nlp, texts = spacy.blank("en"), messy_texts(seed)
    textcat = nlp.add_pipe("vwspr_textcat")
    assert textcat.predict(map(nlp.make_doc, texts)) == pytest.approx(
        textcat.predict_texts(texts), abs=1e-6
    )


def reference_bag(words):
    """docs/method.md's features, for texts whose only negator and clause end are "not" and "."."""
    bonuses = defaultdict(list)
    hashes = [murmurhash.hash(word) % 2**32 for word in words]
    for i, word in enumerate(words):
        markers = [before for before in words[max(0, i - 4) : i] if before in ("not", ".")]
        is_negated = word not in ("not", ".") and markers[-1:] == ["not"]
        bonus = round(40 * np.exp(-i / 20)) + round(40 * np.exp(-(len(words) - 1 - i) / 50))
        bonuses[hashes[i] ^ (0x5BD1E995 * is_negated)].append(bonus)
        bonuses[((hashes[i - 1] if i else 1) * 0x9E3779B1 + hashes[i]) % 2**32].append(bonus)
    bag = {k: 1 + np.log(min(len(b), 4)) / 2 + max(b) / 64 for k, b in bonuses.items()}
    length = np.sqrt(21 + sum(value**2 for value in bag.values()))
    return {key: value / length for key, value in bag.items()} | ({0: 0.1} if words else {})


def test_bags_and_their_sums():
    draw, rng = random.Random(0), np.random.default_rng(0)
    vocabulary = ["not", ".", *(f"w{i}" for i in range(20))]
    texts = [" ".join(draw.choices(vocabulary, k=size)) for size in (0, 1, 2, 30, 0, 700, 9)]
    bags, expected = bag_texts(texts), [reference_bag(split_words(text)) for text in texts]
    for start, end, bag in zip(bags.offsets, bags.offsets[1:], expected, strict=False):
        assert end - start == len(bag)
        assert dict(zip(bags.keys[start:end], bags.values[start:end], strict=True)) == (
            pytest.approx(bag, rel=1e-5)
        )
    known = np.unique(bags.keys)[::2].copy()
    weights = rng.normal(size=(len(known), 3)).astype(np.float32)
    sums = [np.array([bag.get(key, 0) for key in known]) @ weights for bag in expected]
    assert WeightTable(known, weights).sums(bags) == pytest.approx(np.array(sums), abs=1e-5)


def test_scores_follow_the_weights(parsed, trained):
    nlp = spacy.blank("en")
    textcat = nlp.add_pipe("vwspr_textcat")
    text, seen = parsed[0].text, []

    def check():
        logits, _ = textcat.model.begin_update([nlp.make_doc(text)])
        seen.append(nlp(text).cats["positive"])
        assert np.log(seen[-1] / (1 - seen[-1])) == pytest.approx(np.diff(logits).item(), abs=1e-3)

    check()
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in parsed]
    nlp.initialize(lambda: examples)
    check()
    nlp.update(examples, sgd=SGD(0.5))
    check()
    textcat.model.from_bytes(trained.get_pipe("vwspr_textcat").model.to_bytes())
    check()
    assert len(set(seen)) == 4


def test_scoring_needs_no_writable_folder(python):
    script = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('vwspr_textcat'); "
        "print(nlp('Great').cats['positive'])"
    )
    # This locator finds a folder for no ordinary file.
    assert float(python("-c", script, NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator")) > 0.5
