"""The exports of weights and tables, by view and file suffix."""

from collections.abc import Callable
from pathlib import Path

from bpgui.experiment.document import Document
from bpgui.files import weights_out
from bpgui.files.history_out import write_history
from bpgui.files.onnx_out import write_onnx
from bpgui.files.pytorch_out import write_pytorch
from bpgui.files.rows_out import write_data, write_predictions
from bpgui.progress import Progress

Writer = Callable[[Document, Path, Progress], None]

WRITERS: dict[tuple[str, str], Writer] = {
    ("weights", ".csv"): weights_out.write_weights_csv,
    ("weights", ".json"): weights_out.write_weights_json,
    ("weights", ".txt"): weights_out.write_weights_text,
    ("weights", ".npz"): weights_out.write_weights_npz,
    ("weights", ".onnx"): write_onnx,
    ("weights", ".py"): write_pytorch,
    ("history", ".csv"): write_history,
    ("predictions", ".csv"): write_predictions,
    ("data", ".csv"): write_data,
}
