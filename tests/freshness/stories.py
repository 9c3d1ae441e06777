"""Shared by the freshness tests: a page about one file, and times that stay under the 90-day rule."""

from datetime import UTC, datetime, timedelta

PAGE, FILE = "wiki/topics/auth.md", "src/auth.py"
BODY = "# Auth\n\n`check_token` in `src/auth.py` guards every route.\n"
FILLER = "".join(f"\n\ndef step{n}(value):\n    return value + {n}\n" for n in range(8))
CODE = "def check_token(token):\n    return True\n" + FILLER
EDITED = CODE.replace("True", "False")
RENAMED = CODE.replace("check_token", "load_session")


def at(day, time="12:00"):
    """A time on day 0-59 of a story that ends about now."""
    return f"{(datetime.now(UTC) - timedelta(days=60 - day)).date()} {time}"


def page(day=None, body=BODY, time="12:00"):
    return body if day is None else f"---\nupdated_at: {at(day, time)} +00:00\n---\n\n{body}"


def begin(project, text=None, files=None):
    """The file on day 1, and its page on day 2."""
    project.commit({FILE: CODE, "wiki/index.md": "# Index\n", **(files or {})}, at=at(1))
    project.commit({PAGE: page(2) if text is None else text}, at=at(2))


def verdict(project, path=PAGE):
    return project.json("freshness", path)["pages"][0]


def status(project, path=PAGE):
    return verdict(project, path)["status"]
