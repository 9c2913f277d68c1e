"""The brief as a PDF. Each block becomes strips that are never split, and the strips are dealt onto pages.

QTextDocument can paginate, but it has no way to keep a caption with its picture, or a table's row in one piece.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPicture,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)

from wqdesk.language import text_width, tr
from wqdesk.language.choice import LANGUAGES, current_language
from wqdesk.language.formats import gap_after
from wqdesk.report import recognise
from wqdesk.report.blocks import (
    MARGIN_CM,
    PAGE_CM,
    STYLES,
    TABLE_POINTS,
    TEXT_CM,
    Block,
    Caption,
    Cell,
    Picture,
    Style,
    Table,
    Text,
)
from wqdesk.report.contents import Report
from wqdesk.report.drawing import Draw, Drawing, require_letters
from wqdesk.report.lettering import MUTED, NAVY, RULE, clipped, drawable, visible
from wqdesk.report.outline import outline
from wqdesk.report.pdf_characters import with_real_characters
from wqdesk.report.stationery import logo_image
from wqdesk.runtime.progress import Progress, part_of

# Qt rounds type to whole units, so the page is laid out in tenths of a point.
_POINT = 10
_CM = 72 / 2.54 * _POINT
_WIDTH, _HEIGHT = TEXT_CM * _CM, (PAGE_CM[1] - 2 * MARGIN_CM) * _CM
_PAD, _CELL_PAD, _INDENT = 4.5 * _POINT, 2.5 * _POINT, 14 * _POINT
_LONGEST_PARAGRAPH = 2000
_AFTER_CARDS = 7 * _POINT
_PICTURE_SIZES = (1.0, 0.92, 0.84)
"""Pictures take the largest of these that gives the fewest pages, so that a few lines get no page of their own."""
_SMALL = Style(TABLE_POINTS, colour=MUTED)


@dataclass(frozen=True)
class _Strip:
    height: float
    paint: Callable[[QPainter], None]
    before: float = 0
    after: float = 0
    keep_with_next: bool = False
    header: "_Strip | None" = None
    """Comes again if this strip starts a page."""
    is_picture: bool = False


def write_pdf(report: Report, stream: BinaryIO, progress: Progress, draw: Draw) -> None:
    blocks, strips = outline(report), [_logo(logo)] if (logo := report.stationery.logo) else []
    for index, block in enumerate(blocks):
        own_progress = part_of(part_of(progress, 0, 2), index, len(blocks))
        own_progress(0.0)
        strips += _strips_of(block, draw, own_progress)
    pages = min((_paginated([_shrunk(strip, size) for strip in strips]) for size in _PICTURE_SIZES), key=len)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(visible(report.title))
    writer.setAuthor(visible(report.author))
    writer.setCreator(recognise.PROGRAM)
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(QPicture().logicalDpiX())  # or Qt would rescale each drawing
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            progress(0.5 + 0.5 * (number - 1) / len(pages))
            if number > 1:
                writer.newPage()
            footer = _Words(tr("Page {page} of {pages}", page=number, pages=len(pages)), _SMALL, _WIDTH, right=True)
            for top, paint in [*((top, strip.paint) for top, strip in page), (_HEIGHT + 0.7 * _CM, footer.paint)]:
                painter.resetTransform()
                painter.scale(*[writer.resolution() / 72 / _POINT] * 2)
                painter.translate(MARGIN_CM * _CM, MARGIN_CM * _CM + top)
                paint(painter)
    stream.write(recognise.marked_pdf(with_real_characters(bytes(buffer.data().data()))))


def _shrunk(strip: _Strip, size: float) -> _Strip:
    def paint(painter: QPainter) -> None:
        painter.scale(size, size)
        strip.paint(painter)

    return replace(strip, height=strip.height * size, paint=paint) if strip.is_picture else strip


def _paginated(strips: Sequence[_Strip]) -> list[list[tuple[float, _Strip]]]:
    """Each page's strips, with their distance from its top."""
    pages: list[list[tuple[float, _Strip]]] = [[]]
    top = 0.0
    for index, strip in enumerate(strips):
        is_held = index > 0 and strips[index - 1].keep_with_next
        needed = _kept_height(strips[index:])
        if is_held or needed > _HEIGHT:
            needed = strip.before + strip.height
        if pages[-1] and top + needed > _HEIGHT:
            pages.append([(0.0, strip.header)] if strip.header else [])
            top = strip.header.height if strip.header else 0.0
        if pages[-1]:
            top += strip.before
        pages[-1].append((top, strip))
        top += strip.height + strip.after
    return pages


def _kept_height(strips: Sequence[_Strip]) -> float:
    """The height of the first strip, with those that must follow it on the same page."""
    height = 0.0
    for strip in strips:
        height += strip.before + strip.height
        if not strip.keep_with_next:
            break
        height += strip.after
    return height


class _Words:
    """Wrapped text. It is put in as plain text, so nothing that the analyst typed is read as markup."""

    def __init__(
        self, text: str, style: Style, width: float, lead_in: str = "", right: bool = False, italic: bool = False
    ) -> None:
        self.document = QTextDocument()
        option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        self.document.setDefaultTextOption(option)
        self.document.setDocumentMargin(0)
        font = QGuiApplication.font()
        font.setPixelSize(round(style.size * _POINT))
        font.setItalic(italic)
        self.document.setDefaultFont(font)
        require_letters(lead_in + text)
        cursor, look = QTextCursor(self.document), QTextCharFormat()
        look.setForeground(QColor(f"#{style.colour}"))
        for words, bold in (
            (lead_in and lead_in + gap_after(lead_in), True),
            (clipped(text, _LONGEST_PARAGRAPH), style.bold),
        ):
            for width_in_digits, run in groupby(drawable(words), text_width):
                # Where a Chinese font has no bold, Qt prints the text twice, and a copy or a search finds both.
                look.setFontWeight(
                    QFont.Weight.Bold if bold and (width_in_digits == 1 or _has_bold(font)) else QFont.Weight.Normal
                )
                cursor.insertText("".join(run), look)
        self.document.setTextWidth(width)
        self.height = self.document.size().height()

    def paint(self, painter: QPainter, x: float = 0, y: float = 0) -> None:
        painter.translate(x, y)
        self.document.drawContents(painter)
        painter.translate(-x, -y)


def _has_bold(font: QFont) -> bool:
    """Whether it names a Chinese font that has a bold face."""
    chinese = [family for family in LANGUAGES[current_language()].fonts if family in font.families()]
    return any("Bold" in QFontDatabase.styles(family) for family in chinese)


def _fill(painter: QPainter, colour: str, x: float, y: float, width: float, height: float) -> None:
    if colour:
        painter.fillRect(QRectF(x, y, width, height), QColor(f"#{colour}"))


def _strips_of(block: Block, draw: Draw, progress: Progress) -> list[_Strip]:
    match block:
        case Text():
            return [_text(block)]
        case Caption():
            return [_text(Text("caption", f"{block.before}{block.number}{block.after}"))]
        case Picture():
            return [_picture(block, draw(block.shown, block.view, progress))]
        case Table():
            return list(_table(block))


def _text(block: Text) -> _Strip:
    style = STYLES[block.role]
    pad = _PAD if style.fill else 0
    left = _INDENT if block.role == "bullet" else pad
    words = _Words(block.text, style, _WIDTH - left - pad, block.lead_in)
    height = words.height + 2 * pad

    def paint(painter: QPainter) -> None:
        _fill(painter, style.fill, 0, 0, _WIDTH, height)
        if block.role == "bullet":
            _Words("•", style, _INDENT).paint(painter, _PAD)
        words.paint(painter, left, pad)

    return _Strip(height, paint, style.before * _POINT, style.after * _POINT, style.keep_with_next)


def _picture(block: Picture, drawing: Drawing) -> _Strip:
    scale = drawing.cm_per_pixel * _CM

    def paint(painter: QPainter) -> None:
        painter.save()
        painter.scale(scale, scale)
        painter.drawPicture(0, 0, drawing.picture)
        painter.restore()

    return _Strip(drawing.size.height() * scale, paint, keep_with_next=block.noted, is_picture=True)


def _logo(path: Path) -> _Strip:
    image, cm = logo_image(path)
    place = QRectF(_WIDTH - cm * _CM, 0, cm * _CM, cm * _CM * image.height() / image.width())
    return _Strip(place.height(), lambda painter: painter.drawImage(place, image))


def _table(block: Table) -> Iterator[_Strip]:
    header = None
    if block.header:
        header = _row([cell._replace(bold=True, colour="FFFFFF", fill=NAVY) for cell in block.header], block)
        yield replace(header, keep_with_next=True)
    for row, cells in enumerate(block.rows):
        after = _AFTER_CARDS if block.as_cards and cells is block.rows[-1] else 0
        yield replace(_row(cells, block), after=after, header=header, keep_with_next=block.keeps_with_next(row))


def _row(cells: Sequence[Cell], table: Table) -> _Strip:
    widths, gap = [share * _WIDTH for share in table.shares], _PAD if table.as_cards else 0
    texts = []
    for cell, width in zip(cells, widths, strict=True):
        style = Style(cell.size, bold=cell.bold, colour=cell.colour or "000000")
        texts.append(_Words(cell.text, style, width - gap - 2 * _PAD, right=cell.right, italic=cell.italic))
    height = max(words.height for words in texts) + 2 * _CELL_PAD

    def paint(painter: QPainter) -> None:
        left = 0.0
        for cell, width, words in zip(cells, widths, texts, strict=True):
            _fill(painter, cell.fill, left, 0, width - gap, height)
            words.paint(painter, left + _PAD, _CELL_PAD)
            left += width
        if not table.as_cards:
            _fill(painter, RULE, 0, height - _POINT / 2, _WIDTH, _POINT / 2)

    return _Strip(height, paint)
