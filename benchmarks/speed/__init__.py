"""Time and peak memory. Each module has `measure(bench: Bench) -> None`, and prints as it goes."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from finatlas import Atlas
from finatlas.graph.java import programs_in


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float  # the peak of the resident memory of its processes, the database included

    def __str__(self) -> str:
        return f"{self.seconds:8.2f} s {self.gigabytes:6.2f} GB"


@dataclass(frozen=True)
class Bench:
    shared: Path
    work: Path  # the workspaces stay here between runs
    graphrag: Path | None  # the Python of an environment that has it

    @property
    def documents(self) -> Path:
        return self.shared / "data/documents"

    def build(self, name: str, *arguments: object) -> Run:
        """Time a command that fills an empty workspace."""
        Atlas(self.work / name).stop()
        shutil.rmtree(self.work / name, ignore_errors=True)
        return finatlas(*arguments, workspace=self.work / name)

    def workspaces(self) -> Iterable[tuple[str, Path]]:
        """The sample, and uk-annual-text. Each is built if need be, and its database stopped after use."""
        commands = {"small": ("demo", "--no-serve"), "large": ("add", self.documents / "uk-annual-text")}
        for name, command in commands.items():
            if not Atlas(self.work / name).size()["documents"]:
                self.build(name, *command)
            yield name, self.work / name
            Atlas(self.work / name).stop()


def finatlas(*arguments: object, workspace: Path | None = None) -> Run:
    command = [sys.executable, "-m", "finatlas", *map(str, arguments)]
    environment = os.environ | ({"FINATLAS_WORKSPACE": str(workspace)} if workspace else {})
    servers, peak, start = set(programs_in(workspace) if workspace else ()), 0, time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, resident([*servers, psutil.Process(process.pid)]))
            pause = time.perf_counter() + (0.05 if time.perf_counter() - start < 2 else 0.25)
            while process.poll() is None and time.perf_counter() < pause:
                time.sleep(0.005)
    if process.returncode:
        raise RuntimeError(f"This failed: {' '.join(command)}")
    return Run(time.perf_counter() - start, peak / 1e9)


def resident(roots: Iterable[psutil.Process]) -> int:
    total = 0
    for root in roots:
        with suppress(psutil.Error):
            total += sum(process.memory_info().rss for process in (root, *root.children(recursive=True)))
    return total


def percentiles(action: Callable[[str], object], terms: Iterable[str]) -> str:
    seconds = []
    for term in terms:
        start = time.perf_counter()
        action(term)
        seconds.append(time.perf_counter() - start)
    median, high = np.percentile(seconds, [50, 95]) * 1000
    return f"median {median:6.0f} ms, 95th percentile {high:6.0f} ms, of {len(seconds)}"


def test_terms(atlas: Atlas) -> list[str]:
    """A hundred terms with edges: the twenty biggest hubs, and eighty spread evenly over the ranks below."""
    network = atlas.network()
    degree = np.diff(network.adjacency.indptr)
    ranked = np.argsort(-degree, kind="stable")[: np.count_nonzero(degree)]
    chosen = [*ranked[:20], *ranked[np.linspace(20, len(ranked) - 1, 80).astype(int)]]
    return network.terms["label"].gather(np.random.default_rng(0).permutation(chosen)).to_list()


def report(name: str, result: object) -> None:
    print(f"  {name:<58}{result}", flush=True)
