"""tree-sitter's Bash parser, loaded as cheaply as it can be."""

import os
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language, Node, Parser


@cache
def _language() -> Language:
    # The package's __init__ imports importlib.resources for its highlighting queries, which takes longer
    # than starting Python. The hook needs only the compiled grammar beside it.
    package = find_spec("tree_sitter_bash")
    folder = os.path.dirname(package.origin or "") if package else ""
    spec = PathFinder.find_spec("tree_sitter_bash._binding", [folder])
    if spec is None or spec.loader is None:
        raise ImportError("tree-sitter-bash is not installed; reinstall loam-tui")
    binding = module_from_spec(spec)
    spec.loader.exec_module(binding)
    return Language(binding.language())


def syntax_tree(source: str) -> Node:
    return Parser(_language()).parse(source.encode(errors="replace")).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
