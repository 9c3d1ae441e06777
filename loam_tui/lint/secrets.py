"""Credentials in memory. Pages about authentication are full of placeholders, so a value must look real."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loam_tui.lint.finding import Finding
from loam_tui.lint.rules import found

# What it is; words, one of which the text must hold in lower case; a pattern whose group 1 is the secret.
_TOKENS = (
    (
        "a private key",
        ("private key",),
        r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[\w-]+: .*)+([A-Za-z0-9+/=]{20,})",
    ),
    ("an AWS access key", ("akia", "asia"), r"\b(A[KS]IA[A-Z0-9]{16})\b"),
    (
        "a GitHub token",
        ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_"),
        r"\b(?:gh[pousr]|github_pat)_(\w{30,})",
    ),
    ("a GitLab token", ("glpat-",), r"\bglpat-([\w-]{20,})"),
    ("an API key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]*?[A-Za-z0-9]{20})([\w-]{30,})"),
    ("a Stripe key", ("k_live_",), r"\b[sr]k_live_(\w{20,})"),
    ("a Slack token", ("xox",), r"\bxox[abeprs]-(\d[\w-]{20,})"),
    ("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/\w+/\w+/(\w{20,})"),
    ("a Google API key", ("aiza",), r"\bAIza([\w-]{35})"),
    ("an access token", ("hf_", "npm_", "pypi-"), r"\b(?:hf_|npm_|pypi-(?=AgE))([A-Za-z0-9]{30,}[\w-]*)"),
    ("a signed token", ("eyj",), r"\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.([\w-]{20,})"),
)
_VALUES = (
    (
        "a password in a URL",
        ("://",),
        r"://[\w.-]{0,100}:([^\s/@`]{6,200})@(?!localhost|127\.|[\w.-]*example\.)",
    ),
    ("a bearer token", ("bearer ",), r"(?i:bearer) ([\w.~+/=-]{24,})"),
    (
        "a password or key",
        ("passw", "secret", "token", "_key", "apikey", "-key", " key"),
        r"""(?i:passw(?:or)?d|secret|token|(?:api|access|secret|private)[ _-]?key)["'`*]{0,2}"""
        r"""(?: ?[=:]\*{0,2} ?| is )["'`]?([\w+/=!@#%^&.~-]{10,200})(?![\w(\[])""",
    ),
)
_PLACEHOLDER = re.compile(r"(?i)(.)\1{5}|xxx|\.\.\.|your|redacted|placeholder|change-?me|[<>{}$*]")
_EXAMPLE = re.compile(r"(?i)example|sample|dummy|fake|test|demo|^SflKxwRJ")  # the last is jwt.io's
_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]+|[A-Z]+|[a-z]+(?:[A-Z][a-z]+)+)?\d{0,4}(?:[_./=-]|$))++$")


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
    lowered, secrets = text.lower(), dict[int, Secret]()
    for kinds in (_TOKENS, _VALUES):
        for what, hints, pattern in kinds:
            for match in re.finditer(pattern, text) if any(hint in lowered for hint in hints) else ():
                value = match[1]
                is_key = what == "a private key"
                if (is_key or not _PLACEHOLDER.search(value)) and (kinds is _TOKENS or _is_random(value)):
                    is_example = not is_key and bool(_EXAMPLE.search(value))
                    secrets.setdefault(match.end(1), Secret(what, *match.span(1), is_example))
    return sorted(secrets.values(), key=lambda secret: secret.start)


def hide_secrets(text: str) -> str:
    """Text that is safe to print."""
    for secret in reversed(find_secrets(text)):
        text = f"{text[: secret.start]}***{text[secret.end :]}"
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
