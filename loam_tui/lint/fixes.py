"""Turn findings into one change."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from loam_tui.base.errors import ConflictError
from loam_tui.lint.edits import apply_edits
from loam_tui.lint.finding import Edit, Finding
from loam_tui.memory.change import Change
from loam_tui.memory.markdown import blob_id
from loam_tui.memory.workspace import Memory


def _edit_in_place(change: Change, memory: Memory, findings: Sequence[Finding]) -> None:
    edits: dict[str, list[Edit]] = defaultdict(list)
    for finding in findings:
        if finding.edits:
            edits[finding.file] += finding.edits
    for path, its_edits in edits.items():
        if blob_id((text := change.read(path)).encode()) != memory.documents[path].digest:
            raise ConflictError(
                f"{path} was changed by someone else just now. Nothing was written; try again."
            )
        change.write(path, apply_edits(text, its_edits))


def mend(change: Change, memory: Memory, findings: Sequence[Finding], now: datetime) -> None:
    """Add the fixes of these findings to a change."""
    _edit_in_place(change, memory, findings)
