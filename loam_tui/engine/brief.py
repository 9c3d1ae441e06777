"""What an agent is told when it starts."""

from loam_tui.engine.snapshot import Snapshot


def brief(snapshot: Snapshot) -> str:
    return "\n".join(f"> {page.path}: {page.why}" for page in snapshot.pages[:10] if page.needs_review)
