"""Nothing of the user's is lost or leaked."""

import json
import shutil
import stat
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_vwspr.corpus.parsing import parse_corpus
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.supervision.teacher import Teacher
from spacy_vwspr.util.files import work_folder

MINE = "id,text\n1,Written by me\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, example_rows):
    monkeypatch.chdir(tmp_path)
    Path("in.json").write_text(json.dumps(example_rows[:60]))


@pytest.mark.parametrize(
    ("command", "output"),
    [
        *((f"predict starter in.json -o out.{x}", f"out.{x}") for x in ("csv", "xlsx", "jsonl.gz")),
        ("evaluate starter in.json -o out.json", "out.json"),
        ("report starter in.json", "report.html"),
        ("keywords in.json -o out.yml", "out.yml"),
        ("words in.json --target stars --resamples 10", "words_table.csv"),
    ],
)
def test_only_a_commands_own_file_is_replaced(vwspr, command, output):
    Path(output).write_text(MINE)
    vwspr(*command.split(), fails="will not be replaced")
    assert Path(output).read_text() == MINE
    Path(output).unlink()
    vwspr(*command.split())
    Path(output).chmod(0o600)
    first = Path(output).stat()
    vwspr(*command.split())
    assert Path(output).stat().st_ino != first.st_ino
    assert Path(output).stat().st_mode == first.st_mode


def test_parse_keeps_other_files_and_reads_none_of_them(vwspr):
    command = "parse", "in.json", "-o", "out", "--teacher", "none"
    vwspr(*command)
    texts = Corpus(Path("out")).texts()
    Path("out/more").mkdir()
    for name in ("notes.txt", "dev.spacy", "00007.spacy", "more/00000.spacy"):
        Path("out", name).write_text(MINE)
    Path("out/link").symlink_to("../in.json")
    before = sorted(Path("out").rglob("*"))
    vwspr(*command)
    assert sorted(Path("out").rglob("*")) == before
    assert Path("out/link").is_symlink()
    assert Corpus(Path("out")).texts() == texts


def test_a_pipeline_keeps_other_files_and_an_extended_one_is_not_replaced(vwspr, model_dir):
    shutil.copytree(model_dir, "model")
    Path("model/vocab/notes.txt").write_text(MINE)
    vwspr("assemble", model_dir, "-o", "model")
    assert Path("model/vocab/notes.txt").read_text() == MINE
    nlp = spacy.load("model")
    nlp.add_pipe("sentencizer")
    nlp.to_disk("model")
    vwspr("assemble", model_dir, "-o", "model", fails="will not be replaced")


@pytest.mark.parametrize("command", ["train", "parse"])
def test_the_work_folder_is_private_and_held_by_one_run(vwspr, command):
    with work_folder(Path("out")) as work:
        assert stat.S_IMODE(work.parent.stat().st_mode) == 0o700
        vwspr(command, "in.json", "-o", "out", "--teacher", "none", fails="Another run is writing")
    assert list(Path().iterdir()) == [Path("in.json")]


def damage(path, how):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes({"flipped": content, "cut": content[:40], "empty": b""}[how])


@pytest.mark.parametrize("how", ["flipped", "cut", "empty"])
def test_damaged_cache_entries_are_made_again(teacher, texts, how):
    def run():
        options = {"parser": "en_core_web_sm", "cache": Path("cache"), "max_words": 100}
        parse_corpus(texts[:3], Path("out"), **options)
        return Corpus(Path("out")).texts(), Teacher(cache=Path("cache")).embed(texts[:3]).tolist()

    expected = run()
    entries = [path for path in Path("cache").rglob("*") if path.is_file()]
    assert [path.stat().st_mode & 0o077 for path in [Path("cache"), *entries]] == [0, 0, 0]
    for path in entries:
        damage(path, how)
    assert run() == expected


def test_the_teachers_cache_knows_its_precision(teacher, monkeypatch):
    vectors = []
    for dtype in ("bfloat16", "float32"):
        monkeypatch.setattr("spacy_vwspr.supervision.teacher.frozen_dtype", lambda d=dtype: d)
        vectors.append(Teacher(cache=Path("cache")).embed(["A quiet room"]))
    assert not np.array_equal(*vectors)


ESCAPES = "\x1b[2J\x9b31m\x07"


@pytest.mark.parametrize(
    "command", ["predict starter", "evaluate starter --examples 3 --allow-unlabelled", "keywords"]
)
def test_escape_codes_never_reach_the_terminal(vwspr, texts, command):
    rows = [{f"text {ESCAPES}": ESCAPES + text, "label": ESCAPES} for text in texts[:30]]
    Path("in.json").write_text(json.dumps(rows))
    result = vwspr(*command.split(), "in.json", "--text-column", f"text {ESCAPES}")
    assert set("\x1b\x9b\x07").isdisjoint(result.out + result.err)


@pytest.mark.parametrize(
    "content",
    [
        "positive: [terrible, awful]\nnegative: [great, excellent]",
        "Happy: [rude, dirty]\nneutral: [okay]\nUnhappy: [lovely, clean]",
        "1 star: [excellent]\n3 stars: [okay]\n5 stars: [terrible]",
    ],
)
@pytest.mark.parametrize("command", ["train -o out", "keywords"])
def test_swapped_keywords_are_refused(vwspr, content, command):
    Path("swapped.yml").write_text(content)
    vwspr(*command.split(), "in.json", "--keywords", "swapped.yml", fails="Swap them")
