"""The Lint pane."""

from collections.abc import Iterable, Sequence

from loam_tui.engine.snapshot import Snapshot
from loam_tui.lint.groups import Item, group_findings
from loam_tui.ui.lines import Block
from loam_tui.ui.pane import Pane
from loam_tui.ui.rowlist import Row


class LintPane(Pane[Item]):
    NAME = "Lint"

    def items(self, snapshot: Snapshot, view: str) -> Sequence[Item]:
        return group_findings(snapshot.findings or ())

    def key(self, item: Item) -> str:
        return item.key

    def row(self, item: Item) -> Row:
        return Row("", item.where, item.title)

    def detail(self, snapshot: Snapshot, item: Item, tab: str) -> Iterable[Block]:
        return [finding.message for finding in item.findings]
