"""Icons from the Phosphor font that QtAwesome ships.

QtAwesome itself is never imported: that would load eleven more fonts at launch and, on Windows, install them all.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

GREY, BLUE = "#727D90", "#2F7FD8"
"""Both show on light and on dark, so an icon outlives a change of theme."""
_PIXELS = (18, 36, 96)


@cache
def _font() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code point by name."""
    package = find_spec("qtawesome")
    assert package is not None and package.submodule_search_locations
    folder = Path(next(iter(package.submodule_search_locations))) / "fonts"
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("phosphor-*.ttf"))))
    names = json.loads(next(folder.glob("phosphor-charmap-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], names


def icon(name: str, colour: str = GREY) -> QIcon:
    """`name` is one of Phosphor's, such as "table" or "chart-line". The icon turns blue where it is selected."""
    made = QIcon()
    for pixels in _PIXELS:
        made.addPixmap(_drawn(name, colour, pixels))
        made.addPixmap(_drawn(name, BLUE, pixels), QIcon.Mode.Selected)
    return made


def _drawn(name: str, colour: str, pixels: int) -> QPixmap:
    family, code_points = _font()
    font = QFont(family)
    font.setPixelSize(pixels)
    picture = QPixmap(pixels, pixels)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(code_points[name], 16)))
    return picture
