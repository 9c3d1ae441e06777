"""The Plans pane."""

from collections.abc import Iterable, Sequence

from loam_tui.engine.snapshot import Snapshot
from loam_tui.memory.plans import Plan
from loam_tui.ui.lines import Block
from loam_tui.ui.markdown import file_blocks
from loam_tui.ui.pane import Pane
from loam_tui.ui.rowlist import Row


class PlansPane(Pane[Plan]):
    NAME = "Plans"
    NOUN = "plan"

    def items(self, snapshot: Snapshot, view: str) -> Sequence[Plan]:
        return snapshot.work.plans

    def key(self, item: Plan) -> str:
        return item.path

    def row(self, item: Plan) -> Row:
        return Row("", item.title)

    def detail(self, snapshot: Snapshot, item: Plan, tab: str) -> Iterable[Block]:
        return file_blocks(snapshot, item.path)

    def empty_text(self, snapshot: Snapshot, view: str) -> str:
        return "No plans yet."
