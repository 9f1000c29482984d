"""The one way in which everything here is timed: elapsed seconds, sides that take turns, and medians. Needs Linux."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import baobab_owl
import psutil

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES, SHARED = ROOT / "ontologies", ROOT.parent / "shared/ontologies"
COMMAND = Path(sys.executable).with_name("baobab-owl")
LONG = 10
"""A side that takes more seconds than this runs once, unless a number of runs is asked for."""

# A child's peak memory starts at its parent's size, so a small process stands between.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_maxrss // 1024, os.waitstatus_to_exitcode(status), file=report)
"""


@dataclass
class Side:
    """One command, and what its runs took."""

    line: list
    output: Path | None = None
    """Where its answer is. Standard output goes there, unless the line names that file itself."""
    statuses: tuple = (0,)
    """Those with which it has done its job."""
    prepare: Callable[[], object] = lambda: None
    environment: dict = field(default_factory=dict)
    source: Path = Path(baobab_owl.__path__[0])
    """Where Numba keeps its kernels."""
    times: list = field(default_factory=list)
    megabytes: int = 0
    """The peak of its largest process."""
    complaint: str = ""
    cap: float | None = None
    """Where it was stopped, if it was."""
    failed: bool = False

    def run(self, cap):
        """A run in which Numba compiled a kernel does not count, and is made again."""
        before = kernels(self.source)
        self.once(cap)
        if kernels(self.source) != before:
            self.times, self.megabytes, self.cap = [], 0, None
            self.run(cap)

    def once(self, cap):
        self.prepare()
        with (
            open(os.devnull if self.output in (None, *self.line) else self.output, "wb") as output,
            tempfile.TemporaryFile("w+", errors="replace") as errors,
            tempfile.NamedTemporaryFile("r") as report,
        ):
            line = [sys.executable, "-S", "-c", STOPWATCH, report.name, *self.line]
            process = subprocess.Popen(line, stdout=output, stderr=errors, env=os.environ | self.environment)
            try:
                process.wait(cap)
            except subprocess.TimeoutExpired:
                self.cap = cap
                return
            finally:
                if process.poll() is None:
                    kill_tree(process)
            errors.seek(0)
            self.complaint = errors.read().strip()
            if process.returncode:
                raise RuntimeError(f"{self.line[0]} did not start: {self.complaint}")
            seconds, megabytes, status = report.read().split()
        self.times.append(float(seconds))
        self.megabytes, self.failed = max(self.megabytes, int(megabytes)), int(status) not in self.statuses
        if self.failed:
            print(f"Status {status} of {' '.join(map(str, self.line))[:300]}\n{self.complaint[-600:]}", file=sys.stderr)

    @property
    def finished(self):
        return not (self.cap or self.failed)

    @property
    def seconds(self):
        return statistics.median(self.times)

    @property
    def peak(self):
        return self.megabytes if self.finished else ""

    def answer(self):
        return json.loads(self.output.read_bytes()) if self.finished else {}

    def __str__(self):
        if not self.finished:
            return f"capped at {self.cap:g}" if self.cap else "failed"
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f}" + "†" * (len(self.times) == 1)


def kernels(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.nbc")}


def kill_tree(process):
    """Workers have sessions of their own, so a signal to the group would miss them."""
    for each in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.kill()
    process.wait()


def ratio(above, below, digits=1):
    """A capped side gives only a bound."""
    if above.failed or below.failed or (above.cap and below.cap):
        return ""
    bound = "over " if above.cap else "under " if below.cap else ""
    times = (above.cap or above.seconds) / (below.cap or below.seconds)
    return f"{bound}{times:.{2 if times < 1 else digits}f}x"


def against(peer, ours):
    """A peer's cell: its seconds, and how many times ours they are."""
    return f"{peer} ({times})" if (times := ratio(peer, ours)) else str(peer)


def exact(side):
    return {True: "yes", False: "no", None: ""}[side.answer().get("exact")]


def in_turns(works, rounds):
    """The median seconds of calls within this process, after a round of warming up."""

    def timed(work):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    times = [[timed(work) for work in works] for _ in range(1 + rounds)][1:]
    return [statistics.median(own) for own in zip(*times, strict=True)]


@dataclass
class Bench:
    """What a section is given. A section yields the rows of its table, each a dictionary from heading to cell."""

    data: Path
    """Holds the large ontologies, and keeps what is slow to make."""
    scratch: Path
    cap: float
    runs: int | None = None
    rows: int | None = None
    device: str = "cpu"
    eager: bool = False

    def some(self, inputs):
        return islice(inputs, self.rows)

    def file(self, name):
        for folder in (SHARED, self.data):
            if (folder / name).exists():
                return folder / name
        raise FileNotFoundError(f"{name} is neither in {SHARED} nor in --data: see docs/benchmarks.md")

    def side(self, *line, **options):
        """One whose standard output is kept."""
        return Side(list(line), Path(tempfile.mkdtemp(dir=self.scratch), "output"), **options)

    def baobab(self, *words, **options):
        """Its own time limit lies past the cap, so that the cap alone stops it."""
        return self.side(COMMAND, *words, "--json", "--no-cache", "--timeout", str(10 * self.cap), **options)

    def race(self, *sides):
        """A side that was capped or failed is not run again."""
        for side in sides * (self.runs or 3):
            if side.finished and (self.runs or max(side.times, default=0) <= LONG):
                side.run(self.cap)
        return sides
