import pytest

from wqdesk.gui import theme
from wqdesk.gui.shell.app import application


@pytest.fixture
def show(qtbot):
    application()
    theme.apply("light")

    def shown(widget, width=640, height=400):
        qtbot.addWidget(widget)
        widget.resize(width, height)
        widget.show()
        for _ in range(2):  # painting may ask for another layout
            widget.grab()
            qtbot.wait(1)
        return widget

    return shown
