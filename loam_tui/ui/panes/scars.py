"""The Scars pane."""

from collections.abc import Iterable, Sequence

from loam_tui.engine.snapshot import Snapshot
from loam_tui.scars.model import Scar
from loam_tui.ui.lines import Block
from loam_tui.ui.pane import Pane
from loam_tui.ui.rowlist import Row


class ScarsPane(Pane[Scar]):
    NAME = "Scars"

    def items(self, snapshot: Snapshot, view: str) -> Sequence[Scar]:
        return snapshot.scars.active

    def key(self, item: Scar) -> str:
        return item.id

    def row(self, item: Scar) -> Row:
        return Row("", item.action, item.state)

    def detail(self, snapshot: Snapshot, item: Scar, tab: str) -> Iterable[Block]:
        return [item.error]
