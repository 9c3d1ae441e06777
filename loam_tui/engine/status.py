"""What a person should do next."""

from collections import Counter

from loam_tui.base.text import count
from loam_tui.engine.snapshot import Snapshot


def cannot_judge(snapshot: Snapshot) -> list[str]:
    """What stands in the way of a review, and how to mend it."""
    lines = []
    if snapshot.layout.wiki is None:
        named = snapshot.settings.wiki_root
        cause = f"wiki_root is {named}, which is not a folder" if named else "There is no wiki here"
        lines.append(f"{cause}. Run loam-tui init to start one, or set wiki_root in .loam.toml.")
    reasons = Counter(page.verdict.reason for page in snapshot.pages if page.status == "unknown")
    return lines + [
        f"{count(times, 'page')} not judged: {reason}." for reason, times in reasons.most_common(3)
    ]
