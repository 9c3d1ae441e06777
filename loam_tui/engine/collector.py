"""Keep Python's garbage collector from stalling the screen.

A scan makes a great many objects and little garbage. Walking them takes a tenth of a second in a large
wiki, and no key is answered meanwhile. So they are set aside, and walked when the person is not typing.
"""

import contextlib
import gc
import threading
from collections.abc import Iterator

_MANY = 20_000
has_set_aside = threading.Event()


def resume() -> None:
    if not gc.isenabled() and gc.get_count()[0] > _MANY:
        gc.freeze()
        has_set_aside.set()
    gc.enable()


@contextlib.contextmanager
def paused() -> Iterator[None]:
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            resume()


def collect_set_aside() -> None:
    has_set_aside.clear()
    gc.unfreeze()
    gc.collect()
    gc.freeze()
