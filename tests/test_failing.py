"""Mistakes, interruptions and caches."""

import json
import shlex
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

import spacy_vwspr
from spacy_vwspr.corpus.parsing import parse_corpus
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.supervision.teacher import Teacher

FILES = {
    "german.txt": "Das Zimmer war sehr sauber und ruhig.\nLeider war das Frühstück kalt.",
    "chinese.txt": "房间很干净，服务也很好，下次还会再来。\n早餐太差了，不会再住这家酒店。",
    "one.txt": "A great room",
    "unlabelled.txt": "A great room\nAn awful bed",
    "long.jsonl": '"A great room"\n"' + "bad " * 250_001 + '"',
    "twice.yml": "positive: [great]\nnegative: [great]",
    "absent.yml": "room: [bed]\nwildlife: [zebra]",
    "unseen.yml": "positive: [great]\nnegative: [abysmal]",
    "mine/notes.txt": "Keep me",
}


@pytest.fixture
def folder(tmp_path, monkeypatch, examples_path):
    (tmp_path / "mine").mkdir()
    for name, content in FILES.items():
        (tmp_path / name).write_text(content, "utf8")
    shutil.copy(examples_path, tmp_path / "in.csv")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train missing.csv -o out", "missing.csv does not exist"),
        ("train in.csv -o out --text-column body", "Its columns are 'id', 'review', 'stars'"),
        ("train in.csv -o out --keywords missing.yml", "does not exist"),
        ("train in.csv -o out --keywords twice.yml", "'great' is listed under both"),
        ("train in.csv -o out --keywords absent.yml", "'wildlife' (zebra)"),
        ("train in.csv -o out --preset paper --keywords unseen.yml", "'negative' (abysmal)"),
        ("train in.csv -o out --preset quick", "no preset 'quick'"),
        ("train in.csv -o out --parser en_missing", "vwspr get-parser"),
        ("train in.csv -o out --teacher ./mine", "--no-teacher"),
        ("train in.csv -o out --teacher x --no-teacher", "contradict"),
        ("train in.csv -o out --class-share most", "positive=0.8"),
        ("train in.csv -o out --class-share positive=2", "between 0 and 1"),
        ("train in.csv -o out --class-share happy=0.5", "'happy'"),
        ("train in.csv -o out --dev unlabelled.txt", "no gold labels"),
        ("train in.csv -o mine", "will not be replaced"),
        ("train in.csv -o in.csv/out", "Cannot write"),
        ("train one.txt -o out", "one review"),
        ("train long.jsonl -o out", "row 2"),
        ("train german.txt -o out --no-teacher", "German needs a teacher"),
        ("parse in.csv -o mine", "not a prepared corpus"),
        ("keywords chinese.txt", "Chinese, is not supported"),
        ("predict starter long.jsonl -o out.csv", "row 2"),
        ("predict starter in.csv -o in.csv", "also the input"),
        ("predict starter in.csv -o out.doc", ".xlsx"),
        ("predict mine in.csv", "not a pipeline"),
        ("predict en_core_web_sm in.csv", "no 'vwspr_textcat'"),
        ("evaluate starter unlabelled.txt", "no gold labels"),
        ("report starter in.csv -o mine", "is a folder"),
        ("report starter in.csv --label-column grade", "no column 'grade'"),
        ("get-parser requests", "not one of spaCy's"),
    ],
)
def test_a_mistake_is_named_before_any_work(vwspr, folder, command, message):
    before = snapshot(folder)
    vwspr(*shlex.split(command), fails=message)
    assert snapshot(folder) == before


def kill_once(is_ready, *args):
    command = [sys.executable, "-m", "spacy_vwspr", *map(str, args)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not is_ready():
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()


def test_a_killed_predict_leaves_the_earlier_output(texts, tmp_path):
    source, output = tmp_path / "in.json", tmp_path / "out.csv"
    source.write_text(json.dumps(100 * texts))
    output.write_text("text,predicted_label")

    def is_writing():
        return any(path.stat().st_size for path in tmp_path.glob(".out.csv.*/out.csv"))

    kill_once(is_writing, "predict", "starter", source, "-o", output)
    assert output.read_text() == "text,predicted_label"


def test_a_killed_train_leaves_the_earlier_model_and_resumes(
    model_dir, examples_path, tmp_path, monkeypatch
):
    output = shutil.copytree(model_dir, tmp_path / "model")
    (output / "report.html").write_text("mine")
    before = snapshot(output)
    parsed = tmp_path / ".model.vwspr-work" / "work" / "train"
    kill_once(parsed.exists, "train", examples_path, "-o", output, "--no-teacher")
    assert snapshot(output) == before

    monkeypatch.setattr("spacy_vwspr.corpus.parsing.parse_shard", None)
    spacy_vwspr.train(examples_path, output, teacher=None, seed=1)
    assert snapshot(output) != before
    assert (output / "report.html").read_text() == "mine"
    assert list(tmp_path.iterdir()) == [output]


def test_parses_are_never_stale(parser, tmp_path):
    def parse(texts):
        options = {"parser": str(tmp_path / "parser"), "cache": tmp_path / "cache"}
        parse_corpus(texts, tmp_path / "out", max_words=100, **options)
        assert Corpus(tmp_path / "out").texts() == texts
        return len(list((tmp_path / "cache").iterdir()))

    parser.to_disk(tmp_path / "parser")
    assert [parse(["Good"]), parse(["Good"]), parse(["Bad"])] == [1, 1, 2]
    (tmp_path / "parser" / "notes").write_text("Changed")
    assert parse(["Bad"]) == 3


def test_the_teachers_work_is_kept_but_never_stale(teacher, tmp_path):
    from transformers import AutoTokenizer, BertConfig, BertModel

    def save_new_teacher():
        AutoTokenizer.from_pretrained(teacher.name).save_pretrained(tmp_path / "tiny")
        config = BertConfig(hidden_size=12, num_hidden_layers=1, intermediate_size=8)
        BertModel(config).save_pretrained(tmp_path / "tiny")

    def embed(text):
        vector = Teacher(str(tmp_path / "tiny"), cache=tmp_path / "cache").embed([text])
        return vector, len(list((tmp_path / "cache").rglob("*.npz")))

    save_new_teacher()
    first, again, other = embed("Good"), embed("Good"), embed("Bad")
    assert (first[1], again[1], other[1]) == (1, 1, 2)
    assert (first[0] == again[0]).all()
    save_new_teacher()
    assert not np.allclose(embed("Good")[0], first[0])
