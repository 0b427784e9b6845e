"""The docs' `bash` and `python` blocks run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf8"), re.DOTALL)


@pytest.fixture
def folder(examples_path, tmp_path, monkeypatch):
    shutil.copy(examples_path, tmp_path / "reviews.csv")
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("page", "product"),
    [("own-reviews", "scored.xlsx"), ("aspects", "clauses.csv"), ("cli", "tuned-model/config.cfg")],
)
@pytest.mark.usefixtures("brief")
def test_commands(vwspr, python, teacher, folder, page, product):
    for line in "".join(blocks(f"docs/{page}.md", "bash")).splitlines():
        program, *arguments = shlex.split(line)
        {"vwspr": vwspr, "python": python}[program](*arguments)
    assert (folder / product).is_file()


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/labels.md"])
@pytest.mark.usefixtures("brief")
def test_python(model_dir, teacher, folder, page):
    shutil.copytree(model_dir, folder / "my-model")
    names = {}
    exec("".join(blocks(page, "python")), names)
    assert names["doc"].cats


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
