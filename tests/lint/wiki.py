"""A small clean workspace, and ways to lint it."""

NOW = "2026-12-01 12:00 +00:00"
INDEX = "# Ferry\n\n## Overview\n\nThe ferry.\n\n## Topics\n\n- [[tides]] — tides\n- [[pier]] — pier\n"
TIDES = "# Tides\n\nBoats wait at [[pier]].\n"
PIER = "# Pier\n\n## Low water\n\nTwo metres; see [[tides]]. ^depth\n\n### North\n\nShallow.\n"
CLEAN = {
    "wiki/index.md": INDEX,
    "wiki/log.md": "# Log\n",
    "wiki/topics/tides.md": TIDES,
    "wiki/topics/pier.md": PIER,
}
GOAL = """---
title: On time
slug: on-time
status: active
created_at: 2026-01-05 09:00 +00:00
updated_at: 2026-11-20 09:00 +00:00
reviewed_at: null
next_review_at: null
---

# On time

## Intent

## Validation contract

## Linked work

- none

## Current state

## Reviews
"""
CHECKPOINT = """# Checkpoint

- Captured: 2026-11-30 17:45 +00:00
- Reason: pause
- Scope: fares
- Format: v1

## Workstreams

### Formula
- Status: active
- Next: Run the tests
- Pointers: wiki/topics/tides.md
"""
NOTE = "wiki/checkpoints/checkpoint-2026-11-30-1745.md"


def code_page(source):
    fields = "".join(
        f"{key}: x\n" for key in ("source_size", "content_hash", "source_state", "generator_version")
    )
    empty = "git:sha1:e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
    return (
        f"---\nsource_path: {source}\ncontent_id: {empty}\n{fields}---\n\n# Code\n\n## Summary\n\nPrices.\n"
    )


def plan(*tasks, criteria="- [ ] It works", status="in-progress"):
    """Each task is (marker, dependencies)."""
    body = "".join(
        f"\n### T{n} — Step {n}\n\n- **Status:** [{marker}]\n- **Depends on:** {needs}\n"
        for n, (marker, needs) in enumerate(tasks, 1)
    )
    front = f"---\ntitle: Fares\nstatus: {status}\n---\n"
    return f"{front}\n# Fares\n\n## Acceptance criteria\n\n{criteria}\n\n## Tasks\n{body}"


def lint(project, *args, now=NOW):
    return project.json("lint", "--now", now, *args)["findings"]


def rules(project, *args):
    return sorted(finding["rule"] for finding in lint(project, *args))


def fix(project, now=NOW):
    """Fix, checking that a second run changes nothing and that undo gives every byte back."""
    before = project.files()
    assert project.json("lint", "--fix", "--now", now)["changed"]
    assert project.run("undo").exit_code == 0
    assert project.files() == before
    left = project.json("lint", "--fix", "--now", now)["findings"]
    assert project.json("lint", "--fix", "--now", now)["changed"] == []
    assert not any(finding["fixable"] for finding in left)
    return left
