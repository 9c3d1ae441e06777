"""HEAD's whole history, read by one `git log` and then kept up to date by reading only new commits.

Commits are known by number: their place in a depth-first walk that lists parents first, the first parent
before the others. So a commit's ancestors are a few ranges of numbers, and each first-parent chain ascends.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

import msgspec

from loam_tui.base.cache import Cache
from loam_tui.base.text import one_line
from loam_tui.freshness.git import Git
from loam_tui.freshness.tree import Tree
from loam_tui.memory.dates import Moment

_LOG = (
    *(
        "log",
        "-z",
        "--raw",
        "--no-abbrev",
        "--no-renames",
        "--root",
        "--relative",
        "--no-color",
        "--no-notes",
    ),
    *("--diff-merges=first-parent", "--encoding=UTF-8", "--date=raw", "--format=%x01%ad %ct %H %P%x02%s"),
)


class Commit(msgspec.Struct, frozen=True, array_like=True, gc=False):
    id: str
    parents: tuple[str, ...]
    authored: int  # seconds since the epoch
    offset: int  # the author's zone, in seconds east of UTC
    committed: int
    subject: str
    changes: dict[str, str]  # against the first parent: path -> new blob, or "" if it was deleted

    def authored_by(self, moment: Moment) -> bool:
        """A date with no zone is read on the author's clock, so that every machine agrees."""
        return self.authored + (0 if moment.has_zone else self.offset) <= moment.end


def read_commits(git: Git, *revisions: str) -> Iterator[Commit]:
    fields = iter(git.run(*_LOG, *revisions, "--").split("\0"))
    commit = None
    for text in fields:
        if text.startswith("\x01"):
            if commit:
                yield commit
            about, _, subject = text[1:].partition("\x02")
            *date, committed, oid_and_parents = _split_header(about)
            zone = int(date[1])
            offset = (abs(zone) // 100 * 3600 + abs(zone) % 100 * 60) * (-1 if zone < 0 else 1)
            oid, *parents = oid_and_parents.split()
            commit = Commit(
                oid, tuple(parents), int(date[0]), offset, int(committed), one_line(subject, 200), {}
            )
        elif text and commit:
            *_, blob, status = text.split(" ")
            commit.changes[next(fields)] = "" if status == "D" else blob
    if commit:
        yield commit


def _split_header(about: str) -> list[str]:
    """Git prints no author date for a commit whose own is malformed."""
    authored_missing = about.startswith(" ")
    return [part or "0" for part in ("0 0" + about if authored_missing else about).split(" ", 3)]


def _in_order(by_id: dict[str, Commit], head: str) -> list[Commit]:
    ordered: list[Commit] = []
    reached: set[str] = set()
    stack: list[str | Commit] = [head]
    while stack:
        if isinstance(top := stack.pop(), Commit):
            ordered.append(top)
        elif top not in reached and top in by_id:
            reached.add(top)
            stack.append(by_id[top])
            stack.extend(reversed(by_id[top].parents))
    return ordered


def start_reading(git: Git, tree: Tree) -> None:
    """Let git list the whole history while the caller does something else."""
    if tree.head is not None:
        git.start_early(*_LOG, "--ignore-missing", tree.head, "--")


def load_history(git: Git, cache: Cache, tree: Tree) -> "History":
    if tree.head is None:
        return History([], ())
    shallow, commits = cache.get("history", tuple[tuple[str, ...], list[Commit]]) or ((), [])
    if shallow != tree.shallow:
        commits = []
    if not commits or commits[-1].id != tree.head:
        known = [f"^{commit.id}" for commit in commits[-1:]]
        by_id = {commit.id: commit for commit in commits}
        by_id |= {commit.id: commit for commit in read_commits(git, "--ignore-missing", tree.head, *known)}
        commits = _in_order(by_id, tree.head)
        cache.put("history", (tree.shallow, commits))
    return History(commits, tree.shallow)


class History:
    def __init__(self, commits: list[Commit], shallow: tuple[str, ...]) -> None:
        self.commits = commits
        self.head = len(commits) - 1  # -1 stands for "before the first commit" throughout
        self.number = number = {commit.id: n for n, commit in enumerate(commits)}
        self.parents = [list(map(number.__getitem__, commit.parents)) for commit in commits]
        self.cut = {number[oid] for oid in shallow if oid in number}  # where a shallow clone ends
        self.touching: dict[str, list[int]] = {}  # path -> the commits that changed it, ascending
        for n, commit in enumerate(commits):
            for path in commit.changes:
                self.touching.setdefault(path, []).append(n)
        # Each commit's first-parent chain, named by its oldest member. HEAD's own is never broken up.
        self._chain = chain = list(range(len(commits)))
        heirs = {parents[0]: n for n, parents in reversed(list(enumerate(self.parents))) if parents}
        for at in self._main_line[:-1]:
            heirs[self.parents[at][0]] = at
        for parent, n in sorted(heirs.items()):
            chain[n] = chain[parent]
        self._lines: dict[int, dict[int, int]] = {}

    def first_parent(self, n: int) -> int:
        return self.parents[n][0] if self.parents[n] else -1

    def is_merge(self, n: int) -> bool:
        return len(self.parents[n]) > 1

    @cached_property
    def _ancestry(self) -> list[tuple[int, ...]]:
        """For each commit, its ancestors' ranges: start, end, start... The last ends at the commit."""
        found: list[tuple[int, ...]] = []
        for n, parents in enumerate(self.parents):
            if parents == [n - 1]:
                found.append(found[-1])
                continue
            ranges = [(n, n + 1)]
            for parent in parents:
                bounds = (*found[parent], parent + 1)
                ranges += zip(bounds[::2], bounds[1::2], strict=True)
            merged: list[int] = []
            for start, end in sorted(ranges):
                if merged and start <= merged[-1]:
                    merged[-1] = max(merged[-1], end)
                else:
                    merged += (start, end)
            found.append(tuple(merged[:-1]))
        return found

    def is_ancestor(self, older: int, n: int) -> bool:
        """A commit counts as its own ancestor."""
        return older <= n and bisect_right(self._ancestry[n], older) % 2 == 1

    def _line(self, n: int) -> dict[int, int]:
        """The first-parent history of a commit: each chain that it runs along, and how far up."""
        if n not in self._lines:
            line, at = {}, n
            while at >= 0:
                line[self._chain[at]] = at
                at = self.first_parent(self._chain[at])
            self._lines[n] = line
        return self._lines[n]

    def last_change(self, path: str, n: int) -> int:
        """The latest commit on the first-parent history of `n` that changed `path`."""
        touching, line = self.touching.get(path, ()), self._line(n)
        for place in range(bisect_right(touching, n) - 1, -1, -1):
            if touching[place] <= line.get(self._chain[touching[place]], -1):
                return touching[place]
        return -1

    def blob_at(self, path: str, n: int) -> str:
        """The file's blob in a commit; "" if it has none there."""
        change = self.last_change(path, n)
        return self.commits[change].changes[path] if change >= 0 else ""

    def origin(self, path: str, n: int) -> int:
        """The commit that made the file as it is in `n`, looking through merges that only brought it in."""
        change = self.last_change(path, n)
        while change >= 0:
            blob = self.commits[change].changes[path]
            sides = (self.last_change(path, parent) for parent in self.parents[change][1:])
            same = next(
                (side for side in sides if side >= 0 and self.commits[side].changes[path] == blob), -1
            )
            if same < 0:
                break
            change = same
        return change

    @cached_property
    def _main_line(self) -> list[int]:
        line, at = [], self.head
        while at >= 0:
            line.append(at)
            at = self.first_parent(at)
        return line

    def as_of(self, moment: Moment) -> int:
        """Where HEAD's first-parent history stood at a date."""
        return next((n for n in self._main_line if self.commits[n].authored_by(moment)), -1)

    @property
    def first(self) -> int:
        """The oldest commit of HEAD's first-parent history."""
        return self._main_line[-1] if self.commits else -1
