"""The background scanner follows files, commits, branches and scars."""

import queue

import pytest
import watchfiles

from loam_tui.engine import watch
from loam_tui.engine.live import Live
from tests.freshness.stories import FILE, PAGE, RENAMED, at, begin


class Follower:
    def __init__(self, project):
        self.snapshots, self.messages = queue.Queue(), queue.Queue()
        self.engine = project.engine()
        self.live = Live(
            self.engine, lambda snapshot, _: self.snapshots.put(snapshot), lambda *_: None, self.messages.put
        )

    def until(self, holds):
        while not holds(snapshot := self.snapshots.get(timeout=30)):
            pass
        return snapshot


@pytest.fixture
def follower(project):
    begin(project, files={".gitignore": "build/\nwiki/private/\n"})
    project.write({"build/deep/x": "", "wiki/private/a.md": "# A\n"})
    follower = Follower(project)
    yield follower
    follower.live.stop()


def test_follows_every_kind_of_change(project, follower):
    follower.live.start()
    follower.until(lambda s: s.verdicts[PAGE].status == "fresh")
    project.write({FILE: RENAMED})
    follower.until(lambda s: s.verdicts[PAGE].status == "stale")
    project.commit(at=at(3))
    follower.until(lambda s: s.verdicts[PAGE].evidence[0].commits)
    project.git("checkout", "-qb", "feature/x")
    follower.until(lambda s: s.branch == "feature/x")
    head = project.commit()
    follower.until(lambda s: s.repository.tree.head == head)
    for path in ("wiki/new/deep/a.md", "wiki/new/deep/b.md", "wiki/private/b.md"):
        project.write({path: "# New\n"})
        follower.until(lambda s, path=path: path in s.verdicts)
    for number in (1, 2):
        project.json("scar", "--record", "x", "--action", f"tool{number} run", "--error", "no")
        follower.until(lambda s, number=number: len(s.scars.active) == number)
    assert follower.messages.empty()


def test_ignored_trees_are_not_watched_and_running_out_of_watches_is_said(project, follower, monkeypatch):
    asked = []

    def no_watches_left(*folders, **_):
        asked.extend(folders)
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", no_watches_left)
    monkeypatch.setattr(watch, "_POLL_SECONDS", 0.05)
    follower.live.start()
    assert "max_user_watches" in follower.messages.get(timeout=30)
    assert str(project.root / "src") in asked
    assert not [folder for folder in asked if "/build" in folder or "/objects" in folder]
    project.write({FILE: RENAMED})
    follower.until(lambda s: s.verdicts[PAGE].status == "stale")


def test_error_in_a_scan_is_said_and_the_next_change_is_still_seen(project, follower, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(follower.engine, "lint", lambda snapshot: 1 / 0)
        follower.live.start()
        assert "ZeroDivisionError" in follower.messages.get(timeout=30)
    project.write({FILE: RENAMED})
    follower.until(lambda s: s.findings and s.verdicts[PAGE].status == "stale")


def test_agent_commits_a_hundred_times_beside_it(project, follower):
    follower.live.start()
    for number in range(100):
        head = project.commit({FILE: f"x = {number}\n"})  # fails if git finds index.lock
    follower.until(lambda s: s.repository.tree.head == head and not s.repository.tree.dirty)
    assert follower.messages.empty()
