"""Rust."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Language, Node

from loam_tui.base.toml import parse_toml
from loam_tui.codegraph.languages.syntax import (
    children,
    comment_text,
    doc_above,
    field,
    header,
    signature,
    text,
)
from loam_tui.codegraph.outline import Codebase, Dependency, Import, Name, Outline, upwards

_FUNCTIONS = ("function_item", "function_signature_item")
_OWN_FOLDER = ("mod.rs", "lib.rs", "main.rs")


def _name(node: Node, is_member: bool = False) -> Name:
    line = signature(node, node.child_by_field_name("value"))
    return Name(field(node, "name"), line.removeprefix("pub "), doc_above(node), is_member)


def _is_public(node: Node) -> bool:
    return bool(children(node, "visibility_modifier"))


def _names(root: Node) -> Iterator[Name]:
    for node in children(root):
        functions = children(node.child_by_field_name("body"), *_FUNCTIONS)
        if node.type == "impl_item" and (public := list(filter(_is_public, functions))):
            yield Name(field(node, "type"), signature(node))
            yield from (_name(function, True) for function in public)
        elif _is_public(node) and node.type == "use_declaration":
            used = _paths(node.child_by_field_name("argument"))
            yield from (Name(path.rpartition("::")[2], f"use {path}") for path in used)
        elif _is_public(node):
            yield _name(node)
            yield from (_name(function, True) for function in functions if node.type == "trait_item")


def _paths(tree: Node | None) -> Iterator[str]:
    """`a::{b, c::d as e}` as `a::b` and `a::c::d`."""
    pending = [("", tree)] if tree else []
    while pending:
        prefix, node = pending.pop()
        if node.type == "scoped_use_list":
            pending += [(f"{prefix}{field(node, 'path')}::", part) for part in children(node, "use_list")]
        elif node.type == "use_list":
            pending += [(prefix, part) for part in reversed(children(node))]
        elif not node.type.endswith("comment"):
            path = field(node, "path") if node.type == "use_as_clause" else text(node)
            yield re.sub(r"\s+", "", prefix + path).removesuffix("::self").removeprefix("::")


def _imports(root: Node) -> Iterator[Import]:
    for node in children(root, "use_declaration", "mod_item", "extern_crate_declaration"):
        if node.type == "use_declaration":
            yield from map(Import, _paths(node.child_by_field_name("argument")))
        elif node.child_by_field_name("body") is None:
            yield Import("self::" * (node.type == "mod_item") + field(node, "name"))


def read(root: Node, language: Language) -> Outline:
    comments = children(root, "line_comment", "block_comment")
    doc = comment_text([node for node in comments if text(node).startswith(("//!", "/*!"))])
    return Outline(doc or header(root, "use_declaration"), tuple(_names(root)), tuple(_imports(root)))


def _crate_name(manifest: str) -> str | None:
    try:
        return str(parse_toml(manifest)["package"]["name"]).replace("-", "_")
    except (ValueError, LookupError, TypeError):
        return None


class Resolver:
    """A module is known by the folder that would hold its children."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._crates = {
            name: posixpath.join(folder, "src")
            for folder, manifest in codebase.manifests("Cargo.toml").items()
            if (name := _crate_name(manifest))
        }

    def _file(self, module: str) -> str | None:
        return self._codebase.first(f"{module}.rs", *(posixpath.join(module, name) for name in _OWN_FOLDER))

    def _start(self, path: str, first: str) -> str | None:
        """The module in which a path's first word is looked up, or which it names."""
        folder, name = posixpath.split(path)
        is_target = posixpath.basename(folder) in ("bin", "tests", "examples", "benches")
        is_target = is_target and self._file(folder) is None
        own = folder if name in _OWN_FOLDER or is_target else path.removesuffix(".rs")
        if first == "crate" and not is_target:
            roots = (f for f in upwards(path) if self._codebase.first(f"./{f}/lib.rs", f"./{f}/main.rs"))
            return next(roots, folder)
        if first in ("crate", "self", "super") or self._file(posixpath.join(own, first)):
            return own
        return None

    def __call__(self, path: str, imported: Import) -> Iterator[Dependency]:
        parts = imported.module.split("::")
        if (module := self._start(path, parts[0])) is None:
            if (module := self._crates.get(parts[0])) is None:
                if not parts[0][:1].isupper():  # else one of this file's own enums
                    yield Dependency(parts[0], is_external=True)
                return
            parts = parts[1:]
        parts = [part for part in parts if part not in ("crate", "self")]
        while parts and (parts[0] == "super" or self._file(posixpath.join(module, parts[0]))):
            part = parts.pop(0)
            module = posixpath.dirname(module) if part == "super" else posixpath.join(module, part)
        if file := self._file(module):
            yield Dependency(file, tuple(part for part in parts[:1] if part != "*"))
