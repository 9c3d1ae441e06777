"""Time `loam-hook` against `python -c pass`, checking each answer. Run: python benchmarks/hook.py"""

import argparse
import compileall
import contextlib
import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import loam_tui
from loam_tui.scars.book import ScarBook

HOOK = [str(Path(sys.executable).with_name("loam-hook")), "claude"]
BARE = [sys.executable, "-c", "pass"]
SUCCESS = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": "done", "stderr": ""}}
FAILURE = {"hook_event_name": "PostToolUseFailure", "error": "Exit code 1\nFAILED test_a.py::test_b"}
BEFORE = {"hook_event_name": "PreToolUse"}
# Name, event, command, whether it must be denied, target ratio at 100 and at 10,000 scars.
CASES = (
    ("pre-tool, no candidate", BEFORE, "git status --short", False, (2.5, 3)),
    ("pre-tool, candidate let through", BEFORE, "cd src && tool7x build other", False, (6, 6)),
    ("pre-tool, candidate denied", BEFORE, "cd src && tool7x build target7", True, (6, 6)),
    ("post-tool, success", SUCCESS, "make all 2>&1 | tail -5", False, (6, 6)),
    ("post-tool, failure", FAILURE, "pytest -q test_a.py", False, (6, 6)),
)


def workspace(root: Path, scars: int) -> None:
    subprocess.run(["git", "init", "-q", root], check=True)
    (root / ".loam.toml").write_text(f"[scars]\nmax_scars = {scars + 10}\n")
    book = ScarBook(str(root))
    with book.writing() as table:
        for number in range(scars):
            table.put(book.by_hand("benchmark", f"tool{number}x build target{number}", "it breaks"))


@contextlib.contextmanager
def storage(kind: str, scratch: str) -> Iterator[None]:
    """Set where scars are kept. Redis is a server of our own on loopback."""
    os.environ.update(XDG_CONFIG_HOME=scratch, LOAM_SCARS_STORAGE=kind)
    if kind == "local":
        yield
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    os.environ["LOAM_SCARS_REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    argv = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", scratch]
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as server:
        try:
            assert any(b"Ready to accept" in line for line in server.stdout or ())
            yield
        finally:
            server.terminate()


def timed(argv: list[str], given: str, root: Path) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(argv, input=given, cwd=root, capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def await_sent(root: Path, scars: int) -> None:
    """The hook alone must get every scar to the server, where a new clone finds it."""
    subprocess.run(
        ["git", "clone", "-q", root, clone := root.with_name("clone")], capture_output=True, check=True
    )
    shutil.copy(root / ".loam.toml", clone)
    deadline = time.monotonic() + 10
    while len(ScarBook(str(clone)).active()) != scars:
        assert time.monotonic() < deadline, "a scar did not reach Redis"
        time.sleep(0.2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40)
    runs = parser.parse_args().runs
    compileall.compile_dir(Path(loam_tui.__file__).parent, quiet=2)  # as an installed package is
    missed = False
    print("| Call | Scars | Hook, ms | Python, ms | Ratio | Target |\n|---|---|---|---|---|---|")
    stores = [("local", 100, 0), ("local", 10_000, 1), ("redis", 100, 0)]
    for kind, scars, column in stores if shutil.which("redis-server") else stores[:2]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, storage(kind, scratch):
            workspace(root := Path(scratch, "project"), scars)
            for name, event, command, denied, targets in CASES:
                target = targets[column]
                tool = {"tool_name": "Bash", "tool_input": {"command": command}}
                given = json.dumps({"session_id": "benchmark", "cwd": str(root), **tool, **event})
                hook, bare = [], []
                for _ in range(runs):
                    bare.append(timed(BARE, "", root)[0])
                    seconds, answer = timed(HOOK, given, root)
                    assert ('"deny"' in answer) == denied, (name, answer)
                    hook.append(seconds)
                ours, python = statistics.median(hook), statistics.median(bare)
                missed |= ours / python > target
                figures = f"{ours * 1000:.1f} | {python * 1000:.1f} | {ours / python:.2f} | {target}"
                print(f"| {name} | {scars:,}, {kind} | {figures} |")
            if kind == "redis":
                await_sent(root, scars + 1)
            book = ScarBook(str(root))
            assert not book.faults(), book.faults()
            assert len(book.active()) == scars + 1
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
