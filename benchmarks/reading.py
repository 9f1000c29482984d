"""Reading, side by side: an ontology into OWL 2 structures against rdflib's bare parse into triples.

    python -m benchmarks.reading

Times are CPU seconds in one process, the best of a few rounds. The generated files hold 50,000 classes.
"""

import csv
import random
import tempfile
import time
from pathlib import Path

import rdflib
from baobab_owl.owl import writing
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import Text, load

SHARED = Path(__file__).resolve().parent.parent.parent / "shared/ontologies"
CLASSES = 50_000
ROWS, COLUMNS = 100_000, 40
RDFLIB_FORMATS = {".owl": "xml", ".ttl": "turtle"}


def seconds(work, rounds):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(rounds))


def taxonomy(classes):
    """Each class has a label and a parent, and every other one an existential restriction."""
    rng = random.Random(0)
    lines = [f"Declaration(ObjectProperty(:r{n}))" for n in range(10)]
    for n in range(classes):
        lines += [f'Declaration(Class(:C{n})) AnnotationAssertion(rdfs:label :C{n} "class {n}")']
        lines += [f"SubClassOf(:C{n} :C{rng.randrange(n)})"] if n else []
        lines += [f"SubClassOf(:C{n} ObjectSomeValuesFrom(:r{n % 10} :C{rng.randrange(n)}))"] if n % 2 else []
    return load(Text("taxonomy", "Prefix(:=<http://example.org/big#>) Ontology(" + "\n".join(lines) + ")"))


def ontology_files(folder):
    yield from (SHARED / name for name in ("pizzaiolo.owl", "sio.owl", "fhkb.owl", "prov-o.ttl"))
    for name, syntax in (("generated.owl", "RDF/XML"), ("generated.ttl", "Turtle")):
        (folder / name).write_text(writing.write(taxonomy(CLASSES).documents[0], syntax), encoding="utf-8")
        yield folder / name


def wide_table(folder):
    rng, path = random.Random(0), folder / "scores.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["individual", *(f"C{n}" for n in range(COLUMNS))])
        writer.writerows([f"i{row}", *(round(rng.random(), 6) for _ in range(COLUMNS))] for row in range(ROWS))
    return path


def plain_floats(path):
    with path.open(newline="") as file:
        return [list(map(float, row[1:])) for row in csv.reader(file) if row[0] != "individual"]


def compare(name, peer, ours, theirs, rounds):
    mine, other = seconds(ours, rounds), seconds(theirs, rounds)
    print(f"| {name} | {mine:.3f} | {peer} | {other:.3f} | {other / mine:.1f} |", flush=True)


def main():
    print("| Input | Baobab (s) | Peer | Peer (s) | Peer / Baobab |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for path in ontology_files(Path(name)):
            compare(
                path.name,
                "rdflib",
                lambda path=path: load(path),
                lambda path=path: rdflib.Graph().parse(path, format=RDFLIB_FORMATS[path.suffix]),
                1 if path.stem == "generated" else 3,
            )
        table, ontology = wide_table(Path(name)), taxonomy(COLUMNS)
        label = f"{ROWS:,} x {COLUMNS} scores"
        compare(
            label, "csv and float, unchecked", lambda: knowledge_base(ontology, [table]), lambda: plain_floats(table), 1
        )


if __name__ == "__main__":
    main()
