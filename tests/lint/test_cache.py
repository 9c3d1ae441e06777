import tempfile
from datetime import UTC, datetime, timedelta

from hypothesis import example, given, settings
from hypothesis import strategies as st

from loam_tui.engine.core import Engine
from tests.lint.wiki import CHECKPOINT, CLEAN, GOAL, INDEX, NOTE, PIER, TIDES
from tests.project import Project

WORDS = " ".join(f"word{n}" for n in range(60))
LINKS = "[[pier#Low water]] [[Quay]] ![[a.png]] [b](../../out/b.md) `src/a.py:2`\n"
# The first state of each file is the one that is committed; None is no file.
STATES = {
    "wiki/topics/tides.md": [TIDES + LINKS, TIDES + WORDS, None],
    "wiki/topics/pier.md": [PIER, "---\naliases: [Quay]\n---\n# Pier\n" + WORDS, None],
    "wiki/entities/pier.md": [None, PIER],
    "wiki/index.md": [INDEX, "# Index\n"],
    "wiki/a.png": [None, "x"],
    "out/b.md": [None, "x"],
    "out/c.py": [None, "x"],
    "src/a.py": ["a\nb\n", "new\na\nb\n", None],
    "Makefile": ["test:\n", "lint:\n"],
    "wiki/.obsidian/app.json": [None, "{}"],
    "wiki/.wiki-metadata.json": [None, '{"retrieval": {"collection_path": "x"}}', "{}"],
    ".loam.toml": [None, '[lint]\nignore = ["LMD001"]\n'],
    ".gitignore": ["out/\n*.png\n.obsidian/\n*.json\n", ""],
    "AGENTS.md": ["Run `make test` on `out/c.py`.\n"],
    NOTE: [CHECKPOINT + "  - out/c.py\n"],
    "goals/on-time.md": [GOAL.replace("- none", "- out/b.md")],
}
WRITES = [(path, state) for path, states in STATES.items() if len(states) > 1 for state in states]
IGNORED = ("wiki/a.png", "out/b.md", "out/c.py", "wiki/.obsidian/app.json", "wiki/.wiki-metadata.json")


def findings(project, now, use_cache):
    engine = Engine(str(project.root), use_cache=use_cache)
    try:
        return engine.refresh(lint=True, now=now).findings
    finally:
        engine.close()


@settings(max_examples=15)
@example([(path, state) for path in IGNORED for state in STATES[path][::-1]])
@given(st.lists(st.sampled_from([*WRITES, "commit", "wait"]), min_size=3, max_size=8))
def test_a_cached_result_equals_a_cold_one(steps):
    with tempfile.TemporaryDirectory() as folder:
        project, now = Project(folder), datetime(2026, 12, 1, tzinfo=UTC)
        project.commit(CLEAN | {path: states[0] for path, states in STATES.items() if states[0]})
        findings(project, now, use_cache=True)
        for step in steps:
            if step == "commit":
                project.commit()
            elif step == "wait":
                now += timedelta(days=100)
            elif step[1] is not None or (project.root / step[0]).exists():
                project.write(dict([step]))
            assert findings(project, now, use_cache=True) == findings(project, now, use_cache=False)
