"""Seeded random cases. The vocabulary is tiny, so that constructs meet, and every case is in OWL 2 DL."""

import random
from itertools import pairwise

from baobab_owl.owl import model as m

from reference.cases import MASS, NAMESPACE, Case, Line
from reference.worlds import assumed

LOGICS = {
    "alc": "",
    "sh": "SH",
    "shi": "SHI",
    "alcq": "HQ",
    "alciq": "IQ",
    "shiq": "SHIQ",
    "sri": "SHRI",
    "sriq": "SHRIQ",
    "shoi": "SHOI",
    "shoq": "SHOQ",
    "sroiq": "SHROIQU",
    "data": "HD",
    "keys": "HOQDK",
    "everything": "SHROIQUDK",
    "closed-role": "SHRIQc",
    "closed-domain": "SHROIQUKd",
}
"""The usual letters, and U for the top property, K for keys, c for closed roles and d for the closed domain."""


def generate(seed, judge=None, logic=None, style="dense"):
    """The logics take turns unless one is named. With a judge, few cases are inconsistent outright."""
    logic = logic or list(LOGICS)[seed % len(LOGICS)]
    case = STYLES[style](random.Random(f"{logic} {seed}"), LOGICS[logic]).case()
    return on_the_edge(case, judge) if judge and seed % 11 else case


def on_the_edge(case, judge):
    """Drop the axioms that make a case inconsistent, but keep the last of them as an uncertain one."""

    def consistent(lines):
        return judge.consistent([line.content for line in lines] + assumptions)

    certain, assumptions = case.of("certain", "given"), assumed(case)
    if consistent(certain):
        return case
    kept, culprits = [], []
    for line in certain:
        (kept if consistent([*kept, line]) else culprits).append(line)
    edge = Line("uncertain", culprits[-1].content, 0.5)
    lines = [line for line in case.lines if line not in culprits and line != edge]
    return Case((*kept, edge, *(line for line in lines if line not in kept)))


def _named(kind, names):
    return [kind(NAMESPACE + name) for name in names]


def _literal(text, datatype):
    return m.Literal(str(text), m.XSD + datatype)


def _facet(name, literal):
    return m.FacetRestriction(m.XSD + name, literal)


class Generator:
    def __init__(self, rng, features):
        self.rng, self.features = rng, features
        self.tiny = rng.random() < 0.12
        self.classes = _named(m.Class, "AB" if self.tiny else "ABCD"[: rng.choice([2, 3, 3, 4])])
        self.individuals = _named(m.NamedIndividual, "abcd"[: rng.choice([1, 2] if self.tiny else [1, 2, 2, 3, 3, 4])])
        self.roles = _named(m.ObjectProperty, "rst"[: 1 if self.tiny else rng.choice([1, 2, 2, 2, 3])])
        # Only the last roles may be transitive or the sup of a chain. Their order is the regular one.
        composite = rng.randint(0 if "Q" in features else 1, max(1, len(self.roles) - 1)) if "S" in features else 0
        self.simple, self.composite = (
            self.roles[: len(self.roles) - composite],
            self.roles[len(self.roles) - composite :],
        )
        self.data_properties = _named(m.DataProperty, "pq"[: rng.choice([1, 2])])
        self.defined = []
        self.taste = {}

    def choose(self, *options):
        """Call one of some (weight, function) pairs. Each case favours its own few, which brings out rare mixes."""
        weights = [w * self.taste.setdefault(f.__code__, self.rng.choice([0.2, 1, 1, 3])) for w, f in options]
        return self.rng.choices(options, weights)[0][1]()

    def has(self, letters):
        return all(letter in self.features for letter in letters)

    def chance(self, probability):
        return self.rng.random() < probability

    def several(self, draw, most=3):
        """Two or more different things. Fewer mean that there are no two."""
        found = tuple(dict.fromkeys(draw() for _ in range(12)))
        return found[: most if self.chance(0.25) else 2]

    def individual(self):
        return self.rng.choice(self.individuals)

    def role(self, among=None):
        role = self.rng.choice(among or self.roles)
        return m.ObjectInverseOf(role) if self.has("I") and self.chance(0.35) else role

    def quantified_role(self):
        if self.has("U") and self.chance(0.08):
            return m.BOTTOM_OBJECT_PROPERTY if self.chance(0.1) else m.TOP_OBJECT_PROPERTY
        return self.role()

    def data_property(self):
        return self.rng.choice(self.data_properties)

    def literal(self):
        return self.choose(
            (8, lambda: _literal(self.rng.randint(0, 3), self.rng.choice(["integer", "integer", "int"]))),
            (1, lambda: _literal(self.rng.choice(["1.0", "1.5"]), "decimal")),
            (1, lambda: _literal(self.rng.choice(["true", "false"]), "boolean")),
            (1, lambda: _literal(self.rng.choice(["x", "xy"]), "string")),
            (0.3, lambda: _literal("1.0", "double")),
        )

    def data_range(self, depth=1):
        def bound(*names):
            return _facet(self.rng.choice(names), _literal(self.rng.randint(0, 3), "integer"))

        def restricted(*facets):
            return m.DatatypeRestriction(m.Datatype(m.XSD + self.rng.choice(["integer"] * 4 + ["decimal"])), facets)

        names = ["integer", "integer", "boolean", "boolean", "string", "decimal", "positiveInteger", "double"]
        return self.choose(
            (2, lambda: m.Datatype(m.XSD + self.rng.choice(names))),
            (1, lambda: m.RDFS_LITERAL),
            (2 * len(self.defined), lambda: self.defined[0]),
            (2, lambda: restricted(bound("minInclusive", "minExclusive", "maxInclusive", "maxExclusive"))),
            (3, lambda: restricted(bound("minInclusive"), _facet("maxInclusive", _literal(3, "integer")))),
            (2, lambda: m.DataOneOf(self.several(self.literal))),
            (depth, lambda: m.DataComplementOf(self.data_range(0))),
            (depth / 2, lambda: self.joined(m.DataUnionOf, lambda: self.data_range(0))),
            (depth / 2, lambda: self.joined(m.DataIntersectionOf, lambda: self.data_range(0))),
        )

    def joined(self, kind, draw):
        operands = self.several(draw)
        return kind(operands) if len(operands) > 1 else operands[0]

    def atomic(self):
        return self.choose(
            (7, lambda: self.rng.choice(self.classes)),
            (3, lambda: m.ObjectComplementOf(self.rng.choice(self.classes))),
            (0.7, lambda: m.THING),
            (0.1, lambda: m.NOTHING),
            (1.5 * self.has("O"), lambda: m.ObjectOneOf((self.individual(),))),
            (0.7 * self.has("O"), lambda: m.ObjectOneOf(self.several(self.individual))),
            (0.6 * self.has("R") * bool(self.simple), lambda: m.ObjectHasSelf(self.role(self.simple))),
        )

    def expression(self, depth=2):
        def inner():
            return self.expression(depth - 1) if depth > 1 and self.chance(0.4) else self.atomic()

        def counted(kind, *numbers):
            return kind(self.rng.choice(numbers), self.role(self.simple), m.THING if self.chance(0.35) else inner())

        def data_counted():
            kind = self.rng.choice([m.DataMinCardinality, m.DataMaxCardinality, m.DataExactCardinality])
            filler = m.RDFS_LITERAL if self.chance(0.4) else self.data_range()
            return kind(self.rng.choice([1, 1, 2, 2, 3]), self.data_property(), filler)

        counting, data = self.has("Q") and bool(self.simple), self.has("D")
        return self.choose(
            (2, self.atomic),
            (1.5, lambda: self.joined(m.ObjectIntersectionOf, inner)),
            (1.5, lambda: self.joined(m.ObjectUnionOf, inner)),
            (0.5, lambda: m.ObjectComplementOf(inner())),
            (4, lambda: m.ObjectSomeValuesFrom(self.quantified_role(), inner())),
            (4, lambda: m.ObjectAllValuesFrom(self.quantified_role(), inner())),
            (1.5 * self.has("O"), lambda: m.ObjectHasValue(self.role(), self.individual())),
            (2 * counting, lambda: counted(m.ObjectMinCardinality, 1, 2, 2, 2, 3)),
            (3 * counting, lambda: counted(m.ObjectMaxCardinality, 0, 1, 1, 1, 1, 2, 2)),
            (0.7 * counting, lambda: counted(m.ObjectExactCardinality, 1, 1, 2)),
            (3 * data, lambda: m.DataSomeValuesFrom(self.data_property(), self.data_range())),
            (3 * data, lambda: m.DataAllValuesFrom(self.data_property(), self.data_range())),
            (2 * data, lambda: m.DataHasValue(self.data_property(), self.literal())),
            (3 * data, data_counted),
        )

    def class_axiom(self):
        def named():
            return self.rng.choice(self.classes)

        return self.choose(
            (6, lambda: m.SubClassOf(named(), self.expression())),
            (2, lambda: m.SubClassOf(self.expression(), self.atomic())),
            (1.5, lambda: m.SubClassOf(self.expression(1), self.expression())),
            (1, lambda: m.SubClassOf(m.THING, self.expression())),
            (2.5, lambda: m.EquivalentClasses((named(), self.expression()))),
            (1, lambda: m.DisjointClasses(self.several(lambda: named() if self.chance(0.7) else self.expression(1)))),
            (0.3, lambda: m.DisjointUnion(named(), self.several(lambda: self.expression(1)))),
            (0.5, lambda: m.ObjectPropertyDomain(self.role(), self.expression(1))),
            (0.7, lambda: m.ObjectPropertyRange(self.role(), self.expression(1))),
        )

    def chain(self):
        sup = self.rng.choice(self.composite)
        lower = self.roles[: self.roles.index(sup)]
        if not lower:
            return m.SubObjectPropertyOf(m.ObjectPropertyChain((sup, sup)), sup)
        links = [self.role(lower) for _ in range(self.rng.choice([2, 2, 2, 3]))]
        if self.chance(0.5):
            links[self.rng.choice([0, -1])] = sup
        return m.SubObjectPropertyOf(m.ObjectPropertyChain(tuple(links)), sup)

    def inclusion(self):
        sub = self.rng.choice(self.roles)
        sups = self.roles if sub in self.simple else self.roles[self.roles.index(sub) :]
        return m.SubObjectPropertyOf(sub, self.role([sup for sup in sups if sup != sub] or sups))

    def key(self):
        objects = (self.role(self.simple),) if self.simple and self.chance(0.6) else ()
        data = (self.data_property(),) if self.has("D") and (not objects or self.chance(0.3)) else ()
        return m.HasKey(m.THING if self.chance(0.4) else self.atomic(), objects, data)

    def property_axiom(self):
        def simple():
            return self.role(self.simple)

        def peer():
            return self.role(self.simple if self.has("R") else peers)

        peers = self.rng.choice([roles for roles in (self.simple, self.composite) if roles])
        any_simple, data = bool(self.simple), self.has("D")
        paired = any_simple or not self.has("R")
        return self.choose(
            (0.3, lambda: m.ObjectPropertyRange(self.role(), self.atomic())),
            (3 * self.has("H"), self.inclusion),
            (0.4 * self.has("H") * paired, lambda: m.EquivalentObjectProperties(self.several(peer))),
            (3 * bool(self.composite), lambda: m.TransitiveObjectProperty(self.role(self.composite))),
            (4 * self.has("R") * bool(self.composite), self.chain),
            (1 * self.has("HI") * paired, lambda: m.InverseObjectProperties(peer(), peer())),
            (1 * self.has("HI"), lambda: m.SymmetricObjectProperty(self.role())),
            (2 * self.has("Q") * any_simple, lambda: m.FunctionalObjectProperty(simple())),
            (1.5 * self.has("QI") * any_simple, lambda: m.InverseFunctionalObjectProperty(simple())),
            (1 * self.has("R"), lambda: m.ReflexiveObjectProperty(self.role())),
            (1 * self.has("R") * any_simple, lambda: m.IrreflexiveObjectProperty(simple())),
            (1 * self.has("R") * any_simple, lambda: m.AsymmetricObjectProperty(simple())),
            (1.5 * self.has("R") * any_simple, lambda: m.DisjointObjectProperties(self.several(simple))),
            (3 * data, lambda: m.FunctionalDataProperty(self.data_property())),
            (2 * data, lambda: m.DataPropertyRange(self.data_property(), self.data_range())),
            (1 * data, lambda: m.DataPropertyDomain(self.data_property(), self.expression(1))),
            (2 * data, lambda: m.SubDataPropertyOf(self.data_property(), self.data_property())),
            (0.4 * data, lambda: m.EquivalentDataProperties(self.several(self.data_property))),
            (1.5 * data, lambda: m.DisjointDataProperties(self.several(self.data_property))),
            (6 * self.has("K"), self.key),
        )

    def assertion(self):
        one, data = self.individual, self.has("D")
        return self.choose(
            (3, lambda: m.ClassAssertion(self.rng.choice(self.classes), one())),
            (3, lambda: m.ClassAssertion(self.expression(), one())),
            (5, lambda: m.ObjectPropertyAssertion(self.role(), one(), one())),
            (0.8, lambda: m.NegativeObjectPropertyAssertion(self.role(), one(), one())),
            (0.4, lambda: m.SameIndividual(self.several(one))),
            (1.2, lambda: m.DifferentIndividuals(self.several(one))),
            (0.5 * self.has("c"), lambda: m.ClassAssertion(m.ObjectHasValue(self.role(), one()), one())),
            (5 * data, lambda: m.DataPropertyAssertion(self.data_property(), one(), self.literal())),
            (1 * data, lambda: m.NegativeDataPropertyAssertion(self.data_property(), one(), self.literal())),
        )

    def axiom(self, draw=None):
        while True:
            axiom = (draw or self.rng.choice([self.class_axiom, self.property_axiom, self.assertion]))()
            if well_formed(axiom):
                return axiom

    def atom(self):
        if self.chance(0.35):
            return m.ObjectPropertyAssertion(self.rng.choice(self.roles), self.individual(), self.individual())
        return m.ClassAssertion(self.rng.choice(self.classes), self.individual())

    def certain(self):
        axioms = []
        if self.has("D") and self.chance(0.15):
            axioms.append(m.DatatypeDefinition(m.Datatype(NAMESPACE + "dt"), self.data_range()))
            self.defined.append(axioms[0].datatype)
        most_property_axioms = 3 if self.features else 0
        for draw, least, most in (
            (self.class_axiom, 1, 10 if self.chance(0.3) else 5),
            (self.property_axiom, min(1, most_property_axioms), most_property_axioms),
            (self.assertion, 0, len(self.individuals) + 2),
        ):
            axioms += [self.axiom(draw) for _ in range(self.rng.randint(least, most))]
        if not self.has("c") and self.chance(0.1):
            someone = m.AnonymousIndividual("x")
            axioms.append(m.ObjectPropertyAssertion(self.role(), self.individual(), someone))
            axioms.append(m.ClassAssertion(self.expression(1), someone))
        return list(dict.fromkeys(axioms))

    def facts(self):
        def probability():
            return self.rng.choice([0.0, 1.0]) if self.chance(0.02) else self.rng.randint(1, 19) / 20

        family = []
        if self.chance(0.15):
            members = self.rng.sample(self.classes, min(len(self.classes), self.rng.choice([2, 3])))
            for individual in self.rng.sample(self.individuals, min(len(self.individuals), self.rng.choice([1, 1, 2]))):
                shares = self.rng.sample([0.3, 0.7] if len(members) == 2 else [0.2, 0.3, 0.5], len(members))
                family += [
                    Line("family", m.ClassAssertion(c, individual), p) for c, p in zip(members, shares, strict=True)
                ]
        in_family = {line.content.expression for line in family}
        atoms = dict.fromkeys(self.atom() for _ in range(self.rng.choice([0, 1] if family else [0, 1, 2, 2, 3, 3, 4])))
        scored = [atom for atom in atoms if getattr(atom, "expression", None) not in in_family]
        uncertain = dict.fromkeys(self.axiom() for _ in range(self.rng.choice([0, 0, 0, 1, 2]) * (len(scored) < 4)))
        scores = [Line("score", atom, probability()) for atom in scored]
        return family + scores + [Line("uncertain", axiom, probability()) for axiom in uncertain]

    def assumptions(self):
        options = ["unique-names"] if self.chance(0.4 if self.has("c") else 0.15) else []
        if self.has("d"):
            options.append("closed-domain")
        if self.has("c") or (self.has("d") and self.chance(0.15)):
            options.append("closed :" + self.rng.choice(self.roles).iri.removeprefix(NAMESPACE))
        return [Line("assume", option) for option in options]

    def questions(self):
        asked = self.rng.sample(self.individuals, min(len(self.individuals), 2))
        rows = [m.ClassAssertion(named, individual) for individual in asked for named in self.classes]
        rows += [m.ClassAssertion(self.expression(), self.individual()) for _ in range(self.rng.choice([0, 1, 3]))]
        axioms = [self.axiom() for _ in range(self.rng.choice([0, 1, 2]))]
        counts = ["scored", self.rng.choice(["classes", "all"])] if self.tiny else ["scored"]
        return [
            *(Line("ask", row) for row in rows),
            *(Line("axiom", axiom) for axiom in axioms if not getattr(axiom, "data_properties", ())),
            *(Line("models", atoms) for atoms in counts),
            MASS,
        ]

    def case(self):
        certain = self.certain()
        facts = [line for line in self.facts() if line.kind != "uncertain" or line.content not in certain]
        given = [Line("given", self.axiom(self.assertion))] if self.chance(0.15) else []
        assumptions = self.assumptions()
        if any(isinstance(node, m.AnonymousIndividual) for axiom in certain for node in m.walk(axiom)):
            assumptions = [line for line in assumptions if not line.content.startswith("closed :")]  # not for HermiT
        lines = [*(Line("certain", axiom) for axiom in certain), *given, *facts, *assumptions, *self.questions()]
        return Case(tuple(dict.fromkeys(lines)))


class Deep(Generator):
    """Many simple restrictions and few facts, so that contradictions arise among unnamed individuals."""

    def __init__(self, rng, features):
        super().__init__(rng, features)
        self.tiny, self.individuals = False, self.individuals[:3]
        self.classes = _named(m.Class, "ABCDEF"[: rng.randint(4, 6)])

    def class_axiom(self):
        sub = self.rng.choice(self.classes)

        def named():
            return self.rng.choice([other for other in self.classes if other != sub or self.chance(0.2)])

        def filler():
            return named() if self.chance(0.65) else self.atomic()

        def counted(kind, *numbers):
            return kind(self.rng.choice(numbers), self.role(self.simple), m.THING if self.chance(0.4) else filler())

        counting = self.has("Q") and bool(self.simple)
        sup = self.choose(
            (6, lambda: m.ObjectSomeValuesFrom(self.quantified_role(), filler())),
            (4, lambda: m.ObjectAllValuesFrom(self.quantified_role(), filler())),
            (1, lambda: self.joined(m.ObjectUnionOf, filler)),
            (1, lambda: m.ObjectComplementOf(named())),
            (1, lambda: self.expression(1)),
            (2 * counting, lambda: counted(m.ObjectMinCardinality, 2, 2, 3)),
            (4 * counting, lambda: counted(m.ObjectMaxCardinality, 1, 1, 1, 2, 2)),
            (2 * self.has("O"), lambda: m.ObjectHasValue(self.role(), self.individual())),
        )
        return m.SubClassOf(m.THING if self.chance(0.02) else sub, sup)

    def certain(self):
        axioms = [m.ClassAssertion(self.classes[0], self.individuals[0])]
        axioms += [self.axiom(self.property_axiom) for _ in range(self.rng.randint(1, 4) * bool(self.features))]
        axioms += [self.axiom(self.assertion) for _ in range(self.rng.randint(0, 2))]
        axioms += [self.axiom(self.class_axiom) for _ in range(self.rng.randint(8, 18))]
        return list(dict.fromkeys(axioms))

    def facts(self):
        return [Line("score", self.atom(), 0.25)] if self.chance(0.4) else []


class Wide(Generator):
    """Individuals that are alike or nearly so, in a star, a path or apart, as in a table of scores."""

    def __init__(self, rng, features):
        super().__init__(rng, features)
        self.tiny, self.individuals = False, _named(m.NamedIndividual, "abcdef"[: rng.randint(4, 6)])

    def certain(self):
        axioms = [self.axiom(self.class_axiom) for _ in range(self.rng.randint(2, 5))]
        axioms += [self.axiom(self.property_axiom) for _ in range(self.rng.randint(0, 2) * bool(self.features))]
        axioms += [self.axiom(self.assertion) for _ in range(self.rng.randint(0, 2))]
        everyone, role = self.individuals, self.role()
        star, path = [(everyone[0], other) for other in everyone[1:]], list(pairwise(everyone))
        pairs = self.rng.choice([star, star, path, path[::2], []])
        axioms += [m.ObjectPropertyAssertion(role, *pair) for pair in pairs]
        if self.chance(0.4):
            common = self.expression(1)
            axioms += [m.ClassAssertion(common, individual) for individual in everyone[1:]]
        return list(dict.fromkeys(axioms))

    def facts(self):
        atoms = [m.ClassAssertion(self.classes[0], individual) for individual in self.individuals[-4:]]
        if self.chance(0.25):
            atoms = [m.ObjectPropertyAssertion(self.roles[0], self.individuals[0], atom.individual) for atom in atoms]
        uncertain = [Line("uncertain", self.axiom(self.class_axiom), 0.6)] if self.chance(0.2) else []
        return [Line("score", atom, self.rng.randint(1, 19) / 20) for atom in atoms[len(uncertain) :]] + uncertain


class Apart(Generator):
    """Individuals that no assertion joins, each with classes of its own, which nominals may yet make dependent."""

    def __init__(self, rng, features):
        super().__init__(rng, features.replace("d", "").replace("K", ""))
        self.tiny, self.individuals = False, _named(m.NamedIndividual, "op"[: rng.randint(1, 2)])
        self.strangers = _named(m.NamedIndividual, "abc")

    def certain(self):
        axioms = [self.axiom(self.class_axiom) for _ in range(self.rng.randint(1, 4))]
        axioms += [self.axiom(self.property_axiom) for _ in range(self.rng.randint(0, 2) * bool(self.features))]
        axioms += [self.axiom(self.assertion) for _ in range(self.rng.randint(0, 2) * self.has("O"))]
        axioms += [m.ClassAssertion(self.expression(), one) for one in self.strangers if self.chance(0.6)]
        return list(dict.fromkeys(axioms))

    def facts(self):
        scored = self.rng.sample(self.strangers, self.rng.randint(0, 2))
        return [Line("score", m.ClassAssertion(self.classes[0], one), self.rng.randint(1, 19) / 20) for one in scored]

    def questions(self):
        everyone = self.strangers + self.individuals[: self.has("O")]
        return [*(Line("ask", m.ClassAssertion(named, one)) for one in everyone for named in self.classes), MASS]


class Counting(Generator):
    """Number restrictions that compete for one individual's named and unnamed neighbours, whatever the logic."""

    def __init__(self, rng, features):
        super().__init__(rng, features.replace("S", "") + "HQ")
        self.tiny, self.individuals = False, _named(m.NamedIndividual, "abcde"[: rng.randint(2, 5)])
        self.classes, self.roles = _named(m.Class, "ABCD"), self.roles[:2]
        self.simple = self.roles

    def restriction(self):
        role = self.roles[0] if self.chance(0.7) else self.role()
        filler = m.THING if self.chance(0.25) else self.atomic()
        return self.choose(
            (4, lambda: m.ObjectMinCardinality(self.rng.choice([1, 1, 2, 2, 3]), role, filler)),
            (4, lambda: m.ObjectMaxCardinality(self.rng.choice([1, 1, 2, 2, 3]), role, filler)),
            (1, lambda: m.ObjectAllValuesFrom(role, self.expression(1))),
        )

    def certain(self):
        hub, *others = self.individuals
        axioms = [m.ObjectPropertyAssertion(self.roles[0], hub, other) for other in others if self.chance(0.7)]
        axioms += [m.ClassAssertion(self.restriction(), hub) for _ in range(self.rng.randint(1, 3))]
        axioms += [
            m.SubClassOf(self.rng.choice(self.classes), self.restriction()) for _ in range(self.rng.randint(1, 4))
        ]
        for draw in (self.class_axiom, self.property_axiom, self.assertion):
            axioms += [self.axiom(draw) for _ in range(self.rng.randint(0, 2))]
        return list(dict.fromkeys(axioms))

    def questions(self):
        rows = [self.restriction(), self.restriction(), *self.classes]
        return [*(Line("ask", m.ClassAssertion(row, self.individuals[0])) for row in rows), MASS]


STYLES = {"dense": Generator, "deep": Deep, "wide": Wide, "apart": Apart, "counting": Counting}


def well_formed(axiom):
    if isinstance(axiom, m.HasKey):
        return bool(axiom.object_properties or axiom.data_properties)
    members = getattr(axiom, "operands", None) or getattr(axiom, "individuals", None)
    return members is None or len(members) == len(set(members)) > 1
