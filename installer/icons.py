"""The program's icon, drawn from its SVG in the forms that Windows and Linux desktops take."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIZES = (16, 24, 32, 48, 64, 256)


def write_icons(svg: Path, folder: Path) -> tuple[Path, Path]:
    pictures = {size: _png(svg, size) for size in _SIZES}
    # Qt's own ICO writer holds one size only.
    header, offset = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for size, picture in pictures.items():
        header += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    ico, png = folder / "wqdesk.ico", folder / "wqdesk.png"
    ico.write_bytes(header + b"".join(pictures.values()))
    png.write_bytes(pictures[256])
    return ico, png


def _png(svg: Path, size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())
