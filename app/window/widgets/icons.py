"""The transport's icons, drawn in the colour of text."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from signstudio.app.window.widgets.theme import theme

SIZE = 48
_SHAPES: dict[str, list[list[tuple[float, float]]]] = {  # polygons on a grid of 16
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [[(x, 2), (x + 3.5, 2), (x + 3.5, 14), (x, 14)] for x in (3, 9.5)],
    "left": [[(10, 2), (11.5, 3.5), (7, 8), (11.5, 12.5), (10, 14), (4, 8)]],
    "right": [[(6, 2), (4.5, 3.5), (9, 8), (4.5, 12.5), (6, 14), (12, 8)]],
    "on": [[(3, 4), (10, 8), (3, 12)], [(11, 4), (13, 4), (13, 12), (11, 12)]],
    "back": [[(13, 4), (6, 8), (13, 12)], [(3, 4), (5, 4), (5, 12), (3, 12)]],
}


def icon(name: str) -> QIcon:
    picture = QPixmap(SIZE, SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(SIZE / 16, SIZE / 16)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme().text))
        for corners in _SHAPES[name]:
            painter.drawPolygon([QPointF(*corner) for corner in corners])
    return QIcon(picture)
