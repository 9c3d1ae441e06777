"""Hide secrets before text reaches any store."""

import os
import re
from collections.abc import Iterable

from loam_tui.base.text import printable

MASK = "***"
MAX_SCANNED = 200_000
_SECRET_WORDS = ("token", "secret", "passw", "passphrase", "credential", "key", "auth", "pwd", "_pass", "dsn")
_SECRET_NAME = (
    r"(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|[_-])_?key(?:_id)?"
    r"|[_-]auth|_pwd|[_-]pass|dsn)"
)
_VALUE = r"""(?:(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')|(?!\$)[^\s"'`;&|,)]+)"""

# A command, and its flag whose value is a secret.
_SECRET_FLAGS = (
    (("mysql", "mariadb"), "-p"),
    (("sshpass", " login", "twine", "mongosh", "mongodump", "mongorestore"), "-p ?"),
    (("redis-cli",), "-a "),
    (("sqlcmd", "zip"), "-P ?"),
    (("ldapsearch", "ldapadd", "ldapmodify"), "-w ?"),
    (("nuget",), "-k "),
    (("secret set",), "(?:-b|--body)[ =]"),
    (("keytool", "jarsigner"), r"-\w*(?:store|key)pass "),
    (("curl",), "(?:-b|--cookie) "),
)
_SAME_COMMAND = r"[^\n|;&]{0,300}?"

# (words, one of which the text must hold in lower case; pattern). Group 1 is kept, and the rest is hidden.
_RULES: tuple[tuple[tuple[str, ...], str], ...] = (
    (("private key",), r"(?s)()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z)"),
    (("://",), r"(://[^\s/:@]{0,200}:)[^\s/]{1,500}(?=@)"),
    (("://",), r"(://)[\w-]{16,500}(?=@)"),
    (("bearer ",), r"(?i)(\bbearer )[\w.~+/=-]{6,}"),
    (
        ("authorization", "cookie"),
        r"""(?i)((?:authorization|cookie)["']?: ?["']?(?:(?:basic|bearer|token) )?+)[^\n"']+""",
    ),
    (
        _SECRET_WORDS,
        rf"""(?i)({_SECRET_NAME}(?-i:_[A-Z0-9_]{{1,40}})?\\?["']?[ \t]?[=:][ \t]?\\?["']?)(?![=:]){_VALUE}""",
    ),
    (_SECRET_WORDS, rf"""(?i)(\s(?:-|set )[\w./:-]{{0,60}}?{_SECRET_NAME} ["']?)(?![-<]){_VALUE}"""),
    (("curl",), r"""(\s(?:-u|--user)[ =]?["']?[^\s:"']{0,200}:)[^\s"']+"""),
    *(
        (names, rf"""((?:{"|".join(names)}){_SAME_COMMAND}\s{flag}["']?){_VALUE}""")
        for names, flag in _SECRET_FLAGS
    ),
    (
        ("--password-stdin", "--with-token", "sudo -s", "secret set"),
        rf"""((?:echo|printf|<<<) ["']?){_VALUE}""",
    ),
    (
        ("cargo login", "vault login", "authtoken "),
        rf"""((?:cargo login|vault login|authtoken) ["']?)(?!-){_VALUE}""",
    ),
    (("--from-literal",), rf"""(--from-literal[= ]["']?[\w.-]{{1,100}}=["']?){_VALUE}"""),
    (("pass:", "sonar.login", "pwd="), rf"""((?:[ =]pass:|sonar\.login=|; ?(?i:pwd)=)["']?){_VALUE}"""),
    (("password '", "identified "), r"(?i)((?:\bpassword|identified (?:with \w+ )?by) ')[^'\n]+"),
    (("htpasswd",), rf"""(htpasswd -\w*b\w* \S+ \S+ ["']?){_VALUE}"""),
    (("@tcp(",), r"(\w:)[^\s:]{1,200}(?=@tcp\()"),
    (("sqlplus", "smbclient"), rf"""((?:sqlplus|smbclient){_SAME_COMMAND}\s["']?\w+[/%])[^\s@"']+"""),
    (("sig=", "signature=", "key="), r"(?i)([?&-]sig(?:nature)?=|[?&]key=)[^\s&\"']+"),
    (("telegram.org",), r"(/bot\d+:)[\w-]+"),
    (("hooks.slack.com",), r"(hooks\.slack\.com/services/)[\w/]+"),
    (
        ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_", "glpat-", "sk-", "k_live", "k_test", "xox", "hf_"),
        r"()\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abeprs]-|hf_)[\w-]{16,}",
    ),
    (
        ("akia", "asia", "aiza", "npm_", "pypi-", "eyj"),
        r"()\b(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}"
        r"|eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*)",
    ),
)


def mask(text: str, found: list[str] | None = None) -> str:
    """Replace credentials, and the values of this process's secret variables, by `***`.

    `found` gains what was hidden, so that it can be hidden in the command's output too.
    """
    hidden = [] if found is None else found

    def hide(match: re.Match[str]) -> str:
        hidden.append(match[0][len(match[1]) :])
        return match[1] + MASK

    for name, value in os.environ.items():
        if len(value) >= 8 and value in text and value[0] != "/" and _is_secret_variable(name):
            hidden.append(value)
            text = text.replace(value, MASK)
    lowered = text.lower()
    for hints, pattern in _RULES:
        if any(hint in lowered for hint in hints):
            text = re.sub(pattern, hide, text)
    return text


def _is_secret_variable(name: str) -> bool:
    return bool(re.search(rf"(?i){_SECRET_NAME}(?:_|$)", name))


def clean(text: str, limit: int, secrets: Iterable[str] = ()) -> str:
    """Masked, printable text of about `limit` characters, cut in the middle."""
    if len(text) > MAX_SCANNED:  # whole lines only, so that no secret is cut out of recognition
        half = MAX_SCANNED // 2
        text = text[:half].rpartition("\n")[0] + "\n…\n" + text[-half:].partition("\n")[2]
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)
    text = mask(printable(text)).strip()
    for secret in secrets:
        text = text.replace(secret, MASK) if len(secret) > 5 else text
    if len(text) <= limit:
        return text
    return f"{text[: limit // 4]}\n…\n{text[-(limit * 3 // 4) :]}"
