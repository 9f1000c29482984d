import sys

import pytest
from baobab_owl.errors import InputError
from baobab_owl.files import replacing, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "a.owl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.owl", "old")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")
def test_permissions_and_links_are_kept(tmp_path):
    path, link = tmp_path / "a.owl", tmp_path / "link.owl"
    path.touch(0o640)
    link.symlink_to(path)
    write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o640)


@pytest.mark.parametrize(("name", "words"), [("missing/a.owl", "cannot write"), (".", "not a regular file")])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name, words):
    with pytest.raises(InputError, match=words):
        write_atomically(tmp_path / name, b"")
