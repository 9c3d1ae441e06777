"""The one safe writer: an action is journalled, then applied whole or not at all, and can be undone.

Our own processes take turns by a lock. Agents take none, so each file is compared just before it is replaced.
"""

import contextlib
import os
import posixpath
import stat
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from loam_tui.base.errors import ConflictError, LoamError
from loam_tui.base.files import TEMPORARY_SUFFIX, stage_file
from loam_tui.base.places import STATE, make_state_dir
from loam_tui.base.text import one_line
from loam_tui.memory.change import Change, current_bytes, locate
from loam_tui.memory.journal import VERSION, Action, Journal, digest, make_step

T = TypeVar("T")
LOCK_SECONDS = 60


def _copies(action: Action, edited: list[str]) -> set[str]:
    """The new files that hold the old text of these, which cannot be put back: archived, or renamed."""
    new = {step.path: set(step.added.split()) for step in action.steps if edited and step.before is None}
    found = set()
    for lost in (set(step.removed.split()) for step in action.steps if step.path in edited):
        shared, _, path = max(((len(lost & w), -len(w), p) for p, w in new.items()), default=(0, 0, ""))
        if 2 * shared > len(lost):
            found.add(path)
    return found


class Writer:
    def __init__(self, root: str) -> None:
        self.root = root
        self._journal = Journal(root)

    @contextlib.contextmanager
    def change(self, label: str) -> Iterator[Change]:
        """Build a change while no other process of ours writes, and apply it on leaving."""
        with self._turn():
            change = Change(self.root, label)
            yield change
            self._apply(change)

    def apply(self, change: Change) -> None:
        """Apply a change that was built earlier, perhaps to be shown first."""
        with self._turn():
            self._apply(change)

    def apply_made(self, make: Callable[[], tuple[Change, T]]) -> tuple[Change, T]:
        """Apply a change that `make` builds while no other process of ours writes."""
        with self._turn():
            self._apply((made := make())[0])
            return made

    def recover(self) -> list[str]:
        """Roll back any action that was interrupted, and say what was done."""
        if not self._journal.entries("pending"):
            return []
        try:
            with self._lock():
                return self._recover()
        except LoamError as error:
            return [f"An interrupted action could not be rolled back. {error}"]

    def undo(self, restore_scars: Callable[[tuple[str, ...]], object]) -> Action:
        """Take back the latest action, unless that would overwrite a later edit."""
        self._latest()  # with nothing to undo, no state folder is made for the lock
        with self._turn():
            action = self._journal.read(entry := self._latest())
            if edited := self._edited_since(action):
                raise ConflictError(
                    f"Cannot undo '{action.label}': {edited[0]} was edited since; that edit would be lost."
                    " To keep it and reach earlier actions, run loam-tui undo --skip."
                )
            if action.scars:
                restore_scars(action.scars)
            self._roll_back(self._journal.mark(entry, "pending"), action)
            return action

    def skip(self) -> Action:
        """Leave the latest action as it is, so that undo reaches the one before."""
        with self._turn():
            action = self._journal.read(entry := self._latest())
            self._journal.mark(entry, "skipped")
            return action

    def _latest(self) -> str:
        if not (done := self._journal.entries("done")):
            raise LoamError("There is nothing to undo.")
        return done[-1]

    @contextlib.contextmanager
    def _lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            with FileLock(
                os.path.join(make_state_dir(self.root), "write.lock"), LOCK_SECONDS, poll_interval=0.01
            ):
                yield
        except Timeout as error:
            raise LoamError(
                "Another loam-tui has been writing for a minute; try again when it ends."
            ) from error
        except OSError as error:
            where = f" {os.path.relpath(error.filename, self.root)}" if error.filename else ""
            raise LoamError(f"Could not write{where}: {error.strerror or error}.") from error

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock():
            self._recover()
            yield

    def _recover(self) -> list[str]:
        notices = []
        for entry in reversed(self._journal.entries("pending")):
            action = self._journal.read(entry)
            left = self._roll_back(entry, action)
            notices.append(f"'{action.label}' was interrupted, and has been rolled back.{left}")
        return notices

    def _apply(self, change: Change) -> None:
        # New files come first and removals last, so that every text is somewhere at every moment.
        paths = sorted(change.paths, key=lambda p: (change.before[p] is not None) + (change.after[p] is None))
        if not paths and not change.scars:
            return
        for path in paths:
            self._expect(path, change.before[path])
        steps = [
            make_step(p, change.before[p], change.after[p], self._mode(p), p in change.logs) for p in paths
        ]
        action = Action(
            VERSION, one_line(change.label), tuple(steps), self._missing_folders(paths), change.scars
        )
        entry = self._journal.begin(action)
        try:
            for step in steps:
                self._swap(step.path, change.before[step.path], change.after[step.path], step.mode)
            self._journal.mark(entry, "done")
        except BaseException:
            self._roll_back(entry, action)
            raise
        self._remove_if_empty(change.emptied)

    def _expect(self, path: str, expected: bytes | None) -> None:
        if current_bytes(self.root, path) != expected:
            raise ConflictError(
                f"{path} was changed by someone else just now. Nothing was written; try again."
            )

    def _mode(self, path: str) -> int | None:
        if not os.path.exists(place := locate(self.root, path)):
            return None
        if not (mode := stat.S_IMODE(os.stat(place).st_mode)) & stat.S_IWUSR:
            raise LoamError(f"{path} is read-only. Nothing was written.")
        return mode

    def _swap(self, path: str, old: bytes | None, new: bytes | None, mode: int | None) -> None:
        place = locate(self.root, path)
        if new is None:
            self._expect(path, old)
            os.unlink(place)
            return
        os.makedirs(os.path.dirname(place), exist_ok=True)
        staged = stage_file(place, new, mode=mode, durable=old is not None)
        try:
            if old is not None and hasattr(os, "chown"):
                with contextlib.suppress(OSError):  # root, as in a container, must not take a user's file
                    os.chown(staged, (owner := os.stat(place)).st_uid, owner.st_gid)
            self._expect(path, old)
            os.replace(staged, place)
        except BaseException:
            os.unlink(staged)
            raise

    def _edited_since(self, action: Action) -> list[str]:
        edited = []
        for step in action.steps:
            if digest(now := current_bytes(self.root, step.path)) != step.before:
                try:
                    step.revert(now)
                except LookupError:
                    edited.append(step.path)
        return edited

    def _roll_back(self, entry: str, action: Action) -> str:
        """Revert what was applied, and say what is left alone because someone edited it since."""
        edited = self._edited_since(action)
        copies = _copies(action, edited)
        for step in reversed(action.steps):
            now = current_bytes(self.root, step.path)
            if digest(now) != step.before and step.path not in edited and step.path not in copies:
                self._swap(step.path, now, step.revert(now), step.mode)
        for folder in {os.path.dirname(locate(self.root, step.path)) for step in action.steps}:
            for name in os.listdir(folder) if os.path.isdir(folder) else ():
                if name.endswith(TEMPORARY_SUFFIX):
                    os.unlink(os.path.join(folder, name))
        self._remove_if_empty(action.folders)
        self._journal.mark(entry, "undone")
        kept = sorted(path for path in copies if current_bytes(self.root, path) is not None)
        told = {"Edited since, and left as it is": edited, "The text from before that edit is in": kept}
        return "".join(f" {words}: {', '.join(paths)}." for words, paths in told.items() if paths)

    def _missing_folders(self, paths: list[str]) -> tuple[str, ...]:
        missing = set()
        for folder in {posixpath.dirname(path) for path in paths if not path.startswith(f"{STATE}/")}:
            while folder and not os.path.lexists(os.path.join(self.root, folder)):
                missing.add(folder)
                folder = posixpath.dirname(folder)
        return tuple(sorted(missing))

    def _remove_if_empty(self, folders: Iterable[str]) -> None:
        for folder in sorted(folders, reverse=True):
            with contextlib.suppress(OSError):
                os.rmdir(locate(self.root, folder))
