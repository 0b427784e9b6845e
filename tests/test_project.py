"""The spaCy project and the wheel, each in a copy of the checkout."""

import csv
import io
import json
import runpy
import shutil
import tarfile
from pathlib import Path

import pytest
from weasel.util import load_project_config, split_command

from spacy_vwspr.errors import VwsprError

ROOT = Path(__file__).parents[1]
PARTS = "assets configs scripts spacy_vwspr project.yml setup.cfg pyproject.toml README.md LICENSE"
INSTALL = "-m", "pip", "install", "--quiet", "--no-deps", "--target"


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "my checkout"
    folder.mkdir()
    for name in PARTS.split():
        if (ROOT / name).is_dir():
            unwanted = shutil.ignore_patterns("downloads", "__pycache__")
            shutil.copytree(ROOT / name, folder / name, ignore=unwanted)
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def test_the_workflow_runs_on_a_users_file_and_packages(python, checkout, examples_path, tmp_path):
    corpus = shutil.copy(examples_path, tmp_path / "my reviews.csv")
    variables = "--vars.corpus", corpus, "--vars.teacher", "none"
    out = python("-m", "spacy", "project", "run", "all", checkout, *variables)
    assert "Macro-F1" in out
    assert json.loads((checkout / "metrics/scores.json").read_text())["macro_f1"] > 0.85
    assert "400 rows" in (checkout / "metrics/report.html").read_text("utf8")

    python("-m", "spacy", "project", "run", "words", checkout, *variables)
    assert (checkout / "metrics/words.html").is_file()

    python("-m", "spacy", "project", "run", "package", checkout)
    python(*INSTALL, tmp_path / "site", *checkout.glob("packages/*/dist/*.whl"))
    code = "import spacy; print(spacy.load('en_vwspr')('A rude waiter')._.opinion_words)"
    assert python("-c", code, PYTHONPATH=str(tmp_path / "site")) == "['rude']\n"


def test_paths_survive_weasels_quoting_on_windows(python, checkout, texts, monkeypatch):
    # Here a backslash is a letter like any other, so the name reaches the command or does not.
    name = r"C:\new files\my reviews.json"
    (checkout / name).write_text(json.dumps(texts[:20]))
    overrides = {"vars.corpus": name.replace("\\", "\\\\"), "vars.teacher": "none"}
    commands = load_project_config(checkout, overrides=overrides)["commands"]
    monkeypatch.setattr("weasel.util.commands.is_windows", True)
    for command in commands:
        if command["name"] in ("data", "parse"):
            python(*split_command(command["script"][0])[1:], cwd=checkout)
    assert (checkout / "corpus/train/00000.spacy").is_file()
    assert all("scripts/run.py" in line for command in commands for line in command["script"])


def test_the_wheel_holds_all_that_it_needs(python, checkout, examples_path, cache, tmp_path):
    site = tmp_path / "site"
    python(*INSTALL, site, checkout)
    shipped = {path.relative_to(site) for path in site.glob("spacy_vwspr/**/*.*")}
    sources = {path.relative_to(checkout) for path in checkout.glob("spacy_vwspr/**/*.*")}
    assert sources <= shipped
    options = "-o", "model", "--no-teacher", "--cache", cache
    python(
        "-m", "spacy_vwspr", "train", examples_path, *options, cwd=tmp_path, PYTHONPATH=str(site)
    )
    assert {path.name for path in site.glob("spacy_vwspr/configs/*.cfg")} == {
        path.name for path in ROOT.glob("configs/*.cfg")
    }


def test_a_download_is_checked(tmp_path):
    script = runpy.run_path(str(ROOT / "scripts/get_data.py"))
    rows = io.StringIO()
    csv.writer(rows).writerows([["2", "Lovely", "A fine bed"], ["1", "Awful", "A cold room"]])
    (tmp_path / "test.csv").write_text(rows.getvalue())
    with tarfile.open(tmp_path / "set.tgz", "w:gz") as archive:
        archive.add(tmp_path / "test.csv", "polarity/test.csv")
    script["fetch"].__globals__["download"] = shutil.copy

    def fetch(check):
        source = script["Source"](str(tmp_path / "set.tgz"), "set.tgz", check, None, 0)
        return script["fetch"](source, tmp_path / "downloads")

    with pytest.raises(VwsprError, match="checksum"):
        fetch("0" * 64)
    assert not any((tmp_path / "downloads").iterdir())
    reviews = script["read_polarity"](fetch((tmp_path / "set.tgz").stat().st_size))
    assert list(reviews) == [("Lovely. A fine bed", True), ("Awful. A cold room", False)]
