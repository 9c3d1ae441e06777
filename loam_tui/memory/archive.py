"""Move what was once true to `.archive/`, saying when and why."""

import posixpath
from datetime import date

from loam_tui.base.text import one_line
from loam_tui.memory.change import Change
from loam_tui.memory.front import body_start, newline_of
from loam_tui.memory.layout import ARCHIVE, Layout

NO_LONGER_APPLIES = "no longer applies"


def archive_copy(
    change: Change, layout: Layout, path: str, day: date, reason: str, successor: str | None = None
) -> str:
    """Keep a page's present text in the archive, and say where. `successor` is a wikilink."""
    text = change.read(path)
    newline, start = newline_of(text), body_start(text)
    fate = f"Superseded by {successor}." if successor else f"{NO_LONGER_APPLIES.capitalize()}."
    header = f"> Archived {day.isoformat()}. {fate}{newline}> Reason: {one_line(reason)}{newline * 2}"
    gap = newline if text[:start].strip("\ufeff") and not text[:start].endswith("\n") else ""
    archived = change.free_name(layout.in_wiki(ARCHIVE, posixpath.basename(path).lstrip(".")))
    change.create(archived, text[:start] + gap + header + text[start:])
    return archived
