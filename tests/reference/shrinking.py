"""Make a failing case as small as it can be while it still fails."""

import msgspec
from baobab_owl.owl import model as m

from reference.cases import MASS, QUESTIONS, Case, Line
from reference.generator import well_formed
from reference.worlds import negation


def shrink(case, fails):
    """`fails` takes a case without expected answers. The result has none either."""
    lines = _simplify(case.lines, fails, QUESTIONS)
    while (smaller := _simplify(lines, fails)) != lines:
        lines = smaller
    return Case(lines)


def _simplify(lines, fails, kinds=None):
    """One pass over the lines."""
    for line in sorted(lines, key=lambda line: line.kind not in QUESTIONS):
        if line in lines and line != MASS and (kinds is None or line.kind in kinds):
            candidates = _without(lines, line) if kinds else _variants(lines, line)
            lines = next((c for c in candidates if _in_scope(Case(c)) and fails(Case(c))), lines)
    return lines


def _in_scope(case):
    return bool(case.entities(m.NamedIndividual)) or not case.assumes("closed-domain")


def _without(lines, line):
    if line.kind == "family":
        yield tuple(o for o in lines if o.kind != "family" or o.content.individual != line.content.individual)
    else:
        yield tuple(other for other in lines if other != line)


def _variants(lines, line):
    yield from _without(lines, line)
    replacements = []
    if line.kind in ("given", "uncertain", "score"):
        replacements.append(Line("certain", line.content))
    if line.kind == "score":
        replacements.append(Line("certain", negation(line.content)))
    if line.kind in ("certain", "given", "uncertain", "ask", "axiom"):
        smaller = filter(well_formed, _smaller(line.content))
        replacements += [Line(line.kind, axiom, line.probability) for axiom in smaller]
    for replacement in replacements:
        yield tuple(dict.fromkeys(replacement if other == line else other for other in lines))


def _smaller(node):
    """Structures that can stand in a node's place and are simpler in one spot."""
    if isinstance(node, tuple):
        for i, member in enumerate(node):
            if len(node) > 2:
                yield node[:i] + node[i + 1 :]
            yield from ((*node[:i], smaller, *node[i + 1 :]) for smaller in _smaller(member))
    elif isinstance(node, int):
        yield from range(node)
    elif isinstance(node, m.Node) and not isinstance(node, m.Entity):
        for sort in (m.ClassExpression, m.DataRange, m.ObjectPropertyExpression):
            if isinstance(node, sort):
                yield from (inner for inner in m.walk(node) if inner is not node and isinstance(inner, sort))
        if isinstance(node, m.ClassExpression):
            yield from (m.THING, m.NOTHING)
        if isinstance(node, m.EquivalentClasses):
            yield from (m.SubClassOf(*node.operands[:2]), m.SubClassOf(*node.operands[1::-1]))
        for name in node.__struct_fields__:
            yield from (msgspec.structs.replace(node, **{name: part}) for part in _smaller(getattr(node, name)))
