"""Build a large workspace in which the right status of every page is known.

Each page cites three source files, with a function in each. The pages arrive in the middle of the history.
After that one file in ten keeps changing, one in a hundred loses its function, and one in 250 is moved.
"""

import json
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

DAYS = 60  # under the age at which a page needs a second look
BATCHES = 50
SYLLABLES = [
    "ba",
    "cor",
    "den",
    "fi",
    "gul",
    "har",
    "ko",
    "lan",
    "mo",
    "nes",
    "pi",
    "ros",
    "sel",
    "tu",
    "ver",
]
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in ("", "ing", "ed")]


def file_of(number: int) -> str:
    return f"lib/area{number % 100}/unit_{number}.py"


def page_of(number: int) -> str:
    return f"wiki/topics/note-{number}.md"


def _source(number: int, edit: int, function: str = "serve") -> str:
    helpers = (f"def helper_{number}_{n}(amount):\n    return amount + {n} * {number}\n" for n in range(25))
    return "\n\n".join([f"EDIT = {edit}\n", f"def {function}_unit_{number}():\n    return EDIT\n", *helpers])


def _page(number: int, cited: list[int], linked: list[int], when: int, rng: random.Random) -> str:
    def paragraph() -> str:
        return " ".join(rng.choices(WORDS, k=72)).capitalize() + "."

    parts = [
        f"---\nupdated_at: {time.strftime('%Y-%m-%d %H:%M', time.gmtime(when))} +00:00\ntags: [bench]\n---"
    ]
    parts += [f"# Note {number}", "## Summary", paragraph()]
    for unit in cited:
        parts += [
            f"## On unit {unit}",
            f"See `serve_unit_{unit}` in `{file_of(unit)}`. {paragraph()}",
            f"- {paragraph()}",
        ]
    parts += ["## Related pages", "".join(f"- [[note-{other}]]\n" for other in linked)]
    return "\n\n".join(parts)


def generate(
    root: Path, pages: int = 5000, commits: int = 20_000, files: int | None = None
) -> dict[str, str]:
    """Give each page's status, and keep the same in `.git/truth.json`."""
    rng, units = random.Random(1), range(files or pages)
    began = int(time.time()) - DAYS * 86400
    cites = [rng.sample(units, 3) for _ in range(pages)]
    fate: dict[int, str] = {}

    def moment(number: int) -> int:
        return began + number * (DAYS - 1) * 86400 // commits

    def changes() -> Iterator[dict[str, str | None]]:
        yield {file_of(unit): _source(unit, 0) for unit in units}
        for number in range(1, middle := commits // 2):
            yield {file_of(unit := rng.choice(units)): _source(unit, number)}
        listing = "".join(f"- [[note-{number}]] — a note\n" for number in range(pages))
        frame = {"wiki/index.md": f"# Index\n\n## Overview\n\nNotes.\n\n{listing}", "wiki/log.md": "# Log\n"}
        for batch in range(BATCHES):
            yield frame | {
                page_of(n): _page(n, cites[n], rng.sample(range(pages), 4), moment(middle + batch), rng)
                for n in range(batch, pages, BATCHES)
            }
        for number in range(middle + BATCHES, commits - 1):
            unit = rng.choice(units[::10])
            fate[unit] = "changed" if unit % 100 else "stale"
            yield {file_of(unit): _source(unit, number, "serve" if unit % 100 else "offer")}
        fate.update(dict.fromkeys(moved := units[3::250], "stale"))
        yield {file_of(unit): None for unit in moved} | {
            f"lib/moved/unit_{u}.py": _source(u, -1) for u in moved
        }

    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE) as importer:
        for number, changed in enumerate(changes()):
            who = f"B <b@example.invalid> {moment(number)} +0000"
            lines = [f"commit refs/heads/main\ncommitter {who}\ndata 4\nedit\n"]
            for path, text in changed.items():
                lines.append(
                    f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" if text else f"D {path}\n"
                )
            importer.stdin.write("".join(lines).encode())
    for command in (["reset", "-q", "--hard"], ["gc", "-q"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    truth = {}
    for number, cited in enumerate(cites):
        fates = {fate.get(unit) for unit in cited}
        truth[page_of(number)] = next((status for status in ("stale", "changed") if status in fates), "fresh")
    (root / ".git/truth.json").write_text(json.dumps(truth))
    return truth
