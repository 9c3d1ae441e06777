"""One piece of work, from an empty wiki to a clean lint, through the command line alone."""

import json

FLAT = 'def flat_fare(trip):\n    """Every trip costs the same."""\n    return 2\n'
BY_THE_MILE = "def fare_by_distance(trip):\n    return -(-trip.miles * 2 // 5)\n"
RECEIPT = 'def receipt(trip):\n    return f"{trip.start} to {trip.end}"\n'
TASKS = [
    {"title": "Price by the mile", "files": ["src/fares.py (edit)"], "verify": "pytest -q"},
    {"title": "Print the distance", "depends_on": ["T1"], "files": ["src/receipt.py (edit)"]},
]
DECISION = (
    "`fare_by_distance` in `src/fares.py` rounds up to whole coins, "
    "because the ticket machines on the piers hold no small change."
)


def test_the_whole_life(project):
    def do(*args, stdin=None, exits=0):
        result = project.run(*args, "--json", stdin=stdin)
        assert result.exit_code == exits, (args, result.output)
        return result.stderr if exits == 2 else json.loads(result.stdout)

    def status_of(page):
        (found,) = do("freshness", page)["pages"]
        return found["status"], found["flagged"]

    project.commit({"src/fares.py": FLAT, "src/receipt.py": RECEIPT})
    do("init")
    assert do("lint")["findings"] == []

    # A spec must be approved before it is planned.
    assert do("route", "make a plan for distance fares")["skill"] == "loam-writing-spec"
    do(
        *("spec", "new", "Distance fares", "--problem", "Every trip costs the same."),
        *("--criterion", "Ten miles cost four coins", "--decision", "Charge by the mile."),
    )
    assert "draft" in do("plan", "new", "distance-fares", exits=2)
    do("spec", "approve", "distance-fares", "--yes")
    do("plan", "new", "distance-fares", "--from", "-", stdin=json.dumps(TASKS))
    assert do("plan", "next")["task"] == "T1"

    # Work starts, and stops.
    do("plan", "start")
    assert "status: in-progress" in project.read("plans/distance-fares.md")
    project.commit(message="Plan distance fares")
    log = project.read("wiki/log.md")
    do("checkpoint", "--scope", "distance fares", "--next", "Finish T1", "--pointer", "src/receipt.py")
    do("checkpoint", "--add-intent", "look at the rounding")
    assert project.read("wiki/log.md") == log
    assert do("resume")["conflicts"] == []

    # Someone else finishes the task and moves a file. Resuming names both, and edits nothing.
    do("plan", "set", "T1", "done", "-m", "pytest -q: 3 passed")
    project.commit(
        {"src/fares.py": BY_THE_MILE, "src/receipt.py": None, "src/slip.py": RECEIPT}, "By the mile"
    )
    before = project.files()
    resumed = do("resume", "fares")
    assert project.files() == before
    conflicts = " ".join(conflict["message"] for conflict in resumed["conflicts"])
    assert "T1 done" in conflicts and "src/slip.py" in conflicts
    assert resumed["confidence"] == "high" and resumed["next"].startswith("T2")
    assert "look at the rounding" in resumed["brief"] and "By the mile" in resumed["brief"]

    # The plan changes, and a finished task must run again.
    amend = ("plan", "amend", "--task", "T1", "-m", "distances are nautical miles")
    do(*amend, "--dry-run")
    assert project.files() == before
    do(*amend, "--edit", "T2", "files", "src/slip.py (edit)", "--yes")
    assert "- **Status:** [>]" in project.read("plans/distance-fares.md")
    for task in ("T1", "T2"):
        assert do("plan", "next")["task"] == task
        do("plan", "start", "--task", task)
        do("plan", "set", task, "done", "-m", "pytest -q: 4 passed")
    assert [finding["rule"] for finding in do("lint", "--rule", "WRK", exits=1)["findings"]] == ["WRK013"]
    do("plan", "criterion", "distance-fares", "1", "met", "-m", "test_ten_miles passes")
    assert "status: done" in project.read("plans/distance-fares.md")

    # A decision earns a page; the state of the build does not.
    assert do("remember", "The build is green on my branch right now")["destination"] != "wiki"
    assert do("remember", DECISION, "--title", "Fare rounding")["destination"] == "wiki"
    page = "wiki/topics/fare-rounding.md"
    assert do("search", "small change")["results"][0]["path"] == page
    project.commit(message="Finish distance fares")
    assert status_of(page) == ("fresh", False)

    # The code moves on. A person flags the page, and the next agent is told and corrects it.
    project.commit({"src/fares.py": BY_THE_MILE.replace("fare_by_distance", "ticket_price")}, "Rename")
    do("flag", page, "-m", "the function was renamed")
    assert status_of(page) == ("stale", True)
    assert "the function was renamed" in project.run("brief").stdout
    assert {"F1", "FLG001"} <= {finding["rule"] for finding in do("lint", exits=1)["findings"]}
    corrected = project.read(page).replace("fare_by_distance", "ticket_price")
    do("correct", page, "--from", "-", "-m", "renamed", stdin=corrected)
    assert status_of(page) == ("fresh", False)
    assert "fare_by_distance" in project.read("wiki/.archive/fare-rounding.md")
    assert "] correct | topics/fare-rounding" in project.read("wiki/log.md")

    project.commit(message="Correct the page")
    assert [finding for finding in do("lint")["findings"] if finding["severity"] != "info"] == []
