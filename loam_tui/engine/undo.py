"""Take back the latest action, of whatever kind and from whichever process."""

from loam_tui.engine.core import Engine
from loam_tui.engine.outcome import Outcome
from loam_tui.memory.change import REVIEWS


def undo(engine: Engine) -> Outcome:
    action = engine.writer.undo(engine.scars.restore)
    changed = sorted(step.path for step in action.steps if not step.path.startswith(REVIEWS))
    return Outcome(f"Undid: {action.label}.", tuple(changed))


def skip(engine: Engine) -> Outcome:
    return Outcome(f"Kept: {engine.writer.skip().label}. Undo now reaches the action before it.")
