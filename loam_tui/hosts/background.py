"""Work that the hook starts and does not wait for. Each job is one short process, which ends by itself."""

import os
import sys

from loam_tui.base.places import repository_top
from loam_tui.scars.files import SYNCED, ScarFiles, may_use_redis, short_name

SYNC_SECONDS = 3  # the least time between two syncs
STALE_SECONDS = 15  # a command is never judged by a working copy older than this
LOOK_SECONDS = 600


def _start(job: str, files: ScarFiles) -> int | None:
    """The job's process id. It holds none of the host's pipes, so the host does not wait for it."""
    if not hasattr(os, "posix_spawn"):
        return None
    nowhere = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
    argv = [sys.executable, "-P", "-m", __name__, job, files.root]  # -P: import nothing from the project
    return os.posix_spawn(sys.executable, argv, os.environ, file_actions=nowhere, setpgroup=0)


def keep_in_step(files: ScarFiles, before_command: bool) -> None:
    """Fetch shared scars, if there may be any. Only a command that would meet a stale copy waits for them."""
    if not may_use_redis() or not (files.has_database() or repository_top(files.root)):
        return
    if (age := files.age(SYNCED)) < SYNC_SECONDS:
        return
    files.write(SYNCED, "")
    if before_command and age > STALE_SECONDS:
        _sync(files)
    else:
        _start("sync", files)


def _sync(files: ScarFiles) -> None:
    from loam_tui.scars.book import ScarBook

    ScarBook(files.root, 1, files).sync()


def _looker(files: ScarFiles) -> str:
    return f"looking-{short_name(files.root)}"  # each worktree has a cache of its own


def is_looking(files: ScarFiles) -> bool:
    process = files.read(_looker(files)) or ""
    try:
        if files.age(_looker(files)) < LOOK_SECONDS:
            os.kill(int(process), 0)
            return True
    except (OSError, ValueError, OverflowError):
        pass
    return False


def finish_looking(files: ScarFiles) -> None:
    """Fill the cache that the hook had no time to fill."""
    if not is_looking(files) and (process := _start("look", files)):
        files.write(_looker(files), str(process))


def _look(files: ScarFiles) -> None:
    from loam_tui.engine.core import Engine

    try:
        Engine(files.root).refresh()
    finally:
        files.remove(_looker(files))


if __name__ == "__main__" and os.path.isdir(sys.argv[2]):
    import signal

    signal.alarm(LOOK_SECONDS)
    {"sync": _sync, "look": _look}[sys.argv[1]](ScarFiles(sys.argv[2]))
