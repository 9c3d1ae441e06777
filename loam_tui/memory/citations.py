"""Read a page's mentions as citations and identifiers. Whether the files exist is not asked here."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loam_tui.memory.document import Document, Mention

MAX_ALTERNATIVES = 50

_CITATION = re.compile(
    r"""(?P<path>[^:\#`"'<>|=$~\n][^:\#`"<>|=\n]*?)
        (?: (?:::|[:\#](?=[^\W\dL]|L\D))(?P<symbol>[^\s(]+).*
          | (?P<anchor>[:\#]L?\d[-–\dLC:,+ ]*).* | \#.* | \ \(.*\) | : )?""",
    re.X,
)
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_COMPOUND = re.compile(r"[A-Za-z0-9]_+[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_PATH_OR_URL = re.compile(r"(?<!\S)[^\s/]*/\S*")
_FILE_NAME = re.compile(
    r"[\w.-]+\.(?:md|py|rb|go|rs|[cm]?[jt]sx?|java|cs|kt|[ch]|[ch]pp|json|ya?ml|toml|txt|sh)\b"
)


class Citation(NamedTuple):
    path: str  # as written, with forward slashes; one alternative of any braces
    written: str  # the path as it stands in the page
    symbol: str | None
    anchor: str | None  # ":12-40", "#L12"
    line: int
    place: str  # as Mention.place

    @property
    def is_pattern(self) -> bool:
        return "*" in self.path


def _alternatives(path: str) -> list[str]:
    if "{" not in path or "," not in path:
        return [path]
    import bracex

    try:
        return bracex.expand(re.sub(r", +", ",", path), limit=MAX_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError):
        return []


def read_citation(mention: Mention) -> list[Citation]:
    text = mention.text.partition("?")[0] if mention.place == "link" else mention.text
    if not (match := _CITATION.fullmatch(text)) or "://" in text:
        return []
    written = match["path"].strip()
    if not {"/", ".", "\\"} & set(written) and not written.endswith("file"):  # Makefile, Dockerfile, justfile
        return []
    symbol = match["symbol"] if mention.place != "link" and not written.lower().endswith(".md") else None
    paths = _alternatives(written.replace("\\", "/"))
    return [Citation(path, written, symbol, match["anchor"], mention.line, mention.place) for path in paths]


def citations(page: Document) -> Iterator[Citation]:
    """Everything in a page that has the shape of a path."""
    for mention in page.mentions:
        yield from read_citation(mention)


def symbol_name(symbol: str) -> str | None:
    """The last name of `Class.method` or `Class::test[1]`."""
    return next(reversed(_WORD.findall(symbol.partition("[")[0])), None)


def identifiers(page: Document) -> dict[str, list[int]]:
    """The snake_case and camelCase names that a page puts in code marks, each with its lines."""
    found: dict[str, list[int]] = {}
    for mention in page.mentions:
        if mention.place == "code":
            for word in _WORD.findall(_FILE_NAME.sub(" ", _PATH_OR_URL.sub(" ", mention.text))):
                if _COMPOUND.search(word):
                    found.setdefault(word, []).append(mention.line)
    return found


def has_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"{word}(?<!\w{word})(?!\w)", text, re.ASCII) is not None
