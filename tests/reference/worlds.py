"""The definition of the numbers, followed to the letter: enumerate the worlds and ask a judge about each.

Nothing here uses Baobab's reasoner. A judge is anything with `consistent(axioms)`.
"""

from itertools import combinations, count, groupby, permutations, product

from baobab_owl.owl import model as m

from reference.cases import MASS, Case

_FRESH = "urn:fresh#"


def answered(case, judge):
    """The case with the expected answer to each of its questions."""
    certain = case.axioms("certain", "given") + assumed(case)
    permitted = list(worlds(certain, choices(case), judge))
    mass = sum(weight for _, weight in permitted)
    expected = {MASS: (mass,)}
    for line in case.of("models"):
        free = [[([atom], 1), ([negation(atom)], 1)] for atom in unscored_atoms(case, line.content)]
        expected[line] = (sum(1 for world, _ in permitted for _ in worlds(world, free, judge)),)
    if mass:
        questions, fresh = case.of("ask", "axiom"), count()
        holding = [(line, (line.content,)) for line in questions]
        failing = [(line, tuple(way)) for line in questions for way in refutations(line.content, fresh)]
        if len(permitted) > 2:
            holding, failing = possible(certain, holding, judge), possible(certain, failing, judge)
        lower, upper = dict.fromkeys(questions, 0), dict.fromkeys(questions, 0)
        for world, weight in permitted:
            may_fail = {line for line, _ in possible(world, failing, judge)}
            may_hold = {line for line, _ in possible(world, [h for h in holding if h[0] in may_fail], judge)}
            for line in questions:
                lower[line] += weight * (line not in may_fail)
                upper[line] += weight * (line in may_hold or line not in may_fail)
        expected |= {line: (lower[line] / mass, upper[line] / mass) for line in questions}
    return Case(case.lines, expected)


def choices(case):
    """For each uncertain fact, its outcomes as (axioms, probability)."""
    found = [[([s.content], s.probability), ([negation(s.content)], 1 - s.probability)] for s in case.of("score")]
    found += [[([u.content], u.probability), ([], 1 - u.probability)] for u in case.of("uncertain")]
    family = sorted(case.of("family"), key=lambda line: line.content.individual.iri)
    for _, group in groupby(family, key=lambda line: line.content.individual):
        members = list(group)
        found.append(
            [([o.content if o is one else negation(o.content) for o in members], one.probability) for one in members]
        )
    return found


def worlds(axioms, outcomes, judge):
    """Each permitted world as (all its axioms, its weight)."""
    if not judge.consistent(axioms):
        return
    if not outcomes:
        yield axioms, 1.0
        return
    for added, probability in outcomes[0]:
        for world, weight in worlds(axioms + added, outcomes[1:], judge):
            yield world, weight * probability


def possible(world, options, judge):
    """The (label, axioms) options that are each consistent with a world. Most are, so they are tried in groups."""
    denied = {(negation(axiom),) for axiom in world if isinstance(axiom, m.ClassAssertion)}

    def among(group):
        if not group or judge.consistent(world + [axiom for _, axioms in group for axiom in axioms]):
            return group
        half = len(group) // 2
        return among(group[:half]) + among(group[half:]) if half else []

    return among([option for option in options if option[1] not in denied])


def unscored_atoms(case, kind):
    individuals = case.entities(m.NamedIndividual) or [m.NamedIndividual(_FRESH + "individual")]
    atoms = []
    if kind != "scored":
        atoms += [m.ClassAssertion(*pair) for pair in product(case.entities(m.Class), individuals)]
    if kind == "all":
        triples = product(case.entities(m.ObjectProperty), individuals, individuals)
        atoms += [m.ObjectPropertyAssertion(*triple) for triple in triples]
    return [atom for atom in atoms if atom not in case.axioms("score", "family")]


def negation(atom):
    if isinstance(atom, m.ObjectPropertyAssertion):
        return m.NegativeObjectPropertyAssertion(atom.property, atom.subject, atom.object)
    if isinstance(atom.expression, m.ObjectComplementOf):
        return m.ClassAssertion(atom.expression.operand, atom.individual)
    return m.ClassAssertion(m.ObjectComplementOf(atom.expression), atom.individual)


def assumed(case):
    """The opt-in assumptions as OWL axioms."""
    named, axioms = tuple(case.entities(m.NamedIndividual)), []
    if len(named) > 1 and (case.assumes("unique-names") or case.assumes("closed-domain")):
        axioms.append(m.DifferentIndividuals(named))
    if case.assumes("closed-domain"):
        axioms.append(m.SubClassOf(m.THING, _one_of(named)))
    if case.closed():
        edges = _edges(case.axioms("certain", "given", "score", "uncertain"), named)
        for role, subject in product(case.closed(), named):
            fillers = tuple(filler for filler in named if (role, subject, filler) in edges)
            axioms.append(m.ClassAssertion(m.ObjectAllValuesFrom(role, _one_of(fillers)), subject))
    return axioms


def _one_of(individuals):
    return m.ObjectOneOf(individuals) if individuals else m.NOTHING


def inverse(role):
    return role.property if isinstance(role, m.ObjectInverseOf) else m.ObjectInverseOf(role)


def inclusions(axiom):
    """A role axiom as (chain, sup) pairs. The empty chain is the identity."""
    match axiom:
        case m.SubObjectPropertyOf(m.ObjectPropertyChain(chain), sup):
            return [(chain, sup)]
        case m.SubObjectPropertyOf(sub, sup):
            return [((sub,), sup)]
        case m.EquivalentObjectProperties(roles):
            return [((sub,), sup) for sub, sup in permutations(roles, 2)]
        case m.InverseObjectProperties(first, second):
            return [((first,), inverse(second)), ((inverse(second),), first)]
        case m.SymmetricObjectProperty(role):
            return [((role,), inverse(role))]
        case m.TransitiveObjectProperty(role):
            return [((role, role), role)]
        case m.ReflexiveObjectProperty(role):
            return [((), role)]
    return []


def _edges(axioms, named):
    """The stated edges, and all that the role axioms make of them."""
    edges, new = set(), set()
    for axiom in axioms:
        match axiom:
            case m.ObjectPropertyAssertion(role, a, b) | m.ClassAssertion(m.ObjectHasValue(role, b), a):
                new.add((role, a, b))
    while True:
        edges |= new | {(inverse(role), b, a) for role, a, b in new}
        for chain, sup in (inclusion for axiom in axioms for inclusion in inclusions(axiom)):
            paths = {(a, a) for a in {*named, *(a for _, a, _ in edges)}}
            for link in chain:
                paths = {(a, c) for a, b in paths for role, start, c in edges if (role, start) == (link, b)}
            new |= {(sup, a, b) for a, b in paths}
        if new <= edges:
            return edges


def subsumptions(axiom):
    """A class axiom, or one that reads as such, as (sub, sup) pairs."""
    match axiom:
        case m.SubClassOf(sub, sup):
            return [(sub, sup)]
        case m.EquivalentClasses(operands):
            return list(permutations(operands, 2))
        case m.DisjointClasses(operands):
            return [(a, m.ObjectComplementOf(b)) for a, b in combinations(operands, 2)]
        case m.DisjointUnion(union, operands):
            covering = m.EquivalentClasses((union, m.ObjectUnionOf(operands)))
            return subsumptions(covering) + subsumptions(m.DisjointClasses(operands))
        case m.ObjectPropertyDomain(role, domain):
            return [(m.ObjectSomeValuesFrom(role, m.THING), domain)]
        case m.ObjectPropertyRange(role, filler):
            return [(m.THING, m.ObjectAllValuesFrom(role, filler))]
        case m.FunctionalObjectProperty(role):
            return [(m.THING, m.ObjectMaxCardinality(1, role, m.THING))]
        case m.InverseFunctionalObjectProperty(role):
            return [(m.THING, m.ObjectMaxCardinality(1, inverse(role), m.THING))]
        case m.IrreflexiveObjectProperty(role):
            return [(m.ObjectHasSelf(role), m.NOTHING)]
        case m.DataPropertyDomain(role, domain):
            return [(m.DataSomeValuesFrom(role, m.RDFS_LITERAL), domain)]
        case m.DataPropertyRange(role, filler):
            return [(m.THING, m.DataAllValuesFrom(role, filler))]
        case m.FunctionalDataProperty(role):
            return [(m.THING, m.DataMaxCardinality(1, role, m.RDFS_LITERAL))]
    return []


def refutations(axiom, fresh):
    """The ways in which an axiom can fail, each as axioms to add. `fresh` counts the new names."""

    def new(kind):
        return kind(f"n{next(fresh)}" if kind is m.AnonymousIndividual else f"{_FRESH}n{next(fresh)}")

    def someone(*classes):
        x = new(m.AnonymousIndividual)
        return [m.ClassAssertion(expression, x) for expression in classes]

    def both(first, second):
        x, y = new(m.AnonymousIndividual), new(m.AnonymousIndividual)
        return [m.ObjectPropertyAssertion(first, x, y), m.ObjectPropertyAssertion(second, x, y)]

    def outside(chain, sup):
        path = marked = new(m.Class)
        for link in reversed(chain):
            path = m.ObjectSomeValuesFrom(link, path)
        return someone(path, m.ObjectAllValuesFrom(sup, m.ObjectComplementOf(marked)))

    def value_of(role, relation, other):
        part = new(m.DataProperty)
        related = m.SubDataPropertyOf(part, other) if relation == "and" else m.DisjointDataProperties((part, other))
        return [m.SubDataPropertyOf(part, role), related, *someone(m.DataSomeValuesFrom(part, m.RDFS_LITERAL))]

    match axiom:
        case m.ClassAssertion() | m.ObjectPropertyAssertion():
            return [[negation(axiom)]]
        case m.NegativeObjectPropertyAssertion(role, a, b):
            return [[m.ObjectPropertyAssertion(role, a, b)]]
        case m.DataPropertyAssertion(role, a, value):
            return [[m.NegativeDataPropertyAssertion(role, a, value)]]
        case m.NegativeDataPropertyAssertion(role, a, value):
            return [[m.DataPropertyAssertion(role, a, value)]]
        case m.SameIndividual(individuals):
            return [[m.DifferentIndividuals(pair)] for pair in combinations(individuals, 2)]
        case m.DifferentIndividuals(individuals):
            return [[m.SameIndividual(pair)] for pair in combinations(individuals, 2)]
        case m.DisjointObjectProperties(roles):
            return [both(*pair) for pair in combinations(roles, 2)]
        case m.AsymmetricObjectProperty(role):
            return [both(role, inverse(role))]
        case m.SubDataPropertyOf(sub, sup):
            return [value_of(sub, "but not", sup)]
        case m.EquivalentDataProperties(roles):
            return [value_of(sub, "but not", sup) for sub, sup in permutations(roles, 2)]
        case m.DisjointDataProperties(roles):
            return [value_of(first, "and", second) for first, second in combinations(roles, 2)]
        case m.HasKey(keyed, roles, ()):
            pair, shared = (new(m.NamedIndividual), new(m.NamedIndividual)), {r: new(m.NamedIndividual) for r in roles}
            edges = [m.ObjectPropertyAssertion(role, x, shared[role]) for role in roles for x in pair]
            return [[m.DifferentIndividuals(pair), *(m.ClassAssertion(keyed, x) for x in pair), *edges]]
    ways = [someone(sub, m.ObjectComplementOf(sup)) for sub, sup in subsumptions(axiom)]
    ways += [outside(*inclusion) for inclusion in inclusions(axiom)]
    assert ways, f"no way to refute {axiom}"
    return ways
