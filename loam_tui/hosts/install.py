"""Install and uninstall, as a plan of file edits that is shown first and then applied."""

import contextlib
import difflib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from loam_tui.base.errors import ConflictError, LoamError
from loam_tui.base.files import replace_file
from loam_tui.base.places import is_inside
from loam_tui.hosts import wiring
from loam_tui.hosts.catalog import Host

MAX_BYTES = 5_000_000


@dataclass(frozen=True)
class Edit:
    path: str  # absolute
    name: str  # as shown
    before: str | None  # None where there is no file
    after: str | None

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


def hook_edits(target: Target, installing: bool) -> Iterator[Edit]:
    host = target.host
    command = wiring.hook_command(host, target.user)
    yield target.edit(
        host.settings_file(target.root, target.user),
        lambda text: (
            wiring.with_hooks(text, host, command) if installing else wiring.without_hooks(text, host)
        ),
    )


# Each part gives the edits that put it in place or take it away.
PARTS: list[Callable[[Target, bool], Iterable[Edit]]] = [hook_edits]


def plan(targets: Iterable[Target], installing: bool) -> list[Edit]:
    """The edits that would change something; one for each file, even if hosts share it."""
    edits = {edit.path: edit for target in targets for part in PARTS for edit in part(target, installing)}
    return [edit for edit in edits.values() if edit.before != edit.after]


def apply(edits: list[Edit]) -> None:
    for edit in edits:
        if _read(edit.path) != edit.before:
            raise ConflictError(f"{edit.name} changed just now. Nothing was written; try again.")
    for edit in edits:
        if edit.after is None and not os.path.islink(edit.path):
            os.unlink(edit.path)
            with contextlib.suppress(OSError):
                os.rmdir(os.path.dirname(edit.path))
        else:
            os.makedirs(os.path.dirname(edit.path), exist_ok=True)
            mode = None if edit.before is None else stat.S_IMODE(os.stat(edit.path).st_mode)
            replace_file(os.path.realpath(edit.path), (edit.after or "{}\n").encode(), mode=mode)


def next_steps(targets: list[Target]) -> list[str]:
    steps = [target.host.to_do for target in targets]
    if not wiring.is_always_on_path() and not all(target.user for target in targets):
        steps.append(
            "loam-hook is not on your usual PATH, so the settings also name its full path. Before you commit"
            " them, install loam-tui with `uv tool install` or `pipx install`, and run this again."
        )
    return [*steps, "Check it with `loam-tui doctor`."]


def _read(path: str) -> str | None:
    if not os.path.exists(path):
        return None
    if not os.path.isfile(path) or os.path.getsize(path) > MAX_BYTES:
        raise ValueError(f"it is not a plain file of at most {MAX_BYTES:,} bytes")
    with open(path, "rb") as file:
        return file.read().decode()
