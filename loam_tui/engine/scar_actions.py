"""Clear scars so that undo brings them back."""

from collections.abc import Iterable

from loam_tui.base.text import count
from loam_tui.engine.core import Engine
from loam_tui.engine.outcome import Outcome


def clear_scars(engine: Engine, ids: Iterable[str]) -> Outcome:
    whole_ids = tuple(scar.id for scar in engine.scars.find(ids))
    with engine.writer.change(f"clear {count(len(whole_ids), 'scar')}") as change:
        engine.scars.clear(whole_ids)
        change.scars = whole_ids
    return Outcome(f"Cleared {count(len(whole_ids), 'scar')}.")
