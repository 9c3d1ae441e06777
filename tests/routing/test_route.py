import pytest
from hypothesis import given
from hypothesis import strategies as st

from loam_tui.routing.classifier import load_model
from loam_tui.routing.cues import find_cues
from loam_tui.routing.judgement import NATURES
from loam_tui.routing.phrases import PHRASES
from loam_tui.routing.router import OFF_TOPIC, PREFIX, SKILLS, Situation, choose, route_intent


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("I'll just put a page in the wiki, it may help later", "adding-to-memory"),
        ("this is simple, I'll plan it without fuss", "writing-spec"),
        ("a quick debate between two agents should settle it", "configuring-agents"),
        ("I'll edit the plan by hand", "amending-plan"),
        ("let me patch that stale page inline", "amending-memory"),
        ("I'll jot this lesson down", "learning-from-session"),
        ("just add the lint command to AGENTS.md", "learning-from-session"),
        ("a glance at the wiki will do", "querying-memory"),
        ("let's stop and go on tomorrow", "checkpointing"),
        ("onde foi que paramos?", "resuming"),
        ("set up the wiki", "scaffolding-wiki"),
        ("the fares page has the wrong rate", "amending-memory"),
        ("check the whole wiki for problems", "linting-memory"),
        ("what do we know about tides?", "querying-memory"),
        ("what are we still missing about tides?", "reviewing-memory"),
        ("lint the wiki later, and start the next task of the plan", "starting"),
    ],
)
def test_shortcuts_and_precedence(text, skill):
    assert route_intent(text, Situation()).skill == PREFIX + skill


def test_planning_waits_for_an_approved_spec(harbour):
    text = "make an implementation plan for night ferries"
    found = harbour.json("route", text)
    assert (found["skill"], found["alternatives"][0]) == ("loam-writing-spec", "loam-planning")
    harbour.write({"specs/night-ferries.md": "---\nstatus: approved\n---\n# Night ferries\n"})
    assert harbour.json("route", text)["skill"] == "loam-planning"


def test_a_draft_spec_is_not_planned(harbour):
    harbour.write({"specs/night-ferries.md": "---\nstatus: draft\n---\n# Night ferries\n"})
    assert harbour.json("route", "turn the night ferries spec into a plan")["skill"] == "loam-writing-spec"


@pytest.mark.parametrize("text", ["plan it, nothing is approved yet", "faz o plano, ninguém aprovou a spec"])
def test_denying_approval_is_not_claiming_it(text):
    assert choose(text, {"planning": 0.9, "starting": 0.1}, Situation()).skill == "loam-writing-spec"


def test_a_wiki_comes_before_its_vault(project):
    assert project.json("route", "set up an Obsidian vault")["skill"] == "loam-scaffolding-wiki"
    project.write({"wiki/index.md": "# Index\n"})
    assert project.json("route", "set up an Obsidian vault")["skill"] == "loam-initializing-vault"


def test_when_two_fit_work_comes_first_and_the_workspace_decides():
    assert choose("", {"linting-memory": 0.5, "starting": 0.4}, Situation()).skill == "loam-starting"
    close = {"resuming": 0.5, "starting": 0.4}
    assert choose("", close, Situation(has_open_plan=True)).skill == "loam-starting"
    assert choose("", close, Situation(has_checkpoint=True)).skill == "loam-resuming"


def test_it_asks_when_nothing_clearly_fits():
    found = choose("", {"linting-memory": 0.2, "amending-memory": 0.15}, Situation())
    assert (found.skill, found.alternatives) == (None, ("loam-linting-memory", "loam-amending-memory"))
    assert "correct a wrong claim" in found.question


@pytest.mark.parametrize("text", ["what's a good soup for winter?", "conserta o bug do botão", "", "???"])
def test_off_topic_has_no_skill(project, text):
    assert project.json("route", text)["skill"] is None


@given(st.text())
def test_any_text_is_routed_to_known_skills(text):
    found = route_intent(text, Situation())
    named = [*filter(None, [found.skill]), *found.alternatives]
    assert len(set(named)) == len(named)
    assert all(name.removeprefix(PREFIX) in SKILLS for name in named)


def test_the_shipped_models_know_the_labels_that_the_code_does():
    assert set(load_model("intents").labels) == {*SKILLS, OFF_TOPIC}
    assert set(load_model("claims").labels) == set(NATURES)


def test_asking_what_memory_says_is_a_known_way_to_query():
    assert "querying-memory" in find_cues("what does our knowledge base say on fares", PHRASES)
