"""The program as a user starts it: its own process on an X server, driven by xdotool."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

import bpgui
from bpgui.engine.compiler import cache_folder

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


def eventually(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


class Desktop:
    def __init__(self, home):
        command = "Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.display, self.home, self.app = f":{self.server.stdout.readline().strip()}", home, None
        self.environment = os.environ | {
            "DISPLAY": self.display,
            "QT_QPA_PLATFORM": "xcb",
            "XDG_CONFIG_HOME": str(home),
            "XDG_STATE_HOME": str(home),
            "BPGUI_KERNEL_CACHE": str(cache_folder()),
        }

    def xdotool(self, *arguments):
        command = "xdotool", *map(str, arguments)
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def start(self, *arguments):
        command = sys.executable, "-m", "bpgui", *arguments
        self.app = subprocess.Popen(command, env=self.environment)
        window = eventually(lambda: self.xdotool("search", "--onlyvisible", "--name", " bpgui$"))
        self.xdotool("windowfocus", "--sync", window.strip(), "sleep", 0.3)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def pixels_of(self, colour):
        screen = np.asarray(ImageGrab.grab(xdisplay=self.display), int)
        return int((abs(screen - colour).sum(axis=2) < 30).sum())

    def close(self):
        if self.app:
            self.app.kill()
            self.app.wait()
        self.server.terminate()
        self.server.communicate()


@pytest.fixture
def desktop(tmp_path):
    desktop = Desktop(tmp_path)
    yield desktop
    desktop.close()


def test_space_trains_and_the_result_is_drawn_and_saved(desktop, tmp_path):
    bpgui.save(bpgui.load(), path := tmp_path / "leçon à moi.bpgui")
    desktop.start(path)
    purple = 0x8B, 0x3F, 0xC9
    before = eventually(lambda: desktop.pixels_of(purple))
    desktop.press("space")

    def is_saved_at_the_end():
        desktop.press("ctrl+s")
        return bpgui.load(path).epoch == 1000

    eventually(is_saved_at_the_end)
    assert bpgui.load(path).outputs == pytest.approx([0.25, 0.75], abs=5e-5)
    assert desktop.pixels_of(purple) > before + 200  # the curve of y2
    desktop.press("ctrl+q")
    assert desktop.app.wait(30) == 0


def test_quitting_in_mid_run_is_clean_and_leaves_nothing_to_recover(desktop):
    desktop.start("running-sum")
    desktop.press("space")
    eventually(lambda: list(desktop.home.rglob("*.bpgui")))
    desktop.press("ctrl+q")
    assert desktop.app.wait(30) == 0
    assert not list(desktop.home.rglob("*.bpgui"))


def test_an_edit_outlives_a_kill(desktop):
    desktop.start()
    desktop.press("Up")
    [copy] = eventually(lambda: list(desktop.home.rglob("[!.]*.bpgui")))
    desktop.app.kill()
    assert bpgui.load(copy).settings.learning_rate == 0.1


@pytest.mark.parametrize(
    ("display", "cause"), [("", "There is no display"), (":nowhere", "cannot connect")]
)
def test_a_missing_display_is_named(display, cause):
    environment = os.environ | {"DISPLAY": display, "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": "xcb"}
    done = subprocess.run(
        [sys.executable, "-m", "bpgui"], env=environment, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 2
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
