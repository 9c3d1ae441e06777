"""A change to several files, built up in memory. Nothing is written until the writer applies it."""

import difflib
import os
import posixpath

from loam_tui.base.errors import ConflictError, LoamError
from loam_tui.base.places import STATE, is_disguised, is_plain_inside, state_dir
from loam_tui.memory.workspace import MAX_FILE_BYTES, UnreadableError, decode

TRASH = f"{STATE}/trash"
REVIEWS = f"{STATE}/reviews"


def locate(root: str, path: str) -> str:
    """The absolute place of a file that a change may touch: in the workspace, the trash or the reviews."""
    if path.startswith((f"{TRASH}/", f"{REVIEWS}/")):
        top, inner = state_dir(root), path.removeprefix(f"{STATE}/")
    else:
        top, inner = root, path
    if "\0" not in path and os.pardir not in inner.split("/"):
        place, prefix = os.path.realpath(os.path.join(top, inner)), os.path.join(top, "")
        if place.startswith(prefix) and is_plain_inside(place.removeprefix(prefix)):
            if is_disguised(path, place):
                raise LoamError(f"{path} links to another kind of file, so it is not written.")
            return place
    raise LoamError(f"{path} leads outside the workspace, so it is not written.")


def current_bytes(root: str, path: str) -> bytes | None:
    """What is there now; None if nothing is."""
    place = locate(root, path)
    if not os.path.lexists(place):
        return None
    if not os.path.isfile(place) or os.path.getsize(place) > 2 * MAX_FILE_BYTES:
        raise UnreadableError(path, f"it is not a plain file of at most {MAX_FILE_BYTES:,} bytes")
    with open(place, "rb") as file:
        return file.read()


class Change:
    """Reads see earlier writes. The first read of a file is what the writer expects to replace."""

    def __init__(self, root: str, label: str) -> None:
        self.root = root
        self.label = label  # what undo calls it: "flag topics/auth"
        self.before: dict[str, bytes | None] = {}
        self.after: dict[str, bytes | None] = {}
        self.logs: set[str] = set()  # files in which undo may take out our lines and leave later ones
        self.emptied: list[str] = []  # folders to remove afterwards, if nothing is left in them
        self.scars: tuple[str, ...] = ()  # ids that the action cleared, for undo to restore
        self._removed: dict[bytes, list[str]] = {}
        self._origins: dict[str, str] = {}  # a file that is created with the bytes of a removed one has moved

    def read_bytes(self, path: str) -> bytes | None:
        if path not in self.before:
            self.before[path] = self.after[path] = current_bytes(self.root, path)
        return self.after[path]

    def exists(self, path: str) -> bool:
        return self.read_bytes(path) is not None

    def read(self, path: str, default: str | None = None) -> str:
        """Text with its BOM and line ends as they are. A missing file gives `default`, or is a conflict."""
        if (data := self.read_bytes(path)) is not None:
            return decode(path, data)
        if default is None:
            raise ConflictError(f"{path} is no longer there.")
        return default

    def write(self, path: str, content: str | bytes) -> None:
        self.read_bytes(path)
        self.after[path] = content if isinstance(content, bytes) else content.encode(errors="replace")

    def create(self, path: str, content: str | bytes) -> None:
        if self.exists(path):
            raise ConflictError(f"{path} already exists, and is not overwritten.")
        self.write(path, content)
        if isinstance(content, bytes) and (sources := self._removed.get(content)):
            self._origins[path] = sources.pop(0)

    def remove(self, path: str) -> bytes:
        """Take a file away, and give its bytes to be kept somewhere else."""
        if (data := self.read_bytes(path)) is None:
            raise ConflictError(f"{path} is no longer there.")
        if os.path.islink(os.path.join(self.root, path)):
            raise LoamError(f"{path} is a symbolic link; move or remove it by hand.")
        self.after[path] = None
        self._removed.setdefault(data, []).append(path)
        return data

    def move(self, path: str, to: str) -> None:
        self.create(to, self.remove(path))

    def free_name(self, path: str) -> str:
        """`path`, or the first of `name-2.md`, `name-3.md`... that is not taken."""
        stem, extension = posixpath.splitext(path)
        number = 1
        while self.exists(path):
            number += 1
            path = f"{stem}-{number}{extension}"
        return path

    def trash(self, path: str) -> str:
        """Move a file to the trash, and say where it is now."""
        self.move(path, to := self.free_name(f"{TRASH}/{path}"))
        return to

    @property
    def paths(self) -> list[str]:
        """The files that would change."""
        return [path for path, data in self.after.items() if data != self.before[path]]

    def diff(self) -> str:
        """A unified diff of the files outside our state folder. Moves come last, as git shows them."""
        paths = {path for path in self.paths if not path.startswith(f"{STATE}/")}
        new = {path for path in paths if self.before[path] is None}
        gone = {path for path in paths if self.after[path] is None}
        moves = {to: source for to, source in self._origins.items() if to in new and source in gone}
        lines: list[str] = []
        for path in [*sorted(paths - {*moves, *moves.values()}), *sorted(moves)]:
            if (source := moves.get(path, path)) != path:
                lines += (f"diff --git a/{source} b/{path}", f"rename from {source}", f"rename to {path}")
            sides = ((self.before[source], f"a/{source}"), (self.after[path], f"b/{path}"))
            before, after = ((data or b"").decode(errors="replace").splitlines() for data, _ in sides)
            names = ["/dev/null" if data is None else name for data, name in sides]
            lines += difflib.unified_diff(before, after, names[0], names[1], n=2, lineterm="")
        return "\n".join(lines)
