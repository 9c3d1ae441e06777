"""A linear classifier over words, pairs, pieces of words and cues. `benchmarks/routing/train.py` fits it.

A model file is gzip: a line of JSON (format, labels, scale, bias), a line of tab-separated feature names,
and then a signed byte for each feature and label.
"""

import functools
import gzip
import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import resources
from itertools import combinations, pairwise

from loam_tui.routing.words import plain

FORMAT = 1
MAX_CHARACTERS = 1500

_TOKEN = re.compile(r"§?[^\W_]+|[?!:;`$=%>(\"]")
_SHAPES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"https?://\S+", " §url "),
        (r"\b(agents|claude)(?:\.local)?\.md\b", " §guidance "),
        (r"\b(?:t|task ?#?|tarefa )\d{1,2}\b", " §task "),
        (r"\b\d{4}-\d\d-\d\d\b", " §date "),
        (r"\b\d\d?[:h]\d\d(?::\d\d)?\b|\b\d\d? ?[ap]m\b", " §clock "),
        (r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b", " §hash "),
        (r"\bv?\d+(?:\.[\dx]+)+\b", " §version "),
        (r"\.(md|pdf|txt|docx?|csv|html|xlsx|vtt|rst)\b", r" §document \1"),
        (r"(?<=\w)\.(?:py|rb|go|rs|[jt]sx?|java|cs|kt|c|cpp|swift|sh|sql|php|exs?|tf)\b", " §code "),
        (r"(?<=\w)\.(?:json|ya?ml|toml|mod|lock|xml|ini|cfg|gradle)\b", " §manifest "),
        (r"(?<!\S)--?(?=[a-z])", " §option "),
        (r"\b(?:19|20)\d\d\b", " §year "),
        (r"\d+", " §number "),
    )
)


def features(text: str, cues: Iterable[str] = ()) -> dict[str, float]:
    """What a model sees. Each family has length one, so that long texts do not outweigh short ones."""
    text = plain(text[:MAX_CHARACTERS])
    for pattern, replacement in _SHAPES:
        text = pattern.sub(replacement, text)
    words = _TOKEN.findall(text)
    padded = [f"<{word}>" for word in words if word.isalpha() and len(word) > 2]
    families = {
        "w": set(words),
        "p": {f"{a[:6]} {b[:6]}" for a, b in pairwise(["^", *words, "$"])},
        "c": {word[at : at + 4] for word in padded for at in range(len(word) - 3)},
    }
    found = {f"{key}:{name}": len(names) ** -0.5 for key, names in families.items() for name in names}
    cues = sorted(cues)
    found |= {f"q:{a} {b}": 1.0 for a, b in combinations(cues, 2)}
    return found | {f"n:{len(words).bit_length()}": 1.0} | {f"k:{cue}": 1.0 for cue in cues}


@dataclass(frozen=True)
class Model:
    labels: list[str]
    scale: float
    bias: list[float]
    rows: dict[str, int]
    weights: memoryview

    def knows(self, word: str) -> bool:
        return f"w:{word}" in self.rows

    def chances(self, found: dict[str, float]) -> dict[str, float]:
        """Each label's probability, the likeliest first."""
        width = len(self.labels)
        scores = self.bias
        for name in sorted(found):
            if (row := self.rows.get(name)) is not None:
                value, weights = found[name] * self.scale, self.weights[row * width : (row + 1) * width]
                scores = [score + value * weight for score, weight in zip(scores, weights, strict=True)]
        top = max(scores)
        odds = [math.exp(score - top) for score in scores]
        total = sum(odds)
        return {
            label: odd / total for odd, label in sorted(zip(odds, self.labels, strict=True), reverse=True)
        }


@functools.cache
def load_model(name: str) -> Model:
    data = gzip.decompress(resources.files("loam_tui.routing").joinpath(f"{name}.model").read_bytes())
    header, names, weights = data.split(b"\n", 2)
    about = json.loads(header)
    rows = {feature: row for row, feature in enumerate(names.decode().split("\t"))}
    return Model(about["labels"], about["scale"], about["bias"], rows, memoryview(weights).cast("b"))
