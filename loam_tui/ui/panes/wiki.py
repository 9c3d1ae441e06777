"""The Wiki pane: what has gone stale and why, and the keys that deal with it."""

from collections.abc import Iterable, Sequence

from loam_tui.engine.snapshot import Page, Snapshot
from loam_tui.ui.lines import Block
from loam_tui.ui.markdown import file_blocks
from loam_tui.ui.pane import Pane
from loam_tui.ui.rowlist import Row


class WikiPane(Pane[Page]):
    NAME = "Wiki"

    def items(self, snapshot: Snapshot, view: str) -> Sequence[Page]:
        return snapshot.pages

    def key(self, item: Page) -> str:
        return item.path

    def row(self, item: Page) -> Row:
        return Row("", item.document.stem, item.why)

    def detail(self, snapshot: Snapshot, item: Page, tab: str) -> Iterable[Block]:
        return file_blocks(snapshot, item.path)

    def receive(self, path: str) -> None:
        self.select(path)

    def could_list(self, path: str) -> bool:
        return True

    def drop_guest(self) -> None:
        pass
