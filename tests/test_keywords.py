import pytest

from spacy_vwspr.errors import VwsprError
from spacy_vwspr.features.ngrams import Words
from spacy_vwspr.supervision.keywords import Keywords


@pytest.mark.parametrize(
    ("keyword", "text", "votes"),
    [
        ("rip off", "What a RIP-OFF!", 1),
        ("rip off", "A rip. Off we went.", 0),
        ("😍", "tasty😍😍", 1),
        ("❤️", "❤", 1),
        ("bad", "not bad at all", 0),
        ("bad", "Not cheap. Bad, too.", 1),
        ("bad", "a badge", 0),
        ("not worth", "It isn’t worth it", 1),
    ],
)
def test_votes(keyword, text, votes):
    keywords = Keywords.from_dict({"a": [keyword], "b": ["other"]})
    assert keywords.votes(Words.from_texts([text])).tolist() == [[votes, 0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_is_read_as_text(tmp_path, encoding):
    path = tmp_path / "keywords.yml"
    path.write_text("yes: [yes, 5, Café]\r\n1: no, null\r\n", encoding)
    assert Keywords.from_file(path).by_label == {"1": ["no", "null"], "yes": ["5", "café", "yes"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "at least two labels"),
        ("positive: [good]", "at least two labels"),
        ("a: [good]\nb: [GOOD]", "'good' is listed under both 'a' and 'b'"),
        ("a: [good]\nb: [bad]\na: [fine]", "'a' is given twice"),
        ("a: [good\nb: [bad]", "not valid"),
        ("a: [good]\nb: {bad: 2}", "not a plain list"),
        ("a: [good]\nb: ['--']", "holds no word"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    path = tmp_path / "keywords.yml"
    path.write_text(content)
    with pytest.raises(VwsprError, match=message):
        Keywords.from_file(path)


def test_advice(vwspr, examples_path, texts, tmp_path):
    given, advised = tmp_path / "given.yml", tmp_path / "advised.yml"
    given.write_text("positive: [great, excellent, wondeful]\nnegative: [terrible, rude]")
    out = vwspr("keywords", examples_path, "--keywords", given, "-o", advised).out
    [row] = [line.split() for line in out.splitlines() if line.startswith("negative  rude")]
    assert int(row[2]) == sum("rude" in text for text in texts)
    assert "Never occur: wondeful" in out
    assert "Conflicts: " in out
    before, after = Keywords.from_file(given), Keywords.from_file(advised)
    for label in before.labels:
        assert set(before.by_label[label]) < set(after.by_label[label])
    assert "awful" in after.by_label["negative"]
    suggested = set(after.phrases) - set(before.phrases)
    words = Words.from_texts(texts)
    assert all(len(words.texts_asserting(phrase)) for phrase in suggested)
