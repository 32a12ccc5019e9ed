"""The lessons that come with bpgui: `.bpgui` files named like `01-mccaffrey`, in teaching order."""

from pathlib import Path

import msgspec

from bpgui.experiment.document import About
from bpgui.resource_files import resource

DEFAULT_LESSON = "mccaffrey"


class _Cover(msgspec.Struct):
    about: About


def lesson_paths() -> dict[str, Path]:
    paths = sorted(resource("lessons").glob("*.bpgui"))
    return {path.stem.partition("-")[2]: path for path in paths}


def lesson_covers() -> dict[str, About]:
    return {
        name: msgspec.json.decode(path.read_bytes(), type=_Cover).about
        for name, path in lesson_paths().items()
    }
