"""Near-duplicate pages. Small sketches find the few pairs that are worth comparing word by word."""

import re
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from loam_tui.lint.context import Context
from loam_tui.lint.finding import Finding
from loam_tui.lint.rules import found
from loam_tui.memory.front import body_start

SIMILAR = 0.8  # the share of their words that two pages have in the same order
MIN_WORDS = 20
_SKETCH, _SHARED = 12, 3  # how many hashes a page keeps, and how many make a pair worth comparing
_CROWD = 12  # more pages than this with one hash are compared only with the first of them
_MAX_WORDS = 20_000
_WORD = re.compile(r"[a-z0-9_]+|[^\W\x00-\u2e7f]|[^\W_]+")  # a CJK character is a word
_NOT_CONTENT = re.compile(r"^(?:#.*|> *Flagged \d.*|[-*] *\[\[[^\n\]]*\]\] *)$", re.M)


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOT_CONTENT.sub("", text[body_start(text) :]).lower())[:_MAX_WORDS]


def sketch(text: str) -> bytes:
    """The smallest hashes of the text's runs of five words; none for a text too short to judge."""
    words = list(map(zlib.crc32, map(str.encode, _words(text))))
    if len(words) < MIN_WORDS:
        return b""
    runs = set(map(hash, zip(*(words[n:] for n in range(5)), strict=False)))
    return array("q", sorted(runs)[:_SKETCH]).tobytes()


def _candidates(sketches: dict[str, bytes]) -> list[tuple[str, str]]:
    holders = defaultdict(list)
    for path, packed in sketches.items():
        for value in array("q", packed):
            holders[value].append(path)
    shared: Counter[tuple[str, str]] = Counter()
    for paths in holders.values():
        if len(paths) > 1:
            shared.update(
                combinations(paths, 2) if len(paths) <= _CROWD else ((paths[0], p) for p in paths[1:])
            )
    return sorted(pair for pair, times in shared.items() if times >= _SHARED)


def check_duplicates(context: Context, sketches: dict[str, bytes]) -> Iterator[Finding]:
    def similarity(pair: str) -> float:
        from rapidfuzz.distance import Indel

        return Indel.normalized_similarity(*(_words(context.memory.text(path)) for path in pair.split("\0")))

    stamps = {
        "\0".join(pair): "".join(context.documents[p].digest for p in pair) for pair in _candidates(sketches)
    }
    reported = set()
    for pair, score in context.cache.memo("lint-pairs", float, stamps, similarity).items():
        original, copy = pair.split("\0")
        if score >= SIMILAR and copy not in reported:
            reported.add(copy)
            yield found("DUP001", copy, 0, f"{score:.0%} the same as {original}", target=original)
