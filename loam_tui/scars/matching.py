"""How alike two steps are, from 0 to 1. `reflex_threshold` is measured on this scale."""

import os

from loam_tui.scars.effects import PLAIN_TOOLS, SCAFFOLDING, installed
from loam_tui.scars.steps import Step, words

# Flags that change what is printed or asked, not what is done.
_COSMETIC = words(
    "-q -qq --quiet -v -vv -vvv --verbose -y --yes --silent --no-color --color --progress --no-progress"
    " --progress-bar --no-input --no-pager --disable-pip-version-check"
)
_COSMETIC_IN_INSTALLS = words("-U --upgrade --no-cache-dir --user --force-reinstall -D --save-dev --save")
_DO_NOTHING = words("--dry-run --help --version")
_SPELLINGS = {("git", "push", "-f"): "--force", ("npm", "", "i"): "install", ("pnpm", "", "i"): "install"}
_COSMETIC_WEIGHT = 0.05
CHANGED = 0.75  # the most that a step scores once it drops something, which is often the fix


def significant(steps: list[Step]) -> list[Step]:
    """The steps that a command is about: not its `cd`, unless that is all it is."""
    real = [step for step in steps if step.program]
    return [step for step in real if step.program not in SCAFFOLDING] or real


def _parts(step: Step) -> tuple[str, list[str], set[str], set[str]]:
    """The subcommand, operands, flags and cosmetic flags."""
    subcommand, rest = step.split()
    subcommand = _SPELLINGS.get((step.program, "", subcommand), subcommand)
    plain = step.program in PLAIN_TOOLS
    if step.program == "git" and step.args[:1] == ("-C",):
        rest = rest[2:]  # as good as a `cd`
    flags = set()
    for word in rest:
        if word.startswith("-"):
            bundled = (plain or step.program == "git") and word[1:].isalpha() and len(word) < 6
            for flag in (f"-{letter}" for letter in word[1:]) if bundled else [word]:
                flags.add(_SPELLINGS.get((step.program, subcommand, flag), flag))
    quiet = _COSMETIC | _COSMETIC_IN_INSTALLS if installed(step) else _COSMETIC
    cosmetic = {flag for flag in flags if flag.partition("=")[0] in quiet and not plain}
    operands = [word for word in rest if not word.startswith("-")]
    if not installed(step):  # to an installer, `./torch` is not `torch`
        operands = [os.path.normpath(word) if "/" in word else word for word in operands]
    return subcommand, operands, flags - cosmetic, cosmetic


def similarity(scarred: Step, step: Step, by_hand: bool) -> float | None:
    """The share of words in common; None for another program or subcommand, or a dry run.

    A person's scar stands whatever flags are added. For a learnt one, a new flag may be the fix.
    """
    old_sub, old_operands, old_flags, old_cosmetic = _parts(scarred)
    new_sub, new_operands, new_flags, new_cosmetic = _parts(step)
    if (scarred.program, old_sub) != (step.program, new_sub) or (new_flags - old_flags) & _DO_NOTHING:
        return None
    old, new = {*old_operands, *old_flags}, {*new_operands, *new_flags}
    head = 1 + bool(old_sub)
    score = (head + len(old & new)) / (
        head + len(old | new) + _COSMETIC_WEIGHT * len(old_cosmetic ^ new_cosmetic)
    )
    remaining = iter(new_operands)
    in_order = bool(installed(scarred)) or all(word in remaining for word in old_operands)
    if old - new or not in_order or (new_flags - old_flags and not by_hand):
        return min(score, CHANGED)
    return score


def matches(scarred: Step, step: Step, threshold: float, by_hand: bool) -> bool:
    score = similarity(scarred, step, by_hand)
    return score is not None and score >= threshold
