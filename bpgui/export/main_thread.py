"""Keeps all painting on the main thread."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_waiting: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()


def on_main_thread(work: Callable[[], T]) -> T:
    """Views and their fonts belong to the main thread. Another thread waits for its `serve`."""
    if threading.current_thread() is threading.main_thread():
        return work()
    future: Future[T] = Future()
    _waiting.put((work, future))
    return future.result()


def serve(seconds: float = 0.01) -> None:
    """Does waiting work for about this long, so that the window has its turn in between."""
    deadline, patience = time.monotonic() + seconds, 0.0
    with suppress(Empty):
        while time.monotonic() < deadline:
            work, future = _waiting.get(timeout=patience)
            patience = 0.002  # small pieces tend to come in a row
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
