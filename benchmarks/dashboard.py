"""Time the dashboard in a pseudo-terminal, against bare Textual apps and one `git log`. Linux only.

    python benchmarks/dashboard.py WORKSPACE

It works on a copy of the workspace. Each time ends when the expected text reaches the terminal.
"""

import argparse
import contextlib
import fcntl
import os
import pty
import re
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from loam_tui.engine.demo import build_demo
from loam_tui.memory.layout import find_layout

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("Ready")
Empty().run()
"""
BARE_LIST = """
from rich.segment import Segment
from textual.app import App
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
class Rows(ScrollView):
    BINDINGS = [("j", "down")]
    cursor = 0
    def on_mount(self): self.virtual_size = Size(0, 5000)
    def render_line(self, y):
        row = y + self.scroll_offset.y
        return Strip([Segment(f"{'▸' if row == self.cursor else ' '}- row{row} ", self.rich_style)])
    def action_down(self):
        self.cursor += 1
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True)
        self.refresh()
class Bare(App):
    def compose(self): yield Rows()
Bare().run()
"""
ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
LONG_PAGE = "## Part {0}\n\nSome **text** with `code`.\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"


class Result(NamedTuple):
    value: float
    target: float
    unit: str


class Terminal:
    """A program in a terminal of 120 by 40, in a process group of its own."""

    def __init__(self, *args: str, **variables: str) -> None:
        self.side, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        environment = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")}
        self.output, self.since = b"", time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *args],
            stdin=inner,
            stdout=inner,
            stderr=inner,
            env=environment | {"TERM": "xterm-256color"} | variables,
            start_new_session=True,
        )
        os.close(inner)

    @property
    def text(self) -> str:
        return ESCAPES.sub("", self.output.decode(errors="ignore"))

    def shows(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    def wait_for(self, pattern: str, patience: float = 90) -> float:
        """Seconds from the last key, or from the start."""
        while not self.shows(pattern):
            if not select.select([self.side], [], [], patience)[0]:
                raise TimeoutError(f"The screen never showed {pattern}. Its last text: {self.text[-1500:]}")
            self.output += os.read(self.side, 1 << 16)
        return time.perf_counter() - self.since

    def rest(self, seconds: float) -> None:
        """Until nothing has been drawn for this long."""
        while select.select([self.side], [], [], seconds)[0]:
            self.output += os.read(self.side, 1 << 16)

    def send(self, keys: str = "") -> "Terminal":
        self.output, self.since = b"", time.perf_counter()
        os.write(self.side, keys.encode())
        return self

    def timed(self, keys: str, pattern: str) -> float:
        self.rest(0.06)
        return self.send(keys).wait_for(pattern, 10)

    def step(self) -> float:
        """Move down. Only a cursor on another row counts, since the old one may be painted again."""
        self.rest(0.06)
        *_, here = re.findall(r"▸\S+ (\S+) ", self.text)
        return self.send("j").wait_for(rf"▸\S+ (?!{re.escape(here)} )\S+ ", 30)

    def usage(self) -> tuple[float, float]:
        """CPU seconds, and resident megabytes."""
        stat = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        ticks, pages = int(stat[11]) + int(stat[12]), int(stat[21])
        return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def survivors(self) -> list[str]:
        """The live processes of its group."""
        found = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                name, _, rest = path.read_text().rpartition(")")
                state, _, group, *_ = rest.split()
                found += [name] * (state != "Z" and int(group) == self.process.pid)
        return found

    def quit(self) -> float:
        self.send("\x11")
        with contextlib.suppress(OSError):
            self.rest(30)
        self.process.wait()
        return time.perf_counter() - self.since


@contextlib.contextmanager
def running(*args: str, **variables: str) -> Iterator[Terminal]:
    terminal = Terminal(*args, **variables)
    try:
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.side)


def dashboard(root: Path) -> contextlib.AbstractContextManager[Terminal]:
    return running("-m", "loam_tui", str(root))


def p95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def _starting(root: Path, runs: int) -> dict[str, Result]:
    with dashboard(root) as app:
        cold = app.wait_for("Scars")
        app.wait_for("reading|judging|scanning")
        time.sleep(0.3)
        leaving = app.quit()
        time.sleep(0.1)
        if left := app.survivors():
            raise RuntimeError(f"Quitting in mid-scan left {left}")
    with dashboard(root) as app:
        app.wait_for("up to date")
    empty, first, rows = [], [cold], []
    for _ in range(runs):
        with running("-c", EMPTY_APP) as app:
            empty.append(app.wait_for("Ready"))
        with dashboard(root) as app:
            first.append(app.wait_for("Scars"))
            rows.append(app.wait_for("▸"))
    unit = statistics.median(empty)
    return {
        "first frame": Result(statistics.median(first) / unit, 1.6, "x an empty app's first frame"),
        "cached rows on screen": Result(statistics.median(rows) / unit, 2.5, "x an empty app's first frame"),
        "quitting in mid-scan": Result(leaving, 1, "seconds"),
    }


def _keys(app: Terminal, bare: Terminal, pages: list[Path], keys: int) -> dict[str, Result]:
    """Each key is timed next to one of the bare list, so that both meet the same load."""

    def against_bare(presses: list[tuple[str, str]], target: float) -> Result:
        pairs = [(app.timed(*press), bare.timed("j", "▸")) for press in presses]
        return Result(p95([a for a, _ in pairs]) / p95([b for _, b in pairs]), target, "x a bare list, p95")

    results = {
        "key to the Why preview": against_bare([(key, "STALE|CHANGED") for key in "jjk" * (keys // 3)], 5)
    }
    app.timed("]g", "▸")
    app.timed("\x1b[6~" * 3, "▸")
    ours, theirs = zip(*((app.step(), bare.step()) for _ in range(keys)), strict=True)
    results["key to cursor"] = Result(p95(ours) / p95(theirs), 2, "x a bare list, p95")
    app.timed("/", "Type to filter")
    typing = [(key, f"/{'wiki/z'[: n + 1]} ·") for n, key in enumerate("wiki/z")]
    erasing = [("\x7f", f"/{'wiki/z'[:n]} ·") for n in range(5, 0, -1)]
    results["key to a filtered list"] = against_bare([*typing, *[*erasing, *typing[1:]] * (keys // 10)], 5)
    app.timed("\x7f" * 6 + "zzlong\rl", "Opening of zzlong-0")
    flips = [("j", "Opening of zzlong-1"), ("k", "Opening of zzlong-0")] * (keys // 2)
    results["key to a 3,000-line page"] = against_bare(flips, 5)
    app.timed("\x1b", "▸")
    app.rest(0.5)
    app.timed("g", "▸")
    app.rest(0.5)
    app.timed("j", "▸")
    for page in pages:  # every page must be read and judged again
        page.write_bytes(page.read_bytes() + b"\nOne more line.\n")
    app.wait_for("reading")
    deadline = time.perf_counter() + 30
    busy: list[tuple[float, float]] = []
    while len(busy) < 5 or not app.shows("up to date"):
        busy.append((app.step(), bare.step()))
        app.rest(0.06)
        if time.perf_counter() > deadline:
            break
    ours, theirs = zip(*busy, strict=True)
    results["key to cursor during a full scan"] = Result(p95(ours) / p95(theirs), 3, "x a bare list, p95")
    return results


def _saving(app: Terminal, page: Path, git_log: float, runs: int) -> Result:
    app.timed("]/zzlong\r", "zzlong-0")
    text, times = page.read_text(), []
    for run in range(runs):
        time.sleep(2.5)  # a file saved just now is looked at twice
        app.rest(1.5)
        page.write_text(text.replace("\n\n", f"\n\n> Flagged 2026-01-01: save{run}\n\n", 1))
        times.append(app.send().wait_for(f"save{run}"))
        app.wait_for("up to date")
    return Result(statistics.median(times) / git_log, 0.5, "x one git log")


def _idling(app: Terminal) -> Result:
    app.rest(5)
    before, _ = app.usage()
    time.sleep(10)
    return Result((app.usage()[0] - before) * 10, 1, "% of a core")


def _growth(folder: Path, refreshes: int) -> Result:
    """On the demo, where a refresh is short."""
    folder.mkdir()
    build_demo(str(folder))
    with dashboard(folder) as app:
        app.wait_for("up to date")
        sizes = []
        for count in (100, refreshes):
            for _ in range(count):
                app.send("\x12").wait_for("(?s)(scanning|linting).*up to date")
            sizes.append(app.usage()[1])
    return Result(sizes[1] - sizes[0], 2, f"MB over {refreshes:,} refreshes")


def measure(workspace: str, runs: int = 5, keys: int = 60, refreshes: int = 1000) -> dict[str, Result]:
    """Each figure with its target, by name. The workspace needs a wiki with stale or changed pages."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve() / "workspace"
        shutil.copytree(workspace, root, symlinks=True, ignore=shutil.ignore_patterns(".loam"))
        subprocess.run(["git", "status"], cwd=root, check=True, capture_output=True)
        wiki = root / find_layout(str(root)).in_wiki("")
        pages = list(wiki.rglob("*.md"))
        for number in range(2):
            body = "".join(map(LONG_PAGE.format, range(273)))
            (wiki / f"zzlong-{number}.md").write_text(f"# Opening of zzlong-{number}\n\n{body}")
        logs = []
        for _ in range(3):
            began = time.perf_counter()
            subprocess.run(
                ["git", "log", "--name-status", "--no-renames"], cwd=root, stdout=subprocess.DEVNULL
            )
            logs.append(time.perf_counter() - began)
        results = _starting(root, runs)
        with dashboard(root) as app, running("-c", BARE_LIST) as bare:
            app.wait_for("up to date")
            bare.wait_for("▸")
            bare.send("j" * 45)
            results["idle"] = _idling(app)
            results["a saved file shows"] = _saving(app, wiki / "zzlong-0.md", statistics.median(logs), runs)
            app.timed("[", "▸")
            results |= _keys(app, bare, pages, keys)
        if refreshes:
            results["memory growth"] = _growth(Path(folder) / "demo", refreshes)
        return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keys", type=int, default=60)
    parser.add_argument("--refreshes", type=int, default=1000)
    for name, (value, target, unit) in measure(**vars(parser.parse_args())).items():
        print(f"{name:34}{value:6.2f} {unit:30} target {target:<4}{'' if value <= target else 'MISSED'}")
