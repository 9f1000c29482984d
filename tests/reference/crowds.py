"""Seeded cases of 15 to 200 uncertain facts, shaped like real inputs, so that they meet the engine's rewrites."""

import random
from itertools import pairwise, product

from baobab_owl.owl import model as m

from reference.cases import FACTS, NAMESPACE, Case, Line
from reference.generator import Generator
from reference.worlds import inverse

FEWEST_FACTS, MOST_FACTS = 15, 200
FEATURES = ("SHROI", "HOIQ", "HQ", "SHROIQ", "HOQDK", "SHRIQ", "OI", "SHROIQUDK", "HOQ")


class Crowd(Generator):
    """A few nominals, and many strangers to them: apart, in pairs or around hubs, and scored with blanks."""

    def __init__(self, rng, features):
        super().__init__(rng, features)
        self.tiny, self.classes = False, [m.Class(NAMESPACE + name) for name in "ABCDE"]
        self.individuals = [m.NamedIndividual(NAMESPACE + name) for name in "opq"[: rng.randint(1, 3)]]
        self.strangers = [m.NamedIndividual(f"{NAMESPACE}s{number}") for number in range(rng.randint(5, 10))]

    def pointer(self):
        """Something that leads to the nominals, at once or through an unnamed individual."""
        role, some = self.rng.choice(self.simple or self.roles), m.ObjectOneOf(tuple(self.individuals))
        options = [m.ObjectHasValue(self.role(), self.individual()), m.ObjectSomeValuesFrom(self.role(), some)]
        options += [m.ObjectMinCardinality(2, role, some)] * (role in self.simple and len(self.individuals) > 1)
        pointer = self.rng.choice(options)
        if self.chance(0.3):
            universals = (m.ObjectAllValuesFrom(pointer.property, each) for each in self.classes[:2])
            pointer = m.ObjectIntersectionOf((pointer, m.ObjectUnionOf(tuple(universals))))
        return m.ObjectSomeValuesFrom(self.role(), pointer) if self.chance(0.5) else pointer

    def rule(self):
        x, y = m.Variable(NAMESPACE + "x"), m.Variable(NAMESPACE + "y")
        classes = self.rng.sample(self.classes, 3)
        atoms = [m.RuleAtom("ClassAtom", name, (each,)) for name, each in zip(classes, (x, y, y), strict=True)]
        return m.DLSafeRule(tuple(atoms[:2]), tuple(atoms[2:]))

    def case(self):
        rng, strangers = self.rng, self.strangers
        certain = [self.axiom(self.class_axiom) for _ in range(rng.randint(0, 3))]
        certain += [self.axiom(self.property_axiom) for _ in range(rng.randint(0, 2))]
        certain += [self.axiom(self.assertion) for _ in range(rng.choice([0, 0, 1, 2]))]
        if self.has("O"):
            pointing = m.Class(NAMESPACE + "P") if self.chance(0.7) else rng.choice(self.classes)
            certain += [m.SubClassOf(pointing, self.pointer()) for _ in range(rng.randint(1, 2))]
            certain += [m.ClassAssertion(pointing, one) for one in strangers[: rng.randint(1, 2)]]
        if self.composite and self.simple and self.chance(0.3):
            there, back = self.role(self.simple), self.role(self.simple)
            back = inverse(there) if self.chance(0.5) else back
            certain.append(m.SubObjectPropertyOf(m.ObjectPropertyChain((there, back)), self.composite[-1]))
            universal = m.ObjectAllValuesFrom(self.composite[-1], rng.choice(self.classes))
            certain.append(m.SubClassOf(rng.choice(self.classes), universal))
        certain += [self.rule() for _ in range(self.chance(0.1))]
        if self.chance(0.5):
            common = rng.choice(self.classes) if self.chance(0.7) else self.expression(1)
            certain += [m.ClassAssertion(common, one) for one in strangers[: rng.choice([1, 2, 10])]]
        role, hubs = rng.choice(self.roles), strangers[: rng.choice([1, 2])]
        star = [(hubs[number % len(hubs)], one) for number, one in enumerate(strangers[len(hubs) :])]
        pairs = rng.choice([[], [], star, star[:4], list(zip(strangers[::2], strangers[1::2], strict=False))])
        edges = [m.ObjectPropertyAssertion(role, *pair) for pair in pairs]
        if edges and self.has("Q") and role in self.simple:
            limit = m.ObjectMaxCardinality(rng.randint(1, 2), role, rng.choice(self.classes))
            certain.append(m.SubClassOf(rng.choice(self.classes), limit))
        asserted, scored = rng.choice([(True, False), (False, True), (True, True)])
        certain += edges * asserted
        atoms, columns, filled = edges * scored, rng.sample(self.classes, rng.randint(1, 4)), rng.choice([0.6, 1])
        family = columns[:2] if len(columns) > 2 and self.chance(0.2) else []
        atoms += (
            m.ClassAssertion(name, one) for one in strangers for name in columns[len(family) :] if self.chance(filled)
        )
        atoms += [self.atom() for _ in range(self.chance(0.15) and not family)]
        uncertain = [self.axiom() for _ in range(rng.choice([1, 2]) * self.chance(0.15))]
        uncertain += [m.DifferentIndividuals(tuple(rng.sample(strangers, 3)))] * self.chance(0.1)
        uncertain += [m.ClassAssertion(self.classes[0], one) for one in strangers if self.chance(0.1)]
        of_nominals = [
            m.ObjectOneOf((self.individual(),)),
            m.ObjectUnionOf(tuple(self.classes[:2])),
            self.expression(),
        ]
        asked = [m.ClassAssertion(each, self.individual()) for each in of_nominals * self.has("O")]
        asked += (m.ClassAssertion(each, rng.choice(strangers[:3])) for each in (self.atomic(), self.expression()))
        lines = [
            *(Line("certain", axiom) for axiom in certain),
            *(Line("score", atom, 0.5) for atom in atoms),
            *(Line("family", m.ClassAssertion(name, one), 0.5) for one in strangers for name in family),
            *(Line("uncertain", axiom, 0.5) for axiom in uncertain),
            *[Line("assume", "unique-names")] * self.chance(0.15),
            *(Line("ask", atom) for atom in asked),
        ]
        return Case(tuple(dict.fromkeys(lines)))


def crowd(seed):
    return Crowd(random.Random(f"crowd {seed}"), FEATURES[seed % len(FEATURES)]).case()


class Enumerated(Crowd):
    """A table in which some rows may be nominals, of which more or less is known, while the others point at them."""

    def __init__(self, rng, features, rows=None):
        super().__init__(rng, features)
        self.strangers = self.strangers[:rows]

    def case(self):
        rng, strangers, nominals = self.rng, self.strangers, self.individuals
        enumerated, *rest = rng.sample(self.classes, 4)
        listed = m.ObjectOneOf(tuple(nominals))
        certain = [rng.choice([m.SubClassOf(enumerated, listed), m.EquivalentClasses((enumerated, listed))])]
        certain += [m.DifferentIndividuals(tuple(nominals))] * (len(nominals) > 1 and self.chance(0.7))
        certain += [m.SubClassOf(rng.choice(rest), self.pointer())] * self.chance(0.5)
        certain += [self.axiom(self.class_axiom) for _ in range(rng.choice([0, 0, 1]))]
        certain += [self.axiom(self.property_axiom) for _ in range(self.chance(0.2))]
        certain += [m.DisjointClasses((enumerated, name)) for name in rest if self.chance(0.3)]
        known = rng.choice([0, 0.8, 1])
        for name, one in product([enumerated, *rest], nominals):
            told = name if name is enumerated or self.chance(0.3) else m.ObjectComplementOf(name)
            certain += [m.ClassAssertion(told, one)] * self.chance(known)
        certain += [m.ClassAssertion(self.expression(1), one) for one in strangers if self.chance(0.1)]
        listing = strangers[: rng.choice([0, 1, 1, 2, 10, 10])]
        atoms = [m.ClassAssertion(enumerated, one) for one in listing]
        atoms += (m.ClassAssertion(name, one) for one in strangers for name in rng.sample(rest, rng.randint(1, 2)))
        atoms += [m.ClassAssertion(rest[0], nominals[0])] * self.chance(0.15)
        expressions = enumerated, *rest, self.pointer(), self.expression(), m.ObjectOneOf((nominals[0],))
        asked = (m.ClassAssertion(each, rng.choice([*strangers, nominals[-1]])) for each in expressions)
        lines = [
            *(Line("certain", axiom) for axiom in certain),
            *(Line("uncertain" if self.chance(0.1) else "score", atom, rng.randint(1, 9) / 10) for atom in atoms),
            *(Line("ask", atom) for atom in asked),
        ]
        return Case(tuple(dict.fromkeys(lines)))


def _named(kind, stem, count):
    return [kind(f"{NAMESPACE}{stem}{number}") for number in range(count)]


class Shaped(Crowd):
    """A subclass gives the bulk of a case. To that come random axioms, nominals, a key, labels and assumptions."""

    blanks, labelled = 0.3, 0.2
    """How often a table has blanks, and how often labels."""

    def size(self, least, most):
        """Mostly near the least."""
        return round(least * (most / least) ** self.rng.random() ** 3)

    def name(self):
        return self.rng.choice(self.classes)

    def scored(self, people, columns):
        """A table, perhaps with blanks, a family, and uncertain assertions in place of some scores."""
        rng, filled = self.rng, 0.65 if self.chance(self.blanks) else 1
        family = columns[: rng.randint(2, 3)] if len(columns) > 2 and self.chance(0.2) else []
        kinds = {name: "uncertain" if self.chance(0.1) else "score" for name in columns}
        kinds |= dict.fromkeys(family, "family")
        return [
            Line(kind, m.ClassAssertion(name, one), 0.5)
            for one in people
            for name, kind in kinds.items()
            if kind == "family" or self.chance(filled)
        ]

    def linked(self, role, pairs):
        kind = self.rng.choice(["certain", "certain", "score", "score", "uncertain"])
        edges = (m.ObjectPropertyAssertion(role, *pair) for pair in pairs)
        return [Line(kind, edge, None if kind == "certain" else 0.5) for edge in edges]

    def keyed(self):
        """Some individuals share a value of the key, for certain or perhaps."""
        key, data = m.DataProperty(NAMESPACE + "key"), self.chance(0.6)
        role = m.ObjectProperty(NAMESPACE + "owner")
        keyed = m.THING if self.chance(0.4) else self.name()
        yield Line("certain", m.HasKey(keyed, () if data else (role,), (key,) if data else ()))
        people = self.rng.sample([*self.strangers, *self.individuals], min(4, len(self.strangers) + 1))
        for one in people:
            if data:
                value = m.DataPropertyAssertion(key, one, m.Literal(str(self.rng.randrange(3)), m.XSD + "integer"))
            else:
                value = m.ObjectPropertyAssertion(role, one, self.individual())
            yield Line("uncertain", value, 0.5) if self.chance(0.25) else Line("certain", value)

    def labels(self, lines):
        people = {}
        for line in self.rng.sample(lines, len(lines)):
            if line.kind == "score" and isinstance(line.content, m.ClassAssertion):
                people[line.content.individual] = line.content
        return [atom if self.chance(0.5) else m.negation(atom) for atom in people.values() if self.chance(0.8)]

    def case(self):
        rng, lines = self.rng, self.bulk()
        axioms = [self.axiom(self.class_axiom) for _ in range(rng.choice([0, 1, 1, 2]))]
        axioms += [self.axiom(self.property_axiom) for _ in range(rng.choice([0, 0, 1]))]
        axioms += [m.SubClassOf(self.name(), self.pointer()) for _ in range(self.has("O") and self.chance(0.4))]
        axioms += [self.axiom(self.assertion) for _ in range(self.chance(0.2))]
        doubted = self.chance(0.25)
        lines += (
            Line("uncertain", axiom, 0.5) if doubted and self.chance(0.5) else Line("certain", axiom)
            for axiom in axioms
        )
        lines += [Line("certain", label) for label in self.labels(lines) * self.chance(self.labelled)]
        lines += self.keyed() if self.chance(0.12) else ()
        lines += [Line("assume", "unique-names")] * self.chance(0.15)
        lines += [Line("assume", "closed :r")] * self.chance(0.05)
        people = [self.strangers[0], rng.choice(self.strangers), rng.choice([*self.strangers, *self.individuals])]
        asked = map(m.ClassAssertion, (self.name(), self.atomic(), self.expression()), rng.sample(people, 3))
        return Case(tuple(dict.fromkeys([*lines, *(Line("ask", atom) for atom in asked)])))


class Table(Shaped):
    """Unconnected individuals under a few rules."""

    blanks, labelled = 0.8, 0.3

    def bulk(self):
        columns = self.rng.sample(self.classes, self.rng.randint(3, 5))
        self.classes += _named(m.Class, "F", self.rng.randint(0, 3))
        self.strangers = _named(m.NamedIndividual, "s", self.size(6, 40))
        axioms = [m.SubClassOf(*self.rng.sample(self.classes, 2)) for _ in range(2)]
        axioms.append(m.DisjointClasses(tuple(self.rng.sample(self.classes, 2))))
        axioms.append(m.EquivalentClasses((self.classes[-1], self.expression(1))))
        return [*(Line("certain", axiom) for axiom in axioms), *self.scored(self.strangers, columns)]


class Hub(Shaped):
    """Fillers under a count, most of them alike."""

    labelled = 0.05

    def __init__(self, rng, features):
        super().__init__(rng, features + "Q")
        self.simple, self.composite = self.roles[: max(1, len(self.simple))], self.roles[max(1, len(self.simple)) :]

    def bulk(self):
        rng, role = self.rng, self.roles[0]
        columns = rng.sample(self.classes[:4], rng.choice([1, 1, 2]))
        hub, *fillers = self.strangers = _named(m.NamedIndividual, "s", 1 + self.size(4, 20))
        count = rng.choice([m.ObjectMinCardinality, m.ObjectMaxCardinality, m.ObjectExactCardinality])
        limit = count(rng.choice([1, 2, 2, 3]), role, rng.choice([m.THING, self.name(), *columns, *columns]))
        axioms = [rng.choice([m.EquivalentClasses((self.classes[4], limit)), m.SubClassOf(self.classes[4], limit)])]
        axioms += [m.ClassAssertion(self.classes[4], hub)] * self.chance(0.4)
        axioms += [m.DifferentIndividuals(tuple(fillers[: rng.randint(2, 3)]))] * self.chance(0.15)
        axioms += [m.ClassAssertion(self.atomic(), fillers[-1])] * self.chance(0.2)
        filled, told = rng.choice([(1, 0), (1, 0), (0.7, 0), (0.7, 0.3)])
        axioms += (m.ClassAssertion(rng.choice(self.classes[:3]), one) for one in fillers if self.chance(told))
        axioms += [m.ObjectPropertyAssertion(role, hub, one) for one in fillers[:3]] * self.chance(0.1)
        atoms = [m.ClassAssertion(name, one) for one in fillers for name in columns if self.chance(filled)]
        atoms += [m.ClassAssertion(self.name(), hub)] * self.chance(0.5)
        atoms += (m.ClassAssertion(name, hub) for name in _named(m.Class, "F", FEWEST_FACTS - len(atoms)))
        return [
            *(Line("certain", axiom) for axiom in axioms),
            *self.linked(role, [(hub, one) for one in fillers]),
            *(Line("score", atom, 0.5) for atom in atoms),
        ]


class Hierarchy(Shaped):
    """Many classes, with second parents, definitions and one disjointness axiom, for a few individuals."""

    def bulk(self):
        rng, self.strangers = self.rng, _named(m.NamedIndividual, "s", self.rng.choice([1, 1, 1, 2, 6]))
        self.classes = names = _named(m.Class, "C", max(8, self.size(18, 90) // len(self.strangers)))
        apart = rng.choice([2, 2, 3, 3, 5, 8, 34])
        names += _named(m.Class, "D", apart)
        axioms = [m.DisjointClasses(tuple(names[-apart:]))]
        for number, name in enumerate(names[1:], 1):
            above = names[: min(number, len(names) - apart)]
            axioms += (m.SubClassOf(name, rng.choice(above)) for _ in range(rng.choice([0, 1, 1, 1, 2])))
        for _ in range(rng.randint(0, 3)):
            sub, sup, filler, other = rng.sample(names, 4)
            some = m.ObjectSomeValuesFrom(rng.choice(self.roles), filler)
            axioms += m.SubClassOf(sub, some), m.EquivalentClasses((sup, m.ObjectIntersectionOf((other, some))))
        doubted = rng.choice([0, 0, 0.1]) * (len(self.strangers) == 1)
        return [
            *(Line("uncertain", each, 0.5) if self.chance(doubted) else Line("certain", each) for each in axioms),
            *self.scored(self.strangers, rng.sample(names, round(len(names) * rng.choice([0.6, 0.9])))),
        ]


class Network(Shaped):
    """Classes that spread along a path, a tree or a ladder."""

    def bulk(self):
        rng, role, (first, second, third, *_) = self.rng, self.rng.choice(self.roles), self.classes
        self.strangers = people = _named(m.NamedIndividual, "s", self.size(9, 100 if role in self.simple else 12))
        tree = [(people[number // 2], one) for number, one in enumerate(people[1:])]
        ladder = [*zip(people, people[2:], strict=False), *zip(people[:6:2], people[1::2], strict=False)]
        axioms = [
            m.SubClassOf(first, m.ObjectAllValuesFrom(self.role([role]), rng.choice([first, second, second]))),
            m.EquivalentClasses((third, m.ObjectSomeValuesFrom(self.role([role]), rng.choice([first, second])))),
        ]
        self.classes = self.classes[:4]
        return [
            *(Line("certain", axiom) for axiom in axioms),
            *self.linked(role, rng.choice([list(pairwise(people)), tree, ladder])),
            *self.scored(people, rng.sample(self.classes, 2 if len(people) < 20 else 1)),
        ]


class Pointing(Shaped):
    """Individuals that share nothing but nominals, with one or two axioms by which those may carry something across."""

    def __init__(self, rng, features):
        super().__init__(rng, "SHROIQ")
        self.individuals = [m.NamedIndividual(NAMESPACE + name) for name in "op"]
        self.roles = self.simple = [m.ObjectProperty(NAMESPACE + name) for name in "rs"[: rng.choice([1, 1, 2])]]
        self.composite = []

    def restriction(self):
        role, filler = self.rng.choice(self.roles), self.rng.choice([self.atomic(), self.name(), self.name()])
        role = self.rng.choice([role, inverse(role)])
        return self.choose(
            (3, lambda: m.ObjectAllValuesFrom(role, filler)),
            (2, lambda: m.ObjectSomeValuesFrom(role, filler)),
            (1, lambda: m.ObjectMaxCardinality(1, role, self.rng.choice([m.THING, filler]))),
            (1, lambda: m.ObjectMinCardinality(2, role, self.rng.choice([m.THING, filler]))),
            (1, lambda: m.ObjectUnionOf((self.name(), m.ObjectAllValuesFrom(role, filler)))),
        )

    def carrier(self):
        role, joined = self.role(), m.ObjectProperty(NAMESPACE + "t")
        chain = m.SubObjectPropertyOf(
            m.ObjectPropertyChain((role, self.rng.choice([inverse(role), self.role()]))), joined
        )
        return self.choose(
            (4, lambda: [m.SubClassOf(self.name(), self.restriction())]),
            (2, lambda: [m.EquivalentClasses((self.name(), self.restriction()))]),
            (2, lambda: [m.ClassAssertion(self.restriction(), self.individual())]),
            (1, lambda: [chain, m.SubClassOf(self.name(), m.ObjectAllValuesFrom(joined, self.atomic()))]),
            (1, lambda: [self.axiom(self.property_axiom)]),
            (1, lambda: [self.axiom(self.assertion)]),
        )

    def case(self):
        rng, columns = self.rng, self.classes[:3]
        pointers = [m.ObjectHasValue(self.roles[0], each) for each in self.individuals] + [self.pointer()]
        axioms = [m.SubClassOf(rng.choice(columns[:2]), each) for each in pointers[: rng.choice([1, 2, 2, 2, 3])]]
        axioms += (axiom for _ in range(rng.randint(1, 2)) for axiom in self.carrier())
        of_nominals = (self.restriction(), self.atomic(), m.ObjectOneOf((self.individual(),)))
        asked = [m.ClassAssertion(each, self.individual()) for each in of_nominals]
        asked += (m.ClassAssertion(each, self.strangers[0]) for each in (self.restriction(), self.name()))
        lines = [*(Line("certain", axiom) for axiom in axioms), *self.scored(self.strangers, columns)]
        return Case(tuple(dict.fromkeys([*lines, *(Line("ask", atom) for atom in asked)])))


SHAPES = (Crowd, Table, Hub, Hierarchy, Network, Pointing)


def large_case(seed):
    """The shapes take turns."""
    rng, shape = random.Random(f"large {seed}"), SHAPES[seed % len(SHAPES)]
    while True:
        case = shape(rng, rng.choice(FEATURES)).case()
        if FEWEST_FACTS <= len(case.of(*FACTS)) <= MOST_FACTS:
            return case
