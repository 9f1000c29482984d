"""The package as a user gets it: built, and installed away from the checkout with neither PyTorch nor Java."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from xml.etree import ElementTree

import pytest
from baobab_owl import __version__

ROOT = Path(__file__).resolve().parent.parent
UV = shutil.which("uv")


def test_there_is_one_version_number():
    assert ElementTree.parse(ROOT / "pom.xml").findtext("{*}version") == __version__
    assert ElementTree.parse(ROOT / "java-plugin" / "pom.xml").findtext("{*}parent/{*}version") == __version__
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The folder of programs in a new environment."""
    environment = tmp_path_factory.mktemp("environment")
    venv.create(environment, symlinks=os.name != "nt", with_pip=not UV)
    return Path(sysconfig.get_path("scripts", "venv", {"base": environment}))


def install(scripts, requirement):
    python = shutil.which("python", path=scripts)
    with_uv = [UV, "pip", "install", "--python", python, "--reinstall-package", "baobab-owl"]
    if not UV:
        subprocess.run([python, "-m", "pip", "uninstall", "--yes", "baobab-owl"], check=True)
    subprocess.run([*(with_uv if UV else [python, "-m", "pip", "install"]), requirement], check=True, cwd=scripts)


def wheel(folder):
    """Built from the source package, so that both are tried."""
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    assert (folder / f"baobab_owl-{__version__}.tar.gz").exists()
    return folder / f"baobab_owl-{__version__}-py3-none-any.whl"


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("requirement", [wheel, git_url])
def test_the_main_job_runs_once_installed(requirement, scripts, examples, tmp_path):
    install(scripts, requirement(tmp_path))
    bare = {name: value for name, value in os.environ.items() if name in ("BAOBAB_CACHE", "SYSTEMROOT")}

    def run(program, *words):
        line = [shutil.which(program, path=scripts), *words]
        return subprocess.run(line, capture_output=True, text=True, cwd=tmp_path, env=bare | {"PATH": str(scripts)})

    assert "No module named 'torch'" in run("python", "-c", "import torch").stderr
    assert Path(run("python", "-c", "import baobab_owl as b; print(b.__file__)").stdout).is_relative_to(scripts.parent)
    files = examples / "pizzeria.ttl", examples / "my-pizza.ttl", "--scores", examples / "toppings.csv"
    done = run("baobab-owl", "query", *files, "--closed", "hasTopping", "--unique-names", "--json")
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)
    assert answer["exact"]
    assert any(row["individual"].endswith("myPizza") and 0 < row["lower"] < 1 for row in answer["results"])
    refused = run("baobab-owl", "reproduce", "mnist-sroiq")
    assert refused.returncode == 2 and "baobab-owl[experiments]" in refused.stderr
