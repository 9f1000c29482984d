"""How an answer shows itself at a prompt and in a notebook: briefly, however much it holds."""

import reprlib
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import msgspec

_ROWS = 10
_COLUMNS = 12
_CHARACTERS = 200

Namer = Callable[[str], str]


def brief(answer: msgspec.Struct) -> str:
    """The fields that say something. A list that would not fit a line is counted."""
    fields = (f"{name}={_brief(value)}" for name, value in _fields(answer).items() if _says_something(value))
    return f"{type(answer).__name__}({', '.join(fields)})"


def html(answer: msgspec.Struct, name: Namer = str) -> str:
    """The plain fields on a line, and then a table for each of the others. All text is escaped."""
    fields = {key: value for key, value in _fields(answer).items() if _says_something(value)}
    nested = {key: value for key, value in fields.items() if isinstance(value, list | msgspec.Struct)}
    line = ", ".join(f"{key} = {_cell(value, name)}" for key, value in fields.items() if key not in nested)
    parts = [f"<p><b>{type(answer).__name__}</b>: {line}</p>"]
    for key, value in nested.items():
        if isinstance(value, list):
            more = f": the first {_ROWS} of {len(value):,}" if len(value) > _ROWS else ""
            parts.append(f"<p><b>{key}</b>{more}</p>{_table([_record(item) for item in value[:_ROWS]], name)}")
        else:
            own = _record(value)
            sides = [{"": side} | _record(each) for side, each in own.items() if isinstance(each, msgspec.Struct)]
            plain = (f"{k} = {_cell(each, name)}" for k, each in own.items() if not isinstance(each, msgspec.Struct))
            parts.append(f"<p><b>{key}</b>: {', '.join(plain)}</p>{_table(sides, name) if sides else ''}")
    return f"<div>{''.join(parts)}</div>"


def _fields(struct: msgspec.Struct) -> dict[str, object]:
    return msgspec.structs.asdict(struct)


def _says_something(value: object) -> bool:
    return value is not None and not (isinstance(value, list | dict) and not value)


def _brief(value: object) -> str:
    if isinstance(value, msgspec.Struct):
        return brief(value)
    if isinstance(value, list):
        if len(value) <= 3 and all(isinstance(item, str) for item in value) and len(repr(value)) <= _CHARACTERS:
            return repr(value)
        return f"<{len(value):,} item{'s' * (len(value) != 1)}>"
    return f"{value:.6g}" if isinstance(value, float) else reprlib.repr(value)


def _record(item: object) -> dict[str, object]:
    if isinstance(item, msgspec.Struct):
        return {key.rstrip("_"): value for key, value in _fields(item).items() if key != "functional"}
    return dict(islice(item.items(), _COLUMNS)) if isinstance(item, dict) else {"": item}


def _table(records: Sequence[dict[str, object]], name: Namer) -> str:
    headings = list(dict.fromkeys(key for each in records for key, value in each.items() if _says_something(value)))
    head = _line("th", (_escaped(str(heading)) for heading in headings)) if any(headings) else ""
    body = (_line("td", (_cell(each.get(heading), name) for heading in headings)) for each in records)
    return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"


def _line(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def _cell(value: object, name: Namer) -> str:
    if isinstance(value, list):
        return "<br/>".join([*(_cell(item, name) for item in value[:_ROWS]), *["…"] * (len(value) > _ROWS)])
    if isinstance(value, msgspec.Struct):
        return _cell(next(filter(_says_something, _record(value).values()), None), name)
    text = "" if value is None else name(value) if isinstance(value, str) else _brief(value)
    shortened = text if len(text) <= 2 * _CHARACTERS else text[: 2 * _CHARACTERS] + "…"
    return _escaped(shortened)


def _escaped(text: str) -> str:
    from html import escape

    return escape(text).replace("$", "<span>$</span>")  # or a notebook sets what is between two as mathematics
