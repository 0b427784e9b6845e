"""The plugin among spaCy's own machinery: entry points, saving, and other processes."""

import json
import pickle
import shutil
from importlib.metadata import distribution
from pathlib import Path

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.tokens import DocBin

from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.textcat import find_textcat

STORED = Path(__file__).parent / "stored"
REVIEW = "The room is big, but the staff wasn't friendly."


@pytest.mark.parametrize("entry", distribution("spacy-vwspr").entry_points, ids=lambda e: e.name)
def test_entry_points_load(entry):
    function = entry.load()
    assert callable(function)
    if entry.group not in ("console_scripts", "spacy_factories"):
        assert spacy.registry.get(entry.group.partition("_")[2], entry.name) is function


def test_a_pipeline_loads_offline_with_spacy_alone(python, model_dir, trained, tmp_path):
    shutil.copytree(model_dir, tmp_path / "moved")
    code = (
        "import json, spacy, sys; nlp = spacy.load('moved'); is_heavy = 'numba' in sys.modules;"
        f"doc = nlp({REVIEW!r}); print(json.dumps([doc.cats, doc._.opinions, is_heavy]))"
    )
    out = python("-c", code, cwd=tmp_path, HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path / "empty"))
    assert json.loads(out) == [trained(REVIEW).cats, trained(REVIEW)._.opinions, False]


def test_help_imports_neither_spacy_nor_torch(python):
    code = "import sys, spacy_vwspr.cli; print({'spacy', 'torch', 'numpy'} & set(sys.modules))"
    assert python("-c", code).strip() == "set()"


def test_the_plugin_changes_nothing_else(python):
    code = """if True:
        import os, spacy, torch
        hooks = []
        os.register_at_fork = lambda **hook: hooks.append(__import__("sys")._getframe(1))
        nlp = spacy.blank("en")
        before = nlp.tokenizer.max_cache_size, dict(nlp.tokenizer.rules), torch.get_num_threads()
        nlp.add_pipe("vwspr_textcat")
        nlp("A fine room")
        after = nlp.tokenizer.max_cache_size, dict(nlp.tokenizer.rules), torch.get_num_threads()
        print(before == after, [f for f in hooks if "vwspr" in f.f_globals["__name__"]])
    """
    assert python("-c", code) == "True []\n"


@pytest.mark.parametrize("preset", ["efficiency", "accuracy", "paper"])
def test_spacy_finds_each_config_valid(preset, capsys):
    debug_config(STORED.parents[1] / "configs" / f"{preset}.cfg", show_funcs=True, show_vars=True)
    assert "Config is valid" in capsys.readouterr().out


def test_a_sourced_classifier_keeps_its_rules(model_dir, tmp_path):
    trained = spacy.load(model_dir)
    trained.replace_pipe("vwspr_opinion_words", "vwspr_opinion_words", config={"negation": False})
    expected = trained(REVIEW)
    assert not any(opinion["negated"] for opinion in expected._.opinions)
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("vwspr_textcat", source=trained, name="sentiment")
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert (each(REVIEW).cats, each(REVIEW)._.opinions) == (expected.cats, expected._.opinions)
    nlp.add_pipe("vwspr_opinion_words", before="sentiment")
    assert nlp(REVIEW)._.opinions[1]["negated"]


def test_bytes_and_pickle(trained):
    expected = trained(REVIEW).cats
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat").from_bytes(find_textcat(trained).to_bytes(exclude=["vocab"]))
    assert nlp(REVIEW).cats == expected
    assert pickle.loads(pickle.dumps(nlp))(REVIEW).cats == expected


def test_two_pipelines_share_nothing(starter, trained):
    before = starter(REVIEW)
    opinions = before._.opinions
    assert trained(REVIEW).cats != before.cats
    assert (starter(REVIEW).cats, before._.opinions) == (before.cats, opinions)


IN_TWO_PROCESSES = """
import multiprocessing, sys, spacy
from pathlib import Path
from spacy.training import Example
from spacy_vwspr.corpus.reading import Corpus

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    texts = Corpus(Path(sys.argv[2])).texts()[:100]
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in nlp.pipe(texts)]
    nlp.add_pipe("vwspr_opinion_words", config={"negation": False})
    textcat = nlp.add_pipe("vwspr_textcat")
    textcat.initialize(lambda: examples, nlp=nlp)
    textcat.update(examples, sgd=nlp.create_optimizer())
    one, two = (
        [(doc.cats["positive"], doc._.opinions) for doc in docs]
        for docs in (nlp.pipe(texts, batch_size=10, n_process=count) for count in (1, 2))
    )
    alike = (abs(a - b) < 1e-5 and x == y for (a, x), (b, y) in zip(one, two))
    print(all(alike), len(two))
"""


def test_two_processes_after_training(python, examples_path, start_method, tmp_path):
    (tmp_path / "run.py").write_text(IN_TWO_PROCESSES)
    assert (
        python(tmp_path / "run.py", start_method, examples_path, OMP_NUM_THREADS="2")
        == "True 100\n"
    )


def test_a_saved_pipeline_holds_no_word_of_the_corpus(vwspr, texts, tmp_path):
    corpus = tmp_path / "reviews.json"
    corpus.write_text(json.dumps([f"{text} Ask for Zqxvrand." for text in texts[:40]]))
    vwspr("train", corpus, "-o", tmp_path / "model", "--no-teacher")
    files = [path for path in (tmp_path / "model").rglob("*") if path.is_file()]
    assert not any(b"zqxvrand" in path.read_bytes().lower() for path in files)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "reviews.json"]


@pytest.mark.parametrize("preset", ["efficiency", "accuracy", "paper"])
def test_format_1_of_the_classifier_opens(preset):
    nlp = spacy.load(STORED / "classifier-1" / preset)
    for text, cats in json.loads((STORED / "classifier-1/scores.json").read_text())[preset].items():
        # Some CPUs run the transformer in bfloat16.
        assert nlp(text).cats == pytest.approx(cats, abs=0.05 if preset == "accuracy" else 1e-5)


def test_stored_weights_keep_their_encoder_in_a_pipe_of_the_defaults(tmp_path):
    stored = STORED / "classifier-1/efficiency"
    first, second = spacy.blank("en"), spacy.blank("en")
    first.add_pipe("vwspr_textcat").from_disk(stored / "vwspr_textcat", exclude=["vocab"])
    second.add_pipe("vwspr_textcat")
    second.from_bytes(first.to_bytes()).to_disk(tmp_path)
    expected = spacy.load(stored)("A great bed.").cats
    for nlp in (first, second, spacy.load(tmp_path)):
        assert nlp("A great bed.").cats == expected


def test_format_1_of_the_prepared_corpus_opens():
    read = spacy.registry.readers.get("spacy-vwspr.Corpus.v1")(str(STORED / "corpus-1"))
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat")
    words = [example.reference._.opinion_words for example in read(nlp)]
    assert words == [["great"], ["awful"]]


@pytest.mark.parametrize("version", [1, 2])
def test_stored_docs_open(version):
    stored = DocBin().from_disk(STORED / f"docs-{version}.spacy")
    docs = list(stored.get_docs(spacy.blank("en").vocab))
    assert [doc._.opinions for doc in docs] == json.loads((STORED / "docs.json").read_text())
    assert {name for doc in docs for name in doc.spans} == {"vwspr_rules", "vwspr_polarities"}


def test_format_2_of_the_classifier_opens():
    textcat = spacy.blank("en").add_pipe("vwspr_textcat")
    textcat.from_disk(STORED / "classifier-2", exclude=["vocab"])
    assert (textcat.label_set.kind, textcat.rules.negation) == ("topics", False)
    assert textcat.predict_texts(["soup", "bed"]).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("name", ["classifier-2-contextual", "classifier-3"])
def test_a_stored_classifier_keeps_its_scores(name):
    """Toy ones, with texts that meet each rule of reading."""
    nlp, stored = spacy.blank("en"), STORED / name
    nlp.add_pipe("vwspr_textcat").from_disk(stored, exclude=["vocab"])
    for text, score in json.loads((stored / "scores.json").read_text("utf8")).items():
        assert nlp(text).cats["positive"] == pytest.approx(score, abs=1e-5)


@pytest.mark.parametrize(
    ("labels", "polarities", "kind"),
    [
        (["negative", "positive"], [-1, 1], "two sides"),
        (["food", "room"], [0, 0], "topics"),
        (["1", "2", "3"], [-1, 0, 1], "ordered"),
    ],
)
def test_format_1_is_given_its_kind(tmp_path, labels, polarities, kind):
    cfg = shutil.copytree(STORED / "classifier-1/efficiency", tmp_path / "m") / "vwspr_textcat/cfg"
    cfg.write_text(
        json.dumps(json.loads(cfg.read_text()) | {"labels": labels, "polarities": polarities})
    )
    assert find_textcat(spacy.load(tmp_path / "m")).label_set.kind == kind


def test_newer_formats_are_refused(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    for name in ("classifier-1/efficiency/vwspr_textcat/cfg", "corpus-1/vwspr-corpus.json"):
        path = tmp_path / name
        path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(VwsprError, match="newer spacy-vwspr"):
        spacy.load(tmp_path / "classifier-1/efficiency")
    with pytest.raises(VwsprError, match="newer spacy-vwspr"):
        Corpus(tmp_path / "corpus-1")
