"""Go. A package is imported whole, so a file depends on those of its files whose names it uses."""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Language, Node

from loam_tui.codegraph.languages.syntax import children, doc_above, field, find, header, signature, text
from loam_tui.codegraph.outline import Codebase, Dependency, Import, Name, Outline

_QUALIFIED = "[(qualified_type) (selector_expression operand: (identifier))] @it"


def _specs(node: Node) -> list[Node]:
    holders = [node, *children(node, "var_spec_list", "import_spec_list")]
    types = ("type_spec", "type_alias", "const_spec", "var_spec", "import_spec")
    return [spec for holder in holders for spec in children(holder, *types)]


def _names(root: Node) -> Iterator[tuple[Name, bool]]:
    """Each name, and whether other files reach it through the package."""
    for node in children(root):
        if node.type in ("function_declaration", "method_declaration"):
            receiver = re.search(r"\b(\w++)(?:\[.*\])?\s*\)$", field(node, "receiver"))
            if receiver is None or receiver[1][0].isupper():
                yield Name(field(node, "name"), signature(node), doc_above(node)), receiver is None
        elif node.type in ("type_declaration", "const_declaration", "var_declaration"):
            specs, keyword = _specs(node), node.type.partition("_")[0]
            for spec in specs:
                doc = doc_above(spec) or (doc_above(node) if len(specs) == 1 else "")
                for name in map(text, spec.children_by_field_name("name")):
                    line = signature(spec).partition(" {")[0] if keyword == "type" else name
                    yield Name(name, f"{keyword} {line}", doc), True


def _imports(root: Node, language: Language) -> Iterator[Import]:
    used: dict[str, dict[str, None]] = defaultdict(dict)
    for node in find(root, language, _QUALIFIED):
        package, _, name = text(node).partition(".")
        used[package.strip()][name.strip()] = None
    for declaration in children(root, "import_declaration"):
        for spec in _specs(declaration):
            module = field(spec, "path")[1:-1]
            alias = field(spec, "name") or posixpath.basename(re.sub(r"/v\d+$", "", module))
            yield Import(module, tuple(used[alias]))


def read(root: Node, language: Language) -> Outline:
    public = [(name, is_reached) for name, is_reached in _names(root) if name.name[:1].isupper()]
    return Outline(
        header(root, "package_clause"),
        tuple(name for name, _ in public),
        tuple(_imports(root, language)),
        declares=tuple(name.name for name, is_reached in public if is_reached),
    )


class Resolver:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._modules = {
            found[1]: folder
            for folder, source in codebase.manifests("go.mod").items()
            if (found := re.search(r'^module\s+"?([^\s"]+)', source, re.M))
        }
        self._package = functools.cache(self._find_package)

    def _find_package(self, module: str) -> list[str]:
        for name in sorted(self._modules, key=len, reverse=True):
            if f"{module}/".startswith(f"{name}/"):
                folder = (self._modules[name] + module[len(name) :]).strip("/")
                files = self._codebase.in_folder.get(folder, ())
                return [file for file in files if file.endswith(".go") and not file.endswith("_test.go")]
        return []

    def __call__(self, path: str, imported: Import) -> Iterator[Dependency]:
        if not (files := self._package(imported.module)):
            yield Dependency(imported.module, is_external=True)
            return
        declared = {file: self._codebase.outlines[file].declares for file in files}
        used = {file: tuple(name for name in imported.names if name in declared[file]) for file in files}
        yield from (Dependency(file, names) for file, names in used.items() if names)
        if not any(used.values()):
            main = f"/{posixpath.basename(imported.module)}.go"
            yield Dependency(next((file for file in files if file.endswith(main)), files[0]))
