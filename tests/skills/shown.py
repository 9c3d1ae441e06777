"""The commands that a Markdown text shows."""

import re
import shlex
from typing import NamedTuple

_FENCE = re.compile(r"^( *)```sh\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


class Shown(NamedTuple):
    args: list  # after the program's name
    stdin: str | None = None


def _args(line):
    assert "`" not in re.sub(r"'[^']*'", "", line), f"the shell would run what is in backticks: {line}"
    program, *args = shlex.split(line, comments=True)
    assert program == "loam-tui", line
    return args


def in_blocks(text):
    """Each command of the `sh` blocks, in order, with its heredoc."""
    for indent, block in _FENCE.findall(text):
        lines = (line.removeprefix(indent) for line in block.replace("\\\n", " ").splitlines())
        for line in lines:
            command, heredoc, _ = line.partition("<<'EOF'")
            stdin = "".join(f"{part}\n" for part in iter(lines.__next__, "EOF")) if heredoc else None
            yield Shown(_args(command), stdin)


def in_prose(text):
    """Each command in code marks."""
    spans = re.findall(r"`([^`]+)`", _FENCE.sub("", text))
    return [Shown(_args(span)) for span in spans if span.startswith("loam-tui ")]


def flags_in_prose(text):
    """Each flag that opens a code span."""
    return re.findall(r"`(--?[a-z][a-z-]*)", _FENCE.sub("", text))
