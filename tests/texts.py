"""Hypothesis strategies for text that looks like memory."""

from hypothesis import strategies as st

PIECES = [
    "\n",
    "\n",
    "\n\n",
    "---\n",
    "# Title",
    "## Part",
    "Title\n===",
    "words",
    " ",
    "é",
    "潮汐",
    "`",
    "```\n",
    "`a/b.py:3`",
    "[[",
    "]]",
    "[[a|b]]",
    "[a](b.md#c)",
    "[a][b]",
    "[b]: c.md",
    "|a|b|\n|-|-|\n",
    "- ",
    "> ",
    "<!--",
    "-->",
    "<b>",
    "\\",
    "flask 1.2.3",
    "updated: 2026-01-02",
    "tags: [a, b]",
    ": ",
    " # note",
    "'",
    '"',
    "^id",
    "\t",
    "    ",
]
FRONTS = [
    "",
    "",
    "---\n---\n",
    "---\ntitle: a: b\n---\n",
    "---\nUpdated: '2026-01-02' # why\nz:\n  - y\n---\n",
]
markdown = st.builds(
    lambda front, body: front + "".join(body),
    st.sampled_from(FRONTS),
    st.lists(st.sampled_from(PIECES), max_size=25),
)
as_saved = st.builds(
    lambda bom, text, newline: bom + text.replace("\n", newline),
    st.sampled_from(["", "\ufeff"]),
    markdown,
    st.sampled_from(["\n", "\r\n"]),
)
