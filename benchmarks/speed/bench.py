"""Measurements, each in a new process. Tables that need the same one share it."""

import json
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import psutil
import srsly

from spacy_vwspr.errors import VwsprError

from ..corpora import Labelled

ROOT = Path(__file__).parents[2]
_ENOUGH_SECONDS = 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s, {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class Rate:
    per_second: float
    megabytes: float

    def __str__(self) -> str:
        digits = 1 if self.per_second < 100 else 0
        return f"{self.per_second:,.{digits}f}/s, {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class Sample:
    """A file of reviews, and one of keywords."""

    path: Path
    size: int
    keywords: str


def measure(*arguments: object, cwd: Path = ROOT) -> Cost:
    """Run a Python module. Memory is the peak of its processes' resident sizes, added up."""
    command, peak = [sys.executable, "-m", *map(str, arguments)], 0
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = psutil.Popen(command, cwd=cwd, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        log.seek(0)
        if process.returncode:
            raise VwsprError(f"{' '.join(command)} failed:\n{log.read()[-2000:]}")
        return Cost(seconds, peak / 1e6, log.read())


@contextmanager
def _on_one_core() -> Iterator[None]:
    """New processes inherit it."""
    process = psutil.Process()
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])
    try:
        yield
    finally:
        process.cpu_affinity(cores)


class Bench:
    def __init__(self, data: Path, work: Path, shrink: int, plot: Path | None) -> None:
        self.data, self.work, self.shrink, self.plot = data, work, shrink, plot
        self.read = cache(lambda name: Labelled.read(data, name))
        self.sample = cache(self._sample)
        self.vwspr = cache(partial(measure, "spacy_vwspr"))
        self.rate = cache(self._rate)
        # So that no measurement includes compiling the loops, which is done once after installing.
        examples = ROOT / "assets" / "example_reviews.csv"
        self.vwspr("words", examples, "--model", "starter", "--resamples", 10, "-o", work)
        self.rate("nlp.pipe", Sample(examples, 400, ""), "starter", 0)

    def large(self, name: str) -> Sample:
        """The first 20,000 reviews of a corpus, or all if it has fewer."""
        return self.sample(name, min(20_000, len(self.read(name).texts)) // self.shrink)

    def train(self, sample: Sample, preset: str = "efficiency") -> tuple[Cost, Path]:
        model = self.work / f"{sample.path.stem}-{preset}"
        options = "--keywords", sample.keywords, "--preset", preset
        return self.vwspr("train", sample.path, "-o", model, *options), model

    def predict(self, model: Path, sample: Sample, *options: str) -> Cost:
        return self.vwspr("predict", model, sample.path, "-o", self.work / "out.csv", *options)

    def project(self, sample: Sample) -> tuple[Cost, Path]:
        """`spacy project run all` in a new copy of the project, and its trained classifier."""
        folder = Path(tempfile.mkdtemp(dir=self.work))
        shutil.copy(ROOT / "project.yml", folder)
        for name in ("configs", "scripts"):
            shutil.copytree(ROOT / name, folder / name)
        options = "--vars.corpus", sample.path, "--vars.keywords", sample.keywords
        cost = measure("spacy", "project", "run", "all", folder, *options)
        return cost, folder / "training" / "classifier" / "model-last"

    def _sample(self, name: str, size: int) -> Sample:
        source, path = self.read(name).head(size), self.work / f"{name}-{size}.jsonl"
        pairs = zip(source.texts, source.labels, strict=True)
        srsly.write_jsonl(path, ({"text": text, "label": label} for text, label in pairs))
        return Sample(path, size, source.keywords or str(ROOT / "spacy_vwspr/data/two-classes.yml"))

    def _rate(
        self,
        call: str,
        sample: Sample,
        model: Path | str,
        max_seconds: float,
        runs: int = 1,
        one_core: bool = False,
    ) -> Rate:
        """The median of some runs of one of `calls`, or of fewer if they are slow."""
        rates: list[float] = []
        peak = spent = 0.0
        while len(rates) < runs and spent < _ENOUGH_SECONDS:
            with _on_one_core() if one_core else nullcontext():
                cost = measure(f"{__package__}.calls", call, sample.path, model, max_seconds)
            count, seconds = json.loads(cost.output.splitlines()[-1])
            rates.append(count / seconds)
            peak, spent = max(peak, cost.megabytes), spent + seconds
        return Rate(statistics.median(rates), peak)
