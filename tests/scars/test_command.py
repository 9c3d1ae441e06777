"""`scar`."""

import json
from pathlib import Path

import pytest

from tests.project import Project

RECORD = (
    "scar",
    "--record",
    "GPU box",
    "--action",
    "pip install torch",
    "--error",
    "No module named 'ninja'",
)
TETRA = {
    "id": "1",
    "what_broke": "Tagged early",
    "never_again": "Tag after CI",
    "created_at": "2026-03-01T12:00:00Z",
}
pytestmark = pytest.mark.usefixtures("programs")


def test_record_list_check_and_retry(project):
    scar_id = project.json(*RECORD)["id"]
    (row,) = project.json("scar", "--list-scars")["scars"]
    assert [row[key] for key in ("id", "context", "action", "error", "state")] == [
        scar_id,
        *RECORD[2::2],
        "blocking",
    ]
    assert project.run("scar", "--check", "pip install torchvision").exit_code == 0
    blocked = project.run("scar", "--check", "pip install -q torch")
    assert (blocked.exit_code, f"--retry {scar_id}" in blocked.stdout) == (1, True)
    assert project.run("scar", "--retry", scar_id[:5]).exit_code == 0
    assert project.json("scar", "--check", "pip install torch")["blocked"] is False


def test_clearing_asks_first_and_can_be_undone(project):
    scar_id = project.json(*RECORD)["id"]
    assert project.run("scar", "--clear", scar_id).exit_code == 2
    for chosen in (scar_id, "--all"):
        assert project.json("scar", "--clear", chosen, "--yes")["cleared"] == [scar_id]
        assert project.json("scar")["scars"] == []
        assert project.run("undo").exit_code == 0
        assert project.run("scar", "--check", "pip install torch").exit_code == 1


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (("--record", "x"), "needs --action"),
        (("--record", "x", "--action", "echo 'open", "--error", "e"), "check its quotes"),
        (("--clear",), "IDs or --all"),
        (("--clear", "nope", "--yes"), "--list-scars"),
        (("--check", "pip", "install"), "quotes"),
        (("--check", "x" * 100_001), "longer than"),
        (("--list-scars", "--check", "x"), "one of"),
    ],
)
def test_bad_usage_says_what_to_do(project, args, advice):
    result = project.run("scar", *args)
    assert (result.exit_code, advice in result.stderr) == (2, True)


def test_terminal_escapes_are_not_printed(project):
    project.run("scar", "--record", "\x1b]0;title\x07[b]", "--action", "make", "--error", "\x1b[31mred")
    shown = project.run("scar").stdout
    assert "\x1b" not in shown
    assert "[b]" in shown


def test_an_export_comes_back_whole_and_only_once(project, agent, tmp_path):
    project.run(*RECORD)
    agent.fails("jq .", "jq: command not found")
    exported = project.run("scar", "--export").stdout
    other = Project(tmp_path / "other")
    assert other.json("scar", "--import", "-", stdin=exported)["scars"] == 2
    assert other.json("scar", "--import", "-", stdin=exported)["known"] == 2
    assert other.run("scar", "--export").stdout == exported
    assert other.run("scar", "--check", "jq .").exit_code == 1


def test_the_first_export_format_imports(project):
    done = project.json("scar", "--import", str(Path(__file__).parents[1] / "formats/scars-1.jsonl"))
    assert (done["scars"], done["notes"], done["problems"]) == (2, 1, [])
    assert project.run("scar", "--check", "pip install torch").exit_code == 1


def test_tetra_scar_rows_become_notes_and_a_bad_row_hides_nothing(project):
    rows = f'\ufeffnot json\r\n{json.dumps(TETRA)}\r\n{{"version": 1, "id": "a", "fired": "x"}}\r\n'
    done = project.json("scar", "--import", "-", stdin=rows)
    assert [problem[:5] for problem in done["problems"]] == ["row 1", "row 3"]
    assert project.json("scar") == {"schema": 1, "scars": [], "notes": ["Tagged early: Tag after CI"]}
    assert "Tag after CI" in project.run("brief").stdout


def test_tetra_scar_settings_are_merged_and_cannot_name_a_server(project):
    project.write({".loam.toml": "# ours\r\n[scars]\r\nmax_scars = 5  # few\r\n[lint]\r\nignore = []\r\n"})
    config = {"max_scars": 50, "reflex_threshold": 0.9, "redis_url": "redis://example.invalid"}
    given = json.dumps({"skills": [{"type": "someone/tetra-scar", "config": config}]})
    assert project.run("scar", "--import", "-", stdin=given).exit_code == 0
    assert project.read(".loam.toml") == (
        "# ours\r\n[scars]\r\nreflex_threshold = 0.9\r\nmax_scars = 50  # few\r\n[lint]\r\nignore = []\r\n"
    )


def test_importing_redis_storage_asks_for_a_server_only_if_none_is_set(project, redis_server):
    given = json.dumps({"skills": [{"type": "someone/tetra-scar", "config": {"storage": "redis"}}]})
    assert project.json("scar", "--import", "-", stdin=given)["problems"] == []


def test_a_note_dated_in_the_far_future_does_not_damage_the_store(project):
    project.run("scar", "--import", "-", stdin=json.dumps({**TETRA, "created_at": "9999-12-31"}))
    assert project.json("scar")["notes"] == ["Tagged early: Tag after CI"]


def test_an_imported_cause_with_no_owner_does_not_break_the_hook(project, agent):
    row = {"version": 1, "id": "a", "action": "make -x", "state": "blocking", "by_hand": True}
    project.run("scar", "--import", "-", stdin=json.dumps({**row, "cause": {"kind": "flag", "name": "-x"}}))
    agent.book.record("", "npm publish", "no")
    agent.uses("Edit", "a.py")
    assert (len(agent.book.active()), agent.book.faults()) == (2, [])
