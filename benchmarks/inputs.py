"""Generated inputs for benchmarks.scale. Each is the same on every run."""

import random
from itertools import product

from baobab_owl.owl import model as m
from baobab_owl.owl import writing
from baobab_owl.owl.loading import load

NAMESPACE = "urn:example:"
DISPONTE = "<https://ai.unife.it/disponte#probability>"


def ontology(path, axioms):
    path.write_text(f"Prefix(:=<{NAMESPACE}>) Ontology(\n" + "\n".join(axioms) + "\n)")
    return path


def as_rdfxml(source, path):
    path.write_text(writing.write(load(source).documents[0], "RDF/XML"), encoding="utf-8")
    return path


def wide_table(path, individuals, classes, blanks=0.0):
    chance = random.Random(0)
    with path.open("w") as out:
        print("individual", *classes, sep=",", file=out)
        for row in range(individuals):
            cells = ("" if blanks and chance.random() < blanks else chance.randrange(1, 1000) / 1000 for _ in classes)
            print(f"i{row}", *cells, sep=",", file=out)
    return path


def some_classes(path, count, ending=""):
    iris = sorted(each.iri for each in load(path).entities(m.Class) if each.iri.endswith(ending))
    return random.Random(0).sample(iris, count)


def large_el(path, classes):
    """A taxonomy in which every third class has a part, and every tenth is defined by its parent and its part."""
    chance, axioms = random.Random(0), ["TransitiveObjectProperty(:r0)", "SubObjectPropertyOf(:r1 :r0)"]
    for number in range(1, classes):
        parent, part = f":C{(number - 1) // 4}", f"ObjectSomeValuesFrom(:r{number % 7} :C{chance.randrange(number)})"
        if number % 10 == 0:
            axioms.append(f"EquivalentClasses(:C{number} ObjectIntersectionOf({parent} {part}))")
        else:
            axioms += (f"SubClassOf(:C{number} {above})" for above in ([parent] if number % 3 else [parent, part]))
    return ontology(path, axioms)


def linked(folder, count, parent_of):
    """Individuals with three scored classes each, whose states constrain those of their parents."""
    axioms = [
        "SubClassOf(:Broken ObjectAllValuesFrom(:feeds :Alarmed))",
        "SubClassOf(:Idle ObjectAllValuesFrom(ObjectInverseOf(:feeds) ObjectComplementOf(:Alarmed)))",
        "DisjointClasses(:Broken :Idle)",
        "EquivalentClasses(:AtRisk ObjectSomeValuesFrom(ObjectInverseOf(:feeds) :Broken))",
        *(f"ObjectPropertyAssertion(:feeds :i{number} :i{parent_of(number)})" for number in range(1, count)),
    ]
    table = wide_table(folder / "linked.csv", count, ["Broken", "Alarmed", "Idle"])
    return ontology(folder / "linked.ofn", axioms), table


def pizza(folder, toppings, kinds):
    """A Pizzaïolo pizza, each of whose toppings has scores for two of these kinds."""
    chance, namespace = random.Random(0), kinds[0].partition("#")[0]
    axioms = [f"ClassAssertion(<{namespace}#Pizza> :pizza)"]
    axioms += (f"ObjectPropertyAssertion(<{namespace}#hasTopping> :pizza :t{number})" for number in range(toppings))
    rows = [
        f"t{number},{kind},{chance.randrange(5, 96) / 100}"
        for number in range(toppings)
        for kind in chance.sample(kinds, 2)
    ]
    (table := folder / "pizza.csv").write_text("\n".join(["individual,class,probability", *rows]))
    return ontology(folder / "pizza.ofn", axioms), table


class Horn:
    """A knowledge base, stated both as DISPONTE axioms and as a ProbLog program."""

    def __init__(self, axioms, rules, classes):
        self.axioms, self.program = axioms, [*rules, *(f"query({name}(_))." for name in classes)]
        self.classes = classes
        self._chance = random.Random(0)

    def fact(self, name, *individuals, certain=False):
        probability = self._chance.randrange(5, 96) / 100
        kind = "ClassAssertion" if len(individuals) == 1 else "ObjectPropertyAssertion"
        annotation = "" if certain else f'Annotation({DISPONTE} "{probability}")'
        self.axioms.append(f"{kind}({annotation} :{name} :{' :'.join(individuals)})")
        self.program.append(f"{'' if certain else f'{probability}::'}{name}({','.join(individuals)}).")


def taxonomy():
    """200 individuals, each perhaps in five of the 27 leaves of a ternary taxonomy."""
    below = [(number, (number - 1) // 3) for number in range(1, 40)]
    horn = Horn(
        [f"SubClassOf(:c{sub} :c{sup})" for sub, sup in below],
        [f"c{sup}(X) :- c{sub}(X)." for sub, sup in below] + [f"c{leaf}(_) :- fail." for leaf in range(13, 40)],
        [f"c{number}" for number in range(13)],
    )
    chance = random.Random(0)
    for individual in range(200):
        for leaf in chance.sample(range(13, 40), 5):
            horn.fact(f"c{leaf}", f"i{individual}")
    return horn


def pedigree(generations, width):
    """Each person has two of the three nearest of the generation before as parents. Every fact is uncertain."""
    horn = Horn(
        [
            "SubClassOf(:mutated :carrier)",
            "SubClassOf(ObjectSomeValuesFrom(:parent :carrier) :carrier)",
            "SubClassOf(ObjectIntersectionOf(:carrier :exposed) :affected)",
        ],
        [
            "carrier(X) :- mutated(X).",
            "carrier(X) :- parent(X,Y), carrier(Y).",
            "affected(X) :- carrier(X), exposed(X).",
        ],
        ["carrier", "affected"],
    )
    chance = random.Random(0)
    for generation, place in product(range(generations), range(width)):
        person = f"p{generation}x{place}"
        horn.fact("mutated", person)
        horn.fact("exposed", person)
        near = range(max(place - 1, 0), min(place + 2, width))
        for parent in chance.sample(near, 2) if generation else ():
            horn.fact("parent", person, f"p{generation - 1}x{parent}")
    return horn


def network(rows, columns):
    """Who reaches the far corner of a grid of uncertain edges, under a transitive role."""
    horn = Horn(
        [
            "SubObjectPropertyOf(:edge :path)",
            "TransitiveObjectProperty(:path)",
            "SubClassOf(ObjectSomeValuesFrom(:path :goal) :reaches)",
        ],
        ["path(X,Y) :- edge(X,Y).", "path(X,Y) :- edge(X,Z), path(Z,Y).", "reaches(X) :- goal(Y), path(X,Y)."],
        ["reaches"],
    )
    horn.fact("goal", f"n{rows - 1}x{columns - 1}", certain=True)
    for row in range(rows):
        for column in range(columns):
            for below, right in ((row + 1, column), (row, column + 1)):
                if below < rows and right < columns:
                    horn.fact("edge", f"n{row}x{column}", f"n{below}x{right}")
    return horn
