"""Loads the kernel on first use. Importing numba takes a second, so nothing else imports it."""

import atexit
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import platformdirs

from bpgui.engine.network import Network
from bpgui.engine.state import State, Task

if TYPE_CHECKING:
    from bpgui.engine.trainer import Trainer

_CACHE_VARIABLE = "BPGUI_KERNEL_CACHE"
_loading = threading.Lock()


@cache
def cache_folder() -> Path:
    """A writable folder for this very source. numba's own check misses edits to imported files."""
    if chosen := os.environ.get(_CACHE_VARIABLE):
        return Path(chosen)
    from importlib.metadata import version

    engine = Path(__file__).parent
    digest = hashlib.sha256(f"{engine}{sys.version}{version('numba')}".encode())
    for source in sorted(engine.glob("*.py")):
        digest.update(source.read_bytes() + str(source.stat().st_mtime).encode())
    folder = platformdirs.user_cache_path("bpgui") / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="bpgui-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def trainer_class() -> "type[Trainer]":
    import numba

    # Each function takes its cache folder as it is defined, so other users of numba keep theirs.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        from bpgui.engine.trainer import Trainer
    finally:
        numba.config.CACHE_DIR = usual
    return Trainer


def trainer_for(task: Task) -> "Trainer":
    with _loading:
        return trainer_class()(task)


def warm_up() -> None:
    """Compiles the loops, or reads them from the cache, by making one update."""
    x, none = np.zeros((1, 1)), np.zeros(0, np.int64)
    network = Network((1, 1), ("linear",))
    task = Task(network, x, x, 1, "squared", "momentum", 0.0, 0.0, 0.0, 0.0, none, 1, False, 0)
    state = State(*np.zeros((4, 2)))
    trainer = trainer_for(task)
    trainer.score(state.weights)
    trainer.trace(state)


def compile_elsewhere() -> "subprocess.Popen[bytes] | None":
    """Fills an empty cache from a child process, since compiling on a thread stalls the window."""
    if any(cache_folder().glob("*/*train*.nbc")):
        return None
    package_parent = str(Path(__file__).parents[2])
    code = f"import sys; sys.path.append({package_parent!r}); import {__name__} as c; c.warm_up()"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        env=os.environ | {_CACHE_VARIABLE: str(cache_folder())},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
