"""Data values, and the lexical forms that denote them.

The values fall into disjoint spaces. A value is its space with a key that identifies it there:

| Space | Key |
|---|---|
| INTEGER, DECIMAL, RATIONAL | the number, in the first of the three spaces that can hold it |
| FLOAT, DOUBLE | its rank: +0 is 0, -0 is -1, and NaN follows INF |
| ZONED_TIME, LOCAL_TIME | seconds on the time line, and the zone's offset in minutes |
| ZONED_DATE, LOCAL_DATE | the first minute on the time line, and the zone's offset |
| STRING, URI, XML | the text |
| TAGGED | the text and its language tag |
| HEX, BASE64 | the bytes |
| BOOLEAN | the truth value |
"""

import base64
import math
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from enum import IntEnum, auto
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from baobab_owl.errors import BaobabError
from baobab_owl.owl.model import OWL, RDF, XSD


class Unsupported(BaobabError):
    """A datatype or facet whose meaning is not known exactly."""


class IllFormed(BaobabError):
    """A literal that denotes no value of its datatype, or a pattern that is no regular expression."""


class Space(IntEnum):
    INTEGER = auto()
    DECIMAL = auto()
    RATIONAL = auto()
    IRRATIONAL = auto()
    FLOAT = auto()
    DOUBLE = auto()
    ZONED_TIME = auto()
    LOCAL_TIME = auto()
    ZONED_DATE = auto()
    LOCAL_DATE = auto()
    STRING = auto()
    TAGGED = auto()
    URI = auto()
    XML = auto()
    HEX = auto()
    BASE64 = auto()
    BOOLEAN = auto()


Value = tuple[Space, Any]


class FloatFormat(NamedTuple):
    precision: int
    least_exponent: int
    infinity: int
    """The rank of INF, which is also its bit pattern."""


FORMATS = {Space.FLOAT: FloatFormat(24, -149, 0xFF << 23), Space.DOUBLE: FloatFormat(53, -1074, 0x7FF << 52)}
MAX_OFFSET = 14 * 60
MINUTES_PER_DAY = 24 * 60
LANGUAGE_TAG = "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*"

_DECIMAL = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_DAY = r"(-?(?:[1-9][0-9]{4,}|[0-9]{4}))-([0-9]{2})-([0-9]{2})"
_ZONE = r"(Z|[+-](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00))?"
_TIME = r"((?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?|24:00:00(?:\.0+)?)"
_WHITESPACE = " \t\r\n"


def _groups(pattern: str, text: str) -> tuple[str, ...]:
    if match := re.fullmatch(pattern, text.strip(_WHITESPACE)):
        return match.groups("")
    raise ValueError(text)


def number(amount: int | Fraction) -> Value:
    if amount.denominator == 1:
        return Space.INTEGER, amount.numerator
    terminates = pow(10, amount.denominator.bit_length(), amount.denominator) == 0
    return (Space.DECIMAL if terminates else Space.RATIONAL), amount


def _integer(text: str) -> Value:
    (digits,) = _groups("([+-]?[0-9]+)", text)
    return Space.INTEGER, int(Decimal(digits))


def _decimal(text: str) -> Value:
    (digits,) = _groups(f"({_DECIMAL})", text)
    return number(Fraction(Decimal(digits)))


def _rational(text: str) -> Value:
    numerator, denominator = _groups("([+-]?[0-9]+)/(0*[1-9][0-9]*)", text)
    return number(Fraction(int(Decimal(numerator)), int(Decimal(denominator))))


def _floating(space: Space, text: str) -> Value:
    """Round the exact decimal once: going through a double would round some floats twice."""
    (digits,) = _groups(f"({_DECIMAL}(?:[eE][+-]?[0-9]+)?|[+-]?INF|NaN)", text)
    precision, least_exponent, infinity = FORMATS[space]
    if digits == "NaN":
        return space, infinity + 1
    nearest = abs(float(digits))
    if nearest in (0, math.inf):
        rank = infinity if nearest else 0
    else:
        exact = abs(Fraction(Decimal(digits)))
        exponent = max(math.frexp(nearest)[1] - precision, least_exponent)
        significand = round(exact / Fraction(2) ** exponent)
        rank = min(((exponent - least_exponent) << (precision - 1)) + significand, infinity)
    return space, ~rank if digits.startswith("-") else rank


def _minutes(year: str, month: str, day: str, zone: str) -> tuple[int, int]:
    """Where a day starts on the time line, and its offset. The calendar repeats every 400 years."""
    cycles, rest = divmod(int(year), 400)
    days = cycles * 146_097 + date(400 + rest, int(month), int(day)).toordinal()
    offset = 0 if zone in ("", "Z") else int(zone[:3]) * 60 + int(zone[0] + zone[4:])
    return days * MINUTES_PER_DAY - offset, offset


def _date(text: str) -> Value:
    year, month, day, zone = _groups(_DAY + _ZONE, text)
    return (Space.ZONED_DATE if zone else Space.LOCAL_DATE), _minutes(year, month, day, zone)


def _date_time(text: str) -> Value:
    year, month, day, time, zone = _groups(f"{_DAY}T{_TIME}{_ZONE}", text)
    start, offset = _minutes(year, month, day, zone)
    hour, minute, second = time.split(":")
    seconds = (start + int(hour) * 60 + int(minute)) * 60 + Fraction(second)
    return (Space.ZONED_TIME if zone else Space.LOCAL_TIME), (seconds, offset)


def _boolean(text: str) -> Value:
    return Space.BOOLEAN, _groups("(true|false|1|0)", text)[0] in ("true", "1")


def _hex(text: str) -> Value:
    return Space.HEX, bytes.fromhex(_groups("([0-9a-fA-F]*)", text)[0])


def _base64(text: str) -> Value:
    return Space.BASE64, base64.b64decode("".join(text.split()), validate=True)


def _xml(text: str) -> Value:
    from xml.etree import ElementTree

    try:
        return Space.XML, ElementTree.canonicalize(f"<literal>{text}</literal>", with_comments=True)
    except ElementTree.ParseError as error:
        raise ValueError(text) from error


def _characters(text: str) -> str:
    if re.search("[\x00\ud800-\udfff\ufffe\uffff]", text):
        raise ValueError(text)
    return text


def string(text: str, language: str = "") -> Value:
    if not language:
        return Space.STRING, _characters(text)
    _groups(LANGUAGE_TAG, language)
    return Space.TAGGED, (_characters(text), language.lower())


def _plain(text: str) -> Value:
    content, language = text.rsplit("@", 1)
    return string(content, language)


PARSERS: dict[str, Callable[[str], Value]] = {
    OWL + "rational": _rational,
    XSD + "decimal": _decimal,
    XSD + "integer": _integer,
    XSD + "float": partial(_floating, Space.FLOAT),
    XSD + "double": partial(_floating, Space.DOUBLE),
    XSD + "dateTime": _date_time,
    XSD + "date": _date,
    XSD + "string": string,
    RDF + "PlainLiteral": _plain,
    XSD + "anyURI": lambda text: (Space.URI, _characters(text.strip(_WHITESPACE))),
    RDF + "XMLLiteral": _xml,
    XSD + "hexBinary": _hex,
    XSD + "base64Binary": _base64,
    XSD + "boolean": _boolean,
}
"""The datatypes with lexical forms of their own. Each parser raises ValueError on any other text."""
