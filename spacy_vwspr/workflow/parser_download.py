"""Installing one of spaCy's English pipelines, which are not on PyPI."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from ..corpus.parsing import is_parser_installed
from ..errors import VwsprError


def install_parser(name: str) -> None:
    if is_parser_installed(name):
        return
    if not re.fullmatch(r"en_core_web_[a-z]+", name):
        raise VwsprError(f"'{name}' is not one of spaCy's English pipelines. Try en_core_web_sm.")
    if not (_succeeds(sys.executable, "-m", "spacy", "download", name) or _from_conda_forge(name)):
        raise VwsprError(
            f"Could not download {name} from GitHub or conda-forge. Check your connection; where "
            "GitHub is out of reach, install micromamba or conda and run this again."
        )


def _from_conda_forge(name: str) -> bool:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "env"
        options = ["-y", "-p", str(prefix), "--no-deps", "--override-channels", "-c", "conda-forge"]
        if not _succeeds(conda, "create", *options, f"spacy-model-{name}=3.8"):
            return False
        metadata = next(prefix.rglob(f"{name}-*.dist-info"))
        # The metadata goes last, since it is what marks the package as installed.
        for folder in (metadata.with_name(name), metadata):
            target = Path(sysconfig.get_path("purelib")) / folder.name
            shutil.copytree(folder, target, dirs_exist_ok=True)
    return True


def _succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=900).returncode == 0
    except subprocess.TimeoutExpired:
        return False
