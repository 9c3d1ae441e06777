"""The hook, `--check` and the pane agree, and see what a person did outside the agent."""

import os
import time

import pytest

from tests.scars.agent import Agent
from tests.scars.test_reflex import RED, make_program

NO_JQ = "bash: jq: command not found"
NO_COV = "pytest: error: unrecognized arguments: --cov"


@pytest.fixture
def elsewhere(tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    return folder


def install(path):
    time.sleep(0.02)  # file times are coarse
    path.parent.mkdir(parents=True, exist_ok=True)
    make_program(path)


def hook_denies(agent, line):
    return "permissionDecision" in agent.shell("PreToolUse", line)


def test_a_tool_that_only_the_person_has_blocks_for_all(agent, programs, elsewhere, monkeypatch):
    install(elsewhere / "jq")
    agent.fails("jq .", NO_JQ)
    with monkeypatch.context() as person:
        person.setenv("PATH", f"{elsewhere}{os.pathsep}{programs}")
        assert agent.book.check("jq .")
        assert agent.states() == {"jq .": "blocking"}
    assert hook_denies(agent, "jq .")


@pytest.mark.parametrize("look", [lambda agent: agent.book.check("jq ."), Agent.states])
def test_a_tool_that_the_person_installs_lifts_for_all(agent, programs, elsewhere, monkeypatch, look):
    agent.fails("jq .", NO_JQ)
    install(elsewhere / "jq")
    with monkeypatch.context() as person:
        person.setenv("PATH", f"{elsewhere}{os.pathsep}{programs}")
        assert not look(agent)
    assert not hook_denies(agent, "jq .")


@pytest.mark.parametrize(
    "act", [lambda agent: agent.send("SessionStart"), lambda agent: hook_denies(agent, "jq .")]
)
def test_an_agent_with_a_better_path_lifts_for_all(agent, programs, elsewhere, monkeypatch, act):
    install(elsewhere / "jq")
    agent.fails("jq .", NO_JQ)
    with monkeypatch.context() as restarted:
        restarted.setenv("PATH", f"{elsewhere}{os.pathsep}{programs}")
        assert "jq" not in str(act(agent))
    assert agent.states() == {}


def test_a_red_test_in_one_worktree_holds_nothing_in_another(agent, project, tmp_path):
    project.commit({"a.py": ""})
    project.git("worktree", "add", "-q", str(tmp_path / "twin"))
    twin = Agent(tmp_path / "twin")
    agent.fails("pytest", RED)
    assert agent.denial("pytest")
    assert twin.states() == {"pytest": "watching"}
    assert not twin.denial("pytest")


@pytest.mark.parametrize(
    ("line", "error", "installed"),
    [
        ("pytest --cov", NO_COV, "machine/lib/python3.12/site-packages/pytest_cov.py"),
        ("python -m yaml", "No module named yaml", "machine/versions/3.12/lib/python3.12/site-packages/yaml"),
        ("docker compose up", "docker: 'compose' is not a docker command.", "me/.docker/cli-plugins/compose"),
        ("git st", "git: 'st' is not a git command.", "me/.gitconfig"),
    ],
)
def test_a_plug_in_or_package_installed_outside_the_agent_lifts(
    agent, programs, tmp_path, monkeypatch, line, error, installed
):
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    for name in ("pytest", "python", "docker"):
        make_program(programs / name)
    agent.fails(line, error)
    assert agent.denial(line)
    install(tmp_path / installed)
    assert not agent.denial(line)


def test_a_program_that_uv_lacked_is_looked_for_in_its_environment(agent):
    agent.fails("uv run mypy", "error: Failed to spawn: `mypy`\n  Caused by: No such file or directory")
    assert agent.denial("uv run mypy .")
    install(agent.root / ".venv/bin/mypy")
    assert not agent.denial("uv run mypy .")


def test_another_pip_is_not_the_externally_managed_one(agent, programs, elsewhere, monkeypatch):
    for folder in (programs, elsewhere):
        make_program(folder / "pip")
    agent.fails("pip install rich", "error: externally-managed-environment")
    assert "needs a virtual environment" in agent.denial("pip install rich")
    monkeypatch.setenv("PATH", f"{elsewhere}{os.pathsep}{programs}")
    assert not hook_denies(agent, "pip install rich")


def test_pytest_learns_flags_from_the_tests_that_it_is_given(agent, project):
    project.write({"tests/slow/conftest.py": 'parser.addoption("--cov")', "tests/quick/conftest.py": ""})
    agent.fails("pytest --cov", NO_COV)
    assert not agent.denial("pytest tests/slow/test_a.py --cov")
    assert not agent.denial("pytest -p pytest_cov --cov")
    assert agent.denial("pytest tests/quick --cov")


def test_another_revision_may_define_a_module_or_flag_but_installs_nothing(agent):
    agent.fails("python -m app.new", "No module named app.new")
    agent.fails("pytest --cov", NO_COV)
    agent.fails("python -m pytest", "No module named pytest")
    agent.fails("jq .", NO_JQ)
    agent.runs("git pull")
    assert set(agent.states()) == {"python -m pytest", "jq ."}


def test_editing_a_tools_settings_may_give_it_a_subcommand(agent):
    agent.fails("cargo xtask dist", "error: no such command: `xtask`")
    assert agent.denial("cargo xtask dist")
    agent.uses("Write", ".cargo/config.toml")
    assert not agent.denial("cargo xtask dist")


@pytest.mark.parametrize(
    ("action", "alternative"),
    [
        ("python report.py", "python3 report.py"),
        ("pytest", "uv run pytest"),
        ("npm test", "cd web && npm test"),
        ("make all", "CC=clang make all"),
        ("git push origin main", "git push --force-with-lease origin main"),
        ("make build && make deploy", "make build"),
    ],
)
def test_a_scar_never_denies_its_own_alternative(agent, action, alternative):
    agent.book.record("", action, "it goes wrong", alternative)
    assert not agent.denial(f"{alternative} 2>&1 | tail")
    assert agent.denial(action)


def test_a_person_s_scar_on_a_missing_program_leaves_its_namesake_alone(agent):
    agent.book.record("", "python report.py", "bash: python: command not found")
    assert not agent.denial("python3 report.py")
    assert agent.denial("sudo python report.py")


def test_a_person_s_scar_fires_however_a_path_is_spelt(agent):
    agent.book.record("", "rm -rf build", "it holds the cache")
    agent.book.record("", "git push --force origin main", "it overwrote commits")
    assert all(map(agent.denial, ("rm -fr build/", "rm -rf ./build", "git -C app push -f origin main")))
    assert not agent.denial("rm -rf build/tmp")
