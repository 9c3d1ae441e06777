"""Java. Types of a file's own package need no import, and count as imported where it names them."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Language, Node

from loam_tui.codegraph.languages.syntax import children, doc_above, field, find, header, signature, text
from loam_tui.codegraph.outline import Codebase, Dependency, Import, Name, Outline

_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))
_MEMBERS = (*_TYPES, "method_declaration", "constructor_declaration", "annotation_type_element_declaration")
_NAMED_TYPES = """
(type_identifier) @it
(method_invocation object: (identifier) @it)
(field_access object: (identifier) @it)
(method_reference . (identifier) @it)
(annotation name: (identifier) @it)
(marker_annotation name: (identifier) @it)
"""


def _modifiers(node: Node) -> set[str]:
    return {word.type for modifiers in children(node, "modifiers") for word in modifiers.children}


def _name(node: Node, is_member: bool) -> Name:
    since = next((child for child in node.children if child.type != "modifiers"), None)
    static = "static " * ("static" in _modifiers(node))
    return Name(field(node, "name"), static + signature(node, since=since), doc_above(node), is_member)


def _names(root: Node) -> Iterator[Name]:
    for node in children(root, *_TYPES):
        yield _name(node, False)
        body = node.child_by_field_name("body")
        is_open = node.type in ("interface_declaration", "annotation_type_declaration")
        for holder in (body, *children(body, "enum_body_declarations")):
            for member in children(holder, *_MEMBERS):
                if "public" in (words := _modifiers(member)) or (is_open and "private" not in words):
                    yield _name(member, True)


def _dotted(node: Node) -> str:
    return "".join(map(text, children(node, "scoped_identifier", "identifier")))


def read(root: Node, language: Language) -> Outline:
    package = "".join(map(_dotted, children(root, "package_declaration")))
    declarations = children(root, "import_declaration")
    single = [_dotted(node) for node in declarations if not children(node, "asterisk")]
    whole = [_dotted(node) for node in declarations if children(node, "asterisk")]
    named = {name for node in find(root, language, _NAMED_TYPES) if (name := text(node))[:1].isupper()}
    others = tuple(sorted(named - {module.rpartition(".")[2] for module in single}))
    names = tuple(_names(root))
    return Outline(
        "" if names else header(root, "package_declaration"),
        names,
        (*map(Import, single), *(Import(f"{module}.*", others) for module in (*whole, package))),
        package,
        tuple(name.name for name in names if not name.is_member),
    )


class Resolver:
    def __init__(self, codebase: Codebase) -> None:
        self._types: dict[str, list[str]] = defaultdict(list)
        self._packages = set()
        for path, outline in codebase.outlines.items():
            for name in outline.declares if path.endswith(".java") else ():
                self._types[f"{outline.package}.{name}"].append(path)
                self._packages.add(outline.package)

    def _file(self, path: str, name: str) -> str:
        """Modules of one build may each have a type of this name; the nearest is meant."""
        parts = set(enumerate(path.split("/")))
        return max(self._types[name], key=lambda file: len(parts & set(enumerate(file.split("/")))))

    def __call__(self, path: str, imported: Import) -> Iterator[Dependency]:
        parts = imported.module.split(".")
        for length in range(len(parts), 1, -1):
            if (name := ".".join(parts[:length])) in self._types:
                yield Dependency(self._file(path, name), (parts[length - 1],))
                return
        package = ".".join(part for part in parts[:-1] if not part[:1].isupper())
        for name in imported.names:
            if f"{package}.{name}" in self._types:
                yield Dependency(self._file(path, f"{package}.{name}"), (name,))
        if package and package not in self._packages:
            yield Dependency(package, is_external=True)
