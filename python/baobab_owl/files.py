"""Writing a file so that a crash at any moment leaves the old one or the new one, whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from baobab_owl.errors import InputError, Location


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path to write to. It takes the place of `path` when the block ends without an error.

        with replacing("model.pt") as draft:
            torch.save(state, draft)

    A symbolic link is followed, and an existing file's permissions are kept.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.stem[:100]}.{os.urandom(6).hex()}.part{target.suffix}")
    try:
        if target.exists() and not target.is_file():
            raise InputError("this is not a regular file; name a file to write", Location(os.fspath(path)))
        mode = target.stat().st_mode & 0o777 if target.exists() else None
        draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror or error}", Location(os.fspath(path))) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
