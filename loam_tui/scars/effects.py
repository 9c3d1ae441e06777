"""What a step does to the world. Whatever is not known to be read-only counts as a change."""

import os
import re

from loam_tui.scars.steps import Step, words

# Tools whose arguments are flags and files, never subcommands.
PLAIN_TOOLS = words(
    "awk base64 basename cat chmod cmp column comm cp cut date df diff dirname du egrep fd fgrep file find"
    " grep head jq ln ls md5sum mkdir mv nl od ps readlink realpath rg rm sed sha256sum sort stat tail tar"
    " touch tr tree uniq wc xxd"
)
# Tools that a project installs for itself, so one sub-project may have them and the next not.
PROJECT_TOOLS = words(
    "black coverage eslint flake8 isort jest mocha mypy nox playwright prettier pylint pyright pytest rspec"
    " rubocop ruff tox tsc tsx vite vitest webpack"
)
_MOVE_FILES = words("chmod cp ln mkdir mv rm tar tee touch unzip install rsync patch")
PROBES = words("[ test which type command hash whereis grep egrep fgrep rg diff cmp pgrep")
SCAFFOLDING = words(": = cd pushd popd true set loop")
_READ_ONLY = (PLAIN_TOOLS - _MOVE_FILES) | PROBES | (SCAFFOLDING - {"loop"})
_READ_ONLY |= words("echo printf pwd whoami id uname printenv env less more bat scar")
_READ_ONLY_GIT = words(
    "status log diff show blame grep ls-files ls-tree rev-parse describe shortlog cat-file"
)
_WRITING_FLAGS = {
    "sed": ("-i", "--in-place", "-Ei", "-ni", "-ri"),
    "awk": ("-i",),
    "sort": ("-o", "--output"),
    "find": ("-delete", "-exec", "-ok", "-fprint"),
    "fd": ("-x", "-X", "--exec"),
}

SYSTEM_MANAGERS = words("apt apt-get apk brew dnf yum pacman zypper port nix-env conda mamba micromamba")
_MANAGERS = SYSTEM_MANAGERS | words(
    "asdf bun bundle cargo composer corepack dotnet gem go mise npm pdm pip pipenv pipx pixi pnpm poetry"
    " rustup rye snap uv yarn"
)
_INSTALL_VERBS = words(
    "install reinstall i ci add sync update upgrade up get link enable require restore -S -Sy -Syu -i -iA"
)
_ENVIRONMENT = words(
    "source . export unset alias eval function nvm fnm pyenv rbenv asdf mise direnv module deactivate workon"
    " virtualenv venv ensurepip update-alternatives xcode-select rustup nix-shell"
)
_SETUP_WORDS = ("install", "setup", "bootstrap")
_SETUP_TARGETS = words("tools deps dependencies venv env init dev develop sync prepare")
_MOVES_THE_TREE = words("checkout switch pull merge rebase reset restore stash cherry-pick revert apply am")
_SEARCH_VARIABLES = ("PATH", "HOME", "ENV", "ROOT", "PREFIX", "VERSION", "TOOLCHAIN", "PYTHON")
_BUILD_VARIABLES = (
    "FLAGS",
    "CC",
    "CXX",
    "BUILD",
    "USE_",
    "CUDA",
    "CMAKE",
    "BINARY",
    "INDEX",
    "CONFIG",
    "PIP_",
)

_WAITS = words(
    "sleep wait watch loop curl wget http ping nc ssh scp rsync dig gh kubectl docker docker-compose podman"
    " aws gcloud az helm systemctl ps pgrep lsof ss netstat tail pg_isready psql mysql redis-cli pre-commit"
)
_WAIT_WORDS = words("status wait watch poll health ping fetch pull push clone commit --watch")
_PASSING_ERRORS = (
    "timed out|timeout|time out|deadline exceeded|connection|could not connect|failed to connect|econn|"
    "etimedout|enotfound|eai_again|network|could not resolve|name resolution|name or service|unreachable|"
    "temporar|try again|too many requests|rate limit|service unavailable|bad gateway|internal server error|"
    "error: 50|http 50|ssl|tls |.lock| lock|locked|busy|already in use|eaddrinuse|not ready|pending|"
    "in progress|killed|interrupt|no space left|out of memory|flaky|reformatted|were modified|fixed|"
    "starting up|shutting down|sigkill|e404|error 404|404 not found|expired|throttl"
)


def is_read_only(step: Step) -> bool:
    if step.writes:
        return False
    if step.program == "git":
        return step.split()[0] in _READ_ONLY_GIT
    if step.program == "loam-tui":
        return step.args[:1] in (("scar",), ("status",), ("brief",), ("search",), ("doctor",))
    if any(word.startswith(_WRITING_FLAGS.get(step.program, ())) for word in step.args):
        return False
    return step.program in _READ_ONLY and not changes_environment(step)


def installed(step: Step) -> list[str] | None:
    """The packages that a step installs: none if it does not say which, None if it is no install."""
    args = list(step.args)
    if step.program in _MANAGERS:
        verb = next((n for n, word in enumerate(args[:5]) if word in _INSTALL_VERBS), None)
        if verb is not None and not {"run", "test", "exec"} & set(args[:verb]):
            rest = args[verb + 1 :]
            if {"-r", "--requirement", "-e", "--file", "-f"} & set(rest):
                return []
            return [word for word in rest if word[:1] not in "-./"]
        if step.program in ("yarn", "bundle") and not step.operands:
            return []
    if step.program in _READ_ONLY or step.program in PROJECT_TOOLS or step.program == "git":
        return None
    if step.program in ("make", "just", "task", "mage") and not _SETUP_TARGETS.isdisjoint(step.operands):
        return []
    named = [step.program, *(word for word in args[: 3 if step.program else None] if " " not in word)]
    if any(hint in os.path.basename(word) for word in named for hint in _SETUP_WORDS):
        return []
    return [] if step.program in ("sh", "bash") and not step.operands else None  # curl ... | sh


def is_package_install(step: Step) -> bool:
    return step.program in _MANAGERS and installed(step) is not None


def changes_environment(step: Step) -> bool:
    if step.program == "=":
        return sets_search_path(step.args)
    if step.program in _ENVIRONMENT:
        return not {"--version", "list", "ls", "versions", "which"} & set(step.args)
    verbs = (
        {"activate", "venv", "env", "shell", "create", "use", "config"}
        if step.program in _MANAGERS
        else set()
    )
    if step.program == "git":
        return any(word.startswith("alias.") for word in step.args)
    return step.split()[0] in verbs


def moves_the_tree(step: Step) -> bool:
    """Whether a step may change any of the project's files without naming them."""
    return step.program == "git" and step.split()[0] in _MOVES_THE_TREE


def sets_search_path(assignments: tuple[str, ...], building: bool = False) -> bool:
    """Whether these variables could change which program, module or build is used."""
    hints = _SEARCH_VARIABLES + (_BUILD_VARIABLES if building else ())
    names = {each.partition("=")[0] for each in assignments} - {"PYTHONUNBUFFERED", "NODE_ENV"}
    return any(hint in name for name in names for hint in hints)


def touched(step: Step) -> list[str]:
    """The files that a step visibly makes or changes."""
    names = list(step.writes)
    if step.program in _MOVE_FILES or (step.program in _WRITING_FLAGS and not is_read_only(step)):
        names += step.operands
    return names + [name for flag, name in zip(step.args, step.args[1:], strict=False) if flag == "-o"]


def may_pass_by_itself(steps: list[Step], output: str) -> bool:
    """Whether the same line could succeed next time with nothing done in between."""
    if sum(not is_read_only(step) for step in steps) > 1:
        return True  # one step may have changed things for another
    for step in steps:
        if not step.program or step.program in _WAITS or step.program in PROBES:
            return True
        if any(_WAIT_WORDS & set(re.split(r"[/_.:-]", word)) for word in (step.program, *step.args[:3])):
            return True
        if any("$" in word for word in step.args):
            return True
        if is_read_only(step) and any(word.startswith(("/tmp", "/var", "/proc", "~")) for word in step.args):
            return True  # it looks at something that we cannot see change
    lowered = output.lower()
    return any(phrase in lowered for phrase in _PASSING_ERRORS.split("|"))
