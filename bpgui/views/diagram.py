"""Draws the network."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPolygonF, QTransform

from bpgui.data.encoding import is_plane
from bpgui.engine.network import Edge, Node
from bpgui.explain.markup import Text
from bpgui.numerals import shown
from bpgui.views import typeset
from bpgui.views.diagram_layout import DIGIT, FOOTER, HEADER, Column, Frame, lay_out
from bpgui.views.diagram_values import DiagramValues
from bpgui.views.lettering import BODY, SMALL, elided, stroke, unit_width, width_of, write
from bpgui.views.plane import node_maps
from bpgui.views.scene import Scene
from bpgui.views.theme import image_of, mix

_FADED = 0.3  # what is left of a part that is not in the formula
_SMALLEST_TEXT = 8.5
_WIDEST_EDGE = 5.5


@lru_cache(maxsize=512)
def _symbol(symbol: Text) -> typeset.Box:
    return typeset.row([symbol])


class Diagram:
    """One picture of a scene, with its top left corner at the painter's origin."""

    def __init__(self, scene: Scene, size: QSizeF) -> None:
        self.scene, self.values, self.size = scene, DiagramValues(scene), size
        self.theme, self.scale, self.network = (
            scene.look.theme,
            scene.look.scale,
            scene.snapshot.network,
        )
        self.lit = scene.worked.lit
        encoding, scale = scene.snapshot.setup.encoding, self.scale
        self._input_names = self._captions(encoding.input_names, "x")
        self._output_names = self._captions(encoding.output_names, "t")
        left, right = (
            max((width_of(name, SMALL * scale) + 8 * scale for name in names), default=0)
            for names in (self._input_names, self._output_names)
        )
        self._target_width = (scene.look.digits + 4) * DIGIT * BODY * scale
        if scene.snapshot.setup.data.classes:
            self._target_width = 30 * scale
        right = max(right + self._target_width + 34 * scale, 86 * scale)
        frame = size.width(), size.height(), scale, left + 16 * scale, right
        self.layout = lay_out(Frame(self.network.sizes, *frame, self.values.characters))

    def _captions(self, names: tuple[str, ...], default: str) -> list[str]:
        """The data's own names, where they say more than the symbols and have room."""
        too_many = (
            len(names) * 1.3 * SMALL * self.scale
            > self.size.height() - (HEADER + FOOTER) * self.scale
        )
        if too_many or len(names) > 16 or names[0] == f"{default}1":
            return []
        return [elided(name, SMALL * self.scale, self.size.width() / 8) for name in names]

    def draw(self, painter: QPainter, pulse: float = 1.0) -> None:
        """`pulse` runs from 0 to 1 while values travel along the edges."""
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        self._draw_headings(painter)
        self._draw_heat_maps(painter)
        for lit in False, True:
            self._draw_edges(painter, lit)
            if lit and pulse < 1:
                self._draw_pulse(painter, pulse)
            for edge, box in self.layout.labels.items():
                if (edge in self.lit) == lit:
                    self._tag(painter, edge, box)
        self._draw_nodes(painter)
        self._draw_biases(painter)
        self._draw_targets(painter)

    def _dimmed(self, part: Node | Edge, colour: QColor | str) -> QColor:
        return (
            mix(self.theme.paper, colour, _FADED)
            if self.lit and part not in self.lit
            else QColor(colour)
        )

    def _edge_colour(self, edge: Edge) -> QColor:
        if (tint := self.lit.get(edge)) is not None:
            return self.theme.tint(tint)
        if edge in self.lit:
            return QColor(self.theme.ink)
        colour = self.theme.signed(self.values.share(edge))
        return mix(self.theme.paper, colour, _FADED * 0.6) if self.lit else colour

    def _edge_width(self, share: float) -> float:
        thinning = min(1.0, max(0.45, (24 / max(1, len(self.layout.lines))) ** 0.4))
        return (0.9 + (_WIDEST_EDGE - 0.9) * abs(share)) * self.scale * thinning

    def _draw_headings(self, painter: QPainter) -> None:
        columns, size, y = self.layout.columns, SMALL * self.scale, 12 * self.scale
        room = columns[1].x - columns[0].x - 6 * self.scale
        target_x = columns[-1].x + columns[-1].radius + 18 * self.scale + self._target_width / 2
        for n, column in enumerate(columns):
            role = "Inputs" if n == 0 else "Outputs" if n == self.network.last else "Hidden"
            role = f"{column.count:,} {role.lower()}" if column.is_strip else role
            kind = self.network.activations[n - 1] if n else ""
            space = min(
                room, 2 * (target_x - column.x - width_of("Target", size) / 2) - 8 * self.scale
            )
            options = [f"{role} · {kind}" if kind else role, kind, ""]
            text = next(option for option in options if width_of(option, size) <= max(0, space))
            write(
                painter,
                text,
                max(column.x, width_of(text, size) / 2 + 4),
                y,
                size,
                self.theme.muted,
            )
        write(painter, "Target", target_x, y, size, self.theme.muted)

    def _draw_heat_maps(self, painter: QPainter) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for layer, area in self.layout.heat_maps.items():
            matrix = self.network.matrix(self.values.edges, layer)
            skip = [
                max(1, int(count / room))
                for count, room in zip(matrix.shape, (area.height(), area.width()), strict=True)
            ]
            pixels = self.theme.heat(matrix[:: skip[0], :: skip[1]] / self.values.limit)
            painter.setOpacity(0.45 if self.lit else 1)
            draw_cells(painter, area, pixels)
            painter.setOpacity(1)
            painter.setPen(stroke(self.theme.faint, self.scale))
            painter.drawRect(area)
            bias_row = self.layout.cell(Edge(layer, matrix.shape[0] - 1, 0)).top()
            painter.drawLine(QLineF(area.left(), bias_row, area.right(), bias_row))
        for edge in self.lit:
            if isinstance(edge, Edge) and edge.layer in self.layout.heat_maps:
                painter.setPen(stroke(self._edge_colour(edge), 2 * self.scale))
                painter.drawRect(self.layout.cell(edge).adjusted(-1, -1, 1, 1))

    def _draw_edges(self, painter: QPainter, is_lit: bool) -> None:
        frozen = set(self.scene.snapshot.setup.settings.frozen)
        order = sorted(
            (abs(self.values.share(edge)), edge)
            for edge in self.layout.lines
            if (edge in self.lit) == is_lit
        )
        for share, edge in order:
            width = self._edge_width(share) + is_lit * 1.2 * self.scale
            dashes = (
                (6 * self.scale / width, 4 * self.scale / width)
                if frozen and self.network.index(edge) in frozen
                else ()
            )
            painter.setPen(stroke(self._edge_colour(edge), width, dashes))
            painter.drawLine(self.layout.lines[edge])

    def _draw_pulse(self, painter: QPainter, pulse: float) -> None:
        step = self.scene.document.place.step
        phase = self.scene.plan.phase(step) if step else None
        if phase not in ("Forward", "Hidden δ") or self.scene.selected:
            return
        edges = [edge for edge in self.layout.lines if edge in self.lit or not self.lit]
        layers = sorted({edge.layer for edge in edges if phase == "Forward" or edge.layer > 1})
        position = len(layers) * (pulse if phase == "Forward" else 1 - pulse)
        painter.setPen(stroke(self.theme.paper, 1.5 * self.scale))
        for edge in edges:
            if edge.layer in layers and 0 <= (along := position - layers.index(edge.layer)) <= 1:
                painter.setBrush(self._edge_colour(edge))
                painter.drawEllipse(
                    self.layout.lines[edge].pointAt(along), 6 * self.scale, 6 * self.scale
                )

    def _tag(self, painter: QPainter, edge: Edge, box: QRectF) -> None:
        """A weight's number on a plate that hides the lines behind it."""
        if not (text := self.values.edge_text(edge)):
            return
        size, is_new = self.layout.label_size, self.network.index(edge) < self.values.updated
        colour = (
            self.theme.tint(self.lit[edge])
            if edge in self.lit
            else self._dimmed(edge, self.theme.ink)
        )
        painter.fillRect(box, self.theme.paper)
        face = "strong" if is_new or edge in self.lit else "text"
        size = min(size, int(box.width() / unit_width(text, face)))
        write(painter, text, box.center().x(), box.center().y(), size, colour, face)

    def _draw_biases(self, painter: QPainter) -> None:
        for edge, box in self.layout.biases.items():
            colour, share = self._edge_colour(edge), abs(self.values.share(edge))
            side = box.height() * (
                0.3 + 0.4 * share if self.layout.has_notes[edge.layer] else 0.5 + 0.5 * share
            )
            centre = box.center()
            if self.layout.has_notes[edge.layer]:
                size = self.layout.label_size
                self._tag(painter, edge, box.adjusted(0.9 * size, 0, 0, 0))
                centre = QPointF(box.left() + 0.55 * size, centre.y())
            else:
                painter.fillRect(
                    QRectF(
                        centre.x() - side / 2 - 1, centre.y() - side / 2 - 1, side + 2, side + 2
                    ),
                    self.theme.paper,
                )
            painter.fillRect(
                QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side), colour
            )

    def _draw_nodes(self, painter: QPainter) -> None:
        snapshot = self.scene.snapshot
        mapped = is_plane(snapshot.setup.data) and snapshot.setup.data.rows > 1 and snapshot.numbers
        maps = node_maps(snapshot) if mapped and not self.layout.heat_maps else None
        for layer, column in enumerate(self.layout.columns):
            values = self.values.activations[layer]
            shares = np.nan_to_num(
                values / max(1.0, np.nanmax(abs(values), initial=0).clip(max=1e300))
            )
            if column.is_strip:
                self._draw_strip(painter, layer, column, self.theme.heat(shares[:, None]))
                continue
            pictures = self.theme.heat(0.8 * maps[layer]) if maps else None
            for place, share in enumerate(shares.clip(-1, 1).tolist()):
                node = Node(layer, place)
                pole = self.theme.positive if share > 0 else self.theme.negative
                has_room = column.radius >= 19 * self.scale
                fill = QBrush(
                    self._dimmed(
                        node, mix(self.theme.paper, pole, abs(share) * (0.16 if has_room else 0.7))
                    )
                )
                self._draw_node(painter, node, fill, None if pictures is None else pictures[place])
        for place, name in enumerate(self._input_names):
            box = self.layout.node_box(Node(0, place))
            colour = self._dimmed(Node(0, place), self.theme.muted)
            write(
                painter,
                name,
                box.left() - 7 * self.scale,
                box.center().y(),
                SMALL * self.scale,
                colour,
                anchor=1,
            )

    def _draw_strip(
        self, painter: QPainter, layer: int, column: Column, pixels: np.ndarray
    ) -> None:
        draw_cells(painter, column.area, pixels)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(stroke(self.theme.muted, self.scale))
        painter.drawRect(column.area)
        for node, tint in self.lit.items():
            if isinstance(node, Node) and node.layer == layer:
                painter.setPen(stroke(self.theme.tint(tint), 2 * self.scale))
                painter.drawRect(self.layout.node_box(node).adjusted(-3, -1, 3, 1))

    def _draw_node(
        self, painter: QPainter, node: Node, fill: QBrush, picture: np.ndarray | None
    ) -> None:
        box, is_output = self.layout.node_box(node), node.layer == self.network.last
        tint = node.place if is_output else self.lit.get(node)
        is_marked = is_output or node in self.lit
        colour = self._dimmed(node, self.theme.tint(tint) if is_marked else self.theme.muted)
        width = min(
            box.width() / 12, (3.2 if node in self.lit else 2.4 if is_output else 1.3) * self.scale
        )
        painter.setPen(stroke(colour, width))
        if picture is None:
            painter.setBrush(fill)
            painter.drawEllipse(box)
        else:
            painter.fillRect(box, self.theme.paper)
            painter.setOpacity(_FADED if self.lit and node not in self.lit else 1)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, image_of(picture))
            painter.setOpacity(1)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
        if picture is None or self.values.is_stepping or self.lit:
            self._draw_node_text(painter, node, box, colour, plated=picture is not None)
        if self.layout.has_notes[node.layer] and (note := self.values.note(node)):
            size = self.layout.label_size
            y, text = box.bottom() + 0.8 * size, f"{note[0]} {note[1]}"
            half = width_of(text, size) / 2 + 2
            painter.fillRect(
                QRectF(box.center().x() - half, y - 0.6 * size, 2 * half, 1.2 * size),
                self.theme.paper,
            )
            write(
                painter, text, box.center().x(), y, size, self._dimmed(node, self.theme.tint(tint))
            )

    def _draw_node_text(
        self, painter: QPainter, node: Node, box: QRectF, colour: QColor, plated: bool
    ) -> None:
        radius, centre, text = box.width() / 2, box.center(), self.values.node_text(node)
        characters = max(self.scene.look.digits + 2, len(text))
        size = min(0.5 * radius, int(1.78 * radius / (characters * DIGIT)))
        symbol = _symbol(self.scene.names.node_symbol(node))
        fits = size >= _SMALLEST_TEXT * min(1, self.scale)
        if plated and fits:
            painter.fillRect(box.adjusted(2, 2, -2, -2), _veil(self.theme.paper))
        if fits or radius >= 9:
            letters = min(0.56 * radius if fits else 0.95 * radius, 1.5 * radius / symbol.width)
            baseline = centre.y() - 0.26 * radius if fits else centre.y() + 0.2 * letters
            typeset.draw(
                painter,
                symbol,
                centre.x() - symbol.width * letters / 2,
                baseline,
                letters,
                self.theme,
                colour if fits else self._dimmed(node, self.theme.ink),
            )
        if fits:
            write(
                painter,
                text,
                centre.x(),
                centre.y() + 0.24 * radius,
                size,
                self._dimmed(node, self.theme.ink),
                "strong",
            )

    def _draw_targets(self, painter: QPainter) -> None:
        column, scale = self.layout.columns[-1], self.scale
        left = column.x + column.radius + 18 * scale
        if column.is_strip:
            area = column.area.translated(left + self._target_width / 2 - column.x, 0)
            targets = self.values.targets
            draw_cells(
                painter, area, self.theme.heat(targets[:, None] / max(1, abs(targets).max()))
            )
            return
        tall = min(28 * scale, 0.8 * column.pitch)
        for place, target in enumerate(self.values.targets.tolist()):
            node = Node(self.network.last, place)
            colour, y = self._dimmed(node, self.theme.tint(place)), self.layout.centre(node).y()
            box = QRectF(left, y - tall / 2, self._target_width, tall)
            painter.setPen(stroke(colour, 1.3 * scale, (3, 2)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 5 * scale, 5 * scale)
            text = shown(target, self.scene.look.digits)
            size = min(
                BODY * scale, 0.7 * tall, int(0.9 * box.width() / unit_width(text, "strong"))
            )
            write(painter, text, box.center().x(), y, size, colour, "strong")
            if self._output_names:
                write(
                    painter,
                    self._output_names[place],
                    box.right() + 7 * scale,
                    y,
                    SMALL * scale,
                    colour,
                    anchor=0,
                )

    def draw_legend(self, painter: QPainter, width: float, bottom: float) -> None:
        """Kept apart from `draw`, so that it can stay put while the rest is zoomed."""
        scale, theme, size = self.scale, self.theme, SMALL * self.scale
        x, y = 16 * scale, bottom - FOOTER * scale / 2 + 3 * scale
        error = f"E = {self.values.error_text}" if self.values.error_text else ""
        write(painter, error, width - 16 * scale, y, BODY * scale, theme.ink, "strong", anchor=1)
        room = width - 28 * scale - width_of("E = 0.000000", BODY * scale, "strong")

        def say(text: str, colour: str) -> None:
            nonlocal x
            write(painter, text, x, y, size, colour, anchor=0)
            x += width_of(text, size) + 7 * scale

        say(self.values.edge_title, theme.ink)
        say(shown(-self.values.limit, 2), theme.muted)
        length, thin, thick = (
            min(120 * scale, width / 6),
            self._edge_width(0) / 2,
            self._edge_width(1) / 2,
        )
        shades = QLinearGradient(x, y, x + length, y)
        for share in np.linspace(-1, 1, 9).tolist():
            shades.setColorAt((share + 1) / 2, theme.signed(share))
        top = [
            QPointF(x + length * at, y - half) for at, half in ((0, thick), (0.5, thin), (1, thick))
        ]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shades)
        painter.drawPolygon(
            QPolygonF([*top, *(QPointF(p.x(), 2 * y - p.y()) for p in reversed(top))])
        )
        x += length + 7 * scale
        say("+" + shown(self.values.limit, 2), theme.muted)
        x += 12 * scale
        if self.layout.biases and x + 50 * scale < room:
            painter.fillRect(QRectF(x, y - 4 * scale, 8 * scale, 8 * scale), theme.muted)
            x += 13 * scale
            say(
                "bias, frozen"
                if self.scene.snapshot.setup.settings.freeze_biases and x + 80 * scale < room
                else "bias",
                theme.muted,
            )
        if (
            self.layout.heat_maps
            and x + width_of(hint := "a row for each source, biases last", size) < room
        ):
            say(hint, theme.muted)


def _veil(colour: str) -> QColor:
    veil = QColor(colour)
    veil.setAlphaF(0.72)
    return veil


def draw_cells(painter: QPainter, area: QRectF, pixels: np.ndarray) -> None:
    """Draws a matrix with sharp cells. Viewers of vector files blur small images, so it grows there."""
    if painter.paintEngine().type() != painter.paintEngine().Type.Raster:
        for axis in 0, 1:
            pixels = pixels.repeat(max(1, 600 // pixels.shape[axis]), axis)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(area, image_of(pixels))


def draw_network(painter: QPainter, area: QRectF, scene: Scene, pulse: float = 1.0) -> None:
    diagram = Diagram(scene, area.size())
    painter.save()
    painter.setTransform(QTransform.fromTranslate(area.left(), area.top()), True)
    diagram.draw(painter, pulse)
    diagram.draw_legend(painter, area.width(), area.height())
    painter.restore()
