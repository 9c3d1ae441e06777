"""Credentials in memory. Pages about authentication are full of placeholders, so a value must look real."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from loam_tui.lint.finding import Finding
from loam_tui.lint.rules import found

# What it is; the words, in lower case, at which it may start; a pattern whose group 1 is the secret.
_TOKENS = (
    ("a private key", ("private key",), r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[\w-]+: .*)++([\w+/=]{20,})"),
    ("an AWS access key", ("akia", "asia"), r"\b(A[KS]IA[A-Z0-9]{16})\b"),
    ("a GitHub token", ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"), r"\b\w+?_(?:pat_)?(\w{30,})"),
    ("a GitLab token", ("glpat-",), r"\bglpat-([\w-]{20,})"),
    ("an API key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}?[A-Za-z0-9]{20})([\w-]{24,})"),
    ("a Stripe key", ("sk_live_", "rk_live_"), r"\b[sr]k_live_(\w{20,})"),
    ("a Slack token", ("xox",), r"\bxox[abeprs]-(\d[\w-]{20,})"),
    ("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/\w+/\w+/(\w{20,})"),
    ("a Google API key", ("aiza",), r"\bAIza([\w-]{35})"),
    ("an access token", ("hf_", "npm_", "pypi-age"), r"\b(?:hf_|npm_|pypi-)([A-Za-z0-9]{30,}[\w-]*)"),
    ("a signed token", ("eyj",), r"\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.([\w-]{20,})"),
)
_ASSIGNED = r"""["'`*]{0,2}(?: ?[=:]\*{0,2} ?| is )["'`]?([\w+/=!@#%^&.~-]{10,200})(?![\w(\[])"""
_VALUES = (
    ("a password in a URL", ("://",), r"://[\w.-]{0,100}:([^\s/@`]{6,200})@(?!localhost|127\.)"),
    ("a bearer token", ("bearer ",), r"\w+ ([\w.~+/=-]{24,})"),
    ("a password", ("passw",), r"(?i:passw(?:or)?d)" + _ASSIGNED),
    ("a secret", ("secret", "token"), r"(?i:secret(?:[ _-]?key)?|token)" + _ASSIGNED),
    ("a key", ("api", "access", "private"), r"(?i:(?:api|access|private)[ _-]?key)" + _ASSIGNED),
)
_STARTS = [
    (word, what, pattern, kinds is _TOKENS)
    for kinds in (_TOKENS, _VALUES)
    for what, words, pattern in kinds
    for word in words
]
_PLACEHOLDER = re.compile(r"(?i)(.)\1{5}|xxx|\.\.\.|your|redacted|placeholder|change-?me|[<>{}$*]")
_EXAMPLE = re.compile(r"(?i)example|sample|dummy|fake|test|demo|^SflKxwRJ")  # the last is jwt.io's
_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]+|[A-Z]+|[a-z]+(?:[A-Z][a-z]+)+)?\d{0,4}(?:[_./=-]|$))++$")
_compiled = cache(re.compile)


class Secret(NamedTuple):
    what: str
    start: int
    end: int
    is_example: bool


def _is_random(value: str) -> bool:
    """Letters and digits that are no name, path, date or commit."""
    is_mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(is_mixed) and not _WORDS.match(value) and not _EXAMPLE.search(value)


def find_secrets(text: str) -> list[Secret]:
    """Trying a pattern only where its words stand is many times quicker than searching for it."""
    lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    secrets: dict[int, Secret] = {}
    for word, what, pattern, is_token in _STARTS:
        at = lowered.find(word)
        while at >= 0:
            if match := _compiled(pattern).match(text, at):
                value, is_key = match[1], what == "a private key"
                if (is_key or not _PLACEHOLDER.search(value)) and (is_token or _is_random(value)):
                    is_example = not is_key and bool(_EXAMPLE.search(value))
                    secrets.setdefault(match.end(1), Secret(what, *match.span(1), is_example))
            at = lowered.find(word, match.end() if match else at + 1)
    return sorted(secrets.values(), key=lambda secret: secret.start)


def hide_secrets(text: str) -> str:
    """Text that is safe to print."""
    pieces, done = [], 0
    for secret in find_secrets(text):
        if secret.start >= done:  # else it overlaps the last: a token within a password
            pieces += [text[done : secret.start], "***"]
        done = max(done, secret.end)
    text = "".join(pieces) + text[done:]
    if "PRIVATE KEY" in text:
        text = re.sub(r"(?m)^([ +-]?[ \t]*+)[A-Za-z0-9+/=]{40,}$", r"\1***", text)  # the key's other lines
    return text


def check_secrets(path: str, text: str) -> Iterator[Finding]:
    lines: dict[int, Secret] = {}
    line, at = 1, 0
    for secret in find_secrets(text):
        line, at = line + text.count("\n", at, secret.start), secret.start
        if line not in lines or lines[line].is_example:
            lines[line] = secret
    for line, secret in lines.items():
        message = f"this looks like {'an example of ' * secret.is_example}{secret.what}"
        yield found("SEC001", path, line, message, quiet=secret.is_example)
