"""Parses the expressions of Manchester syntax: classes, data ranges, properties, individuals and literals."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import grammar, limits
from baobab_owl.owl import model as m

T = TypeVar("T")
E = TypeVar("E", bound=m.Entity)

NAME = r"""[^\s()\[\]{},<>"'^\#][^\s()\[\]{},<>"^]*+"""
_TOKEN = re.compile(
    rf"""\#[^\n]*+|"(?:[^"\\]++|\\.)*+"(?:@[\w-]++)?|'(?:[^'\\\n]++|\\.)*+'|<[^\s<>="\d+-][^<>\n]*+>"""
    rf"|[<>]=?|->|\^\^|{NAME}|\S",
    re.DOTALL,
)
_NUMBERS = {
    "integer": r"[+-]?[0-9]+",
    "decimal": r"[+-]?([0-9]+\.[0-9]*|\.[0-9]+)",
    "double": r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)[eE][+-]?[0-9]+",
    "float": r"([+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|-?INF|NaN)[fF]",
    "boolean": "true|false",
}
_BARE_LITERAL = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NUMBERS.items()))
_PUNCTUATION = {*"()[]{},<>\"'^", "", "<=", ">=", "->", "^^"}
QUANTIFIERS = {"some": "SomeValuesFrom", "only": "AllValuesFrom"}
COUNTS = {"min": "MinCardinality", "max": "MaxCardinality", "exactly": "ExactCardinality"}
RESTRICTION_WORDS = {*QUANTIFIERS, *COUNTS, "value", "self"}
OPERATORS = {*RESTRICTION_WORDS - {"self"}, "and", "or", "that", "not", "inverse", "o"}
"""The words after which an operand must follow."""
FACETS = {
    "<=": m.XSD + "maxInclusive",
    "<": m.XSD + "maxExclusive",
    ">=": m.XSD + "minInclusive",
    ">": m.XSD + "minExclusive",
    "langRange": m.RDF + "langRange",
    **{name: m.XSD + name for name in ("length", "minLength", "maxLength", "pattern", "totalDigits", "fractionDigits")},
}
PROPERTIES = (m.ObjectProperty, m.DataProperty)


class Vocabulary(Protocol):
    """What names mean: `names.Names` for typed text, and prefixes with declarations in a document."""

    def find(self, text: str, kind: type[E] | tuple[type[E], ...]) -> E | None: ...

    def resolve(self, text: str, kind: type[E] | tuple[type[E], ...]) -> E: ...

    def introduce(self, text: str) -> m.NamedIndividual: ...


class ExpressionParser:
    def __init__(self, text: str, source: str, vocabulary: Vocabulary, scope: int = 0, introduce: bool = False) -> None:
        """With `introduce`, an unknown individual is a new one."""
        found = []
        for token in _TOKEN.finditer(text):
            if token[0][0] != "#":
                found.append(token)
            if token[0] in ('"', "'"):  # it is never closed, so the rest cannot be read
                break
        self.tokens = [*(token[0] for token in found), ""]
        self.offsets = [*(token.start() for token in found), len(text)]
        self.at = 0
        self.text, self.source, self.vocabulary = text, source, vocabulary
        self._scope, self._introduce = scope, introduce
        self._depth = 0

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """An error is placed at the current token, so each token is judged before it is passed."""
        try:
            yield
        except InputError as error:
            offset = self.offsets[self.at]
            line = self.text.count("\n", 0, offset) + 1 if "\n" in self.text else None
            raise InputError(
                error.message, Location(self.source, line, offset - self.text.rfind("\n", 0, offset))
            ) from None

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def accept(self, *words: str) -> bool:
        found = self.tokens[self.at].lower() in words
        self.at += found
        return found

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.unexpected(repr(word))

    def unexpected(self, wanted: str) -> InputError:
        token = self.peek()
        if token in ('"', "'"):
            return InputError("the quotation that opens here is never closed")
        return InputError(f"expected {wanted}, " + (f"found {token[:60]!r}" if token else "but the text ends"))

    def at_name(self) -> bool:
        """Whether a name may stand here. A word that ends in a colon is a keyword."""
        token = self.tokens[self.at]
        return token not in _PUNCTUATION and token[-1] != ":"

    def separated(self, parse: Callable[[], T], *separators: str) -> tuple[T, ...]:
        items = [parse()]
        while self.accept(*separators):
            items.append(parse())
        return tuple(items)

    def descend(self, levels: int = 1) -> None:
        self._depth += levels
        limits.check_nesting(self._depth)

    def entity(self, kind: type[E] | tuple[type[E], ...], wanted: str) -> E:
        if not self.at_name():
            raise self.unexpected(wanted)
        entity = self.vocabulary.resolve(self.peek(), kind)
        self.at += 1
        return entity

    def knows(self, kind: type[m.Entity] | tuple[type[m.Entity], ...], ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token not in _PUNCTUATION and token[-1] != ":" and self.vocabulary.find(token, kind) is not None

    def individual(self) -> m.Individual:
        token = self.peek()
        if not self.at_name() or not (token.startswith("_:") or self._introduce):
            return self.entity(m.NamedIndividual, "an individual")
        found = (
            grammar.anonymous(token[2:], self._scope) if token.startswith("_:") else self.vocabulary.introduce(token)
        )
        self.at += 1
        return found

    def at_literal(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return (token[:1] == '"' and len(token) > 1) or _BARE_LITERAL.fullmatch(token) is not None

    def literal(self) -> m.Literal:
        token = self.peek()
        if not self.at_literal():
            raise self.unexpected('a literal, such as 5, 1.5 or "text"')
        self.at += 1
        if bare := _BARE_LITERAL.fullmatch(token):
            return m.Literal(token[:-1] if bare.lastgroup == "float" else token, f"{m.XSD}{bare.lastgroup}")
        end = token.rindex('"')
        text = re.sub(r"""\\(["'\\])""", r"\1", token[1:end])
        if self.accept("^^"):
            return grammar.literal(text, self.entity(m.Datatype, "a datatype").iri)
        return grammar.literal(text, None, token[end + 2 :])

    def at_inverse(self) -> bool:
        return self.peek().lower() == "inverse" and self.peek(1).lower() not in (
            "",
            ")",
            ",",
            "and",
            "or",
            *QUANTIFIERS,
        )

    def object_property(self) -> m.ObjectPropertyExpression:
        if not self.at_inverse():
            return self.entity(m.ObjectProperty, "an object property")
        self.at += 1
        bracketed = self.accept("(")
        inverse = m.ObjectInverseOf(self.entity(m.ObjectProperty, "an object property"))
        if bracketed:
            self.expect(")")
        return inverse

    def property(self, data_follows: bool = False) -> m.ObjectPropertyExpression | m.DataProperty:
        """`data_follows` settles the kind of a property that is not declared, or declared as both."""
        if self.at_inverse():
            return self.object_property()
        found: Any = self.entity(PROPERTIES[::-1] if data_follows else PROPERTIES, "a property")
        return found  # type: ignore[no-any-return]

    def class_expression(self) -> m.ClassExpression:
        return self._boolean(self._class_primary, m.ObjectIntersectionOf, m.ObjectUnionOf)

    def data_range(self) -> m.DataRange:
        return self._boolean(self._data_primary, m.DataIntersectionOf, m.DataUnionOf)

    def _boolean(
        self, primary: Callable[[], T], both: Callable[[tuple[T, ...]], T], either: Callable[[tuple[T, ...]], T]
    ) -> T:
        options: list[T] = []
        while not options or self.accept("or"):
            operands = self.separated(primary, "and", "that")
            options.append(both(operands) if len(operands) > 1 else operands[0])
        return either(tuple(options)) if len(options) > 1 else options[0]

    def at_not(self) -> bool:
        return self.peek() == "not" or (self.peek().lower() == "not" and not self.knows(m.Class))

    def _class_primary(self) -> m.ClassExpression:
        result: m.ClassExpression
        if self.accept("("):
            self.descend()
            result = self.class_expression()
            self.expect(")")
            self.descend(-1)
        elif self.accept("{"):
            result = m.ObjectOneOf(self.separated(self.individual, ","))
            self.expect("}")
        elif self.at_not():
            self.at += 1
            result = m.ObjectComplementOf(self._inner(self._class_primary))
        elif self.at_inverse() or (self.at_name() and self.peek(1).lower() in RESTRICTION_WORDS):
            result = self._restriction()
        else:
            result = self.entity(m.Class, "a class expression")
        return result

    def _inner(self, primary: Callable[[], T]) -> T:
        """An operand, which is one level deeper whether or not it is in brackets."""
        levels = self.peek() != "("
        self.descend(levels)
        operand = primary()
        self.descend(-levels)
        return operand

    def _data_ahead(self, ahead: int) -> bool:
        while self.peek(ahead) in ("(", "{", "not") and ahead < limits.NESTING:
            ahead += 1
        return self.at_literal(ahead) or self.knows(m.Datatype, ahead)

    def _restriction(self) -> m.ClassExpression:
        on = self.property(not self.at_inverse() and self._data_ahead(3 if self.peek(1).lower() in COUNTS else 2))
        data = isinstance(on, m.DataProperty)
        primary: Callable[[], Any] = self._data_primary if data else self._class_primary
        word = self.peek().lower()
        if word not in RESTRICTION_WORDS:
            raise self.unexpected("some, only, value, min, max, exactly or Self")
        self.at += 1
        fields: list[Any]
        if not data and (word == "self" or (word == "some" and not self.knows(m.Class) and self.accept("self"))):
            name, fields = "HasSelf", [on]
        elif word == "self":
            raise InputError("Self needs an object property")
        elif word == "value":
            name, fields = "HasValue", [on, self.literal() if data else self.individual()]
        elif word in QUANTIFIERS:
            name, fields = QUANTIFIERS[word], [on, self._inner(primary)]
        else:
            count = limits.cardinality(self.peek())
            self.at += 1
            qualified = self.peek() in ("(", "{") or (
                self.at_name() and self.peek().lower() not in ("and", "or", "that")
            )
            filler = self._inner(primary) if qualified else m.RDFS_LITERAL if data else m.THING
            name, fields = COUNTS[word], [count, on, filler]
        restriction: m.ClassExpression = getattr(m, ("Data" if data else "Object") + name)(*fields)
        return restriction

    def _data_primary(self) -> m.DataRange:
        result: m.DataRange
        if self.accept("("):
            self.descend()
            result = self.data_range()
            self.expect(")")
            self.descend(-1)
        elif self.accept("{"):
            result = m.DataOneOf(self.separated(self.literal, ","))
            self.expect("}")
        elif self.accept("not"):
            result = m.DataComplementOf(self._inner(self._data_primary))
        else:
            result = self.entity(m.Datatype, "a datatype")
            if self.accept("["):
                datatype = result
                result = m.DatatypeRestriction(datatype, self.separated(lambda: self._facet(datatype), ","))
                self.expect("]")
        return result

    def _facet(self, datatype: m.Datatype) -> m.FacetRestriction:
        """A bare bound on a float or a double is of that type, as in Protégé: their values are apart from decimals."""
        facet = FACETS.get(self.peek())
        if facet is None:
            raise self.unexpected("a facet, such as >=, < or length")
        self.at += 1
        bare = self.peek()[:1] != '"'
        value = self.literal()
        if bare and datatype.iri in (m.XSD + "float", m.XSD + "double") and facet.endswith("clusive"):
            value = m.Literal(value.text, datatype.iri)
        return m.FacetRestriction(facet, value)
