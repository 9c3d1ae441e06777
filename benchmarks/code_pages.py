"""Time `code ingest` and `code sync` on generated Python files: `python benchmarks/code_pages.py [FILES]`."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FUNCTION = '''

def f{n}_{k}(a, b=1):
    """Step {k} of part {n}."""
    total = a + b
    for i in range(a):
        total += i * {k}
    return total
'''


def git(*args: str) -> None:
    subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *args], check=True)


def commit() -> None:
    git("add", "-A")
    git("commit", "-qm", "change")


def timed(label: str, command: str, **expected: int) -> None:
    before = os.times()
    output = subprocess.check_output([sys.executable, "-m", "loam_tui", *command.split(), "--json"])
    after, result = os.times(), json.loads(output)
    assert {key: len(result[key]) for key in expected} == expected, result["message"]
    processor = sum(after[2:4]) - sum(before[2:4])
    print(f"{label}: {processor:.1f} s of processor time, {after.elapsed - before.elapsed:.1f} s in all")


def main(files: int) -> None:
    random.seed(1)
    for n in range(files):
        path = Path(f"src/app/p{n // 100}/m{n}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        imports = "".join(
            f"from app.p{m // 100}.m{m} import f{m}_0\n" for m in random.sample(range(files), 4)
        )
        functions = "".join(FUNCTION.format(n=n, k=k) for k in range(8))
        path.write_text(f'"""Part {n} of the application."""\nimport os\n{imports}{functions}')
    git("init", "-q")
    commit()
    timed("init", "init", changed=4)
    timed("first ingest", "code ingest", created=files)
    commit()
    time.sleep(2)  # a file written just now is never served from the cache
    timed("first sync", "code sync", changed=0)
    timed("sync, nothing changed", "code sync", changed=0)
    for path in Path("src/app/p1").iterdir():
        path.write_text(path.read_text() + "X = 1\n")
    git("mv", "src/app/p2", "src/app/q2")
    git("rm", "-qr", "src/app/p3")
    commit()
    timed("sync, 100 each edited, moved and deleted", "code sync", renamed=100, archived=100)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(max(400, int(sys.argv[1])) if sys.argv[1:] else 10_000)
