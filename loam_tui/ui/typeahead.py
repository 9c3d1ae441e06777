"""Keys typed faster than the screen can follow: they wait, then do what they would have done slowly."""

import asyncio
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING

from textual import events

from loam_tui.ui.keys import key_name

if TYPE_CHECKING:
    from loam_tui.ui.app import Dashboard

_RETRY_SECONDS = 0.01


class Typeahead:
    """Once one key waits, those behind it wait too. Moving about seldom has to."""

    def __init__(self, app: "Dashboard") -> None:
        self._app = app
        self.keys: deque[events.Key] = deque()
        self.written: set[str] | None = None  # by the person's actions, since the rows were last listed

    def acted(self, paths: Iterable[str]) -> None:
        self.written = {*(self.written or ()), *paths}

    @property
    def awaits_scan(self) -> bool:
        """Whether the rows on screen are of a first scan that has yet to end."""
        app = self._app
        return app.is_loaded and not (app.board.snapshot or app.feed.trouble) and bool(app.board.pane.shown)

    def holds(self, event: events.Key) -> bool:
        """Whether the key has been kept for later."""
        if not self.keys and not self._is_early(event):
            return False
        self.keys.append(event)
        if len(self.keys) == 1:
            if self.awaits_scan:
                self._app.notify("Your keys wait until the scan ends. Ctrl+Q quits.")
            self._retry()
        return True

    def _is_early(self, event: events.Key) -> bool:
        app = self._app
        if not app.is_loaded:
            return True
        if not app.board.is_active:
            return False
        if app.actions.pending:
            return True
        pane = app.board.pane
        if not app.feed.is_behind and pane.snapshot is app.board.snapshot:
            self.written = None
        if not self.awaits_scan and (self.written is None or not pane.is_outdated(self.written)):
            return False
        own = (c for c in app.board.commands(pane) if (c.binding.id or "").startswith(f"{pane.id}."))
        return (pane.is_expecting and not self.awaits_scan) or any(
            key_name(event.key) in command.keys for command in own
        )

    def _retry(self) -> None:
        asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._app.call_later, self._release)

    async def _release(self) -> None:
        """One key to a message, so that a dialog's answer is acted on before the next."""
        if not self.keys:
            return
        if self._is_early(self.keys[0]):
            self._retry()
            return
        event = self.keys.popleft()
        await self._app.press_now(events.Key(event.key, event.character))
        if self.keys:
            self._app.call_later(self._release)
