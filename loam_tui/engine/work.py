"""The work beside memory: plans, specs, goals and checkpoints."""

from dataclasses import dataclass

from loam_tui.base.cache import Cache
from loam_tui.memory.document import Document
from loam_tui.memory.workspace import Memory


@dataclass(frozen=True)
class Work:
    plans: tuple[Document, ...] = ()
    checkpoints: tuple[Document, ...] = ()


def load_work(memory: Memory, cache: Cache) -> Work:
    return Work(tuple(memory.of_kind("plan")), tuple(memory.of_kind("checkpoint")))
