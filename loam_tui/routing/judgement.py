"""Judge a text by its wording alone: where it belongs, and why."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, cast

from loam_tui.base.text import plain_lines
from loam_tui.routing.classifier import MAX_CHARACTERS, features, load_model
from loam_tui.routing.cues import CLAIM_CUES, find_cues
from loam_tui.routing.words import Passage, is_other_language, passages, prose_words, stems

Destination = Literal["wiki", "guidance", "checkpoint", "task", "discard"]
Nature = Literal[
    "durable", "guidance", "checkpoint", "task", "ephemeral", "chatter", "general", "lookup", "hearsay"
]

NATURES: dict[Nature, tuple[Destination, str]] = {
    "durable": ("wiki", "a lasting fact or decision"),
    "guidance": ("guidance", "a convention or tip on how to work here"),
    "checkpoint": ("checkpoint", "state for resuming or handing over"),
    "task": ("task", "context for one task"),
    "ephemeral": ("discard", "passing state or a one-off"),
    "chatter": ("discard", "about the conversation or the people in it"),
    "general": ("discard", "general knowledge, not about this project"),
    "lookup": ("discard", "one command or one file read gives it back"),
    "hearsay": ("discard", "a guess or opinion that nobody can check"),
}
MAX_JUDGED = 60_000  # characters; the rest of a longer text is not read
SURE = 0.55
_SURE_OF_A_PAGE = 0.7  # the model knows single claims, and an extract from a page is less like them
_SAMPLE = 24
_OUTPUT_LINE = re.compile(
    r"""\s*(?: \[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d | \[?\d\d:\d\d:\d\d
      | \[?(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL)\b | (?:error|warning)(?:\[\w+\]|\ \w+\d)?:
      | (?:PASS(?:ED)?|FAIL(?:ED)?|ok|npm\ (?:ERR!|WARN|error|warn))\s | E\ {3} | [✓✔✗✘]\s
      | Traceback\ \( | File\ ".*",\ line\ \d | at\ \S+\ ?\(.*:\d+ | \w+(?:Error|Exception): | \S+:\d+:\d+:
      | (?:Compiling|Downloading|Collecting|Finished)\ \S+.*\d | BUILD\ (?:SUCCESS|FAIL) | Step\ \d+/\d+
      | ={3,}\ .*\ ={3,} | (?:---|===)\ (?:FAIL|PASS|RUN) | .{0,40}\b\d+\ (?:passed|failed)\b
      | collected\ \d+ | \S+\ [.FEsx]+\ +\[\ *\d+%\] | \S+::\S+\ (?:PASS|FAIL)
      | On\ branch\ \S+$ | modified:\ {2} | make(?:\[\d\])?:\s )""",
    re.X,
)


@dataclass(frozen=True, slots=True)
class Judgement:
    nature: Nature
    why: str  # a few words: "a build log"
    sure: bool
    is_page: bool = False  # several statements, judged together
    is_foreign: bool = False  # in a language that we cannot judge

    @property
    def destination(self) -> Destination:
        return NATURES[self.nature][0]

    @property
    def ephemeral(self) -> bool:
        """Surely of no use once the work at hand is over."""
        return self.sure and self.nature in ("ephemeral", "checkpoint")


def claim_features(text: str) -> dict[str, float]:
    return features(text, find_cues(text[:MAX_CHARACTERS], CLAIM_CUES))


def likeliest(chances: dict[str, float]) -> tuple[Nature, float]:
    """The likeliest nature of the likeliest destination, and that destination's chance."""
    natures = cast(dict[Nature, float], chances)
    totals: dict[Destination, float] = {}
    for nature, chance in natures.items():
        totals[NATURES[nature][0]] = totals.get(NATURES[nature][0], 0) + chance
    best = max(totals, key=totals.__getitem__)
    return max((n for n in natures if NATURES[n][0] == best), key=natures.__getitem__), totals[best]


def _classify(text: str) -> tuple[Nature, float]:
    return likeliest(load_model("claims").chances(claim_features(text)))


def _why(nature: Nature, text: str) -> str:
    cues = find_cues(text[:MAX_CHARACTERS], CLAIM_CUES) if nature == "ephemeral" else {}
    if "build" in cues:
        return "build or test state"
    return "branch state" if "branch" in cues else NATURES[nature][1]


def _is_output(text: str, parts: list[Passage]) -> bool:
    """Whether it is mostly what a program printed. A page may quote an error and explain it."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith(("#", "```"))]
    printed = sum(bool(_OUTPUT_LINE.match(line[:300])) for line in lines)
    if printed < 2 or printed < 0.3 * len(lines):
        return False
    prose = " ".join(p.text for p in parts if not p.is_code and not _OUTPUT_LINE.match(p.text[:300]))
    is_explained = "reason" in find_cues(prose, CLAIM_CUES) or is_other_language(prose, lambda word: True)
    return len(prose) < 0.3 * len(text) and not is_explained


def _judge_page(prose: list[Passage], whole: str) -> Judgement:
    """A page is lasting unless most of its sentences are surely something else."""
    sentences = [part.text for part in prose if len(prose_words(part.text)) >= 3]
    sample = sentences[:: -(-len(sentences) // _SAMPLE) or 1]
    votes: Counter[Nature] = Counter()
    for sentence in sample:
        nature, chance = _classify(sentence)
        votes[nature if chance >= SURE else "durable"] += len(sentence)
    passing: list[Nature] = ["checkpoint", "ephemeral", "chatter", "task"]
    if (share := sum(votes[nature] for nature in passing) / (votes.total() or 1)) > 0.5:
        nature = max(passing, key=votes.__getitem__)
        if nature == "ephemeral" and votes["checkpoint"] > 0.2 * votes.total():
            nature = "checkpoint"  # a hand-over tells what was done as well as what comes next
        return Judgement(nature, _why(nature, whole), share >= 0.6, is_page=True)
    if votes["guidance"] > 0.8 * votes.total():
        return Judgement("guidance", NATURES["guidance"][1], len(sentences) <= 12, is_page=True)
    return Judgement("durable", NATURES["durable"][1], share < 0.4, is_page=True)


def judge_text(text: str, *, from_page: bool = False) -> Judgement:
    """Judge a claim, some lines or a whole page. Text `from_page` gets the benefit of the doubt."""
    text = plain_lines(text[:MAX_JUDGED])
    parts = passages(text)
    prose = [part for part in parts if not part.is_code]
    whole = " ".join(part.text for part in prose or parts) or text
    is_page = len(prose) > 5 or len(whole) > 700
    if _is_output(text, parts):
        return Judgement("ephemeral", "a build log", True, is_page)
    if is_other_language(whole[:5000], load_model("claims").knows):
        return Judgement("durable", "not in English or Portuguese", False, is_page, is_foreign=True)
    if is_page:
        return _judge_page(prose, whole)
    if not stems(whole):
        return Judgement("chatter", "it states nothing", not from_page)
    nature, chance = _classify(whole)
    is_doubted = from_page and (nature in ("general", "lookup") or chance < _SURE_OF_A_PAGE)
    if is_doubted and nature != "durable":
        return Judgement("durable", NATURES["durable"][1], False)
    return Judgement(nature, _why(nature, whole), chance >= SURE)
