"""The Checkpoints pane."""

from collections.abc import Iterable, Sequence

from loam_tui.engine.snapshot import Snapshot
from loam_tui.memory.checkpoints import Checkpoint
from loam_tui.ui.lines import Block
from loam_tui.ui.markdown import file_blocks
from loam_tui.ui.pane import Pane
from loam_tui.ui.rowlist import Row


class CheckpointsPane(Pane[Checkpoint]):
    NAME = "Checkpoints"
    NOUN = "checkpoint"

    def items(self, snapshot: Snapshot, view: str) -> Sequence[Checkpoint]:
        return snapshot.work.checkpoints

    def key(self, item: Checkpoint) -> str:
        return item.path

    def row(self, item: Checkpoint) -> Row:
        return Row("", item.title)

    def detail(self, snapshot: Snapshot, item: Checkpoint, tab: str) -> Iterable[Block]:
        return file_blocks(snapshot, item.path)

    def empty_text(self, snapshot: Snapshot, view: str) -> str:
        return "No checkpoints yet."
