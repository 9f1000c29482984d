"""Loads ontologies, with their imports, from files and from memory."""

import gc
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec

from baobab_owl import codes, progress
from baobab_owl.errors import InputError, Location
from baobab_owl.owl import former, imports, limits, puns, syntaxes
from baobab_owl.owl import model as m
from baobab_owl.owl.kinds import Draft, Kinds
from baobab_owl.owl.ontology import Document, Ontology, Unread
from baobab_owl.owl.sources import Text, read_file
from baobab_owl.words import some

__all__ = ["Text", "as_texts", "load"]

_recent: dict[tuple[Text, int, bool], Document] = {}
"""The last load's in-memory documents. An editor sends them all again when one has changed."""


def parse(text: Text, base: str, scope: int, lean: bool) -> Document | Draft:
    progress.report(f"Reading {text.name}")
    return syntaxes.read(text, base, scope, lean)


def load(
    *sources: Any,
    network: bool = False,
    sealed: bool = False,
    skip_missing_imports: bool = False,
    lean: bool = False,
    parser: Callable[[Text, str, int, bool], Document | Draft] = parse,
) -> Ontology:
    """Read the union of some documents and all that they import.

    A source is a path, a `Text`, an rdflib graph or an owlready2 ontology. An import is looked for among the
    sources, then through `catalog-v001.xml`, then by ontology IRI among the files beside the one that imports it.

    Args:
        network: fetch the imports that are not found that way.
        sealed: never read a path or a URL, whatever the sources and their imports say.
        skip_missing_imports: go on without an import that is not found, and say so in the notes.
        lean: leave annotation assertions unread until `Ontology.assertions` asks for them.
        parser: what reads one document, perhaps from a cache.
    """
    loader = _Loader(network and not sealed, skip_missing_imports, sealed, lean, parser)
    with without_collector():
        for source in sources:
            if not isinstance(source, str | os.PathLike):
                for text in as_texts(source):
                    loader.add(loader.read_text(text))
            elif sealed:
                raise InputError("send the document's content, not its path", Location(str(source)))
            elif str(source).startswith(("http://", "https://")):
                loader.add(loader.read_url(str(source)))
            else:
                loader.add(loader.read_path(Path(source)))
        loader.add_imports()
        _recent.clear()
        _recent.update(loader.texts)
        with suppress(_Punned):
            return loader.finish()
    return load(*sources, network=network, sealed=sealed, skip_missing_imports=skip_missing_imports, parser=parser)


def as_texts(source: Any) -> list[Text]:
    """An rdflib graph, or an owlready2 ontology and its imports, as documents that can be sent to another process."""
    if isinstance(source, Text):
        return [source]
    if hasattr(source, "indirectly_imported_ontologies"):
        texts = []
        for ontology in dict.fromkeys([source, *source.indirectly_imported_ontologies()]):
            ontology.save(buffer := io.BytesIO(), format="ntriples")
            texts.append(Text(ontology.name, buffer.getvalue()))
        return texts
    if hasattr(source, "namespace_manager"):
        from baobab_owl.owl.rdf import libraries, serialise

        return [Text("graph", serialise.turtle(libraries.from_rdflib(source)))]
    raise InputError(
        f"expected a path, a Source, an rdflib graph or an owlready2 ontology, not {type(source).__name__}"
    )


@contextmanager
def without_collector() -> Iterator[None]:
    """Reading makes millions of objects and no cycles; the garbage collector would double its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _unwritten_start(base: str, text: Text) -> str:
    """The shortest start of the base that the text does not spell out: an IRI that has it was a relative one."""
    content = text.content
    for end in (*(at + 1 for at in range(len("file://"), len(base)) if base[at] == "/"), len(base)):
        if (base[:end] not in content) if isinstance(content, str) else (base[:end].encode() not in content):
            return base[:end]
    return ""


class _Entry(msgspec.Struct, eq=False):
    document: Document
    draft: Draft | None


class _NotFound(Exception):
    """An import was not found. The message says what was tried."""


class _Punned(Exception):
    """Triples were skipped as annotations, but some document gives their property a logical meaning."""


class _Loader:
    def __init__(
        self, network: bool, skip_missing: bool, sealed: bool, lean: bool, parser: Callable[..., Document | Draft]
    ) -> None:
        self._network, self._skip_missing, self._sealed, self._parser = network, skip_missing, sealed, parser
        self._lean = lean
        self._loaded: dict[_Entry, tuple[int, list[Path]]] = {}
        """Each document's depth of import, and the folders in which its imports are looked for."""
        self._known: set[str] = set()
        self._by_path: dict[Path, _Entry] = {}
        self._finder = imports.Finder(lambda path: self.read_path(path).document)
        self._scopes = 0
        self.texts: dict[tuple[Text, int, bool], Document] = {}

    def read(self, text: Text, base: str) -> _Entry:
        limits.check_size(len(text.content), text.name)
        found = self._parser(text, base, self._scopes, self._lean)
        self._scopes += 1
        return _Entry(found, None) if isinstance(found, Document) else _Entry(found.document, found)

    def read_text(self, text: Text) -> _Entry:
        key = (text, self._scopes, self._lean)
        if document := _recent.get(key):
            self._scopes += 1
        else:
            entry = self.read(text, "file:///" + text.name.replace(" ", "%20").lstrip("/"))
            if entry.draft:
                return entry
            document = entry.document
        self.texts[key] = document
        return _Entry(replace(document, notes=[*document.notes], unread=[*document.unread]), None)

    def read_path(self, path: Path) -> _Entry:
        real = Path(os.path.realpath(path))
        if real not in self._by_path:
            text, base = read_file(path), real.as_uri()
            self._by_path[real] = self.read(text, base)
            document = self._by_path[real].document
            document.path, document.base, document.local = path, base, _unwritten_start(base, text)
        return self._by_path[real]

    def read_url(self, url: str) -> _Entry:
        if not self._network:
            raise InputError(
                f"download this file first, or allow fetching it with {codes.switch('network')}", Location(url)
            )
        progress.report(f"Fetching {url}")
        try:
            text = imports.fetch(url)
        except InputError as error:
            raise InputError(error.message, Location(url)) from None
        return self.read(text, url)

    def add(self, entry: _Entry, depth: int = 0, folders: list[Path] | None = None) -> None:
        path = entry.document.path
        own = [path.parent] if path else []
        self._loaded.setdefault(entry, (depth, list(dict.fromkeys((folders or []) + own))))
        self._known |= imports.keys(entry.document)

    def add_imports(self) -> None:
        pending = list(self._loaded)
        missing: list[tuple[Document, str, str]] = []
        for entry in pending:
            document, (depth, folders) = entry.document, self._loaded[entry]
            for iri in document.imports:
                if imports.key(iri) in self._known or imports.is_built_in(iri):
                    continue
                if depth >= limits.IMPORT_DEPTH or len(pending) >= limits.DOCUMENTS:
                    limit = f"{limits.IMPORT_DEPTH} levels and {limits.DOCUMENTS:,} documents"
                    raise InputError(f"the imports go past the limit of {limit}", Location(document.source))
                try:
                    found = self._find(iri, document, folders)
                except _NotFound as tried:
                    missing.append((document, iri, str(tried)))
                    continue
                self._known.add(imports.key(iri))
                if found not in self._loaded:
                    pending.append(found)
                    self.add(found, depth + 1, folders)
        for document, entries in groupby(missing, itemgetter(0)):
            lacking = {iri: tried for _, iri, tried in entries if imports.key(iri) not in self._known}
            if inside := [iri for iri in lacking if imports.key(iri) in map(imports.key, document.merged)]:
                said = "these imports have their headers in this file, and are taken to be merged into it"
                document.notes.append(f"{document.source}: {said}: {some(inside, most=2)}.")
            if outside := [(iri, tried) for iri, tried in lacking.items() if iri not in inside]:
                self._give_up(document, outside)

    def _find(self, iri: str, importer: Document, folders: list[Path]) -> _Entry:
        url, tried = iri, ""
        for catalog in (folder / imports.CATALOG for folder in folders):
            target = self._finder.look_up(iri, catalog)
            if isinstance(target, str):
                url = target
            elif target and self._is_file(target):
                return self.read_path(target)
            elif target:
                tried = f"{catalog} maps it to {target}, which does not exist"
        for folder in reversed(folders):
            paths = self._finder.among_files(iri, folder)
            if len({path.stem for path in paths}) > 1:
                message = f"several files hold the import <{iri}>: {', '.join(path.name for path in paths)}"
                raise InputError(f"{message}. Name the right one as a further ontology", Location(importer.source))
            if paths[1:]:
                importer.notes.append(f"The import <{iri}> was read from {paths[0]}; {paths[1].name} has that IRI too.")
            if paths:
                return self.read_path(paths[0])
        if importer.path and (path := imports.local_path(iri)) and self._is_file(path):
            return self.read_path(path)
        if self._network and url.startswith(("http://", "https://")):
            progress.report(f"Fetching {url}")
            try:
                text = imports.fetch(url)
            except InputError as error:
                raise _NotFound(error.message) from None
            return self.read(text, url)
        raise _NotFound(tried)

    def _is_file(self, path: Path) -> bool:
        self._finder.consulted[path] = None
        return os.path.isfile(path)

    def _give_up(self, importer: Document, lacking: list[tuple[str, str]]) -> None:
        """`lacking` holds each import that was not found, with what was tried."""
        listed = some([f"<{iri}>" + (f" ({tried})" if tried else "") for iri, tried in lacking], most=20)
        noun, was, it, its = ("imports", "were", "each", "their") if lacking[1:] else ("import", "was", "it", "its")
        problem = f"the {noun} {listed} {was} not found"
        if self._skip_missing:
            importer.notes.append(f"{importer.source}: {problem} and {was} skipped; {its} axioms are in no answer.")
            where = Location(importer.source)
            importer.unread += [Unread(f"Import(<{iri}>)", "it was skipped", frozenset(), where) for iri, _ in lacking]
            return
        ways = [f"give {it} as a further ontology"]
        if importer.path:
            ways += ["put its file in the same folder", f"map it in {imports.CATALOG}"]
        if not (self._network or self._sealed):
            ways += [f"fetch it with {codes.switch('network')}"]
        ways += [
            "or remove the import" if self._sealed else f"or do without it with {codes.switch('skip_missing_imports')}"
        ]
        raise InputError(f"{problem}. You can {', '.join(ways)}.", Location(importer.source))

    def finish(self) -> Ontology:
        documents = [entry.document for entry in self._loaded]
        if drafts := [entry.draft for entry in self._loaded if entry.draft]:
            kinds = Kinds()
            for entity in m.signature(s.axiom for document in documents for s in document.statements):
                kinds.add(entity)
            for skipped in (each.skipped for each in documents if each.skipped):
                kinds.of[m.AnnotationProperty] |= skipped.properties
            kinds.with_resources.update(*(each.document.skipped.properties for each in drafts if each.document.skipped))
            for draft in drafts:
                draft.declare(kinds)
            known = -1
            while known < (known := len(kinds.guessed)):  # one document's guess may settle another's
                for draft in drafts:
                    draft.infer(kinds)
            logical = kinds.of[m.ObjectProperty] | kinds.of[m.DataProperty]
            if any(each.document.skipped and each.document.skipped.properties & logical for each in drafts):
                raise _Punned
            for draft in drafts:
                draft.finish(kinds)
        if len(flat_files := [document for document in documents if document.syntax == "OBO"]) > 1:
            from baobab_owl.owl.obo import macros

            macros.leave_foreign_uses(flat_files)
        moved = former.moves(documents)
        for document in documents:
            if moved and document.syntax != "OBO":
                former.update(document, moved)
        ontology = puns.joined(Ontology.of(documents))
        ontology.moved = moved
        ontology.files = list(dict.fromkeys(each.path for each in documents if each.path) | self._finder.consulted)
        return ontology
