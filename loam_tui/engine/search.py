"""Ranked full-text search over memory, plans and specs. Any thread may call it, and any string is a query."""

import heapq
import math
import threading
import weakref
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from loam_tui.engine.core import Engine
from loam_tui.engine.search_index import Reader, SearchIndex
from loam_tui.engine.search_snippets import patterns_of, snippet_of
from loam_tui.engine.search_words import Term, is_unspaced, terms_of, words_of
from loam_tui.engine.snapshot import Snapshot
from loam_tui.memory.document import Document, Kind
from loam_tui.memory.workspace import Progress, no_progress

MAX_QUERY = 4000  # characters; the rest is not looked at
MAX_TERMS = 24
# Logs and indexes name everything and explain nothing.
KIND_WEIGHTS: dict[Kind, float] = {
    "page": 1,
    "guidance": 1,
    "spec": 0.9,
    "goal": 0.9,
    "plan": 0.8,
    "checkpoint": 0.8,
    "note": 0.7,
    "schema": 0.7,
    "archived": 0.5,
    "index": 0.35,
    "log": 0.15,
}
_FEW_FILES = 500
_RANKED_AGAIN = 40  # the best files, whose titles are then compared with the query
_NO_SCORE = 1e-9
_LEAST_SHARE = 0.3  # of the query, by rarity, that a file must have when another has more

_indexes: weakref.WeakKeyDictionary[Engine, SearchIndex] = weakref.WeakKeyDictionary()
_indexes_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    title: str
    kind: Kind
    status: str  # a page's freshness; `archived`; `uncited` for what is not checked, such as a plan
    flagged: bool
    why: str  # why the page needs review; empty if it does not
    snippet: str
    line: int
    marks: tuple[tuple[int, int], ...]  # the start and end of each match in the snippet


@dataclass(frozen=True, slots=True)
class Results:
    hits: tuple[Hit, ...] = ()  # best first
    total: int = 0  # before the limit
    corrections: tuple[tuple[str, str], ...] = ()  # a word that no file has, and the one used for it
    missing: tuple[str, ...] = ()  # words that no file has, nor anything like them


def _index(engine: Engine) -> SearchIndex:
    with _indexes_lock:
        return _indexes.setdefault(engine, SearchIndex(engine.cache))


def _expression(term: Term) -> str:
    """Words hold only letters and digits, so in quotes they are never FTS5's syntax."""
    phrases = [f'"{" ".join(term.words)}"' + "*" * term.prefix, *(f'"{word}"' for word in term.others)]
    return f"({' OR '.join(phrases)})"


def _nearest(reader: Reader, word: str) -> list[str]:
    """The words that `word` starts, or else those a slip or two away, the most used first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(word) < 3 or not word.isalpha():
        return []
    used = reader.vocabulary()
    found = [other for other in used if other.startswith(word)]
    if not found and len(word) > 3:
        slips = 1 if len(word) < 8 else 2
        near = process.extract(word, used.keys(), scorer=OSA.distance, score_cutoff=slips, limit=50)
        found = [other for other, distance, _ in near if distance == near[0][1]]
    return sorted(found, key=lambda other: (-used[other], other))[:3]


def _mended(reader: Reader, term: Term) -> list[Term]:
    """What to look for in place of a term that no file has."""
    if term.exact:
        return []
    if near := _nearest(reader, "".join(term.words)):
        return [Term((near[0],), tuple(near[1:]))]
    return [term._replace(prefix=True)] if len(term.words[-1]) > 1 or len(term.words) == 1 else []


def _name_share(document: Document, terms: Sequence[Term]) -> float:
    """How nearly the query is this file's title or name, from 0 to 1."""
    asked = {word[:5] for term in terms for word in term.words}
    names = ({word[:5] for word in words_of(name)[0]} for name in (document.title, document.stem))
    return max(len(asked & name) / len(asked | name) for name in names)


def _bm25(reader: Reader, found: dict[Term, frozenset[int]], phrase: Term) -> dict[int, float]:
    """Scores for the terms, their neighbours and the whole phrase.

    To BM25 a word that most files have is worth next to nothing, and in a large index it costs the most.
    """
    most = max(len(reader.paths) // 2, _FEW_FILES)
    telling = [term for term, ids in found.items() if len(ids) <= most]
    pairs = [Term(one.words + two.words) for one, two in pairwise(found) if {one, two} & {*telling}]
    whole = [phrase] if len(found) > 1 and phrase.words else []
    if whole and not telling and 0 < len(ids := reader.matching(_expression(phrase))) <= _RANKED_AGAIN:
        return dict.fromkeys(ids, 1.0)  # scoring would read every position of every word a second time
    expression = " OR ".join(map(_expression, dict.fromkeys([*telling, *pairs, *whole])))
    rarest = min(found, key=lambda term: len(found[term]))
    return (reader.scores(expression) if expression else {}) or reader.scores(_expression(rarest))


def _rank(
    reader: Reader,
    snapshot: Snapshot,
    found: dict[Term, frozenset[int]],
    phrase: Term,
    kinds: Collection[Kind],
    limit: int,
) -> tuple[list[Document], int]:
    """The best files and the number of all: BM25, scaled by a file's share of the query and by its kind."""
    terms, documents = list(found), snapshot.memory.documents
    rarity = {term: math.log(1 + len(reader.paths) / len(ids)) for term, ids in found.items()}
    whole = sum(rarity.values())
    with_all = frozenset.intersection(*found.values())
    shares = dict.fromkeys(with_all, 1.0)
    for term, ids in found.items():
        part = rarity[term] / whole
        for number in ids - with_all:
            shares[number] = shares.get(number, 0) + part
    files = {number: file for number in shares if (file := documents[reader.paths[number]]).kind in kinds}
    least = _LEAST_SHARE * max(map(shares.__getitem__, files), default=0)
    bm25 = _bm25(reader, found, phrase)
    scored = [
        (-bm25.get(number, _NO_SCORE) * shares[number] * KIND_WEIGHTS[file.kind], file.path)
        for number, file in files.items()
        if shares[number] >= least
    ]
    best = heapq.nsmallest(max(limit, _RANKED_AGAIN), scored)
    best = sorted((score * (1 + _name_share(documents[path], terms)), path) for score, path in best)
    return [documents[path] for _, path in best[:limit]], len(scored)


def search(
    engine: Engine,
    snapshot: Snapshot,
    query: str,
    *,
    limit: int = 20,
    archive: bool = False,
    kinds: Collection[Kind] = (),
    progress: Progress = no_progress,
) -> Results:
    """The files that best match, of these kinds or of all. The archive is left out unless asked for."""
    if not (terms := terms_of(query[:MAX_QUERY])[:MAX_TERMS]):
        return Results()
    kinds = {*(kinds or KIND_WEIGHTS.keys() - {"archived"}), *(("archived",) if archive else ())}
    phrase = Term(tuple(words_of(query[:MAX_QUERY])[0][:MAX_TERMS]))

    def run(reader: Reader) -> tuple[list[Document], list[Term], Results]:
        found: dict[Term, frozenset[int]] = {}
        corrections, missing = [], []
        for term in terms:
            if ids := reader.matching(_expression(term)):
                found[term] = ids
                continue
            mended = {new: ids for new in _mended(reader, term) if (ids := reader.matching(_expression(new)))}
            found |= mended
            typed = " ".join(term.words)
            corrections += [(typed, " ".join(new.words)) for new in mended if new.words != term.words]
            missing += [] if mended or is_unspaced(typed) else [typed]
        best, total = _rank(reader, snapshot, found, phrase, kinds, limit) if found else ([], 0)
        return best, list(found), Results((), total, tuple(corrections), tuple(missing))

    best, used, results = _index(engine).read(snapshot.memory, run, progress)
    patterns, hits = patterns_of(used), []
    for file in best:
        page = snapshot.page(file.path)
        status = page.status if page else "archived" if file.kind == "archived" else "uncited"
        why = page.why if page and page.needs_review else ""
        snippet = snippet_of(snapshot.memory.text(file.path), patterns)
        hits.append(Hit(file.path, file.title, file.kind, status, bool(file.flags), why, *snippet))
    return Results(tuple(hits), results.total, results.corrections, results.missing)


def similar(engine: Engine, snapshot: Snapshot, text: str, limit: int = 10) -> list[str]:
    """The pages and guidance files most likely to say this already, best first."""
    if not (terms := terms_of(text[:MAX_QUERY].replace('"', " "))):
        return []
    documents = snapshot.memory.documents

    def run(reader: Reader) -> list[str]:
        if len(asked := terms) > MAX_TERMS:
            used, said = reader.vocabulary(), Counter(words_of(text[:MAX_QUERY])[0])

            def telling(term: Term) -> float:
                word = "".join(term.words)
                return (1 + math.log(said[word] or 1)) * math.log(1 + len(reader.paths) / used.get(word, 20))

            asked = heapq.nlargest(MAX_TERMS, terms, key=telling)
        scores = reader.scores(" OR ".join(map(_expression, asked)))
        ranked = ((-score, reader.paths[number]) for number, score in scores.items())
        pages = (row for row in ranked if documents[row[1]].kind in ("page", "guidance"))
        return [path for _, path in heapq.nsmallest(limit, pages)]

    return _index(engine).read(snapshot.memory, run, no_progress)
