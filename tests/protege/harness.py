"""A real Protégé under Xvfb, with a home folder of its own, operated through the driver bundle."""

import json
import os
import queue
import random
import runpy
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import psutil

ROOT = Path(__file__).resolve().parents[2]
DRIVER = ROOT / "tests/protege/driver/target/driver.jar"
PATIENCE = float(os.environ.get("PROTEGE_PATIENCE", 180))
launcher = SimpleNamespace(**runpy.run_path(ROOT / "java-plugin/protege/run.py"))


class NotYet(AssertionError):
    """What was asked for is not on the screen."""


def until(condition, patience=PATIENCE):
    """The first true value of `condition()`, which may fail its assertions in the meantime."""
    deadline, pause = time.monotonic() + patience, 0.005
    while True:
        try:
            value = condition()
            assert value, "the condition never held"
            return value
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(pause)
        pause = min(pause * 1.2, 0.25)


def command(*arguments):
    """What `baobab-owl ... --json` prints."""
    done = subprocess.run([Path(sys.executable).with_name("baobab-owl"), *arguments, "--json"], capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def functional(*axioms):
    """A document in the clinic's namespace."""
    return "\n".join(["Prefix(:=<https://example.org/baobab/clinic#>)", "Ontology(<urn:test>", *axioms, ")"])


def tangle(folder):
    """A hierarchy that is far too wide to compile, all of it scored for ann, of whom one class is known."""
    chance, size = random.Random(0), 400
    edges = [f"SubClassOf(:C{low} :C{high})" for low in range(200, size) for high in chance.sample(range(200), 4)]
    declared = [f"Declaration(Class(:C{n}))" for n in range(size)]
    (folder / "tangle.ofn").write_text(functional(*declared, *edges, "ClassAssertion(:C0 :ann)"))
    rows = (f"ann,C{n},{chance.uniform(0.6, 0.9) if n < 200 else chance.uniform(0.1, 0.4):.2f}" for n in range(size))
    (folder / "tangle.csv").write_text("\n".join(["individual,class,probability", *rows]))
    return folder / "tangle.ofn", folder / "tangle.csv"


def copy_public(path, folder):
    """Protégé writes beside what it opens, and links LUBM's import only if it is named by the ontology's own IRI."""
    own = b"http://www.lehigh.edu/~zhp2/2004/0401/univ-bench.owl"
    for file in path.parent.iterdir() if path.parent.name == "lubm" else [path]:
        (folder / file.name).write_bytes(file.read_bytes().replace(b"http://localhost:8484/univ-bench.owl", own))
    return folder / path.name


@cache
def installation():
    """The folder that the variable PROTEGE names, or else a Protégé assembled from Maven Central."""
    own = os.environ.get("PROTEGE")
    launcher.build("driver", *([] if own else ["protege"]))
    return launcher.installation(Path(own or launcher.ASSEMBLED))


@contextmanager
def display():
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-terminate"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def running(home, **options):
    with started(home, **options) as protege:
        protege.resize(1440, 900)
        yield protege


@contextmanager
def started(home, python=sys.executable, environment=(), quick_start=True, files=(), preferences=()):
    """With `python=None`, the plugin is on its first run. Preferences come in threes: node, key, value."""
    import fcntl

    plugins = home / ".Protege/plugins"
    plugins.mkdir(parents=True, exist_ok=True)
    with (ROOT / "pom.xml").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # parallel test processes share Maven's output
        folder = installation()
        for jar in (launcher.PLUGIN, DRIVER):
            shutil.copy(jar, plugins)
    (home / "hosts").write_text(f"127.0.0.1 localhost {os.uname().nodename}\n")
    options = [
        *(f"-D{name}={home}" for name in ("user.home", "java.util.prefs.userRoot", "java.io.tmpdir")),
        f"-Djdk.net.hosts.file={home / 'hosts'}",  # Protégé itself looks up public hosts; here none resolves
        "-Dawt.useSystemAAFontSettings=on",
        *(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"] if quick_start else []),
    ]
    settings = ["org.protege.editor.core.update.PluginManager", "CheckForUpdates", "false", *preferences]
    if python:
        settings += ["org.baobabowl.protege", "python", python]
    quiet = {"capture_output": True, "check": True}
    subprocess.run(
        ["java", *options, "-cp", plugins / DRIVER.name, "org.baobabowl.driver.Settings", *settings], **quiet
    )
    with display() as screen:
        java, *arguments = launcher.command(folder, *options)
        with subprocess.Popen(
            [shutil.which(java), *arguments, *files],
            cwd=folder,
            env={**os.environ, "DISPLAY": screen, "OMP_NUM_THREADS": "1", **dict(environment)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                yield Protege(process)
            finally:
                process.kill()


class Protege:
    """The public methods of Screen, Editor and Reasoners, in snake case. Each waits for its component to appear."""

    def __init__(self, process):
        self.process = process
        self.log = []
        self._replies = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            if line.startswith("@reply "):
                self._replies.put(json.loads(line.removeprefix("@reply ")))
            else:
                self.log.append(line)

    def call(self, method, *arguments):
        print(json.dumps([method, *arguments], default=str), file=self.process.stdin, flush=True)
        reply = self._replies.get(timeout=PATIENCE)
        if "error" in reply:
            raise (NotYet if "NoSuchElement" in reply["error"] else RuntimeError)(reply["error"])
        return reply.get("value")

    def __getattr__(self, name):
        first, *others = name.split("_")
        method = first + "".join(word.title() for word in others)
        return lambda *arguments: until(lambda: [self.call(method, *arguments)])[0]

    def open_alone(self, path):
        """Without the Baobab tab, whose views would set to work."""
        self.show_tab("Entities")
        self.load(path)
        until(lambda: self.loaded() == str(path))

    def open(self, path):
        self.load(path)
        until(lambda: self.loaded() == str(path))
        self.menu(["Tools", "Baobab"])
        self.view("Posteriors")
        self.click("Posteriors/Individual")

    def import_scores(self, table):
        self.click("Evidence/Import table…")
        self.choose_file(table)
        self.click("Import scores/Import")
        self.sees("Evidence/Status", "Imported")

    def set_score(self, fact, text):
        self.edit_cell("Evidence", *self.place("Evidence", fact, "Score"), text)

    def write_back(self, *choices):
        self.click("Posteriors/Write back…")
        for choice in choices:
            self.click(f"Write back/{choice}")
        self.click("Write back/Write")

    def undo(self):
        self.menu(["Edit", "Undo"])

    def name_interpreter(self, path):
        self.menu(["File", "Preferences"])
        self.tab("Preferences", "Baobab")
        self.type("Preferences/Interpreter", path)
        self.click("Preferences/OK")

    def shown(self, path):
        with suppress(NotYet):
            return self.call("text", path) is not None
        return False

    def service(self):
        """The bridge's process, or None."""
        children = psutil.Process(self.process.pid).children()
        return next((child for child in children if child.status() != psutil.STATUS_ZOMBIE), None)

    def column(self, path, title):
        """The cells of one column, by the text in the first."""
        return {next(iter(row.values())): row[title] for row in self.table(path)}

    def shows(self, path, title, expected):
        """Wait until these cells stand in a column."""

        def found():
            cells = self.column(path, title)
            assert {name: cells.get(name) for name in expected} == expected, self.text(path)
            return True

        until(found)

    def view(self, name):
        self.show_view(f"org.baobabowl.protege.{name.lower()}")

    def table(self, path):
        header, *rows = self.cells(path)
        return [dict(zip(header, row, strict=True)) for row in rows]

    def place(self, path, text, column):
        """The row that has a cell with this text, and the number of a column."""

        def found():
            header, *rows = self.cells(path)
            numbers = [number for number, row in enumerate(rows) if text in row]
            assert numbers, f"no {text} in {rows}"
            return numbers[0], header.index(column)

        return until(found)

    def sees(self, path, words):
        """The text of a component, once it contains these words."""

        def found():
            text = self.text(path)
            assert words in text, f"no {words!r} in {text!r}"
            return text

        return until(found)
