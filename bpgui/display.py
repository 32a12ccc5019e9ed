"""Starts Qt, and names the cause where Qt would only abort."""

import ctypes
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bpgui.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_LIBRARIES = "The README lists the packages that Qt needs, and `make run` installs them."


def _why_qt_failed(plugins: Path) -> str:
    wanted = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform == "linux" and wanted in ("", "xcb"):
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            return f"Qt lacks a system library: {error}. {_LIBRARIES}"
        if display := os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
            return f"Qt cannot connect to the display “{display}”."
        return (
            "There is no display for the window. `bpgui train`, `explain` and `export` need none."
        )
    return f"Qt cannot start its platform plugin “{wanted or sys.platform}”."


def start_qt(*options: str) -> "QApplication":
    try:
        from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Qt lacks a system library: {error}. {_LIBRARIES}") from None

    if isinstance(running := QApplication.instance(), QApplication):
        return running

    def on_message(kind: QtMsgType, context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            print(f"bpgui: {_why_qt_failed(plugins)}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(on_message)
    application = QApplication(["bpgui", *options])
    qInstallMessageHandler(None)
    application.setDesktopFileName("bpgui")
    return application


def start_qt_unseen() -> None:
    """For drawing without a display. Inside the window, where Qt already runs, it does nothing."""
    start_qt("-platform", "offscreen", "-platformtheme", "none")  # GTK's would look for a display
