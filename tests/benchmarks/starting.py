"""From launch to the first paint and to the first step, against a bare window."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.measure import duration, row, table

BARE = """
import os, time
from PySide6.QtWidgets import QApplication
import pyqtgraph
application = QApplication([])
class Bare(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)
plot = Bare()
plot.resize(1632, 918)
plot.plot([1, 3, 2])
plot.show()
application.exec()
"""
OURS = """
import os, time
import bpgui.cli
from bpgui.app.launch import open_window
window = open_window(None)
from PySide6.QtCore import QCoreApplication, QTimer
ticks = []
def tick():
    if window._started:
        ticks.append(time.time())
    if window.session.scene.snapshot.numbers:
        print(ticks[0], ticks[-1], max(b - a for a, b in zip(ticks, ticks[1:])), flush=True)
        os._exit(0)
timer = QTimer(interval=2)
timer.timeout.connect(tick)
timer.start()
QCoreApplication.exec()
"""


def launched(script, **environment):
    """Seconds to the first paint and then, for bpgui, to the first step, and its longest stall."""
    started, command = time.time(), [sys.executable, "-c", script]
    printed = subprocess.check_output(command, env=os.environ | environment)
    moments = list(map(float, printed.split()))
    return [moment - started for moment in moments[:2]] + moments[2:]


def cold():
    with tempfile.TemporaryDirectory() as cache:
        return launched(OURS, BPGUI_KERNEL_CACHE=cache)


def main():
    launched(OURS)
    rounds = [(launched(BARE), launched(OURS), cold()) for _ in range(5)]
    (bare,), *ours = (
        [statistics.median(times) for times in zip(*kind, strict=True)]
        for kind in zip(*rounds, strict=True)
    )
    table("Launch", "First paint", "÷ bare window", "First step", "Longest stall between them")
    row("Bare PySide6 and pyqtgraph", duration(bare), "", "", "")
    for name, (paint, step, stall) in zip(("Warm cache", "Cold cache"), ours, strict=True):
        row(name, duration(paint), f"{paint / bare:.2f}", duration(step), duration(stall))


main()
