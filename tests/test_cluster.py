"""`--scheduler`, against a real Dask scheduler and two workers on the loopback interface."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

from spacy_vwspr.errors import VwsprError
from spacy_vwspr.lasso import BootstrappedLasso, DataSharedLasso
from spacy_vwspr.supervision.teacher import Teacher
from spacy_vwspr.workers import map_shards, use_scheduler

distributed = pytest.importorskip("distributed")
PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    """Its processes run in a folder of their own, with no Hugging Face cache."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        record = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", record)
        self.client = distributed.Client(scheduler_file=str(record), set_as_default=False)
        self.address = self.client.scheduler.address

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *PRIVATE]
        env = os.environ | {
            "HF_HOME": str(self.folder),
            "HF_HUB_OFFLINE": "1",
            "OMP_NUM_THREADS": "1",
            "PYTHONPATH": os.path.dirname(__file__),
        }
        self.processes.append(
            subprocess.Popen(command, cwd=self.folder, env=env, stderr=subprocess.DEVNULL)
        )
        return self.processes[-1]

    def add_workers(self, count):
        wanted = len(self.client.nthreads()) + count
        for _ in range(count):
            self.start("worker", self.address, "--nthreads", "1", "--no-nanny")
        self.client.wait_for_workers(wanted, timeout=60)

    def shards_done(self):
        """By each worker's process id."""
        counts = self.client.run(
            lambda dask_worker: (os.getpid(), dask_worker.state.executed_count), on_error="ignore"
        )
        return dict(counts.values())


@contextmanager
def running_dask(folder):
    dask = Dask(folder)
    try:
        yield dask
    finally:
        dask.client.close()
        for process in dask.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with running_dask(tmp_path_factory.mktemp("dask")) as dask:
        dask.add_workers(2)
        yield dask


@pytest.fixture
def remote(dask):
    """The option that names the cluster. The test fails unless the cluster did some work."""
    before = sum(dask.shards_done().values())
    yield ["--scheduler", dask.address]
    assert sum(dask.shards_done().values()) > before


class CountsItsLoads:
    loads = 0

    def __setstate__(self, state):
        CountsItsLoads.loads += 1

    def __getstate__(self):
        return True

    def __call__(self, shard):
        time.sleep(0.1)
        return shard, os.getpid(), CountsItsLoads.loads


def test_each_worker_loads_the_function_once(dask):
    results = []
    with use_scheduler(dask.address):
        for result in map_shards(CountsItsLoads(), range(24)):
            results.append(result)
            if len(results) == 8:
                # Long enough for Dask to drop the idle workers' copies of the job.
                time.sleep(3)
    shards, processes, loads = zip(*results, strict=True)
    assert shards == tuple(range(24))
    assert set(processes) == set(dask.shards_done())
    assert set(loads) == {1}


@pytest.mark.usefixtures("brief")
def test_train_gives_the_local_model(vwspr, teacher, texts, tmp_path, remote):
    examples_path = tmp_path / "reviews.json"
    examples_path.write_text(json.dumps(texts[:80]))
    for name, options in {"local": [], "remote": remote}.items():
        vwspr("train", examples_path, "-o", tmp_path / name, "--preset", "accuracy", *options)
    scored = vwspr("predict", tmp_path / "local", examples_path).out
    assert vwspr("predict", tmp_path / "remote", examples_path).out == scored
    assert vwspr("predict", tmp_path / "local", examples_path, *remote).out == scored


def test_the_teacher_of_a_config(teacher, texts, remote):
    assert (Teacher(scheduler=remote[1]).embed(texts[:40]) == Teacher().embed(texts[:40])).all()


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("parse {corpus} --teacher none", "out/00000.spacy"),
        ("evaluate {model} {corpus}", "out.json"),
        ("report {model} {corpus}", "out.html"),
        ("words {corpus} --model {model} --resamples 10 --opinion-words", "out.html"),
    ],
)
def test_commands_write_what_they_do_locally(
    vwspr, model_dir, examples_path, tmp_path, remote, command, output
):
    arguments = [part.format(corpus=examples_path, model=model_dir) for part in command.split()]
    written = []
    for options in [], remote:
        vwspr(*arguments, "-o", tmp_path / output.split("/")[0], *options)
        written.append((tmp_path / output).read_bytes())
    if output.endswith(".json"):
        # The network's rounding depends on the number of threads.
        written = [json.loads(own, parse_float=lambda x: round(float(x), 4)) for own in written]
    assert written[0] == written[1]


def test_the_bootstrap(remote):
    rng = np.random.default_rng(0)
    X, groups = rng.random((200, 30)) < 0.3, rng.integers(3, size=200)
    y = X[:, 0] + X[:, 1] * groups + rng.normal(size=200)
    here, there = (BootstrappedLasso(DataSharedLasso(0.03), 20) for _ in range(2))
    with use_scheduler(remote[1]):
        there.fit(X, y, groups)
    assert (here.fit(X, y, groups).objectives_ == there.objectives_).all()
    assert (here.group_frequency_ == there.group_frequency_).all()


def test_a_worker_killed_in_mid_run_loses_no_row(vwspr, dask, model_dir, texts, tmp_path):
    source = tmp_path / "in.json"
    source.write_text(json.dumps([{"id": i, "text": t} for i, t in enumerate(8 * [*texts, ""])]))
    arguments = ["predict", model_dir, source, "--opinion-words"]
    expected, before = vwspr(*arguments).out, dask.shards_done()

    def kill_a_busy_worker():
        for _ in range(2000):
            for process in dask.processes[1:]:
                if dask.shards_done()[process.pid] >= before[process.pid] + 3:
                    process.kill()
                    return time.monotonic()
            time.sleep(0.02)

    with ThreadPoolExecutor(1) as pool:
        killed = pool.submit(kill_a_busy_worker)
        assert vwspr(*arguments, "--scheduler", dask.address).out == expected
        assert killed.result() < time.monotonic()
    assert len(dask.shards_done()) == 1
    dask.add_workers(1)


def test_other_versions_are_refused(vwspr, dask, examples_path, monkeypatch):
    monkeypatch.setattr("spacy_vwspr.workers.cluster._release", lambda name: "0.0")
    options = ["--scheduler", dask.address]
    vwspr("predict", "starter", examples_path, *options, fails="Install the same version")


def test_a_worker_without_a_package_is_refused(vwspr, dask, examples_path, monkeypatch):
    monkeypatch.setattr("spacy_vwspr.workers.cluster._release", lambda name: "1.0")
    monkeypatch.setattr("spacy_vwspr.workers.cluster._MUST_MATCH", ["only-installed-here"])
    options = ["--scheduler", dask.address]
    vwspr("predict", "starter", examples_path, *options, fails="only-installed-here missing")


def test_a_scheduler_that_is_not_there(vwspr, examples_path, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_vwspr.workers.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        options = ["--scheduler", f"127.0.0.1:{unheard.getsockname()[1]}"]
        vwspr("train", examples_path, "-o", tmp_path / "out", *options, fails="Cannot reach")
    assert not list(tmp_path.iterdir())


def test_a_cluster_that_fails_ends_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_vwspr.workers.cluster.WORKER_WAIT_SECONDS", 1)
    monkeypatch.setattr("spacy_vwspr.workers.cluster.CONNECT_SECONDS", 2)

    def run(address, mishap):
        with use_scheduler(address):
            for _ in map_shards(time.sleep, 50 * [0.1]):
                mishap()

    with running_dask(tmp_path) as dask:
        with pytest.raises(VwsprError, match="no worker"):
            run(dask.address, None)
        dask.add_workers(1)
        with pytest.raises(VwsprError, match="no worker"):
            run(dask.address, dask.processes[-1].kill)
        dask.add_workers(1)
        with pytest.raises(VwsprError, match="was lost"):
            run(dask.address, dask.scheduler.kill)
