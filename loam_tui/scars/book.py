"""The scars of a workspace, as people and agents use them."""

import os
import time
from collections.abc import Iterable

from loam_tui.base.errors import LoamError
from loam_tui.scars.files import ScarFiles
from loam_tui.scars.model import ACTIVE, BLOCKING, CLEARED, NOTE, Scar, scar_id
from loam_tui.scars.store import Store


class ScarBook:
    """Safe to use from any thread. Reading creates nothing. Every method may raise LoamError."""

    def __init__(self, root: str) -> None:
        self._files = ScarFiles(root)
        self._store = Store(self._files, 10)
        self.watch_folder = os.path.join(self._files.folder, "live")

    def active(self) -> list[Scar]:
        with self._store.reading() as table:
            return table.in_states(*ACTIVE)

    def notes(self) -> list[str]:
        with self._store.reading() as table:
            return [scar.error for scar in table.in_states(NOTE)]

    def faults(self) -> list[str]:
        return [text for _, text in self._files.faults()]

    def record(self, context: str, action: str, error: str, alternative: str | None = None) -> Scar:
        scar = Scar(scar_id(action), action, context, error, BLOCKING, alternative, recorded_at=time.time())
        with self._store.writing() as table:
            table.put(scar := scar._replace(by_hand=True))
        return scar

    def check(self, command: str, cwd: str | None = None) -> Scar | None:
        return next((scar for scar in self.active() if scar.action == command), None)

    def retry(self, wanted: str) -> None:
        self._change([wanted], BLOCKING, True)

    def clear(self, ids: Iterable[str]) -> None:
        self._change(ids, CLEARED, False)

    def restore(self, ids: Iterable[str]) -> None:
        self._change(ids, BLOCKING, False)

    def _change(self, ids: Iterable[str], state: str, excused: bool) -> None:
        with self._store.writing() as table:
            for wanted in ids:
                if (scar := table.get(wanted)) is None:
                    raise LoamError(f"There is no scar {wanted}.")
                table.put(scar._replace(state=state, excused=excused))
