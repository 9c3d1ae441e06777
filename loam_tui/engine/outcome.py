"""What an action did."""

from dataclasses import dataclass

from loam_tui.memory.change import REVIEWS, Change


@dataclass(frozen=True, slots=True)
class Outcome:
    message: str  # one sentence, for a toast or the terminal
    changed: tuple[str, ...] = ()  # the files that were written, moved or removed


def outcome_of(change: Change, message: str) -> Outcome:
    return Outcome(message, tuple(sorted(path for path in change.paths if not path.startswith(REVIEWS))))
