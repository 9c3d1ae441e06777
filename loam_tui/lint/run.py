"""Run every rule over a workspace."""

from datetime import datetime

from loam_tui.base.cache import Cache
from loam_tui.base.settings import Settings
from loam_tui.freshness.repository import Repository
from loam_tui.freshness.verdict import Verdict
from loam_tui.lint.finding import Finding
from loam_tui.memory.workspace import Memory


def run_lint(
    memory: Memory,
    repository: Repository,
    verdicts: dict[str, Verdict],
    settings: Settings,
    cache: Cache,
    now: datetime,
) -> tuple[Finding, ...]:
    """Findings, worst first."""
    return tuple(
        Finding("unreadable", "error", d.path, 0, d.problem) for d in memory.documents.values() if d.problem
    )
