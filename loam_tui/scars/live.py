"""Look at the machine as it is now. These checks only ever lift a block, and they run no program."""

import os
import sys
import time

from loam_tui.base.places import STATE
from loam_tui.scars.causes import MANIFESTS
from loam_tui.scars.files import read_text
from loam_tui.scars.model import FLAG, MODULE, PROGRAM, SUBCOMMAND, Cause, scar_id

_NOT_SOURCE = {".git", STATE, "node_modules", "__pycache__", ".venv", "venv", ".tox", ".mypy_cache"}
_WALK_SECONDS = 0.25


def machine() -> str:
    """A name for this machine that gives nothing away. `LOAM_MACHINE` lets identical machines share one."""
    if given := os.environ.get("LOAM_MACHINE"):
        return scar_id(given)
    host = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    return scar_id(host, (read_text("/etc/machine-id") or "").strip())


def facts() -> tuple[tuple[str, str], ...]:
    """What about the environment could explain a failure."""
    names = ("SHELL", "VIRTUAL_ENV", "CONDA_DEFAULT_ENV", "PATH")
    return (("os", sys.platform), *((name, os.environ[name]) for name in names if os.environ.get(name)))


def sub_project(root: str, folder: str) -> str:
    """The folder of the nearest manifest, relative to the workspace."""
    while folder != root and (parent := os.path.dirname(folder)) != folder:
        if any(os.path.exists(os.path.join(folder, name)) for name in MANIFESTS):
            return os.path.relpath(folder, root)
        folder = parent
    return "."


def which(name: str, folder: str, search: str) -> str | None:
    places = [folder] if "/" in name else [os.path.join(folder, each) for each in search.split(os.pathsep)]
    paths = (os.path.join(place, name) for place in places)
    return next((path for path in paths if os.access(path, os.X_OK) and os.path.isfile(path)), None)


def witness(cause: Cause, folder: str, search: str) -> str:
    """What the file system shows of a cause: where the missing thing is, or the rejecting tool's version."""
    if cause.kind in (FLAG, SUBCOMMAND):
        program = cause.owner.partition(" ")[0]
        found = which(f"{program}-{cause.name}", folder, search) or which(program, folder, search)
        return f"{os.stat(found).st_size} {os.stat(found).st_mtime_ns}" if found else ""
    if cause.kind == PROGRAM or cause.sort == "program":
        return os.path.realpath(found) if (found := which(cause.name, folder, search)) else ""
    if cause.kind == MODULE or cause.sort == "module":
        return os.path.realpath(found) if (found := _find_module(cause, folder, search)) else ""
    places = ("/usr/include", "/usr/local/include", "/opt/homebrew/include")
    return next((place for place in places if os.path.exists(os.path.join(place, cause.name))), "")


def _find_module(cause: Cause, folder: str, search: str) -> str | None:
    typed = cause.owner.rpartition(" ")[2] or "python3"
    if os.path.basename(typed) == "node":
        while not os.path.exists(path := os.path.join(folder, "node_modules", cause.name)):
            if folder == (folder := os.path.dirname(folder)):
                return None
        return path
    places = [folder, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    prefixes = [os.path.join(folder, ".venv")] if " " in cause.owner else []
    if program := which(typed, folder, search):
        prefixes.append(prefix := os.path.dirname(os.path.dirname(program)))
        if not os.path.exists(os.path.join(prefix, "pyvenv.cfg")):
            real = os.path.dirname(os.path.dirname(os.path.realpath(program)))
            prefixes += [real, os.path.join(real, "local"), os.path.expanduser("~/.local")]
    for prefix in prefixes:
        for version in _listing(library := os.path.join(prefix, "lib")):
            if version.startswith("python"):
                places += [
                    os.path.join(library, version, kind) for kind in ("site-packages", "dist-packages")
                ]
    *packages, last = cause.name.split(".")
    for place in places:
        for entry in _listing(inner := os.path.join(place, *packages)):
            name = entry.removeprefix("__editable__.").removeprefix("_editable_impl_")
            if name == last or (
                name.startswith((f"{last}.", f"{last}-")) and name.endswith((".py", ".so", ".pth", "-info"))
            ):
                return os.path.join(inner, entry)
    return None


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def is_newer(path: str, moment: float) -> bool:
    try:
        return os.lstat(path).st_ctime > moment
    except (OSError, ValueError):
        return False


def changed_since(root: str, moment: float) -> bool:
    """Whether any file in the workspace is newer than `moment`. True if it is too large to tell quickly."""
    deadline = time.monotonic() + _WALK_SECONDS
    folders = [root]
    try:
        while folders:
            folder = folders.pop()
            if time.monotonic() > deadline or os.stat(folder).st_ctime > moment:
                return True
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name != STATE and entry.name != ".git":
                        if entry.stat(follow_symlinks=False).st_ctime > moment:
                            return True
                        if entry.is_dir(follow_symlinks=False) and entry.name not in _NOT_SOURCE:
                            folders.append(entry.path)
    except OSError:
        return True
    return False
