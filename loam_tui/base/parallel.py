"""Share a large batch of pure computations among the cores."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

import msgspec

T = TypeVar("T")
MIN_BATCH = 200
_WARM_UP = 8  # done before forking, so that imports and lazy tables are shared
_MAX_PROCESSES = 4


def _processes() -> int:
    """A fork is safe only with one thread, which rules out the dashboard; and on macOS not even then."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MAX_PROCESSES)


def _fork(compute: Callable[[str], object], keys: Sequence[str]) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        return child, open(reading, "rb")
    try:
        os.close(reading)
        with open(writing, "wb") as pipe:
            pipe.write(msgspec.msgpack.encode({key: compute(key) for key in keys}))
    finally:
        os._exit(0)


def compute_all(keys: Sequence[str], compute: Callable[[str], T], shape: type[T]) -> dict[str, T]:
    """`compute(key)` for each key. What a fork fails to deliver is computed here, and raises here."""
    done: dict[str, T] = {}
    if len(keys) >= MIN_BATCH and (processes := _processes()) > 1:
        done |= {key: compute(key) for key in keys[:_WARM_UP]}
        ours, *theirs = (keys[_WARM_UP + n :: processes] for n in range(processes))
        children: list[tuple[int, BinaryIO]] = []
        try:
            with contextlib.suppress(OSError):
                children += (_fork(compute, share) for share in theirs)
            done |= {key: compute(key) for key in ours}
            for _, pipe in children:
                with contextlib.suppress(msgspec.DecodeError):
                    done |= msgspec.msgpack.decode(pipe.read(), type=dict[str, shape])  # type: ignore[valid-type]
        finally:
            for child, pipe in children:
                pipe.close()
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
    return {key: done[key] if key in done else compute(key) for key in keys}
