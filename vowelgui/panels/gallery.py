"""The gallery: a small picture of each figure that the data can fill."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from vowelgui.live.tips import plain_tip
from vowelgui.state.figures import Preview

PICTURE = QSize(186, 140)


class Gallery(QListWidget):
    # The preview of the figure that was clicked.
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Gallery")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setMovement(QListWidget.Movement.Static)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setIconSize(PICTURE)
        self.setGridSize(PICTURE + QSize(14, 14 + self.fontMetrics().height()))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.previews: list[Preview] = []
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(self._choose)

    def show_previews(self, previews: Sequence[Preview]) -> None:
        if len(previews) != self.count():
            self.clear()
            self.previews = []
        for i, each in enumerate(previews):
            if i >= len(self.previews) or each is not self.previews[i]:
                item = self.item(i) or QListWidgetItem(self)
                item.setText(each.spec.name)
                item.setIcon(self._icon(each))
                item.setToolTip(plain_tip(each.problem) if each.problem else "")
        self.previews = list(previews)

    def _choose(self, item: QListWidgetItem) -> None:
        # One click may also count as activating it, and by then the gallery has given way to the figure.
        if self.isVisible():
            self.clearSelection()
            self.chosen.emit(self.previews[self.row(item)])

    def _icon(self, preview: Preview) -> QIcon:
        """Return the top of the picture on a white card, or the reason why there is none."""
        card, inside = (
            QPixmap(PICTURE * self.devicePixelRatio()),
            QRect(0, 0, PICTURE.width() - 1, PICTURE.height() - 1),
        )
        card.setDevicePixelRatio(self.devicePixelRatio())
        card.fill(Qt.GlobalColor.white)
        with QPainter(card) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.GlobalColor.darkGray)
            if image := preview.image:
                size = image.size().scaled(PICTURE.width() - 6, 2 * PICTURE.width(), Qt.AspectRatioMode.KeepAspectRatio)
                if size.height() < 1.3 * PICTURE.height():
                    size.scale(PICTURE - QSize(6, 6), Qt.AspectRatioMode.KeepAspectRatio)
                spare = PICTURE - size
                image = image.scaled(size * self.devicePixelRatio(), mode=Qt.TransformationMode.SmoothTransformation)
                painter.drawImage(
                    QRect(spare.width() // 2, max(spare.height() // 2, 3), size.width(), size.height()), image
                )
            else:
                text = "Click to train, and see it" if preview.needs_training else preview.problem or "…"
                painter.drawText(
                    inside.adjusted(8, 4, -8, -4), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
                )
            painter.setPen(Qt.GlobalColor.lightGray)
            painter.drawRect(inside)
        return QIcon(card)
