"""Find the cause that an error names. It counts only if the command itself asks for that thing."""

import re
from collections.abc import Iterator

from loam_tui.scars.causes import needs, path_before
from loam_tui.scars.effects import PROJECT_TOOLS, is_package_install
from loam_tui.scars.model import FLAG, MODULE, PREREQUISITE, PROGRAM, SUBCOMMAND, Cause
from loam_tui.scars.steps import Step, words

_NAME = r"[\w.+@-]{1,80}"
_QUOTE = "[\"'`‘’]"
_FLAG = r"--?\w[\w-]{0,60}"

# Each pattern comes with words that its line must hold, so that few are ever compiled.
_PROGRAMS = (
    ("command not found", rf"command not found: ({_NAME})"),
    ("not found", rf"(?:^|: )({_NAME}): (?:command )?not found\s*$"),
    ("not found", rf"^Command '({_NAME})' not found"),
    (
        "no such file",
        rf"^(?:env|g?timeout|nohup|nice): (?:failed to run command )?{_QUOTE}?({_NAME}){_QUOTE}?:",
    ),
    ("unknown command", rf"^fish: Unknown command:? ({_NAME})"),
)
_UV_PROGRAMS = (("failed to spawn", rf"^error: Failed to spawn: `({_NAME})`"),)
_MODULES = (
    ("no module named", rf"No module named {_QUOTE}?(\w[\w.]*\w|\w)"),
    ("cannot find", r"Cannot find (?:module|package) '([\w@][\w@./-]*)'"),
)
_BUILD_PROGRAMS = (
    ("executable not found", rf"({_NAME}) executable not found"),
    ("no such file", rf"command '(?:[\w/]*/)?({_NAME})' failed: No such file"),
    ("must be installed", rf"\b({_NAME}) must be installed"),
    ("is required", r"\b(ninja|cmake|swig|pkg-config|cargo) is required"),
    ("rust compiler", r"can't find (Rust) compiler"),
    ("not found", rf"linker `({_NAME})` not found|ERR! stack Error: not found: ({_NAME})"),
)
_HEADERS = (
    ("fatal error", r"fatal error: '?([\w./+-]{1,120}\.h(?:pp)?)(?:: No such file|' file not found)"),
)
_FLAGS = (
    ("option --", rf"(?:illegal|invalid|unrecognized|unknown) option -- {_QUOTE}?(\w)\b"),
    ("shorthand flag", r"unknown shorthand flag: '(\w)'"),
    (
        "un",
        r"(?:unknown|unrecogni[sz]ed|unexpected|unsupported) (?:command[- ]line )?"
        rf"(?:option|flag|argument|switch)s?:? {_QUOTE}?({_FLAG})",
    ),
    ("error: unknown", r"^error: unknown (?:option|switch) `(\w[\w-]*)"),
    ("option", rf"(?:no such|invalid|illegal|bad) option:? {_QUOTE}?({_FLAG})"),
    ("not defined", rf"flag provided but not defined: -({_NAME})"),
    ("wasn't expected", rf"Found argument '({_FLAG})' which wasn't expected"),
)
_SUBCOMMANDS = (
    ("command", rf"(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?command:? {_QUOTE}({_NAME}){_QUOTE}"),
    ("is not a", rf"'({_NAME})' is not an? \S+ command"),
    ("invalid choice", rf"argument (?!-)\S+: invalid choice: '({_NAME})'"),
    ("unknown command", rf"^go ({_NAME}): unknown command"),
    ("no command named", rf'has no command named "({_NAME})"'),
    ("does not exist", rf'^The command "({_NAME})" does not exist'),
    ("invalid operation", rf"^E: Invalid operation ({_NAME})"),
)
# What these reject is decided by the project's code or scripts, not by the tool.
_RUN_OUR_CODE = words("python node ruby perl php bash sh zsh make just task rake gradle mvn java tsx deno")
_SCRIPT_VERBS = words("run exec test start x")
_SCRIPT_RUNNERS = words("npm pnpm yarn bun cargo go uv poetry dotnet docker kubectl podman")
# A tool that rejects its arguments stops at once. After these, the complaint is some other program's.
_GOT_GOING = (
    "FAILED",
    "--- FAIL",
    "Traceback (most",
    "test session starts",
    "subprocess",
    "npm ERR!",
    "husky",
    "git diff --no-index",  # outside a repository, git diff takes other flags
)
_MAX_LINE = 500


def _names(patterns: tuple[tuple[str, str], ...], output: str) -> Iterator[tuple[str, str]]:
    """Each name that a pattern finds, with its line, last line first."""
    lines = [line.strip() for line in reversed(output.splitlines()) if len(line) <= _MAX_LINE]
    lowered = output.lower()
    for hint, pattern in patterns:
        for line in lines if hint in lowered else ():
            if hint in line.lower() and (found := re.search(pattern, line, re.IGNORECASE)):
                yield found[found.lastindex or 0], line


def diagnose(steps: list[Step], output: str) -> tuple[Cause, Step] | None:
    """The cause, and the step that it stopped."""
    for name, _ in _names(_PROGRAMS, output):
        for step in steps:
            if name in step.needs:
                return Cause(PROGRAM, name), step
    for name, _ in _names(_UV_PROGRAMS, output) if "No such file" in output else ():
        for step in steps:
            if needs(cause := Cause(PROGRAM, name, "uv run"), step):
                return cause, step
    for name, line in _names(_MODULES, output):
        for step in steps if "is a package" not in line else ():
            if needs(cause := Cause(MODULE, name, step.runner), step):
                return cause, step
    for kind, patterns in ((FLAG, _FLAGS), (SUBCOMMAND, _SUBCOMMANDS)):
        for name, line in () if any(sign in output for sign in _GOT_GOING) else _names(patterns, output):
            if found := _rejected(kind, name, line, steps):
                return found
    installs = [step for step in steps if is_package_install(step)]
    if len(installs) == 1 and (missing := prerequisite(output)):
        return missing._replace(owner=installs[0].runner), installs[0]
    return None


def prerequisite(output: str) -> Cause | None:
    """What the error says is absent, whether or not the command names it."""
    if "error: externally-managed-environment" in output:
        return Cause(PREREQUISITE, "virtualenv", sort="environment")
    for sort, patterns in (
        ("module", _MODULES[:1]),
        ("program", _BUILD_PROGRAMS + _PROGRAMS),
        ("header", _HEADERS),
    ):
        for name, _ in _names(patterns, output):
            name = name.lower() if sort == "program" else name
            return Cause(PREREQUISITE, {"rust": "rustc"}.get(name, name), sort=sort)
    return None


def _could_be_from(step: Step, line: str) -> bool:
    """False for a warning, or a line that is signed by another program."""
    signature = line.partition(": ")[0].lower()
    if "warning" in line.lower():
        return False
    if " " in signature and ": error: " not in line:
        return True
    return (
        signature in ("error", "fatal", "e", "__main__.py", "cacerror") or step.program.lower() in signature
    )


def _rejected(kind: str, name: str, line: str, steps: list[Step]) -> tuple[Cause, Step] | None:
    spellings = [name] if kind == SUBCOMMAND or name[0] == "-" else [f"-{name}", f"--{name}"]
    found = [
        (Cause(kind, word, path), step)
        for step in steps
        for word in spellings
        if (path := path_before(kind, word, step)) is not None and _could_be_from(step, line)
    ]
    if len({cause for cause, _ in found}) > 1:
        found = [(cause, step) for cause, step in found if line.startswith(f"{step.program}:")]
    if len({cause for cause, _ in found}) != 1:
        return None
    cause, step = found[0]
    verbs = set(cause.owner.split()[1:])
    if step.program == "cargo":
        verbs.discard("test")  # it hands the tests only what follows `--`
    if step.program in _RUN_OUR_CODE or (step.program in _SCRIPT_RUNNERS and verbs & _SCRIPT_VERBS):
        return None
    is_ours = step.program not in PROJECT_TOOLS | {"pip"} and (
        step.module or bool(step.via) or ("/" in step.typed and not step.typed.startswith(("/usr/", "/bin/")))
    )
    return None if is_ours else (cause, step)
