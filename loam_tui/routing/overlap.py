"""Find the passage of a page that already says what a text says."""

import functools
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process

from loam_tui.routing.words import Passage, passages, plain, stems

MAX_COMPARED = 200_000  # characters of each page
_SAMPLE = 16
_NEGATION = re.compile(r"(?:\b(?:not?|never|nobody|cannot|nao|nunca)|n't)((?: \w+){1,3})")


class Overlap(NamedTuple):
    path: str
    share: float  # of the text that the page holds
    passage: Passage
    repeats: bool  # the page covers it
    adds_nothing: bool = False
    differs: bool = False  # in a number or a negation, so that one of the two may be wrong


class _Page(NamedTuple):
    windows: list[tuple[Passage, frozenset[str]]]  # each passage, and each with the next
    vocabulary: list[str]
    title: frozenset[str]


@functools.lru_cache(maxsize=32)
def _read(title: str, text: str) -> _Page:
    single = [(part, frozenset(stems(part.text))) for part in passages(text[:MAX_COMPARED])]
    pairs = [
        (a._replace(text=f"{a.text} {b.text}"), first | second)
        for (a, first), (b, second) in pairwise(single)
        if b.line - a.line <= 2 and len(first | second) <= 40
    ]
    vocabulary = sorted({stem for _, found in single for stem in found if stem.isalpha()})
    return _Page(single + pairs, vocabulary, frozenset(stems(title)))


def _respelled(words: set[str], page: _Page) -> set[str]:
    """Each word as the page spells it, if the page has one that is nearly the same."""

    def nearest(word: str) -> str:
        is_word = len(word) >= 4 and word.isalpha()
        found = is_word and process.extractOne(word, page.vocabulary, scorer=fuzz.ratio, score_cutoff=82)
        return found[0] if found else word

    return set(map(nearest, words))


def _numbers(words: Iterable[str]) -> set[str]:
    return {word for word in words if word[0].isdigit()}


def _denied(text: str, among: Iterable[str]) -> set[str]:
    """Those of these words that follow a negation."""
    return stems(" ".join(_NEGATION.findall(plain(text)))).intersection(among)


def _compare(claim: str, path: str, page: _Page) -> Overlap:
    words = _respelled(stems(claim), page)
    untitled = words - page.title
    passage, held = max(page.windows, key=lambda w: (len(untitled & w[1]), len(words & w[1]), -len(w[1])))
    shared = len(words & (held | page.title))
    share = shared / len(words)
    # A claim that says all that a sentence says, and more, also belongs on that sentence's page.
    extends = len(words & held) >= max(4, 0.7 * len(held)) and share >= 0.3
    repeats = extends or (shared >= 4 and share >= 0.5) or (shared >= 3 and share >= 0.6) or words == held
    is_negated = share >= 0.8 and bool(_denied(claim, held)) != bool(_denied(passage.text, words))
    differs = bool(_numbers(words) - held and _numbers(held) - words) or is_negated
    return Overlap(path, share, passage, repeats, stems(claim) <= held | page.title and not differs, differs)


def overlap(text: str, path: str, title: str, page_text: str) -> Overlap | None:
    """How much of `text` a page holds. A long text is compared sentence by sentence."""
    page = _read(title, page_text)
    claims = [part.text for part in passages(text) if stems(part.text)]
    if not page.windows or not claims:
        return None
    if len(claims) <= 2:
        return _compare(" ".join(claims), path, page)
    claims = [claim for claim in claims if len(stems(claim)) >= 3] or claims
    sample = claims[:: -(-len(claims) // _SAMPLE)]
    found = [_compare(claim, path, page) for claim in sample]
    # Pages on one subject share many half sentences, so here only close matches count.
    close = (claim for claim, one in zip(sample, found, strict=True) if one.repeats and one.share >= 0.7)
    share = sum(map(len, close)) / sum(map(len, sample))
    best = max(found, key=lambda one: one.share)
    adds_nothing = plain(" ".join(text.split())) in plain(" ".join(page_text.split())) or (
        sample == claims and all(one.adds_nothing for one in found)
    )
    return Overlap(path, share, best.passage, share >= 0.65 or adds_nothing, adds_nothing)
