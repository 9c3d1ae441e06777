"""`install`, `uninstall` and `doctor`."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import click

from loam_tui.base.errors import LoamError
from loam_tui.base.text import count, one_line, printable
from loam_tui.cli.common import ask_first, command, emit, wants_json, workspace_root, yes_option
from loam_tui.hosts.adapters import ADAPTERS

_NAMES = tuple(ADAPTERS)
_MARKS = {"ok": "✓ ok     ", "note": "• note   ", "problem": "✗ problem"}
hosts_argument = click.argument("hosts", metavar="[HOST]...", nargs=-1, type=click.Choice(_NAMES, False))


def _scope_options(function: Callable[..., Any]) -> Callable[..., Any]:
    user = click.option(
        "--user", is_flag=True, help="Change your own settings, which apply to every project."
    )
    dry_run = click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
    return hosts_argument(user(dry_run(yes_option(function))))


@command("loam-tui install claude", "loam-tui install --dry-run", "loam-tui install codex --user --yes")
@_scope_options
def install(hosts: tuple[str, ...], user: bool, dry_run: bool, yes: bool) -> None:
    """Connect a coding agent to scars and memory.

    HOST is claude, codex, gemini or cursor; with none, every one that is found here.
    Its other settings are kept.
    """
    _change(hosts, user, dry_run, yes, installing=True)


@command("loam-tui uninstall claude", "loam-tui uninstall --user --yes")
@_scope_options
def uninstall(hosts: tuple[str, ...], user: bool, dry_run: bool, yes: bool) -> None:
    """Remove what install added, and nothing else.

    HOST is claude, codex, gemini or cursor; with none, all of them. Scars and memory stay.
    """
    _change(hosts or _NAMES, user, dry_run, yes, installing=False)


def _change(names: tuple[str, ...], user: bool, dry_run: bool, yes: bool, installing: bool) -> None:
    from loam_tui.hosts.catalog import HOSTS
    from loam_tui.hosts.install import Target, apply, next_steps, plan

    root = workspace_root()
    hosts = [HOSTS[name] for name in dict.fromkeys(names)] or [
        h for h in HOSTS.values() if h.is_present(root)
    ]
    if not hosts:
        raise LoamError(f"Found no coding agent here. Name one: loam-tui install {'|'.join(_NAMES)}")
    targets = [Target(host, root, user) for host in hosts]
    edits = plan(targets, installing)
    diff = "\n".join(edit.diff() for edit in edits)
    if edits and not dry_run:
        if not yes and not wants_json():
            click.echo(printable(diff), err=True)
        ask_first(
            f"Change {count(len(edits), 'file')} ({one_line(', '.join(e.name for e in edits), 200)})?", yes
        )
        apply(edits)
    steps = next_steps(targets) if installing else []
    if not edits:
        lines = [
            "Already installed; nothing to change." if installing else "Not installed; nothing to change."
        ]
    elif dry_run:
        lines = [diff, "Dry run: nothing was written."]
    else:
        lines = [f"{edit.verb.capitalize()}d {edit.name}" for edit in edits]
    changes = [{"path": edit.name, "change": edit.verb, "diff": edit.diff()} for edit in edits]
    emit(
        {"hosts": [host.name for host in hosts], "dry_run": dry_run, "changes": changes, "next": steps},
        "\n".join([*lines, *(f"Next: {step}" for step in steps if not dry_run)]),
    )


@command("loam-tui doctor", "loam-tui doctor codex --json")
@hosts_argument
@click.option("--clear-faults", is_flag=True, help="Forget the hook's past faults first.")
def doctor(hosts: tuple[str, ...], clear_faults: bool) -> None:
    """Prove that the hook fires, and show its recent faults. Exits 1 on a problem."""
    from loam_tui.hosts.doctor import PROBLEM, examine
    from loam_tui.scars.book import ScarBook

    root = workspace_root()
    if clear_faults:
        ScarBook(root).clear_faults()
    checks = examine(root, hosts)
    is_well = all(check.status != PROBLEM for check in checks)
    lines = [f"{_MARKS[check.status]} {check.name}: {one_line(check.detail)}" for check in checks]
    if any(check.name == "fault" for check in checks):
        lines.append(
            "A fault never stops the agent. Once its cause is mended: loam-tui doctor --clear-faults"
        )
    emit({"ok": is_well, "checks": [asdict(check) for check in checks]}, "\n".join(lines))
    if not is_well:
        raise SystemExit(1)
