"""One simple command, with its wrappers (`sudo`, `timeout 5`, `python -m`) taken off."""

import os
from typing import NamedTuple


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Wrapper -> its flags that take a value.
_WRAPPERS = {
    "time": words("-f -o"),
    "nohup": words(""),
    "exec": words("-a"),
    "command": words(""),
    "nice": words("-n"),
    "stdbuf": words("-i -o -e"),
    "env": words("-u"),
    "timeout": words("-s -k --signal --kill-after"),
    "gtimeout": words("-s -k --signal --kill-after"),
    "sudo": words("-u -g -p"),
    "doas": words("-u"),
    "xargs": words("-n -I -P -L -d -a"),
}
_BUILT_IN = words("time exec command")
_OTHER_PATH = words("sudo doas")
# Runners start a program in an environment of their own.
_RUNNERS = words("uv:run poetry:run pipenv:run pdm:run hatch:run bundle:exec pnpm:exec npx: bunx: uvx:")
_HAVE_SUBCOMMANDS = words(
    "apk apt apt-get aws az brew bun bundle cargo composer conda deno dnf docker docker-compose dotnet gcloud"
    " gem gh git go helm hatch just kubectl make mamba micromamba mise mix npm pdm pip pipenv pipx pnpm"
    " podman poetry rustup systemctl terraform uv yarn yum"
)
_TAKE_VALUES = words("-C -c --git-dir --work-tree --prefix --filter --directory --project -n --namespace -R")


class Step(NamedTuple):
    typed: str  # `.venv/bin/python3`
    program: str  # `python`; `pip` for `python -m pip`
    args: tuple[str, ...]
    module: bool = False  # whether `program` is run with `-m`
    needs: tuple[str, ...] = ()  # the names that the shell looks up on PATH
    via: tuple[str, ...] = ()  # runners such as `uv run`
    env: tuple[str, ...] = ()  # NAME=value, for this step alone
    quoted: frozenset[str] = frozenset()
    writes: tuple[str, ...] = ()  # redirection targets
    folder: str | None = "."  # relative to where the line starts, or absolute; None if unknown
    decides: bool = False  # whether the line can succeed only if this step does

    @property
    def runner(self) -> str:
        """What runs it, as typed: `uv run python3`."""
        return " ".join((*self.via, self.typed))

    @property
    def operands(self) -> list[str]:
        return [word for word in self.args if not word.startswith("-")]

    def split(self) -> tuple[str, list[str]]:
        """The subcommand, or nothing, and the other arguments."""
        if self.program in _HAVE_SUBCOMMANDS:
            for index, word in enumerate(self.args):
                if not word.startswith("-") and not (index and self.args[index - 1] in _TAKE_VALUES):
                    return word, [*self.args[:index], *self.args[index + 1 :]]
        return "", list(self.args)


def family(typed: str) -> str:
    """A program's name without its folder or version: `/usr/bin/pip3.12` is `pip`."""
    name = os.path.basename(typed)
    bare = name.rstrip("0123456789.")
    return bare if bare in ("python", "pip") else name


def unwrap(given: list[str]) -> Step:
    """The step that these words run. Its `decides` is False if a wrapper may not run it at all."""
    rest, env, needs, via = list(given), [], [], []
    on_path = decides = True
    while rest:
        name = os.path.basename(rest[0])
        if "=" in rest[0] and rest[0].partition("=")[0].isidentifier():
            env.append(rest.pop(0))
            continue
        if on_path and rest[0] not in _BUILT_IN:
            needs.append(rest[0])
        if name in _WRAPPERS and (inner := _wrapped(name, rest[1:])):
            on_path &= name not in _OTHER_PATH
            decides &= name != "xargs"
            rest = inner
        elif (size := _runner_size(name, rest)) and rest[size:] and not rest[size].startswith("-"):
            on_path = False
            via.append(" ".join(rest[:size]))
            rest = rest[size:]
        else:
            break
    typed, *args = rest or [":"]
    program, module = family(typed), False
    if program == "python":
        flags = next((n for n, word in enumerate(args) if word not in ("-u", "-B", "-O")), 0)
        if args[flags : flags + 1] == ["-m"] and args[flags + 1 :]:
            program, args, module = args[flags + 1], args[flags + 2 :], True
    return Step(typed, program, tuple(args), module, tuple(needs), tuple(via), tuple(env), decides=decides)


def _wrapped(wrapper: str, rest: list[str]) -> list[str]:
    """The command after a wrapper's own arguments; nothing if it runs none that we can follow."""
    index = 0
    while index < len(rest) and rest[index].startswith("-"):
        if (wrapper, rest[index][:2]) in (("command", "-v"), ("command", "-V"), ("env", "-C"), ("env", "-i")):
            return []
        index += 2 if rest[index] in _WRAPPERS[wrapper] else 1
    return rest[index + wrapper.endswith("timeout") :]


def _runner_size(name: str, rest: list[str]) -> int:
    if f"{name}:" in _RUNNERS:
        return 1
    return 2 if rest[1:] and f"{name}:{rest[1]}" in _RUNNERS else 0
