import os
import subprocess
import sys

import pytest
from baobab_owl import cache


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOBAB_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_room", 0)
    return tmp_path / "store"


def test_keys_tell_parts_apart():
    assert cache.key("ab", "c") == cache.key(b"ab", b"c") != cache.key("a", "bc")


def test_off_means_neither_read_nor_written(store):
    cache.put("kept", b"1")
    with cache.enabled(False):
        cache.put("dropped", b"2")
        assert cache.get("kept") is None
    assert (cache.get("kept"), cache.get("dropped")) == (b"1", None)


def test_a_torn_entry_is_a_miss(store):
    cache.put("key", b"content")
    [entry] = store.iterdir()
    entry.write_bytes(entry.read_bytes()[:-1])
    assert cache.get("key") is None


def test_the_store_is_bounded_and_keeps_what_is_used(store, monkeypatch):
    monkeypatch.setenv("BAOBAB_CACHE_MB", "1")
    for number in range(40):
        cache.put(f"key{number}", bytes(100_000))
        os.utime(store / f"key{number}.entry", (number, number))
        assert cache.get("key0")
        assert sum(entry.stat().st_size for entry in store.iterdir()) <= 1 << 20
    assert cache.get("key1") is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_store_that_others_can_reach_is_not_used(store):
    cache.put("key", b"content")
    assert store.stat().st_mode & 0o777 == 0o700
    store.chmod(0o777)
    assert cache.get("key") is None


def test_a_store_that_cannot_be_made_is_empty(store):
    store.write_text("in the way")
    cache.put("key", b"content")
    assert cache.get("key") is None


def test_processes_share_the_store(store, monkeypatch):
    monkeypatch.setenv("BAOBAB_CACHE_MB", "1")
    script = """
from baobab_owl import cache
hits = 0
for turn in range(300):
    cache.put(str(turn % 30), bytes([turn % 30]) * 50_000)
    found = cache.get(str((turn - 1) % 30))
    assert found in (None, bytes([(turn - 1) % 30]) * 50_000)
    hits += found is not None
assert hits"""
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [writer.wait(120) for writer in writers] == [0, 0, 0]
