"""Edits to a host's files, which are planned and shown first, and then applied."""

import contextlib
import difflib
import os
import stat
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from loam_tui.base.errors import ConflictError, LoamError
from loam_tui.base.files import replace_file
from loam_tui.base.places import is_inside
from loam_tui.hosts.catalog import Host

MAX_BYTES = 5_000_000


@dataclass(frozen=True)
class Edit:
    path: str  # absolute
    name: str  # as shown
    before: str | None  # None where there is no file
    after: str | None
    group: str = ""  # "skill" or "shortcut": counted, where a settings file is shown line by line
    folder: str = ""  # of its group, as shown

    @property
    def verb(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "update"

    def diff(self) -> str:
        old, new = ((text or "").splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(old, new, self.name, self.name, lineterm=""))


@dataclass(frozen=True)
class Target:
    """One host, in a project or for the user."""

    host: Host
    root: str
    user: bool

    def shown(self, path: str) -> str:
        return (
            path.replace(os.path.expanduser("~"), "~", 1) if self.user else os.path.relpath(path, self.root)
        )

    def read(self, path: str) -> str | None:
        if not self.user and not is_inside(self.root, path):
            raise LoamError(
                f"{self.shown(path)} links outside the workspace. Remove the link, or use --user."
            )
        return _read(path)

    def edit(self, path: str, change: Callable[[str | None], str | None]) -> Edit:
        """The edit that turns a file's text into `change(text)`."""
        try:
            before = self.read(path)
            return Edit(path, self.shown(path), before, change(before))
        except (ValueError, RecursionError) as error:
            raise LoamError(f"Cannot use {self.shown(path)}: {error}. Mend it, then try again.") from error


def apply(edits: list[Edit], root: str) -> None:
    for edit in edits:
        if _read(edit.path) != edit.before:
            raise ConflictError(f"{edit.name} changed just now. Nothing was written; try again.")
    for edit in edits:
        if edit.after is None and not os.path.islink(edit.path):
            os.unlink(edit.path)
            _remove_empty_folders(edit.path, root)
        else:
            os.makedirs(os.path.dirname(real := os.path.realpath(edit.path)), exist_ok=True)
            mode = None if edit.before is None else stat.S_IMODE(os.stat(edit.path).st_mode)
            replace_file(real, (edit.after or "{}\n").encode(), mode=mode)


def _remove_empty_folders(path: str, root: str) -> None:
    """Those above a deleted file, as far as the host's own folder."""
    with contextlib.suppress(OSError):
        for folder in Path(path).parents[:3]:
            if folder in (Path(root), Path.home()):
                break
            folder.rmdir()


def _read(path: str) -> str | None:
    if not os.path.exists(path):
        return None
    if not os.path.isfile(path) or os.path.getsize(path) > MAX_BYTES:
        raise ValueError(f"it is not a plain file of at most {MAX_BYTES:,} bytes")
    with open(path, "rb") as file:
        return file.read().decode()
