"""Every weight and bias in flat order, to read, type, paste and freeze."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QDialog, QWidget
from shiboken6 import isValid

from bpgui.app.controls import across, button, down, label, say
from bpgui.app.session import Session
from bpgui.app.tables import Cells, Index, table_of
from bpgui.numerals import exact
from bpgui.views.scene import Scene

_VALUE, _FROZEN = 2, 3


class _Weights(Cells):
    def __init__(self, session: Session, complain: Callable[[str], None]) -> None:
        super().__init__(
            ("Name", "From → to", "Value", "Frozen"), session.scene.snapshot.network.weight_count
        )
        self.session, self.complain, self.editable = session, complain, (_VALUE,)

    def text(self, row: int, column: int) -> str:
        scene = self.session.scene
        if row >= scene.snapshot.network.weight_count:
            return ""
        edge = scene.snapshot.network.edge(row)
        ends = " → ".join(scene.names.ends(edge))
        return (scene.names.weight(edge), ends, exact(scene.document.state.weights[row]), "")[
            column
        ]

    def enter(self, row: int, column: int, text: str) -> None:
        self.complain("")
        self.session.set_weight(row, text, self.complain)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == _FROZEN:
            frozen = index.row() in self.session.scene.snapshot.setup.frozen
            return Qt.CheckState.Checked if frozen else Qt.CheckState.Unchecked
        return super().data(index, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == _FROZEN else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if role != Qt.ItemDataRole.CheckStateRole:
            return super().setData(index, value, role)
        self.session.freeze(index.row(), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


class WeightsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Weights")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self.problem = session, label(kind="error", wrap=True)
        self.problem.hide()
        self.cells = _Weights(session, self._complain)
        self.table = table_of(self.cells, "Weights in flat order")
        self.table.setCurrentIndex(self.cells.index(0, _VALUE))
        self.table.itemDelegate().closeEditor.connect(self._move_down)
        hint = label(
            "In flat order: layer by layer, the weights from each node in turn, then the biases. "
            "Type over a value to change it.",
            "quiet",
            wrap=True,
        )
        buttons = across(
            button(
                "Paste a list", self._paste, "Replace all weights by the numbers on the clipboard."
            ),
            button("Copy as a list", self._copy),
            None,
            button("Close", self.close),
        )
        self.setLayout(down(hint, self.table, self.problem, buttons, gap=8, margins=(14, 12)))
        line = self.fontMetrics().height()
        self.resize(46 * line, min(36 * line, parent.height() - 60))
        session.changed.connect(self._follow)

    def _complain(self, message: str) -> None:
        if isValid(self):
            say(self.problem, message)

    def _move_down(self, _: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes on to the next weight, as in a spreadsheet."""
        below = self.cells.index(self.table.currentIndex().row() + 1, _VALUE)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.table.setCurrentIndex(below)

    def _follow(self, scene: Scene) -> None:
        if self.cells.rows != scene.snapshot.network.weight_count:
            self.cells.resize(scene.snapshot.network.weight_count)
        self.table.viewport().update()

    def _paste(self) -> None:
        self._complain("")
        self._session.edit({"weights": QApplication.clipboard().text()}, self._complain)

    def _copy(self) -> None:
        QApplication.clipboard().setText(
            ", ".join(map(exact, self._session.document.state.weights))
        )


def show_weights(parent: QWidget, session: Session) -> None:
    shown = [each for each in parent.findChildren(WeightsDialog) if each.isVisible()]
    table = shown[0] if shown else WeightsDialog(parent, session)
    table.show()
    table.activateWindow()
