"""The two functions that scripts start from. Neither imports Qt."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from bpgui.data.roles import TargetKind, build_dataset, suggest_roles
from bpgui.data.table import TABLE_SUFFIXES, read_table
from bpgui.errors import InputError
from bpgui.experiment.editing import GivenNumbers
from bpgui.experiment.experiment import Experiment
from bpgui.experiment.fresh import from_table, new_network
from bpgui.experiment.settings import read_settings
from bpgui.files.atomic import check_writable
from bpgui.files.lessons import DEFAULT_LESSON, lesson_paths
from bpgui.files.opening import Opened, open_document
from bpgui.files.saving import SUFFIX, save_document
from bpgui.progress import Progress, unwatched


def is_table(source: str | PathLike[str]) -> bool:
    return Path(source).suffix.lower() in TABLE_SUFFIXES


def _open(source: str | PathLike[str]) -> Opened:
    lessons, path = lesson_paths(), Path(source)
    if isinstance(source, str) and source.lower() in lessons:
        return open_document(lessons[source.lower()])
    if not path.suffix and not os.access(path, os.F_OK):
        raise InputError(f"“{source}” is no lesson or file. The lessons: {', '.join(lessons)}.")
    return open_document(path)


def _open_table(
    path: Path,
    target_columns: Sequence[str],
    target_kind: TargetKind | None,
    chosen: dict[str, Any],
    progress: Progress,
) -> Opened:
    table = read_table(path, progress)
    roles = suggest_roles(table, target_columns)
    data = build_dataset(table, replace(roles, target_kind=target_kind or roles.target_kind))
    # One output cannot stand for three classes, so whoever asks for it means the numbers.
    if not target_kind and len(data.classes) > 2 and chosen.get("layers", ())[-1:] == (1,):
        with suppress(InputError):
            data = build_dataset(table, replace(roles, target_kind="numbers"))
    return Opened(from_table(data, path.stem, chosen), spells_out_weights=False)


def load(
    source: str | PathLike[str] | None = None,
    *,
    weights: GivenNumbers | Path | None = None,
    inputs: GivenNumbers | None = None,
    targets: GivenNumbers | None = None,
    target_columns: Sequence[str] = (),
    target_kind: TargetKind | None = None,
    progress: Progress = unwatched,
    **settings: object,
) -> Experiment:
    """Opens a lesson, a `.bpgui` file or a table. Settings override the source's own.

    Without a source it opens the default lesson or, given `layers`, a new network.
    """
    changes: dict[str, Any] = read_settings(settings)
    if source is not None and is_table(source):
        opened = _open_table(Path(source), target_columns, target_kind, changes, progress)
    elif target_columns or target_kind:
        raise InputError("Target columns can be chosen only when the source is a table.")
    elif source is None and "layers" in changes:
        opened = Opened(new_network(changes["layers"]), False)
    else:
        opened = _open(DEFAULT_LESSON if source is None else source)
    experiment = Experiment(opened.document)
    if "seed" in changes and not opened.spells_out_weights:
        changes.setdefault("init", experiment.settings.init)
    experiment.edit(inputs=inputs, targets=targets, **changes)
    if isinstance(weights, Path):
        from bpgui.files.weights_in import read_weights

        weights = read_weights(weights, experiment.settings.layers)
    experiment.edit(weights=weights)
    return Experiment(experiment.document)


def check_save_name(path: Path) -> None:
    """Guards against saving over a table by a slip of the hand, and training for nothing."""
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"A saved experiment's name must end in {SUFFIX}, unlike “{path}”.")
    check_writable(path)


def save(experiment: Experiment, path: str | PathLike[str]) -> None:
    """Writes a `.bpgui` file that reopens exactly where the experiment stands."""
    check_save_name(Path(path))
    save_document(experiment.document, Path(path))
