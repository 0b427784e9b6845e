"""The baselines and the runner of benchmarks/reproduce, on toy data."""

import gzip
import json
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.corpora import Labelled
from benchmarks.reproduce import __main__ as cli
from benchmarks.reproduce import experiment, figure, westclass
from benchmarks.reproduce.lexicon import read_lexicon, vote
from benchmarks.reproduce.table import render_tables
from benchmarks.reproduce.variational import Pretrained
from spacy_vwspr.api.training import train_classifier
from spacy_vwspr.corpus.parsing import parse_corpus
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.textcat import find_textcat

MOODS = {
    "positive": "great fantastic awesome tasty fresh kind cosy".split(),
    "negative": "poor worst bad stale rude cold dirty".split(),
}
SHORT = {
    "training.max_steps": 8,
    "components.vwspr_textcat.objective.pretrain_steps": 4,
    "components.vwspr_textcat.model.filters": 10,
}


@pytest.fixture(scope="module")
def toy():
    rng, labels = np.random.default_rng(0), 40 * list(MOODS)
    template = "The food was {}. We had a {} room and a {} host."
    texts = [template.format(*rng.choice(MOODS[label], 3)) for label in labels]
    return Labelled("amazon", texts, labels, [None] * len(texts))


@pytest.fixture
def data(toy, tmp_path):
    rows = [{"text": t, "label": label} for t, label in zip(toy.texts, toy.labels, strict=True)]
    lines = "\n".join(map(json.dumps, rows))
    (tmp_path / "amazon.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    folder = tmp_path / "lexicons"
    folder.mkdir()
    (folder / "positive-words.txt").write_text("; A comment\n\ngreat\ntasty\ncheap\n")
    (folder / "negative-words.txt").write_bytes("bad\nnaïve\n".encode("latin-1"))
    entries = {"rude": "negative", "cheap": "negative", "big": "neutral"}
    (folder / "subjclueslen1-HLTEMNLP05.tff").write_text(
        "".join(f"len=1 word1={word} priorpolarity={sign}\n" for word, sign in entries.items())
    )
    return tmp_path


@pytest.fixture
def reproduce(data, cache, monkeypatch):
    """Runs a command on the toy corpus, with few steps."""
    monkeypatch.setattr(westclass, "_PRETRAIN_STEPS", 2)
    monkeypatch.setattr(westclass, "_MAX_ROUNDS", 0)
    monkeypatch.setattr(cli, "Experiment", lambda *args: experiment.Experiment(*args[:3], SHORT))

    def run(command, *options):
        shared = ["--data", data, "--corpora", "amazon", "--work", data / "work"]
        shared += ["--cache", cache, "--seeds", 2] if command != "speed" else []
        arguments = list(map(str, [command, *shared, *options]))
        return CliRunner().invoke(cli.app, arguments, catch_exceptions=False).output

    return run


def test_the_lexicons_are_merged_without_their_conflicts(data):
    expected = {"great": 1, "tasty": 1, "bad": -1, "naïve": -1, "rude": -1}
    assert read_lexicon(data / "lexicons") == expected
    with pytest.raises(VwsprError, match=r"lacks positive-words\.txt"):
        read_lexicon(data)


def test_the_majority_wins_and_chance_settles_ties():
    good, bad, not_good = (
        {"word": word, "negated": negated}
        for word, negated in [("good", False), ("bad", False), ("good", True)]
    )
    lexicon = {"good": 1, "bad": -1}
    assert vote([[good, good, bad], [good, bad, not_good]], lexicon, 0) == ["positive", "negative"]
    assert 400 < vote(1000 * [[good, bad]], lexicon, 0).count("positive") < 600


def test_keywords_expand_until_the_classes_meet():
    angles = np.radians([0, 20, 40, 88, 140, 160, 180])
    unit = np.vstack([[0, 0], np.column_stack([np.cos(angles), np.sin(angles)])])
    expanded = westclass.expand_keywords(unit, [np.array([1]), np.array([7])])
    assert [rows.tolist() for rows in expanded] == [[1, 2, 3], [5, 6, 7]]


def test_self_training_targets():
    targets = westclass.sharpen(torch.tensor([[0.8, 0.2], [0.6, 0.4]]))
    first = [0.64 / 1.4, 0.04 / 0.6]
    assert targets[0].tolist() == pytest.approx([value / sum(first) for value in first])


def test_westclass_separates_toy_reviews(toy):
    model = westclass.WestClass(toy.texts, Keywords.from_file(toy.keywords))
    assert toy.macro_f1(model.classify(seed=0)) > 0.95


def test_sharing_the_pretraining_gives_the_presets_own_model(toy, cache, tmp_path):
    parse_corpus(
        toy.texts, tmp_path / "train", parser="en_core_web_sm", cache=cache, max_words=9999
    )
    paths = {"paths.train": str(tmp_path / "train"), "paths.keywords": toy.keywords}
    config = experiment.PRESET.config(SHORT | paths)
    nlp = train_classifier(config)
    docs = list(map(nlp.make_doc, toy.texts))
    pretrained = Pretrained(config)
    vws, _ = pretrained.finish({"beta": 0.0})
    vws_pr, cases = pretrained.finish({})
    assert np.array_equal(vws_pr.predict(docs), find_textcat(nlp).predict(docs))
    assert not np.array_equal(vws_pr.predict(docs), vws.predict(docs))
    assert sum(cases.values()) == pytest.approx(1)


def test_the_table_resumes_and_the_figure_shares_its_runs(reproduce, data, monkeypatch):
    output = data / "table.md"
    reproduce("table", "--output", output)
    whole, runs = output.read_text(), sorted((data / "work" / "runs").iterdir())
    assert len(runs) == 5 * 2
    assert "not run" not in whole

    next(path for path in runs if "mixed" in path.read_text()).unlink()
    with mock.patch.object(experiment, "Pretrained", wraps=Pretrained) as pretraining:
        reproduce("table", "--output", output)
        assert (output.read_text(), pretraining.call_count) == (whole, 1)
        monkeypatch.setattr(figure, "GRID", {"beta": (0.0, 0.3), "gamma1": (0.7,)})
        reproduce("figure", "--output", data / "figure.png")
        assert pretraining.call_count == 1
    assert (data / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_a_changed_input_never_meets_an_old_result(toy, cache, tmp_path):
    def f1(corpus, lexicon):
        return experiment.Experiment(corpus, tmp_path, cache).lexicon(0, lexicon)["f1"]

    right = dict.fromkeys(MOODS["positive"], 1) | dict.fromkeys(MOODS["negative"], -1)
    assert f1(toy, right) == 1
    assert f1(toy, {word: -sign for word, sign in right.items()}) == 0
    assert f1(replace(toy, labels=toy.labels[::-1]), right) == 0


def test_the_table_gives_mean_and_spread_beside_the_papers():
    cases = {"similar": 0.1, "opposite": 0.2, "mixed": 0.3, "unrelated": 0.4}
    runs = {"VWS": [0.6, 0.7, 0.8], "VWS-PR": [0.75, 0.8, 0.85]}
    results = {method: [{"f1": f1} | cases for f1 in scores] for method, scores in runs.items()}
    table = render_tables({"yelp": results})
    assert "| VWS | 0.7000 ± 0.1000 | 0.8014 ± 0.0179 |" in table
    assert "| Lexicon | not run |" in table
    assert "| +0.1500, +0.1000, +0.0500 | 0.50 | 10.0% | 20.0% | 30.0% | 40.0% |" in table


def test_the_speed_benchmark_compares_equal_networks(reproduce):
    row = reproduce("speed", "--repeats", 1).splitlines()[-1]
    assert max(map(float, row.strip("| ").split(" | ")[-2:])) < 1e-5
