"""Split a command line into steps: the simple commands that it would run.

Heredoc bodies, quoted text and comments are data, never steps.
"""

import os
import re

from tree_sitter import Node

from loam_tui.scars.grammar import syntax_tree, text_of
from loam_tui.scars.steps import Step, unwrap

MAX_COMMAND = 100_000  # characters; a longer line is not parsed, so it is never blocked
MAX_DEPTH = 4  # of `bash -c` inside `bash -c`
_MAX_VALUE = 4096
_OPERATORS = {"&&", "||", "|", "|&", ";", "&"}
_CHAINS = {"list", "pipeline", "redirected_statement", "heredoc_redirect"}
_GROUPS = {"subshell", "compound_statement"}
_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_ASSIGNMENTS = {"variable_assignment", "variable_assignments"}
_COMMANDS = {"command", "declaration_command", "unset_command"}
_SHELLS = {"bash", "sh", "zsh", "dash"}


class _Link:
    """A statement in a chain, with its redirections and the operator after it."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.redirects: list[Node] = []
        self.operator = ";"


def parse(command: str) -> list[Step]:
    """The steps, in order. A line that cannot be parsed is one step with no program."""
    if len(command) <= MAX_COMMAND:
        try:
            reader = _Reader()
            reader.script(command, True)
            return reader.steps
        except (ValueError, RecursionError):
            pass
    return [Step("", "", tuple(command[:MAX_COMMAND].split()))]


def _chain(node: Node, links: list[_Link]) -> list[_Link]:
    """Lay statements out flat. The grammar nests lists, pipes and redirections unlike Bash itself."""
    for child in node.children:
        if child.type in _OPERATORS and links:
            links[-1].operator = child.type
        elif child.type in _CHAINS:
            if child.type == "heredoc_redirect" and links:
                links[-1].redirects += [part for part in child.children if part.type == "heredoc_body"]
            _chain(child, links)
        elif child.type == "file_redirect" and links:
            links[-1].redirects.append(child)
        elif child.is_named and not child.type.startswith(("comment", "here", "file_", "word")):
            links.append(_Link(child))
    return links


def _deciding(links: list[_Link]) -> list[bool]:
    """For each link, whether the chain can succeed only if that link does."""
    answers = []
    open_ = bool(links) and links[-1].operator != "&"
    for index in reversed(range(len(links))):
        operator = links[index].operator
        if index < len(links) - 1 and operator in (";", "&", "||"):
            open_ = False
        start = index
        while start and links[start - 1].operator in ("|", "|&"):
            start -= 1
        is_fallback = start > 0 and links[start - 1].operator == "||"
        answers.append(open_ and operator not in ("|", "|&") and not is_fallback)
    return answers[::-1]


class _Reader:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.variables: dict[str, str] = {}
        self.folder: str | None = "."
        self.depth = 0

    def script(self, source: str, decides: bool) -> None:
        root = syntax_tree(source.replace("\r\n", "\n"))
        if root.has_error or self.depth > MAX_DEPTH:
            raise ValueError("not a command line")
        self.depth += 1
        self.block(root, decides)
        self.depth -= 1

    def block(self, node: Node, decides: bool) -> None:
        links = _chain(node, [])
        for link, deciding in zip(links, _deciding(links), strict=True):
            self.statement(link.node, decides and deciding, link.redirects)

    def statement(self, node: Node, decides: bool, redirects: list[Node]) -> None:
        folder = self.folder
        if node.type in _COMMANDS:
            self.command(node, decides, redirects)
            return
        if node.type in _ASSIGNMENTS:
            for assignment in node.named_children if node.type.endswith("s") else [node]:
                self.steps.append(Step("=", "=", (self.assign(assignment),), folder=folder))
        elif node.type == "function_definition":
            self.steps.append(Step("function", "function", (text_of(node.child_by_field_name("name")),)))
        elif node.type in _GROUPS:
            self.block(node, decides)
        elif node.type in _SUBSTITUTIONS:
            self.block(node, False)
        else:  # a branch, loop, test or negation: what it holds may not run, or may not matter
            if node.type in ("while_statement", "for_statement", "c_style_for_statement"):
                self.steps.append(Step("loop", "loop", ()))
                self.variables.pop(text_of(node.child_by_field_name("variable")), None)
            self.block(node, False)
            if self.folder != folder:
                self.folder = None
        if node.type == "subshell" or node.type in _SUBSTITUTIONS:
            self.folder = folder
        if written := self.written(redirects):
            self.steps.append(Step(":", ":", (), writes=written))

    def command(self, node: Node, decides: bool, redirects: list[Node]) -> None:
        words: list[str] = []
        quoted: set[str] = set()
        redirects = [child for child in node.children if child.type == "file_redirect"] + redirects
        # The grammar takes the arguments after a redirection for more destinations.
        late = [word for each in redirects for word in each.children_by_field_name("destination")[1:]]
        for child in node.children + late:
            if child.type == "variable_assignment":
                words.append(self.assign(child, keep=node.type != "command"))
            elif child.type == "subshell":
                self.statement(child, decides, [])
            elif not child.type.endswith("_redirect"):
                word = self.word(child)
                source = text_of(child)
                words += word.split() if source.startswith("$") and "$" not in word else [word]
                if source[:1] in "\"'":
                    quoted.add(word)
        step = unwrap(words)._replace(
            quoted=frozenset(quoted), folder=self.folder, writes=self.written(redirects)
        )
        step = step._replace(decides=decides and step.decides)
        bodies = [text_of(each) for each in redirects if each.type == "heredoc_body"]
        if bodies and step.program == "python" and step.args in ((), ("-",)):
            step = step._replace(args=("-c", bodies[-1]))  # the same program, handed over another way
        if (script := _inline_script(step)) is None:
            self.steps.append(step)
            self.follow(step)
            return
        first, folder = len(self.steps), self.folder
        self.script(script, step.decides)
        self.folder = folder
        flags = "".join(word for word in step.args[: step.args.index(script)] if word[:1] == "-")
        has_own_path = "l" in flags or "i" in flags or step.typed not in step.needs  # a profile, or sudo
        self.steps[first:] = [
            inner._replace(
                env=step.env + inner.env,
                via=step.via + inner.via,
                writes=step.writes + inner.writes,
                needs=() if has_own_path else inner.needs,
            )
            for inner in self.steps[first:]
        ]

    def follow(self, step: Step) -> None:
        """Track the folder that later steps run in."""
        if step.program not in ("cd", "pushd", "popd"):
            return
        target = next((word for word in step.args if word not in ("--", "-P", "-L")), "~")
        if step.program == "popd" or target == "-" or "$" in target or "`" in target:
            self.folder = None
        elif target.startswith(("/", "~")):
            self.folder = os.path.normpath(os.path.expanduser(target))
        elif self.folder is not None:
            self.folder = os.path.normpath(os.path.join(self.folder, target))

    def assign(self, node: Node, keep: bool = True) -> str:
        name = text_of(node.child_by_field_name("name"))
        value = self.word(given) if (given := node.child_by_field_name("value")) else ""
        if keep:
            self.variables[name] = value if len(value) <= _MAX_VALUE else f"${name}"
        return f"{name}={value}"

    def written(self, redirects: list[Node]) -> tuple[str, ...]:
        outputs = (each for each in redirects if any(">" in part.type for part in each.children))
        targets = (each.child_by_field_name("destination") for each in outputs)
        names = (self.word(target) for target in targets if target and target.type != "number")
        return tuple(name for name in names if not name.startswith("/dev/"))

    def word(self, node: Node) -> str:
        """A word as the program would get it. What only the shell can know stays as typed."""
        source = text_of(node)
        if node.type == "raw_string":
            return source[1:-1]
        if node.type == "ansi_c_string":
            return source[2:-1]
        if node.type in ("simple_expansion", "expansion"):
            return self.variables.get(source.strip("${}"), source)
        if node.type in _SUBSTITUTIONS:
            self.statement(node, False, [])
            return source
        if node.type in ("concatenation", "command_name"):
            return "".join(self.word(child) for child in node.children)
        if node.type == "string":
            return self.string(node)
        return re.sub(r"\\(.)", r"\1", source) if "\\" in source else source

    def string(self, node: Node) -> str:
        source, parts, at = node.text or b"", [], 1
        for child in node.named_children:
            if child.type != "string_content":
                parts += [_unescape(source[at : child.start_byte - node.start_byte]), self.word(child)]
                at = child.end_byte - node.start_byte
        return "".join([*parts, _unescape(source[at:-1])])


def _unescape(source: bytes) -> str:
    text = source.decode(errors="replace")
    return re.sub(r'\\([$`"\\])', r"\1", text) if "\\" in text else text


def _inline_script(step: Step) -> str | None:
    """The script of `bash -c SCRIPT`."""
    if step.program in _SHELLS:
        for flag, script in zip(step.args, step.args[1:], strict=False):
            if flag[:1] == "-" and flag[1:].isalpha() and "c" in flag:
                return script
            if flag[:1] != "-" and flag != "pipefail":
                break
    return None
