"""Installing one of spaCy's pipelines, which are not on PyPI."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from http.client import HTTPException
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from spacy import about

from ..corpus.parsing import is_parser_installed
from ..errors import VwsprError

_RELEASE = "3.8.0"


def install_parser(name: str) -> None:
    if is_parser_installed(name):
        return
    if not re.fullmatch(r"[a-z]{2,3}_(core|dep)_(web|news)_[a-z]+", name):
        raise VwsprError(f"'{name}' is not one of spaCy's pipelines. Try en_core_web_sm.")
    if not (_from_github(name) or _from_conda_forge(name)):
        raise VwsprError(
            f"Could not download {name} from GitHub or conda-forge. Check your connection; where "
            "GitHub is out of reach, install micromamba or conda and run this again."
        )


def _from_github(name: str) -> bool:
    """A venv made by uv has no pip. A pipeline's wheel is plain files, and can do without."""
    if find_spec("pip"):
        # It also brings what a transformer pipeline depends on.
        return _succeeds(sys.executable, "-m", "spacy", "download", name)
    release = f"{name}-{_RELEASE}"
    url = f"{about.__download_url__}/{release}/{release}-py3-none-any.whl"
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with urlopen(url, timeout=60) as response, ZipFile(BytesIO(response.read())) as wheel:
                wheel.extractall(scratch)
        except OSError, HTTPException, BadZipFile:
            return False
        _copy_package(name, Path(scratch))
    return True


def _from_conda_forge(name: str) -> bool:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "env"
        options = ["-y", "-p", str(prefix), "--no-deps", "--override-channels", "-c", "conda-forge"]
        if not _succeeds(conda, "create", *options, f"spacy-model-{name}=3.8"):
            return False
        _copy_package(name, prefix)
    return True


def _copy_package(name: str, source: Path) -> None:
    metadata = next(source.rglob(f"{name}-*.dist-info"))
    # The metadata goes last, since it is what marks the package as installed.
    for folder in (metadata.with_name(name), metadata):
        target = Path(sysconfig.get_path("purelib")) / folder.name
        shutil.copytree(folder, target, dirs_exist_ok=True)


def _succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=900).returncode == 0
    except subprocess.TimeoutExpired:
        return False
