"""Run git: read-only, without locks, the network, or programs that a repository names."""

import contextlib
import os
import subprocess
import threading
from typing import TYPE_CHECKING

from loam_tui.base.errors import LoamError
from loam_tui.base.text import one_line

if TYPE_CHECKING:
    import git

MAX_BLOB_BYTES = 4_000_000
_OPTIONS = ("core.fsmonitor=false", "safe.bareRepository=explicit", "log.showSignature=false", "gc.auto=0")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # the same for git before 2.45
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_FLUSH": "0",
}
_INHERITED_PLACES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
)  # set when we run inside one of git's hooks


class GitError(LoamError):
    """Git is missing, or refused."""


class Git:
    """Safe to share between threads. `close` ends every process that it started."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._running: set[subprocess.Popen[bytes]] = set()
        self._objects: git.Git | None = None
        self._reading = threading.Lock()
        self._closed = False

    def run(self, *args: str, stdin: bytes = b"") -> str:
        """Git's output, decoded as file names are. Raises GitError."""
        environment = {k: v for k, v in os.environ.items() if k not in _INHERITED_PLACES} | _ENVIRONMENT
        command = ["git", *(word for option in _OPTIONS for word in ("-c", option)), *args]
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                command, cwd=self.root, env=environment, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except FileNotFoundError as error:
            raise GitError("git is not installed, or not on PATH") from error
        self._running.add(process)
        try:
            if self._closed:
                process.kill()
            output, errors = process.communicate(stdin)
        finally:
            process.kill()
            self._running.discard(process)
        if process.returncode:
            cause = errors.decode(errors="replace").strip().partition("\n")[0] or f"exit {process.returncode}"
            raise GitError(f"git {args[0]} failed: {one_line(cause, 200)}")
        return os.fsdecode(output)

    def blob(self, oid: str) -> bytes | None:
        """A blob's bytes, from one long-lived `cat-file`. None if it is too large or this clone lacks it."""
        with self._reading:
            if self._closed:
                raise GitError("git was stopped")
            if self._objects is None:
                import git

                self._objects = git.Git(self.root)
                self._objects.update_environment(**_ENVIRONMENT | {"GIT_FLUSH": "1"})
                self._objects.set_persistent_git_options(c=list(_OPTIONS))
            try:
                _, kind, size = self._objects.get_object_header(oid)
                if size > MAX_BLOB_BYTES or kind not in ("blob", b"blob"):
                    return None
                return self._objects.get_object_data(oid)[3]
            except (ValueError, OSError):
                self._objects.clear_cache()  # a refused fetch ends the process; the next read starts another
                return None

    def close(self) -> None:
        self._closed = True
        for process in list(self._running):
            with contextlib.suppress(OSError):
                process.kill()
        with self._reading:
            if self._objects is not None:
                self._objects.clear_cache()
