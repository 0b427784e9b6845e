"""Large corpora on one machine: workers, streaming and sampling."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
import spacy

from spacy_vwspr.analysis import scoring
from spacy_vwspr.corpus.parsing import parse_texts
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.corpus.sampling import REVIEW_OVERHEAD, training_sample
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.workers import local, map_shards


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(local, "_process_count", lambda: 2)


def slow_when_even(folder, number):
    # A worker that starts late would find no shard left, so each waits for the other.
    (folder / str(os.getpid())).touch()
    deadline = time.monotonic() + 60
    while len(list(folder.iterdir())) < 2 and time.monotonic() < deadline:
        time.sleep(0.01)
    time.sleep(0.02 * (number % 2 == 0))
    return number, os.getpid()


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def test_shards_stream_through_all_cores_in_order(two_cores, tmp_path):
    shards = itertools.count()
    results = map_shards(partial(slow_when_even, tmp_path), shards)
    numbers, processes = zip(*itertools.islice(results, 30), strict=True)
    assert numbers == tuple(range(30))
    assert len(set(processes) - {os.getpid()}) == 2
    assert next(shards) < 40


def test_a_killed_process_is_named(two_cores):
    with pytest.raises(VwsprError, match="worker process was killed"):
        list(map_shards(die, range(4)))


@pytest.mark.parametrize("signals", [["SIGKILL"], ["SIGINT"], ["SIGINT", "SIGINT"]])
def test_workers_end_with_their_command(texts, tmp_path, signals):
    (tmp_path / "in.json").write_text(json.dumps(100 * texts))
    script = (
        "from spacy_vwspr import cli; from spacy_vwspr.workers import local; "
        "local._process_count = lambda: 2; cli.main()"
    )
    command = [sys.executable, "-c", script, "predict", "starter", "in.json", "--opinion-words"]
    with psutil.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        workers = process.children()
        for name in signals:
            process.send_signal(getattr(signal, name))
            time.sleep(0.1)
        # The pipe closes only when the last process that holds it has ended.
        process.communicate(timeout=60)
    assert len(workers) >= 2


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_predictions_do_not_depend_on_the_workers(
    vwspr, python, model_dir, trained, examples_path, monkeypatch, start_method
):
    arguments = ["predict", model_dir, examples_path, "--opinion-words"]
    script = (
        f"import multiprocessing; multiprocessing.set_start_method('{start_method}'); "
        "from spacy_vwspr import cli; cli.main()"
    )
    several = python("-c", script, *arguments)
    monkeypatch.setattr(local, "_process_count", lambda: 1)
    monkeypatch.setattr(scoring, "_MAX_LEXEMES", 0)
    assert vwspr(*arguments).out == several
    rows = [json.loads(line) for line in several.splitlines()]
    docs = trained.pipe(row["review"] for row in rows)
    expected = [doc.cats["positive"] for doc in docs]
    assert [row["score_positive"] for row in rows] == pytest.approx(expected, abs=1e-5)


def test_a_very_long_review_is_parsed_in_pieces(parser, monkeypatch):
    lengths, pipe = [], parser.pipe
    monkeypatch.setattr(
        parser, "pipe", lambda texts, **k: pipe((lengths.append(len(t)) or t for t in texts), **k)
    )
    texts = ["A rude waiter.", 1500 * "The soup was cold. " + "The end was lovely.", "Fine."]
    docs = parse_texts(parser, texts)
    assert [doc.text for doc in docs] == texts
    assert docs[1]._.opinion_words == 1500 * ["cold"] + ["lovely"]
    assert max(lengths) < len(texts[1])


def test_a_sample_is_fair_to_order_length_and_repeats():
    reviews = 30_000 * ["Good"] + 10_000 * [400 * "Long "]
    sample = training_sample(iter(reviews), 300_000)
    assert 299_000 < sum(len(text.split()) + REVIEW_OVERHEAD for text in sample) <= 300_000
    assert sample == sorted(sample)
    assert sample.count("Good") / len(sample) == pytest.approx(0.75, abs=0.03)
    assert training_sample(sample, 300_000) == sample
    assert training_sample(reviews, 0) == reviews


@pytest.mark.usefixtures("brief")
def test_train_says_when_it_samples(vwspr, examples_path, cache, tmp_path):
    options = [examples_path, "--cache", cache]
    whole = vwspr("parse", *options, "--teacher", "none", "-o", tmp_path / "whole")
    assert "sample" not in whole.err
    options += ["--max-words", 10_000]
    vwspr("parse", *options, "--teacher", "none", "-o", tmp_path / "part")
    size = len(Corpus(tmp_path / "part").texts())
    said = vwspr("train", *options, "--no-teacher", "-o", tmp_path / "model").err
    assert said.count(f"sample of {size} of the 400 reviews") == 1
    assert spacy.load(tmp_path / "model")("A great room").cats["positive"] > 0.5


def test_the_reader_samples_files_and_docbins(examples_path, parsed, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat")
    spacy.tokens.DocBin(docs=parsed).to_disk(tmp_path / "docs.spacy")
    reader = spacy.registry.readers.get("spacy-vwspr.Corpus.v1")
    for path in (examples_path, tmp_path / "docs.spacy"):
        assert len(list(reader(str(path))(nlp))) == 400
        assert 50 < len(list(reader(str(path), max_words=10_000)(nlp))) < 300
