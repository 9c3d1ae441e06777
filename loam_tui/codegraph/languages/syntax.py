"""Reading signatures and comments from a syntax tree."""

import functools
import re

from tree_sitter import Language, Node, Query, QueryCursor

from loam_tui.base.text import one_line

MAX_SIGNATURE = 160
MAX_DOC = 400
_STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'(?!\w)""")  # not a Rust lifetime
_MARKS = re.compile(r"^[ \t]*(?:/\*[*!]*|//[/!]?|#+|\*+(?!/))[ \t]?|[ \t]{0,80}\*{1,200}+/[ \t]*$", re.M)
_NOT_PROSE = re.compile(
    r"^[ \t]{0,80}(?:[-=~*#_─━═/ ]{3}.*[-=~*#_─━═]{3}|[-=~*#_─━═]{3,}|!.*|-\*-.*|<reference .*|go:\w.*"
    r"|\+build.*|(?:eslint-|biome-|prettier-|nolint|noqa|pylint:|ruff:|mypy:|type:|fmt:|coding[:=]).*)"
    r"[ \t]*$",
    re.M,
)
_LEGAL = re.compile(
    r"copyright|spdx-license|licen[cs]ed (?:under|to)|all rights reserved|this file is part of", re.I
)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def children(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.named_children if not types or child.type in types] if node else []


@functools.cache
def _query(language: Language, source: str) -> Query:
    return Query(language, source)


def find(root: Node, language: Language, query: str) -> list[Node]:
    """The nodes that a query captures as `@it`, in the file's order."""
    found = QueryCursor(_query(language, query)).captures(root).get("it", [])
    return sorted(found, key=lambda node: node.start_byte)


def signature(node: Node, until: Node | None = None, since: Node | None = None) -> str:
    """A declaration up to its body, on one line. Long strings are left out, since they may be secrets."""
    end = until or node.child_by_field_name("body")
    start = since.start_byte - node.start_byte if since else 0
    head = (node.text or b"")[start : end.start_byte - node.start_byte if end else None][:4000]
    line = _STRING.sub(lambda s: s[0] if len(s[0]) <= 8 else '"…"', head.decode(errors="replace"))
    line = re.sub(r"(?s)/\*.*?\*/|(?<!\S)(?://|# )[^\n]*", "", line)
    line = re.sub(r"(?<=[(\[<])\s+|,?(?<!\s)\s++(?=[)\]])", "", line)
    return one_line(line.rstrip(" \t\n:;{="), MAX_SIGNATURE)


def opening(doc: str) -> str:
    """The first paragraph that describes something: no licence, tags, rules or directives."""
    doc = re.sub(r"@(?:file(?:overview)?|description|brief|packageDocumentation)\b", "", doc[:6000])
    for paragraph in re.split(r"\n\s*\n|<p>", _NOT_PROSE.sub("", doc)):
        if _LEGAL.search(paragraph):
            return ""
        words = re.split(
            r"(?:^|\n)[^\S\n]*+(?:@\w|:\w+[^:\n]*:\s|(?:Args|Returns|Author):|```|>>>|[-*] )", paragraph
        )[0]
        if words.strip():
            return one_line(re.sub(r"^\s*#+ ", "", words), MAX_DOC)
    return ""


def comment_text(comments: list[Node]) -> str:
    return opening(_MARKS.sub("", "\n".join(text(comment).rstrip("\n") for comment in comments)))


def _last_row(node: Node) -> int:
    return node.end_point[0] - (node.end_point[1] == 0)  # Rust's line comments hold their line end


def doc_above(node: Node) -> str:
    """The comment that stands right above a declaration, or above its attributes."""
    comments: list[Node] = []
    while (above := node.prev_named_sibling) and _last_row(above) >= node.start_point[0] - 1:
        if above.type.endswith("comment"):
            before = above.prev_sibling
            if text(above).startswith("//!") or (before and _last_row(before) == above.start_point[0]):
                break  # the file's own, or the end of the line before
            comments.insert(0, above)
        elif above.type not in ("attribute_item", "decorator"):
            break
        node = above
    return comment_text(comments)


def header(root: Node, *openers: str) -> str:
    """The comment that opens a file, unless it sits on a declaration other than one of `openers`."""
    group: list[Node] = []
    for node in root.named_children:
        is_comment = node.type.endswith("comment")
        if group and (node.start_point[0] > _last_row(group[-1]) + 1 or node.type in openers):
            if doc := comment_text(group):
                return doc
            group = []
        if is_comment:
            group.append(node)
        elif node.type != "hash_bang_line":
            return ""
    return comment_text(group)
