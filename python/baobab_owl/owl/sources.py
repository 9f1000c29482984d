"""Input as bytes or text, with the name that messages call it by."""

import json
from pathlib import Path

import msgspec

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import limits


class Text(msgspec.Struct, frozen=True):
    """The content of a document or a table. `name` is only ever shown, never opened."""

    name: str
    content: str | bytes

    def decoded(self, errors: str = "strict") -> str:
        """The content as text. Bytes may be in any Unicode encoding."""
        content = self.content
        if isinstance(content, str):
            return content.removeprefix("\ufeff")
        try:
            return content.decode(json.detect_encoding(content), errors)
        except UnicodeDecodeError as error:
            location = Location(self.name, content.count(b"\n", 0, error.start) + 1)
            raise InputError("this is not UTF-8 text; save the file with the encoding UTF-8", location) from None


def read_file(path: Path) -> Text:
    try:
        size = path.stat().st_size
        limits.check_size(size, str(path))
        with path.open("rb") as file:
            content = file.read(size or limits.FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Location(str(path))) from None
    limits.check_size(len(content), str(path))
    return Text(str(path), content)
