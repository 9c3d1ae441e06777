"""Run every rule."""

from collections.abc import Iterator

from loam_tui.lint.context import Context
from loam_tui.lint.finding import Finding
from loam_tui.lint.freshness import check_freshness
from loam_tui.lint.graph import read_graph
from loam_tui.lint.links import check_links
from loam_tui.lint.rules import found


def check_all(context: Context) -> Iterator[Finding]:
    yield from (found("BAD001", d.path, 0, d.problem) for d in context.documents.values() if d.problem)
    yield from check_freshness(context)
    yield from check_links(context, read_graph(context))
