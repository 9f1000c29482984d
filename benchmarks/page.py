"""Runs benchmarks, and rewrites their tables in docs/. With no section named, all are run.

python -m benchmarks.page [--data FOLDER] [SECTION...]
"""

import argparse
import compileall
import os
import re
import subprocess
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

import baobab_owl

from benchmarks.race import ROOT, Bench

SECTIONS = {
    "classification": ("classifying", 30),
    "snomed": ("classifying", 90),
    "estimates": ("estimates", 90),
    "coverage": ("estimates", None),
    "hierarchies": ("compiling", 60),
    "pellet": ("rules", 15),
    "problog": ("rules", 5),
    "values": ("realising", 15),
    "types": ("realising", 15),
    "justifications": ("justifications", 2),
    "proofs": ("checking", 120),
    "circuits": ("checking", 120),
    "disease": ("disease", 30),
    "expressive": ("realising", 60),
    "growth": ("growth", 30),
    "refusals": ("growth", 30),
    "toppings": ("compiling", 30),
    "gene_ontology": ("fitting", 30),
    "individuals": ("fitting", 60),
    "ganak": ("compiling", 10),
    "klay": ("layer", None),
    "cache": ("interfaces", 30),
    "edits": ("interfaces", None),
    "interfaces": ("interfaces", 30),
    "release": ("release", 60),
    "protege": ("protege", None),
    "review": ("protege", None),
    "reasoner": ("reasoner", 60),
    "fit_quality": ("fitting", None),
    "fit_labels": ("fitting", None),
    "train_yeast": ("learning", None),
    "train_partial": ("learning", None),
    "suggested_parents": ("suggesting", None),
    "verdicts": ("suggesting", None),
    "additions": ("suggesting", None),
    "suggested_types": ("suggesting", None),
    "calibration": ("suggesting", None),
}
"""For each, the module that has a function of its name, and its cap in seconds."""


def table(rows):
    def line(cells):
        return "|" + "".join(f" {cell:,} |" if type(cell) is int else f" {cell} |" for cell in cells)

    headings = list(rows[0])
    body = (line(row.get(heading, "") for heading in headings) for row in rows)
    return "\n".join([line(headings), "|---" + "|--:" * (len(headings) - 1) + "|", *body])


def caption(cap, runs):
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, text=True).strip()
    words = [f"Commit {commit} on {len(os.sched_getaffinity(0))} cores of {processor[1] if processor else 'a machine'}"]
    if cap:
        words += [f"cap {cap:g} s", *([f"`--runs {runs}`"] if runs else [])]
    return f"*{', '.join(words)}.*"


def place(name):
    """The page that holds a section's table, and the pattern of the table between its markers."""
    pattern = re.compile(rf"(?<=<!-- table {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    (page,) = (each for each in (ROOT / "docs").glob("*.md") if pattern.search(each.read_text(encoding="utf-8")))
    return page, pattern


def measure(name, options):
    module, cap = SECTIONS[name]
    cap, rows, start = cap and (options.cap or cap), [], time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        data = (options.data or Path(scratch)).resolve()
        bench = Bench(data, Path(scratch), cap, options.runs, options.rows, options.device, options.eager)
        for row in getattr(import_module(f"benchmarks.{module}"), name)(bench):
            rows.append(row)
            print(f"{name}, {time.perf_counter() - start:.0f} s:", *row.values(), sep="  ", file=sys.stderr)
    text = f"\n{table(rows)}\n\n{caption(cap, options.runs)}\n\n"
    print(text, end="", flush=True)
    if options.write:
        page, pattern = place(name)
        page.write_text(pattern.sub(lambda _: text, page.read_text(encoding="utf-8"), count=1), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="has the large inputs, and keeps generated ones")
    parser.add_argument("--runs", type=int, help="run every side this often, however long it takes")
    parser.add_argument("--cap", type=float, metavar="SECONDS", help="in place of each section's own")
    parser.add_argument("--rows", type=int, help="only the first inputs of each section")
    parser.add_argument("--device", default="cpu", help="PyTorch's, for klay")
    parser.add_argument("--eager", action="store_true", help="leave out KLay's compiled form")
    parser.add_argument("--print", dest="write", action="store_false", help="leave the pages as they are")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(sorted(unknown))}: see --help")
    compileall.compile_dir(baobab_owl.__path__[0], quiet=1)  # as pip does
    failed = []
    for name in options.sections or SECTIONS:
        try:
            measure(name, options)
        except Exception:
            traceback.print_exc()
            failed.append(name)
    if failed:
        sys.exit(f"Not measured, and left as they were: {', '.join(failed)}")


if __name__ == "__main__":
    main()
