"""The large view and the two beside it."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, QVariantAnimation
from PySide6.QtWidgets import QMenu, QSizePolicy, QSplitter, QStackedWidget, QWidget

from bpgui.app.controls import across, down, holder, label
from bpgui.app.prompts import ask_for_text
from bpgui.app.session import Session
from bpgui.app.slot import Slot
from bpgui.engine.network import Edge
from bpgui.experiment.document import Document
from bpgui.numerals import exact, parse_number
from bpgui.views.catalogue import VIEWS, are_fitting, opening_views, usual_views
from bpgui.views.network_view import NetworkView
from bpgui.views.scene import Scene
from bpgui.views.time_plots import PartPlot
from bpgui.views.view import View


def splitter(name: str, orientation: Qt.Orientation, parts: dict[QWidget, int]) -> QSplitter:
    """`parts` gives each widget's share of the room."""
    made = QSplitter(orientation)
    made.setObjectName(name)
    made.setHandleWidth(1)
    made.setChildrenCollapsible(False)
    for place, (widget, share) in enumerate(parts.items()):
        made.addWidget(widget)
        made.setStretchFactor(place, min(1, share))
    made.setSizes([100 * share for share in parts.values()])
    return made


class Stage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.animated = session, True
        self.slots = [Slot(session, title) for title in ("Main view", "Upper plot", "Lower plot")]
        for slot in self.slots:
            slot.view_wanted.connect(lambda name, slot=slot: self.show_view(name, slot))
            slot.view_made.connect(self._connect)
        self.history = PartPlot()
        self.history.setAccessibleName("History of the picked part")
        self.history.epoch_chosen.connect(session.go_to_epoch)
        heading = across(label("History", "strong"), margins=(14, 6))
        picked = holder(down(heading, self.history, gap=0))
        picked.setProperty("paper", True)
        self.history.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.lower_plot = QStackedWidget()  # a pick borrows the lower plot's place
        for widget in self.slots[2], picked:
            self.lower_plot.addWidget(widget)
        plots = splitter("plots", Qt.Orientation.Vertical, {self.slots[1]: 54, self.lower_plot: 46})
        self.setLayout(
            across(splitter("stage", Qt.Orientation.Horizontal, {self.slots[0]: 64, plots: 36}))
        )
        self._opening: Document | None = session.document
        self._arranged_for: object = None
        self._displaced = ""  # the plot that gave its place to the network, and gets it back
        session.views_wanted.connect(self.show_views)
        session.opened.connect(lambda document: setattr(self, "_opening", document))
        session.changed.connect(self.show_scene)
        session.stepped.connect(self._animate)

    def _connect(self, view: View) -> None:
        if isinstance(view, NetworkView):
            view.part_picked.connect(self._session.select)
            view.edge_opened.connect(self.edit_weight)
            view.edge_menu_wanted.connect(self._show_edge_menu)

    @property
    def network(self) -> NetworkView | None:
        return next((slot.view for slot in self.slots if isinstance(slot.view, NetworkView)), None)

    def show_view(self, name: str, slot: Slot | None = None) -> None:
        """A view that is on show elsewhere changes places, and the network always keeps one."""
        names = [each.name for each in self.slots]
        place = self.slots.index(slot) if slot else 0
        leaving = names[place]
        if name in names:
            is_back = (name, place) == ("network", 0) and self._displaced not in names
            names[names.index(name)] = self._displaced if is_back else leaving
        elif (leaving, place) == ("network", 0):
            self._displaced, names[1] = names[1], leaving
        names[place] = name
        self.show_views(names)

    def show_views(self, names: Sequence[str]) -> None:
        if are_fitting(names, self._session.document.setup):
            for slot, name in zip(self.slots, names, strict=True):
                slot.show_view(name)
            self._arranged_for = None
            self.show_scene(self._session.scene)

    def _arrange(self, document: Document) -> None:
        offered = [name for name, kind in VIEWS.items() if kind.applies(document.setup)]
        is_new = self._opening is not None and document.about is self._opening.about
        if is_new or any(slot.name not in offered for slot in self.slots):
            self._opening = None if is_new else self._opening
            for slot, name in zip(self.slots, opening_views(document), strict=True):
                slot.show_view(name)
            if self.network:
                self.network.fit()
        if is_new or self._displaced not in offered:
            self._displaced = usual_views(document.setup)[1]
        for slot in self.slots:
            slot.offer(offered)
        self._session.views = tuple(slot.name for slot in self.slots)

    def show_scene(self, scene: Scene) -> None:
        if (key := (scene.snapshot.setup, scene.look.scale, self._opening)) != self._arranged_for:
            self._arranged_for = key
            self._arrange(scene.document)
        self.lower_plot.setCurrentIndex(scene.selected is not None)
        self.history.show_scene(scene)
        for slot in self.slots:
            slot.show_scene(scene)

    def _animate(self) -> None:
        if self.animated and (network := self.network):
            network.pulse.stop()
            network.pulse.start(QVariantAnimation.DeletionPolicy.KeepWhenStopped)

    def edit_weight(self, edge: Edge) -> None:
        session = self._session
        index, name = session.scene.snapshot.network.index(edge), session.scene.names.weight(edge)

        def use(text: str) -> None:
            parse_number(text)
            session.set_weight(index, text)

        ask_for_text(
            self.window(),
            "Edit a weight",
            f"The value of {name}",
            exact(session.document.state.weights[index]),
            use,
        )

    def _show_edge_menu(self, edge: Edge, at: QPoint) -> None:
        menu, snapshot = QMenu(self), self._session.scene.snapshot
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        index = snapshot.network.index(edge)
        frozen = index in snapshot.setup.frozen
        menu.addAction("Edit…", lambda: self.edit_weight(edge))
        menu.addAction(
            "Unfreeze" if frozen else "Freeze", lambda: self._session.freeze(index, not frozen)
        )
        menu.popup(at)
