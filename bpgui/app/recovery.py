"""Keeps a copy of the open work, which outlives a crash."""

import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer

from bpgui.app.background import Background
from bpgui.experiment.document import Document
from bpgui.files.saving import SUFFIX, save_document
from bpgui.progress import Progress

_SHORTEST_WAIT_SECONDS = 2.0


def _folder() -> Path:
    return platformdirs.user_state_path("bpgui") / "recovery"


def _lock_for(path: Path) -> QLockFile:
    """Held while a copy's window is alive. Qt breaks the lock of a process that has gone."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._path = _folder() / (uuid.uuid4().hex + SUFFIX)
        self._lock, self._writer = _lock_for(self._path), Background(self)
        self._claimed: QLockFile | None = None
        self._document: Document | None = None
        self._timer = QTimer(self, singleShot=True, interval=round(1000 * _SHORTEST_WAIT_SECONDS))
        self._timer.timeout.connect(self._write)

    def keep(self, document: Document) -> None:
        if document is not self._document:
            self._document = document
            if not self._timer.isActive():
                self._timer.start()

    def _write(self) -> None:
        document = self._document
        try:
            _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError:
            return  # a read-only home folder: there is nowhere to keep it

        def write(_: Progress) -> Iterator[float]:
            started = time.perf_counter()
            if document:
                save_document(document, self._path)
            yield time.perf_counter() - started

        if self._lock.isLocked() or self._lock.tryLock(0):
            self._writer.start(write, self._space_out, interrupts=False)

    def _space_out(self, seconds: float) -> None:
        """Large work is copied less often, so that copying takes a small share of the time."""
        self._timer.setInterval(round(1000 * max(_SHORTEST_WAIT_SECONDS, 100 * seconds)))

    def forget(self) -> None:
        """The work was saved, or given up on purpose."""
        self._timer.stop()
        self._document = None
        self._writer.close()
        with suppress(OSError):
            self._path.unlink()

    def find_orphan(self) -> Path | None:
        """The newest copy that no living window owns. It is held until `close`."""
        with suppress(OSError):
            for path in sorted(_folder().glob(f"[!.]*{SUFFIX}"), key=lambda p: -p.stat().st_mtime):
                if path != self._path and (lock := _lock_for(path)).tryLock(0):
                    self._claimed = lock
                    return path
        return None

    def adopt(self, orphan: Path) -> None:
        """Makes a restored copy this window's own, so that there is no moment without one."""
        with suppress(OSError):
            if self._lock.isLocked() or self._lock.tryLock(0):
                orphan.replace(self._path)

    def close(self) -> None:
        self.forget()
        for lock in self._lock, self._claimed:
            if lock:
                lock.unlock()
