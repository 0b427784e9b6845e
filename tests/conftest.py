"""Shared fixtures. The example reviews, and every text in these tests, are model-written."""

import csv
import io
import logging
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import warnings
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
import spacy
import yaml

from spacy_vwspr.api.presets import Preset
from spacy_vwspr.cli import main
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.supervision.teacher import Teacher

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "assets" / "example_reviews.csv"


def pytest_collection_modifyitems(items):
    """The slowest file first, so that no process waits for it at the end. Then the largest."""
    sizes = Counter(item.path for item in items)
    items.sort(key=lambda item: (item.path.name != "test_project.py", -sizes[item.path]))


@dataclass
class Result:
    code: int
    out: str
    err: str


def run_cli(*args):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf8"), io.StringIO()
    code = 0
    with (
        mock.patch.object(sys, "argv", ["vwspr", *map(str, args)]),
        mock.patch.object(signal, "signal"),
        mock.patch.object(warnings, "formatwarning"),
        mock.patch.object(logging.getLogger("spacy_vwspr"), "handlers"),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    if isinstance(code, str):
        print(code, file=err)
        code = 1
    out.seek(0)
    return Result(code, out.read(), err.getvalue())


@pytest.fixture(scope="session")
def vwspr():
    """Runs the CLI in this process, and expects success or, with `fails`, that short message."""

    def run(*args, fails=None):
        result = run_cli(*args)
        if fails is None:
            assert result.code == 0, result.err
        else:
            assert result.code != 0
            assert fails in result.err
            assert len(result.err.strip().splitlines()) <= 2
        return result

    return run


@pytest.fixture(scope="session")
def python():
    """Runs Python in a new process, and gives its standard output."""

    def run(*args, cwd=None, **env):
        command = [sys.executable, *map(str, args)]
        done = subprocess.run(
            command, cwd=cwd, env=os.environ | env, capture_output=True, text=True, timeout=400
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return done.stdout

    return run


@pytest.fixture
def brief(monkeypatch):
    """For a test of what goes in and comes out: training in this process takes ten steps."""
    config, steps = Preset.config, {"training.max_steps": 10, "training.eval_frequency": 10}
    monkeypatch.setattr(Preset, "config", lambda self, own=None: config(self, (own or {}) | steps))


# The server of "forkserver" is sent the same pickles as a spawned process.
@pytest.fixture(params=["fork", "spawn"])
def start_method(request):
    if request.param not in multiprocessing.get_all_start_methods():
        pytest.skip(f"This system cannot {request.param}")
    return request.param


@pytest.fixture(scope="session")
def examples_path():
    return EXAMPLES


@pytest.fixture(scope="session")
def example_rows():
    with EXAMPLES.open(encoding="utf8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def texts(example_rows):
    return [row["review"] for row in example_rows]


@pytest.fixture(scope="session")
def parser():
    return spacy.load("en_core_web_sm", exclude=["ner"])


@pytest.fixture(scope="session")
def parsed(parser, texts):
    return list(parser.pipe(texts))


@pytest.fixture(scope="session")
def starter():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("vwspr_textcat")
    return nlp


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """For `--cache`, so that the example reviews are parsed once."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def model_dir(vwspr, cache, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    vwspr("train", EXAMPLES, "-o", folder, "--no-teacher", "--cache", cache)
    return folder


@pytest.fixture(scope="session")
def with_aspects(texts):
    """The starter, and aspects that have learned from the example reviews."""
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat")
    keywords = yaml.safe_load((ROOT / "assets" / "aspects.yml").read_text("utf8"))
    nlp.add_pipe("vwspr_aspects", config={"keywords": keywords}).fit(texts)
    return nlp


@pytest.fixture(scope="session")
def trained(model_dir):
    return spacy.load(model_dir)


@pytest.fixture(scope="session")
def teacher():
    """The default teacher. Tests that need it skip where it cannot be downloaded."""
    teacher = Teacher()
    try:
        teacher.load()
    except VwsprError as error:
        pytest.skip(str(error))
    return teacher


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        arguments = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=path, args=arguments)


@pytest.fixture
def open_page(browser):
    """Opens an HTML file. The test fails if the page fetches anything, errs or shows a dialog."""
    page, events = browser.new_page(), []
    page.on("pageerror", events.append)
    page.on("console", lambda message: events.append(message.text))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.is_navigation_request() or events.append(sent.url))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert events == []


@pytest.fixture(scope="session")
def check_layout():
    """Checks that a page can be read at 360 px, in the dark, by keyboard and on A4."""
    lightness = """(selector) => {
        const style = getComputedStyle(document.querySelector(selector));
        return [style.color, getComputedStyle(document.body).backgroundColor].map(
            (colour) => colour.match(/\\d+/g).slice(0, 3).reduce((sum, x) => sum + x / 765, 0));
    }"""
    scrolling = """() => [...document.querySelectorAll("body *")].filter((box) =>
        getComputedStyle(box).overflowX === "auto" && box.clientWidth
        && (box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1)
    ).map((box) => box.getAttribute("tabindex"))"""

    def check(page):
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert set(page.evaluate(scrolling)) <= {"0"}
        for selector in ("h1", ".note"):
            ink, paper = page.evaluate(lightness, selector)
            assert paper < 0.2 < 0.6 < ink
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 718, "height": 1000})
        assert page.evaluate("document.documentElement.scrollWidth") <= 718
        assert page.evaluate(scrolling) == []
        ink, paper = page.evaluate(lightness, "h1")
        assert ink < 0.2 < 0.9 < paper

    return check
