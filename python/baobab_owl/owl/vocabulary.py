"""Scores, options and results as annotations in an ontology. The plugin writes the same; see docs/vocabulary.md."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import msgspec

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import limits
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Document, Ontology, Statement

NAMESPACE = "urn:baobab-owl:vocab#"
VERSION = 1


def _term(name: str) -> m.AnnotationProperty:
    return m.AnnotationProperty(NAMESPACE + name)


FORMAT_VERSION = _term("formatVersion")
SCORED_CLASS, SCORED_VALUE = _term("scoredClass"), _term("scoredValue")
PROBABILITY, ON_PROPERTY = _term("probability"), _term("onProperty")
CLOSED_PROPERTY, UNIQUE_NAMES, CLOSED_DOMAIN = _term("closedProperty"), _term("uniqueNames"), _term("closedDomain")
FAMILY, INDEPENDENT_SCORES = _term("family"), _term("independentScores")
CARRYING_PROPERTY = _term("carryingProperty")
POSTERIOR_CLASS, POSTERIOR_VALUE = _term("posteriorClass"), _term("posteriorValue")
LOWER, UPPER, EXACT, PROVENANCE = _term("lower"), _term("upper"), _term("exact"), _term("provenance")
LOWER_ESTIMATE, UPPER_ESTIMATE, ERROR = _term("lowerEstimate"), _term("upperEstimate"), _term("error")
MOST_PROBABLE_WORLD = _term("mostProbableWorld")
DECISION = _term("decision")

DISPONTE = re.compile(r"https?://(sites\.google\.com/a/unife\.it/ml|ml\.unife\.it|ai\.unife\.it)/disponte#probability")


class Options(msgspec.Struct):
    """The options that an ontology stores. Entities are IRIs, each with the document that names it."""

    closed: list[tuple[str, Location]] = []
    carry: list[tuple[str, Location]] = []
    families: list[tuple[list[str], Location]] = []
    flags: set[m.AnnotationProperty] = set()
    """Which of UNIQUE_NAMES, CLOSED_DOMAIN and INDEPENDENT_SCORES are on."""


def read_options(ontology: Ontology) -> Options:
    options = Options()
    for document in ontology.documents:
        location = Location(document.source)
        for annotation in document.annotations:
            term, text = annotation.property, _text(annotation.value)
            if term == FORMAT_VERSION and text != str(VERSION):
                message = f"its Baobab annotations have format {text[:20]}, and this release reads {VERSION}"
                raise InputError(f"{message}; update Baobab", location)
            if term == CLOSED_PROPERTY:
                options.closed.append((text, location))
            elif term == CARRYING_PROPERTY:
                options.carry.append((text, location))
            elif term == FAMILY:
                options.families.append((text.split(), location))
            elif term in (UNIQUE_NAMES, CLOSED_DOMAIN, INDEPENDENT_SCORES):
                if text.lower() not in ("true", "false", "1", "0"):
                    raise InputError(f"{term.iri} must be true or false, not {text[:20]!r}", location)
                if text.lower() in ("true", "1"):
                    options.flags.add(term)
    return options


def read_scores(ontology: Ontology) -> Iterator[tuple[str, str, str | None, float, Location | None]]:
    """Each stored score: the IRIs of its subject, its class or property and its object, its probability and place."""
    seen = set()
    for statement in ontology.statements:
        axiom, location = statement.axiom, statement.location
        if type(axiom) is not m.AnnotationAssertion or axiom.property not in (SCORED_CLASS, SCORED_VALUE):
            continue
        if (key := (axiom, frozenset(statement.annotations))) in seen:
            continue
        seen.add(key)
        if not isinstance(axiom.subject, m.IRI) or isinstance(axiom.value, m.AnonymousIndividual):
            raise InputError("a score is about named individuals; give this anonymous one a name", location)
        subject, value = axiom.subject.iri, _text(axiom.value)
        chance = probability(_only(statement, PROBABILITY), location)
        if axiom.property == SCORED_CLASS:
            yield subject, value, None, chance, location
        else:
            yield subject, _text(_only(statement, ON_PROPERTY)), value, chance, location


def _only(statement: Statement, term: m.AnnotationProperty) -> m.AnnotationValue:
    values = [annotation.value for annotation in statement.annotations if annotation.property == term]
    if len(values) != 1:
        about = getattr(statement.axiom, "subject").iri  # noqa: B009
        raise InputError(
            f"a score of <{about}> needs one annotation {term.iri}, but has {len(values)}", statement.location
        )
    return values[0]


def probability(value: m.AnnotationValue, location: Location | None) -> float:
    text = _text(value)
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        raise InputError(f"{text[:40]!r} is no probability; write a number from 0 to 1", location) from None
    if not -limits.ROUNDING <= number <= 1 + limits.ROUNDING:
        raise InputError(f"the probability {text[:40]} is outside [0, 1]", location)
    return min(1.0, max(0.0, number))


def _text(value: m.AnnotationValue) -> str:
    return value.text.strip() if isinstance(value, m.Literal) else value.iri if isinstance(value, m.IRI) else value.id


def is_posterior(statement: Statement) -> bool:
    axiom = statement.axiom
    return type(axiom) is m.AnnotationAssertion and axiom.property in (POSTERIOR_CLASS, POSTERIOR_VALUE)


def is_of_world(statement: Statement) -> bool:
    """Whether an earlier run asserted this as part of the most probable world."""
    return any(annotation.property == MOST_PROBABLE_WORLD for annotation in statement.annotations)


def _number(term: m.AnnotationProperty, value: float) -> m.Annotation:
    return m.Annotation(term, m.Literal(repr(float(value)), m.XSD + "double"))


def _flag(term: m.AnnotationProperty, value: bool) -> m.Annotation:
    return m.Annotation(term, m.Literal(str(bool(value)).lower(), m.XSD + "boolean"))


Fact = m.Atom | m.DataPropertyAssertion
"""What a posterior can be about. An equality is a value of owl:sameAs."""


def _about(
    atom: Fact, of_class: m.AnnotationProperty, of_value: m.AnnotationProperty, *annotations: m.Annotation
) -> Statement:
    match atom:
        case m.ClassAssertion(m.Class(name), m.NamedIndividual(subject)):
            return Statement(m.AnnotationAssertion(of_class, m.IRI(subject), m.IRI(name)), annotations)
        case m.ObjectPropertyAssertion(m.ObjectProperty(name), m.NamedIndividual(subject), m.NamedIndividual(value)):
            on = m.Annotation(ON_PROPERTY, m.IRI(name))
            return Statement(m.AnnotationAssertion(of_value, m.IRI(subject), m.IRI(value)), (*annotations, on))
        case m.DataPropertyAssertion(m.DataProperty(name), m.NamedIndividual(subject), literal):
            on = m.Annotation(ON_PROPERTY, m.IRI(name))
            return Statement(m.AnnotationAssertion(of_value, m.IRI(subject), literal), (*annotations, on))
    raise InputError("only named classes, properties and individuals can be written back as annotations")


class Scope(msgspec.Struct, frozen=True):
    """What a run was asked about, as IRIs. None chosen means all. It replaces only the results that it covers."""

    individuals: frozenset[str] = frozenset()
    classes: frozenset[str] = frozenset()
    properties: frozenset[str] = frozenset()
    """Their posteriors are covered although classes are chosen."""

    def __bool__(self) -> bool:
        return bool(self.individuals or self.classes)

    def covers(self, result: m.Axiom) -> bool:
        """An asserted value belongs to the individuals at both its ends."""
        individual, named = _concerned(result)
        other = getattr(result.object, "iri", None) if isinstance(result, m.ObjectPropertyAssertion) else None
        is_theirs = not self.individuals or not self.individuals.isdisjoint((individual, other))
        return is_theirs and (not self.classes or named in self.classes)

    def covers_posterior(self, posterior: Statement) -> bool:
        on = (_text(each.value) for each in posterior.annotations if each.property == ON_PROPERTY)
        return (self if self.properties.isdisjoint(on) else Scope(self.individuals)).covers(posterior.axiom)


EVERYTHING = Scope()


def _concerned(result: m.Axiom) -> tuple[str | None, str | None]:
    """The individual and the class of a posterior or an assertion."""
    match result:
        case m.AnnotationAssertion(term, m.IRI(individual), value):
            return individual, _text(value) if term == POSTERIOR_CLASS else None
        case m.ClassAssertion(m.Class(named), m.NamedIndividual(individual)):
            return individual, named
        case m.ObjectPropertyAssertion(_, m.NamedIndividual(individual), _):
            return individual, None
    return None, None


Posterior = tuple[Fact, *tuple[float, ...]]
"""An atom with the first two of these numbers, or with all."""
_NUMBERS = LOWER, UPPER, LOWER_ESTIMATE, UPPER_ESTIMATE, ERROR


def with_posteriors(
    document: Document,
    posteriors: Iterable[Posterior],
    exact: bool,
    provenance: str,
    scope: Scope = EVERYTHING,
) -> Document:
    """The document with these posteriors in place of an earlier run's.

    The provenance of posteriors that stay is kept, unless it starts like the new one, with the same `For ...: `.
    """
    rows, flag = list(posteriors), _flag(EXACT, exact)
    added = [
        _about(atom, POSTERIOR_CLASS, POSTERIOR_VALUE, *map(_number, _NUMBERS, numbers), flag)
        for atom, *numbers in rows
    ]
    kept = [s for s in document.statements if not (is_posterior(s) and scope.covers_posterior(s))]
    others = any(map(is_posterior, kept))
    header = [
        annotation
        for annotation in document.annotations
        if annotation.property != PROVENANCE or (others and _opening(_text(annotation.value)) != _opening(provenance))
    ]
    header.append(m.Annotation(PROVENANCE, m.Literal(provenance)))
    return _extended(replace(document, statements=kept, annotations=header), added, [row[0] for row in rows])


def _opening(provenance: str) -> str:
    return provenance.partition("Baobab ")[0]


def with_world(
    document: Document, assertions: Iterable[m.Axiom], ontology: Ontology | None = None, scope: Scope = EVERYTHING
) -> Document:
    """The document with these tagged assertions in place of an earlier run's.

    What the document or `ontology` already asserts is left alone: RDF cannot hold an axiom both with and without a
    tag, so the next run would take the user's own assertion for an earlier result.
    """
    kept = [s for s in document.statements if not (is_of_world(s) and scope.covers(s.axiom))]
    stated = {s.axiom for s in (*kept, *(ontology.logical if ontology else ())) if not is_of_world(s)}
    new = [axiom for axiom in dict.fromkeys(assertions) if axiom not in stated]
    tag = (_flag(MOST_PROBABLE_WORLD, True),)
    return _extended(replace(document, statements=kept), [Statement(axiom, tag) for axiom in new], new)


def with_results_of(document: Document, earlier: Document) -> Document:
    """The document with the results in `earlier`, which win over any of the same kind for the same individual."""

    def topic(statement: Statement) -> tuple[bool, str | None] | None:
        is_result = is_posterior(statement) or is_of_world(statement)
        return (is_posterior(statement), _concerned(statement.axiom)[0]) if is_result else None

    results = list(filter(topic, earlier.statements))
    topics = set(map(topic, results))
    kept = [statement for statement in document.statements if topic(statement) not in topics]
    header = [*document.annotations, *(each for each in earlier.annotations if each.property == PROVENANCE)]
    individuals = {each[1] for each in topics if each}
    declared = (s.axiom for s in earlier.statements if isinstance(s.axiom, m.Declaration))
    named = [declaration for declaration in declared if declaration.entity.iri in individuals]
    return _extended(replace(document, statements=kept, annotations=list(dict.fromkeys(header))), results, named)


def _extended(document: Document, added: list[Statement], about: Iterable[m.Axiom]) -> Document:
    """Add statements, with the format's version and the declarations without which some syntaxes lose them."""
    header = document.annotations
    if all(annotation.property != FORMAT_VERSION for annotation in header):
        header = [*header, m.Annotation(FORMAT_VERSION, m.Literal(str(VERSION)))]
    used = m.signature([*header, *(node for s in added for node in (s.axiom, *s.annotations))])
    needed = {entity for entity in used if entity.iri.startswith(NAMESPACE)}
    needed |= {entity for entity in m.signature(about) if isinstance(entity, m.NamedIndividual)}
    needed -= {s.axiom.entity for s in document.statements if isinstance(s.axiom, m.Declaration)}
    declarations = [Statement(m.Declaration(entity)) for entity in sorted(needed, key=lambda entity: entity.iri)]
    prefixes = (
        document.prefixes if NAMESPACE in document.prefixes.values() else {"baobab": NAMESPACE} | document.prefixes
    )
    return replace(
        document, statements=[*document.statements, *declarations, *added], annotations=header, prefixes=prefixes
    )
