"""The bundled manual, read offline."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from wqdesk.gui.widgets.basic import across, described

TOPICS = {
    "walkthrough.md": "Ten-minute walk",
    "preparing-data.md": "Preparing data",
    "reading-results.md": "Reading the results",
    "pollution.md": "Pollution",
    "methods.md": "Methods",
    "command-line.md": "Command line",
    "benchmarks.md": "Benchmarks",
    "project-format.md": "Project format",
    "installing.md": "Installing",
    "architecture.md": "Architecture",
}
_TOPIC_OF_PAGE = {"Start": 0, "Data": 1, "Network": 1, "Pollution": 3}
_PICTURE_WIDTH = 760


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return found
        picture = QImage.fromData(found)
        picture.setDevicePixelRatio(max(picture.width() / _PICTURE_WIDTH, 1))
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("wqdesk manual")
        self.resize(1020, 680)
        self.folder = Path(str(files("wqdesk.manual")))
        self.topics, self.text = described(QListWidget(), "Topics"), described(_Pages(), "Manual")
        self.topics.addItems(list(TOPICS.values()))
        self.topics.setFixedWidth(170)
        self.topics.setSpacing(3)
        self.text.document().setDocumentMargin(16)
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.topics.currentRowChanged.connect(
            lambda row: self.text.setSource(QUrl.fromLocalFile(self.folder / list(TOPICS)[row]))
        )
        self.setLayout(across(self.topics, self.text, margin=6))

    def show_topic(self, page: str) -> None:
        self.topics.setCurrentRow(_TOPIC_OF_PAGE.get(page, 2))
        self.show()
        self.raise_()

    def _follow(self, link: QUrl) -> None:
        if link.fileName() in TOPICS:
            self.topics.setCurrentRow(list(TOPICS).index(link.fileName()))
