"""Finds the lessons, fonts and icon."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """A wheel holds `resources` inside the package; a checkout holds it beside the package."""
    package = Path(__file__).parent
    folder = package / "resources"
    return (folder if folder.is_dir() else package.parent / "resources").joinpath(*parts)
