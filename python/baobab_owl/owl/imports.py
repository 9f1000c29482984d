"""Finds the document that an import names: through a catalog, among a folder's files, or on the network."""

import os
from collections.abc import Callable
from pathlib import Path

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import iris, limits, syntaxes
from baobab_owl.owl.ontology import Document
from baobab_owl.owl.sources import Text, read_file

CATALOG = "catalog-v001.xml"
_ACCEPT = "application/rdf+xml, text/turtle, application/owl+xml, text/owl-functional, */*;q=0.1"


def key(iri: str) -> str:
    """An ontology's IRI without the final `#` or `/` on which tools disagree."""
    return iri.rstrip("#/")


def keys(document: Document) -> set[str]:
    return {key(iri) for iri in (document.iri, document.version_iri) if iri}


def local_path(iri: str) -> Path | None:
    """The path in a `file:` IRI, unless that is on another machine."""
    from urllib.parse import unquote, urlsplit

    if not iri.startswith("file:"):
        return None
    _, host, path, *_ = urlsplit(iri)
    path = unquote(path)
    if host not in ("", "localhost") or path.replace("\\", "/").startswith("//") or "\0" in path:
        return None
    return Path(path.removeprefix("/") if os.name == "nt" else path)


def look_up(iri: str, catalog: Path) -> Path | str | None:
    """The file or URL that an OASIS XML catalog, as Protégé keeps one, gives for the IRI."""
    from urllib.parse import unquote
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(read_file(catalog).content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"malformed XML: {error}; mend or delete this catalog", Location(str(catalog))) from None
    pending = [(root, "")]
    for element, base in pending:
        base = element.get("{http://www.w3.org/XML/1998/namespace}base") or base
        pending += [(child, base) for child in element]
        start = element.get("uriStartString")
        if key(element.get("name", "")) == key(iri) and "uri" in element.attrib:
            target = element.attrib["uri"]
        elif start and iri.startswith(start):
            target = element.get("rewritePrefix", "") + iri.removeprefix(start)
        else:
            continue
        target = target if iris.is_absolute(target) else base[: base.rfind("/") + 1] + target
        if not iris.is_absolute(target) or Path(target).is_absolute():
            return catalog.parent / unquote(target)
        return local_path(target) or target
    return None


def among_files(iri: str, folder: Path, header: Callable[[Path], Document]) -> list[Path]:
    """The files of a folder that hold the ontology with this IRI. If some are also named after it, only those."""
    name = iris.local_name(iri)
    stem = name.partition(".")[0]
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError:
        return []

    def holds_it(path: Path) -> bool:
        try:
            with path.open("rb") as file:
                if not syntaxes.detect(Text(path.name, file.read(syntaxes.HEAD))):
                    return False
            return stem in read_file(path).decoded("ignore") and key(iri) in keys(header(path))
        except (OSError, InputError):
            if path.name == name:
                raise
            return False

    named = [path for path in files if path.name == name], [path for path in files if path.stem == stem]
    return next((found for paths in (*named, files) if (found := list(filter(holds_it, paths)))), [])


def fetch(url: str) -> Text:
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(url, headers={"Accept": _ACCEPT}), timeout=limits.NETWORK_SECONDS) as reply:
            content = reply.read(limits.FILE_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"fetching it failed: {getattr(error, 'reason', error)}") from None
    limits.check_size(len(content), url)
    return Text(url, content)
