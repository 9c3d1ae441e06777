"""Python."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Language, Node

from loam_tui.codegraph.languages.syntax import children, field, find, header, opening, signature, text
from loam_tui.codegraph.outline import Codebase, Dependency, Import, Name, Outline, upwards


def _docstring(block: Node | None) -> str:
    first = next((node for node in children(block) if node.type != "comment"), None)
    strings = children(first, "string") if first and first.type == "expression_statement" else []
    return opening("".join(map(text, children(strings[0], "string_content")))) if strings else ""


def _definitions(block: Node | None, is_member: bool = False) -> Iterator[tuple[Name, Node]]:
    for node in children(block):
        node = node.child_by_field_name("definition") or node
        if node.type in ("function_definition", "class_definition"):
            doc = _docstring(node.child_by_field_name("body"))
            colon = next((child for child in node.children if child.type == ":"), None)
            yield Name(field(node, "name"), signature(node, colon), doc, is_member), node
        elif node.type in ("expression_statement", "type_alias_statement") and not is_member:
            for assignment in children(node, "assignment") or [node]:
                if (name := field(assignment, "left")).isidentifier():
                    yield Name(name, name), assignment


def _names(root: Node) -> Iterator[Name]:
    definitions = list(_definitions(root))
    lists = [field(node, "right") for name, node in definitions if name.name == "__all__"]
    listed = dict.fromkeys(re.findall(r"""["'](\w+)["']""", "".join(lists)))
    for name, node in definitions:
        is_variable = node.type == "assignment" and not name.name[0].isupper()
        if name.name in listed if listed else not name.name.startswith("_") and not is_variable:
            yield name
            if node.type == "class_definition":
                members = _definitions(node.child_by_field_name("body"), True)
                yield from (member for member, _ in members if not member.name.startswith("_"))
    defined = {name.name for name, _ in definitions}
    yield from (Name(name, name) for name in listed if name not in defined)


def _imports(root: Node, language: Language) -> Iterator[Import]:
    for node in find(root, language, "[(import_statement) (import_from_statement)] @it"):
        names = tuple(field(name, "name") or text(name) for name in node.children_by_field_name("name"))
        if node.type == "import_statement":
            yield from map(Import, names)
        else:
            yield Import(field(node, "module_name"), names)


def read(root: Node, language: Language) -> Outline:
    doc = _docstring(root) or header(root, "import_statement", "import_from_statement")
    return Outline(doc, tuple(_names(root)), tuple(_imports(root, language)))


class Resolver:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._homes: dict[str, set[str]] = defaultdict(set)  # a top-level name -> the folders that offer it
        for path in codebase.outlines:
            for folder in upwards(path) if path.endswith(".py") else ():
                top = path[len(folder) :].lstrip("/").partition("/")[0]
                is_offered = posixpath.basename(folder) in ("src", "lib") or self._is_package(folder, top)
                if is_offered and not self._is_package(folder):
                    self._homes[top.removesuffix(".py")].add(folder)

    def _is_package(self, *folder: str) -> bool:
        return "/".join((*folder, "__init__.py")).lstrip("/") in self._codebase.outlines

    def _file(self, folder: str, module: str) -> str | None:
        base, known = f"{folder}/{module.replace('.', '/')}".strip("/"), self._codebase.outlines
        if (package := f"{base}/__init__.py".lstrip("/")) in known:
            return package
        return f"{base}.py" if module and f"{base}.py" in known else None

    def _folders(self, path: str, module: str) -> list[str]:
        """Where the interpreter is likely to look."""
        if dots := len(module) - len(module.lstrip(".")):
            return upwards(path)[dots - 1 : dots]
        if (top := module.partition(".")[0]) in sys.stdlib_module_names:
            return []
        near = [folder for folder in upwards(path) if not folder or not self._is_package(folder)]
        homes = self._homes.get(top, set())
        return near + (list(homes) if len(homes) == 1 else [])

    def __call__(self, path: str, imported: Import) -> Iterator[Dependency]:
        module = imported.module.lstrip(".")
        for folder in self._folders(path, imported.module):
            inner = {name: self._file(folder, f"{module}.{name}".lstrip(".")) for name in imported.names}
            rest = tuple(name for name, file in inner.items() if not file)
            found = [Dependency(file) for file in inner.values() if file]
            if (rest or not inner) and (file := self._file(folder, module)) and file != path:
                found.append(Dependency(file, rest))
            if found:
                yield from found
                return
        if module == imported.module and (top := module.partition(".")[0]) not in self._homes:
            yield Dependency(top, is_external=True)
