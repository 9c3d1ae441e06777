"""What the Checkpoints pane's detail says: where the work stood, and what has moved since."""

from collections.abc import Iterator

from rich.text import Text

from loam_tui.base.text import count
from loam_tui.engine.checkpoint_choice import choose
from loam_tui.engine.pointers import LivePointer
from loam_tui.engine.resume import Resumption, resume, scar_warning
from loam_tui.engine.snapshot import Snapshot
from loam_tui.memory.checkpoints import Checkpoint
from loam_tui.ui.lines import Block, Place, Rule, fields, headline, indented, link, muted, prose

_LISTED = 30
_POINTER_WORDS = {
    "present": ("", ""),
    "changed": ("changed since", "warning"),
    "moved": ("moved here", "error"),
    "archived": ("archived", "error"),
    "gone": ("gone", "error"),
    "unchecked": ("not checked", "muted"),
}


def _pointer(pointer: LivePointer) -> Text:
    name = link(pointer.shown, Place(pointer.path)) if pointer.path else Text(pointer.text)
    return Text.assemble(name, "  ", _POINTER_WORDS[pointer.state])


def _verdict(found: Resumption) -> Block:
    if found.stop:
        return headline("stop", "error", f"{found.stop[0].upper()}{found.stop[1:]}.")
    if found.conflicts:
        return headline(count(len(found.conflicts), "conflict"), "warning", "The workspace wins.")
    if not found.checkpoint.is_open:
        return headline("done", "muted", "Every workstream is done.")
    if found.workstream and found.workstream.is_held:
        return headline(found.workstream.status, "warning", found.workstream.blocker)
    return headline("ready", "success", "Nothing in the workspace contradicts it.")


def since(snapshot: Snapshot, note: Checkpoint) -> Iterator[Block]:
    found = resume(snapshot, note)
    stream = found.workstream
    yield _verdict(found)
    yield from (indented(prose(conflict.message), "✗ ", "error") for conflict in found.conflicts)
    yield ""
    choice = choose(snapshot)
    yield from fields(
        [
            ("Next", Text(found.action, "bold")),
            ("Intent", note.intent),
            ("Work", f"{stream.title} ({stream.status})" if stream else ""),
            ("Blocker", stream.blocker if stream else ""),
            *(("" if number else "Open", _pointer(pointer)) for number, pointer in enumerate(found.pointers)),
            ("Saved", found.saved),
            ("Best fit", f"{choice.confidence} confidence: {choice.reason}" * (choice.checkpoint is note)),
        ]
    )
    if others := [other for other in note.workstreams if other is not stream]:
        yield from ("", Rule("Other workstreams"))
        for other in others:
            tone = "warning" if other.is_held else "muted"
            yield indented(Text.assemble(other.title, " ", (other.status, tone), f"  {other.next}"), "· ")
    if found.stale_pages or found.scars:
        yield from ("", Rule("Stale pages and new scars"))
        for page in found.stale_pages[:_LISTED]:
            yield indented(
                Text.assemble(link(page.path, Place(page.path)), "  ", muted(page.why)), "✗ ", "error"
            )
        yield from (indented(prose(scar_warning(scar)), "■ ", "error") for scar in found.scars)
    yield from (
        "",
        Rule(f"{count(len(found.commits), 'commit')} since" if found.commits else "No commits since"),
    )
    yield from (indented(commit.subject, f"{commit.id[:7]}  ") for commit in found.commits[:_LISTED])
    yield from [muted(f"and {len(found.commits) - _LISTED:,} more")] * (len(found.commits) > _LISTED)
    if found.earlier:
        yield from ("", Rule("Earlier checkpoints"))
        yield from (Text.assemble(link(old.name, Place(old.path)), f"  {old.title}") for old in found.earlier)
    if note.problems:
        yield from ("", muted(f"Not in the usual form: {'; '.join(p.message for p in note.problems)}."))
