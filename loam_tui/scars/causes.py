"""Which steps a cause stops, and which steps or edits take it away."""

import os
import re

from loam_tui.scars import effects
from loam_tui.scars.model import FLAG, MODULE, PREREQUISITE, PROGRAM, SUBCOMMAND, Cause
from loam_tui.scars.steps import Step, words

MANIFESTS = words(
    "pyproject.toml setup.py setup.cfg requirements.txt Pipfile environment.yml package.json deno.json"
    " Cargo.toml go.mod Gemfile composer.json pom.xml build.gradle build.gradle.kts mix.exs"
)
_TOOL_SETTINGS = MANIFESTS | words(".tool-versions .python-version .nvmrc mise.toml .envrc conftest.py")
# Module or program -> the packages that hold it under another name.
_PACKAGES = {
    "yaml": "pyyaml",
    "cv2": "opencv",
    "pil": "pillow",
    "sklearn": "scikitlearn",
    "skbuild": "scikitbuild",
    "mesonpy": "mesonpython",
    "pkgresources": "setuptools",
    "distutils": "setuptools",
    "bs4": "beautifulsoup",
    "rustc": "rust",
    "pgconfig": "postgres",
}
_NOT_PYTHON = words("npm pnpm yarn bun cargo go gem bundle composer dotnet")
_LISTS = (".txt", ".in", ".yml", ".yaml", ".toml", ".lock")
_MAY_NOT_IMPORT = (
    "try",
    "sys.path",
    "chdir",
    "sys.modules",
    "if ",
    "suppress",
    "install",
    "exit",
    '"""',
    "'''",
)
_TAKE_TEXT = words("-e -m --message --regexp")


def describe(cause: Cause) -> str:
    if cause.sort == "environment":
        return "this Python is externally managed, so pip needs a virtual environment"
    return {
        PROGRAM: f"the program {cause.name} is missing",
        MODULE: f"{cause.owner} has no module {cause.name}",
        PREREQUISITE: f"it needs {cause.name}, which is missing",
        FLAG: f"{cause.owner} rejects {cause.name}",
        SUBCOMMAND: f"{cause.owner} has no subcommand {cause.name}",
    }[cause.kind]


def remedy(cause: Cause) -> str:
    if cause.sort == "environment":
        return "Using a virtual environment"
    if cause.is_rejection:
        return f"Upgrading or changing {cause.tool}"
    return f"Installing {cause.name}"


def needs(cause: Cause, step: Step) -> bool:
    """Whether a step asks for the thing that is missing or rejected. A prerequisite is never asked for."""
    if cause.kind == PROGRAM:
        return step.runner == f"{cause.owner} {cause.name}" if cause.owner else cause.name in step.needs
    if cause.kind == MODULE:
        return step.runner == cause.owner and any(
            name == cause.name or name.startswith((f"{cause.name}.", f"{cause.name}/"))
            for name in _imports(step)
        )
    return cause.kind != PREREQUISITE and path_before(cause.kind, cause.name, step) == cause.owner


def _imports(step: Step) -> list[str]:
    """The modules that `-m`, `-c` or `-e` loads for certain."""
    if step.module:
        return [step.program]
    flag, code, *_ = (*step.args, "", "")
    if any(guard in code for guard in _MAY_NOT_IMPORT):
        return []
    if step.program == "node" and flag in ("-e", "-p", "--eval"):
        return re.findall(r"""\brequire\(['"]([^'"]+)['"]\)""", code)
    if step.program != "python" or flag != "-c":
        return []
    code = re.sub(r"""'[^'\n]*'|"[^"\n]*"|#.*""", "", code)
    statements = (each.split() for line in code.splitlines() if line[:1].strip() for each in line.split(";"))
    names = []
    for keyword, *rest in filter(None, statements):
        if keyword == "from":
            names += rest[:1]
        elif keyword == "import":
            names += [each.split()[0] for each in " ".join(rest).split(",") if each.strip()]
    return names


def path_before(kind: str, word: str, step: Step) -> str | None:
    """The program and subcommands to which a step hands this flag or subcommand, if it does."""
    plain = step.program in effects.PLAIN_TOOLS
    takes_files = plain or step.program in effects.PROJECT_TOOLS
    path = [step.runner, *(["-m", step.program] if step.module else [])]
    room = len(path) + 2
    previous = ""
    for arg in step.args:
        if arg == "--":
            break
        if arg not in step.quoted and previous not in _TAKE_TEXT:
            bundled = plain and len(word) == 2 and arg[0] == "-" and arg[1:].isalpha() and word[1] in arg
            if kind == FLAG and (arg.partition("=")[0] == word or bundled):
                return " ".join(path)
            if kind == SUBCOMMAND and arg == word and not previous.startswith("-"):
                return " ".join(path)
        is_verb = arg[:1].isalpha() and arg.replace("-", "").isalnum() and not takes_files
        is_toolchain = arg[:1] == "+" and not previous  # cargo +nightly
        if kind == SUBCOMMAND or is_toolchain or (is_verb and len(path) < room and previous != "-C"):
            path.append(arg)
        previous = arg
    return None


def is_lifted_by(cause: Cause, step: Step, by_hand: bool = False) -> bool:
    """Whether a step may have taken the cause away.

    Packages are often named unlike what they hold, so any install will do. But a prerequisite, or a cause
    that a person named, wants an install that could hold it.
    """
    if effects.changes_environment(step) and not by_hand:
        return True
    if any(is_lifted_by_file(cause, path) for path in effects.touched(step)):
        return True
    if effects.moves_the_tree(step):
        return not by_hand and may_be_in_the_tree(cause)
    if (packages := effects.installed(step)) is None:
        return False
    if not by_hand and (cause.kind != PREREQUISITE or not effects.is_package_install(step)):
        return True
    if not effects.is_package_install(step):
        return False
    if cause.sort == "module" or (cause.kind == MODULE and "python" in cause.owner):
        return step.program not in _NOT_PYTHON and (not packages or names_package(cause, step))
    is_system = step.program in effects.SYSTEM_MANAGERS and (cause.sort or "conda" not in step.program)
    return not packages or bool(is_system) or names_package(cause, step)


def may_be_in_the_tree(cause: Cause) -> bool:
    """Whether another revision of the project could define what is missing."""
    if cause.kind == MODULE:
        return cause.name not in effects.PROJECT_TOOLS | {"pip"}
    return cause.is_rejection and is_local(cause)


def names_package(cause: Cause, step: Step) -> bool:
    """Whether a step installs a package that is named after the cause."""
    wanted = _plain((cause.tool if cause.is_rejection else cause.name).partition(".")[0])
    packages = map(_plain, effects.installed(step) or ())
    return any(wanted in name or _PACKAGES.get(wanted, wanted) in name for name in packages)


def _plain(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def is_lifted_by_file(cause: Cause, path: str) -> bool:
    """Whether writing this file may have taken the cause away."""
    parts = path.replace("\\", "/").rstrip("/").split("/")
    stem = os.path.splitext(parts[-1])[0]
    if cause.is_rejection:
        program = cause.tool
        settings = {f".{program}", f".{program}config", f".{program}rc"}
        if stem in (program, f"{program}-{cause.name}") or not settings.isdisjoint(parts[-2:]):
            return True
        return parts[-1] in _TOOL_SETTINGS and not effects.PROJECT_TOOLS.isdisjoint(cause.owner.split())
    if cause.kind == MODULE or cause.sort == "module":
        return cause.name.rpartition(".")[2] in (stem, *parts[-2:-1])
    return os.path.basename(cause.name) == parts[-1]


def inputs(cause: Cause, failed: list[Step]) -> set[str]:
    """The files that told a failed line what to install. Editing one of them may be the fix."""
    if (cause.kind == MODULE and " " in cause.owner) or (cause.kind == PROGRAM and cause.owner):
        return set(_TOOL_SETTINGS)  # a runner such as `uv run` installs what the manifest lists
    if cause.kind != PREREQUISITE:
        return set()
    installs = [step for step in failed if effects.is_package_install(step)]
    paths = {word for step in installs for word in step.operands if "/" in word or word.endswith(_LISTS)}
    if not paths and all(map(effects.installed, installs)):
        return set()
    return {*_TOOL_SETTINGS, *paths, *(f"{path}/{name}" for path in paths for name in MANIFESTS)}


def is_local(cause: Cause) -> bool:
    """Whether a cause belongs to one sub-project, not to the whole machine."""
    if cause.kind in (MODULE, PREREQUISITE) or (cause.kind == PROGRAM and cause.owner):
        return True
    subject = [cause.name] if cause.kind == PROGRAM else cause.owner.split()
    return not (effects.PROJECT_TOOLS | words("npm pnpm yarn cargo go")).isdisjoint(subject)
