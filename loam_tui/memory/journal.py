"""The undo journal: one JSON file for each action, in `.loam/journal/`.

The name's ending is the action's state: `.pending` while files are being changed (forwards or back),
then `.done`, then perhaps `.undone` or `.skipped`. Renaming is the only step between states.
"""

import hashlib
import os

import msgspec

from loam_tui.base.errors import LoamError
from loam_tui.base.files import replace_file
from loam_tui.base.places import make_state_dir, state_dir
from loam_tui.base.text import shared_ends

VERSION = 1
KEPT = 200


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


class Step(msgspec.Struct, frozen=True):
    """One file's change: at byte `at`, `removed` gave way to `added`."""

    path: str
    before: str | None  # SHA-256 of the whole file; None where there is no file
    after: str | None
    at: int
    removed: bytes
    added: bytes
    mode: int | None = None
    is_log: bool = False

    def revert(self, now: bytes | None) -> bytes | None:
        """The file without this step. Raises LookupError if that would lose a later edit."""
        if digest(now) == self.after:
            head, tail = (now or b"")[: self.at], (now or b"")[self.at + len(self.added) :]
            return None if self.before is None else head + self.removed + tail
        if self.is_log and now and self.before and not self.removed and self.added in now:
            head, _, tail = now.rpartition(self.added)
            return head + tail
        raise LookupError(self.path)


class Action(msgspec.Struct, frozen=True):
    version: int
    label: str
    steps: tuple[Step, ...]
    folders: tuple[str, ...] = ()  # those that the action made
    scars: tuple[str, ...] = ()


def make_step(path: str, before: bytes | None, after: bytes | None, mode: int | None, is_log: bool) -> Step:
    """Keep only the lines that differ, so that an entry in a large log is a small step."""
    old, new = (before or b"").splitlines(keepends=True), (after or b"").splitlines(keepends=True)
    head, tail = shared_ends(old, new)
    removed, added = (b"".join(lines[head : len(lines) - tail]) for lines in (old, new))
    return Step(path, digest(before), digest(after), sum(map(len, old[:head])), removed, added, mode, is_log)


class Journal:
    def __init__(self, root: str) -> None:
        self.root = root

    def entries(self, *states: str) -> list[str]:
        """The files of the actions in these states, oldest first."""
        try:
            folder = os.path.join(state_dir(self.root), "journal")
            names = [] if os.path.islink(folder) else sorted(os.listdir(folder))
        except OSError:
            return []
        return [os.path.join(folder, n) for n in names if n[:8].isdecimal() and n[9:] in states]

    def begin(self, action: Action) -> str:
        folder = make_state_dir(self.root, "journal")
        earlier = self.entries("done", "undone", "skipped", "pending", "damaged")
        number = int(os.path.basename(earlier[-1])[:8]) + 1 if earlier else 1
        entry = os.path.join(folder, f"{number:08}.pending")
        replace_file(entry, msgspec.json.encode(action))
        for old in earlier[:-KEPT]:
            os.unlink(old)
        return entry

    @staticmethod
    def mark(entry: str, state: str) -> str:
        os.replace(entry, marked := f"{os.path.splitext(entry)[0]}.{state}")
        return marked

    def read(self, entry: str) -> Action:
        """Raises LoamError for an entry that cannot be used. A damaged one is set aside."""
        with open(entry, "rb") as file:
            data = file.read()
        try:
            if msgspec.json.decode(data, type=dict).get("version") != VERSION:
                raise LoamError(f"{entry} was written by a newer loam-tui; upgrade to use it.")
            return msgspec.json.decode(data, type=Action)
        except msgspec.DecodeError as error:
            raise LoamError(
                f"A journal entry is damaged, and was set aside: {self.mark(entry, 'damaged')}"
            ) from error
