"""The admission rubric: weigh a text's wording and the repository's evidence, rule by rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from loam_tui.base.text import one_line
from loam_tui.routing.facts import PROSE_FILE, Facts
from loam_tui.routing.judgement import NATURES, Destination, Judgement
from loam_tui.routing.overlap import Overlap

Verdict = Literal["admit", "amend", "reroute", "discard", "unsure"]
RULES = {
    "R1": "reusable",
    "R2": "about the project",
    "R3": "costly to rebuild, and checkable",
    "D1": "not ephemeral",
    "D2": "not a duplicate",
}
_QUESTIONS: dict[Destination, str] = {
    "wiki": "Will this still be true, and of use on another task, in six months?",
    "guidance": "Is this how to work here (guidance), or a fact about the project (wiki)?",
    "checkpoint": "Is this needed only to pick the work up again?",
    "task": "Does this matter once the task at hand is done?",
    "discard": "Would anyone need this on another task, and could they check it?",
}
_NOT_A_FACT = {"now", "did", "build", "branch", "resume", "task", "hedge", "chat", "lookup"}  # cues


class Check(NamedTuple):
    result: Literal["pass", "fail", "unsure"]  # D1 and D2 pass when they do not apply
    evidence: str


@dataclass(frozen=True, slots=True)
class Admission:
    destination: Destination
    verdict: Verdict
    rules: dict[str, Check]  # in the order of RULES
    summary: str  # one short line: "D2: repeats [[tides]]"
    duplicate_of: str | None = None  # the path of the page that covers it
    question: str | None = None  # what to settle, when the verdict is `unsure`
    sources: tuple[str, ...] = ()  # the files that it cites
    related: tuple[str, ...] = ()  # pages on the same subject
    adds_nothing: bool = False  # `duplicate_of` already has every word of it
    may_contradict: bool = False  # `duplicate_of` has another number, or a denial


@dataclass(frozen=True, slots=True)
class Evidence:
    judgement: Judgement
    cues: dict[str, str]
    facts: Facts
    duplicate: Overlap | None = None
    duplicate_name: str = ""  # "[[tides]]" or "AGENTS.md"
    duplicate_is_guidance: bool = False
    related: tuple[str, ...] = ()
    from_page: bool = False


def given_sources(judgement: Judgement, cues: dict[str, str], sources: Sequence[str]) -> Judgement:
    """By wording, a short domain fact is much like general knowledge. A file cited for it settles that."""
    if not sources or judgement.is_page or judgement.is_foreign or cues.keys() & _NOT_A_FACT:
        return judgement
    is_document = any(source.lower().endswith(PROSE_FILE) for source in sources)
    is_doubt = judgement.nature == "lookup" or (judgement.nature == "ephemeral" and not judgement.sure)
    if judgement.nature in ("durable", "general") or (is_doubt and is_document):
        return Judgement("durable", NATURES["durable"][1], True)
    return judgement


def _by_wording(judgement: Judgement, failing: tuple[str, ...], otherwise: str) -> Check:
    if judgement.is_foreign:
        return Check("unsure", judgement.why)
    if judgement.nature in failing:
        return Check("fail" if judgement.sure else "unsure", judgement.why)
    return Check("pass" if judgement.sure else "unsure", otherwise)


def _about_the_project(judgement: Judgement, facts: Facts) -> Check:
    if judgement.nature not in ("chatter", "general"):
        if named := (*facts.files, *facts.names):
            return Check("pass", f"names {', '.join(named[:3])}")
        if facts.topics:
            return Check("pass", f"shares its subject with {', '.join(facts.topics[:2])}")
    return _by_wording(judgement, ("chatter", "general"), "by its wording only: it names nothing found here")


def _checkable(evidence: Evidence) -> Check:
    judgement, facts, cues = evidence.judgement, evidence.facts, evidence.cues
    if facts.held_by:
        return Check("fail", f"one file read gives it back: {facts.held_by}")
    if judgement.nature in ("lookup", "hearsay"):
        return Check("fail" if judgement.sure else "unsure", judgement.why)
    if facts.missing and not (facts.files and (judgement.is_page or evidence.from_page)):
        return Check("fail", f"it names {facts.missing[0]}, which is not in this workspace")
    if facts.files:
        return Check("pass", f"can be checked against {', '.join(facts.files[:3])}")
    if "source" in cues:
        return Check("pass", f'names a source ("{cues["source"]}")')
    if "reason" in cues or ("decision" in cues and "explains" in cues):
        return Check("pass", "states its reasons, so it is its own source")
    if facts.names:
        return Check("pass", f"can be checked against {facts.names[0]} in the code")
    return Check("unsure", "names no source and gives no reason")


def _new(evidence: Evidence) -> Check:
    if not (found := evidence.duplicate):
        return Check("pass", "no page says it")
    verb = "may contradict" if found.differs else "repeats"
    quoted = one_line(found.passage.text, 120)
    return Check("fail", f'{verb} {evidence.duplicate_name}, line {found.passage.line}: "{quoted}"')


def _decide(evidence: Evidence, rules: dict[str, Check]) -> tuple[Destination, Verdict, str, str | None]:
    judgement, facts, duplicate = evidence.judgement, evidence.facts, evidence.duplicate
    failed = next((rule for rule in ("D1", "R2", "R3", "R1") if rules[rule].result == "fail"), None)
    is_passing = judgement.sure and judgement.nature in ("ephemeral", "checkpoint", "task", "chatter")
    is_junk = is_passing and judgement.destination == "discard"  # even if a page has it too
    if duplicate and not is_junk and (duplicate.adds_nothing or not is_passing):
        summary = f"D2: {rules['D2'].evidence.partition(', line ')[0]}"
        return "guidance" if evidence.duplicate_is_guidance else "wiki", "amend", summary, None
    if facts.held_by:
        return "discard", "discard", f"R3: {facts.held_by}", None
    if judgement.is_foreign:
        return "wiki", "unsure", judgement.why, _QUESTIONS["wiki"]
    if not judgement.sure:
        return judgement.destination, "unsure", f"perhaps {judgement.why}", _QUESTIONS[judgement.destination]
    if judgement.destination == "discard":
        return "discard", "discard", f"{failed}: {judgement.why}", None
    if judgement.destination != "wiki":
        return judgement.destination, "reroute", f"{'D1: ' * (failed == 'D1')}{judgement.why}", None
    if rules["R3"].result == "pass":
        return "wiki", "admit", judgement.why, None
    question = (
        f"Where is {facts.missing[0]}?" if facts.missing else "What is its source, or the reason for it?"
    )
    return "wiki", "unsure", f"R3: {rules['R3'].evidence}", question


def apply_rubric(evidence: Evidence) -> Admission:
    judgement, duplicate = evidence.judgement, evidence.duplicate
    rules = {
        "R1": _by_wording(judgement, ("task", "checkpoint", "ephemeral", "chatter"), "not tied to one task"),
        "R2": _about_the_project(judgement, evidence.facts),
        "R3": _checkable(evidence),
        "D1": _by_wording(judgement, ("ephemeral", "checkpoint"), "no sign of passing state"),
        "D2": _new(evidence),
    }
    destination, verdict, summary, question = _decide(evidence, rules)
    return Admission(
        destination,
        verdict,
        rules,
        summary,
        duplicate_of=duplicate.path if duplicate else None,
        question=question,
        sources=evidence.facts.files,
        related=evidence.related,
        adds_nothing=bool(duplicate and duplicate.adds_nothing and verdict == "amend"),
        may_contradict=bool(duplicate and duplicate.differs),
    )
