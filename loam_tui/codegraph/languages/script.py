"""JavaScript and TypeScript."""

import functools
import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Language, Node

from loam_tui.codegraph.languages.syntax import children, doc_above, field, find, header, signature, text
from loam_tui.codegraph.outline import Codebase, Dependency, Import, Name, Outline, upwards

_IMPORTS = """
(import_statement) @it
(export_statement source: (string)) @it
(call_expression function: (import) arguments: (arguments . (string))) @it
((call_expression function: (identifier) @f arguments: (arguments . (string))) @it (#eq? @f "require"))
"""
_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs")
_FUNCTIONS = ("arrow_function", "function_expression", "function")
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.S)


def _declared(node: Node, doc: str) -> Iterator[Name]:
    if node.type == "ambient_declaration":
        for inner in children(node):
            yield from _declared(inner, doc)
    for variable in children(node, "variable_declarator"):
        name, value = field(variable, "name"), variable.child_by_field_name("value")
        body = value.child_by_field_name("body") if value and value.type in _FUNCTIONS else None
        yield Name(
            name, f"{text(node.children[0])} {signature(variable, body or value)}".removesuffix(" =>"), doc
        )
    if name := field(node, "name"):
        since = next((child for child in node.children if child.type != "decorator"), None)
        yield Name(name, signature(node, node.child_by_field_name("value"), since), doc)
        for method in children(node.child_by_field_name("body"), "method_definition"):
            if not re.match(r"private |protected |(?:\w+ )*[#_]|constructor\b", line := signature(method)):
                yield Name(field(method, "name"), line, doc_above(method), True)


def _names(root: Node) -> Iterator[Name]:
    local = {
        field(part, "name"): node
        for node in children(root)
        for part in (node, *children(node, "variable_declarator"))
    }

    def exported(name: str, alias: str = "") -> list[Name]:
        node = None if alias else local.get(name)
        return list(_declared(node, doc_above(node))) if node else [Name(alias or name, alias or name)]

    for node in children(root, "export_statement"):
        value = node.child_by_field_name("value")
        if declaration := node.child_by_field_name("declaration"):
            yield from _declared(declaration, doc_above(node))
        elif value and value.type == "identifier":
            yield from exported(text(value))
        elif value:
            yield Name("default", "export default", doc_above(node))
        for clause in children(node, "export_clause"):
            for specifier in children(clause, "export_specifier"):
                yield from exported(field(specifier, "name"), field(specifier, "alias"))
    for statement in children(root, "expression_statement"):
        for assignment in children(statement, "assignment_expression"):
            left, right = field(assignment, "left"), assignment.child_by_field_name("right")
            if named := re.fullmatch(r"(?:module\.)?exports\.([\w$]+)", left):
                yield Name(named[1], named[1], doc_above(statement))
            elif left == "module.exports" and right:
                for part in children(right) if right.type == "object" else [right]:
                    name = text(part) if part.type.endswith("identifier") else field(part, "key")
                    if name := name or field(part, "name"):
                        yield from exported(name)


def _imports(root: Node, language: Language) -> Iterator[Import]:
    for node in find(root, language, _IMPORTS):
        holders = [node, *children(node, "arguments", "import_require_clause")]
        strings = [string for holder in holders for string in children(holder, "string")]
        clauses = children(node, "import_clause", "export_clause")
        parts = [part for clause in clauses for part in children(clause)]
        parts += [specifier for part in parts if part.type == "named_imports" for specifier in children(part)]
        names = (text(part) if part.type == "identifier" else field(part, "name") for part in parts)
        if strings:
            yield Import(text(strings[0])[1:-1], tuple(filter(None, names)))


def read(root: Node, language: Language) -> Outline:
    return Outline(header(root, "import_statement"), tuple(_names(root)), tuple(_imports(root, language)))


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _json(source: str) -> dict[str, Any]:
    """tsconfig allows comments and trailing commas."""
    try:
        return _table(json.loads(_JSON_EXTRAS.sub(r"\1", _JSON_EXTRAS.sub(r"\1", source))))
    except (ValueError, RecursionError):
        return {}


class Resolver:
    """Follows relative paths, tsconfig's `paths` and `baseUrl`, and the names of the workspace's packages."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        manifests = codebase.manifests("package.json")
        self._packages = {str(_json(source).get("name")): folder for folder, source in manifests.items()}
        self._aliases = functools.cache(self._read_aliases)

    def _read_aliases(self, config: str, depth: int = 0) -> list[tuple[str, str]]:
        settings, folder = _json(self._codebase.text(config)), posixpath.dirname(config)
        options = _table(settings.get("compilerOptions"))
        base = posixpath.join(folder, str(options.get("baseUrl", "")))
        aliases = [
            (pattern, posixpath.join(base, str(target)))
            for pattern, targets in _table(options.get("paths")).items()
            for target in (targets if isinstance(targets, list) else ())
        ]
        aliases += [("*", posixpath.join(base, "*"))] * ("baseUrl" in options)
        if isinstance(parent := settings.get("extends"), str) and depth < 5:
            parent = posixpath.join(folder, parent.removesuffix(".json") + ".json")
            aliases += self._read_aliases(posixpath.normpath(parent), depth + 1)
        return aliases

    def _places(self, path: str, module: str, package: str) -> Iterator[str]:
        if module.startswith("."):
            yield posixpath.join(posixpath.dirname(path), module)
            return
        for folder in upwards(path):
            for name in ("tsconfig.json", "tsconfig.app.json", "jsconfig.json"):
                for pattern, target in self._aliases(posixpath.join(folder, name)):
                    head, star, tail = pattern.partition("*")
                    if module.startswith(head) and module.endswith(tail) if star else module == pattern:
                        yield target.replace("*", module[len(head) :].removesuffix(tail))
        if (home := self._packages.get(package)) is not None:
            inner = module[len(package) + 1 :] or "index"
            yield from (posixpath.join(home, "src", inner), posixpath.join(home, inner))

    def __call__(self, path: str, imported: Import) -> Iterator[Dependency]:
        module = imported.module
        package = "/".join(module.split("/")[: 1 + module.startswith("@")])
        for place in self._places(path, module, package):
            bases = (re.sub(r"\.jsx?$", "", place), posixpath.join(place, "index"))
            if file := self._codebase.first(place, *(base + end for base in bases for end in _ENDINGS)):
                yield Dependency(file, imported.names)
                return
        if re.fullmatch(r"@?\w[\w.:/-]*", package):
            yield Dependency(package, is_external=True)
