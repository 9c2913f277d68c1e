"""Driving the real window: for the journeys, the benchmarks and the screenshots."""

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QDialog

from wqdesk.gui.app import application
from wqdesk.gui.pages import PAGES
from wqdesk.gui.window import Window


def wait_until(condition):
    """In a real event loop, which lets the worker threads run. QTest's own waits hold the interpreter's lock."""
    loop, timer = QEventLoop(), QTimer()
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start(3)
    loop.exec()
    timer.stop()


class Driver:
    def __init__(self, size=(1366, 730)):
        application()
        self.window = Window()
        self.window.resize(*size)
        self.window.show()
        self.session = self.window.session

    def settle(self):
        for _ in range(2):  # a finished job may start another from a timer
            wait_until(lambda: not self.window.busy)

    def go(self, name):
        sidebar = self.window.sidebar
        where = sidebar.visualItemRect(sidebar.item(list(PAGES).index(name))).center()
        QTest.mouseClick(sidebar.viewport(), Qt.MouseButton.LeftButton, pos=where)
        self.settle()
        return self.window.pages.get(name)

    def dialog(self):
        return next((dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()), None)

    def click(self, text, settle=True):
        buttons = (self.dialog() or self.window).findChildren(QAbstractButton)
        (button,) = [button for button in buttons if button.text() == text and button.isVisible()]
        assert button.isEnabled(), text
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def drop(self, *paths):
        self.window.files.open_dropped(paths)
        self.settle()
        return self.dialog()

    def load(self, *paths):
        self.drop(*paths)
        self.click("Import")

    def close(self):
        """Whatever is unsaved."""
        self.session.start_over(None)
        self.window.close()
        self.window.deleteLater()
