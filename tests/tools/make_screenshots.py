"""Retake the manual's pictures by walking through the sample: python -m tests.tools.make_screenshots"""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage

from tests.driver import Driver

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main():
    IMAGES.mkdir(exist_ok=True)
    app = Driver((1366, 740))

    def keep(name):
        for _ in range(2):  # painting may ask for another layout
            app.settle()
            app.window.grab()
        app.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"))

    app.click("Open the sample")
    keep("overview")
    app.go("programme")
    app.click("Compare the options")
    keep("programme")
    page = app.go("compare")
    page.station.choose("Farm Weir")
    page.parameter.choose("Ammonia")
    page.station.activated.emit(0)
    app.click("Compare")
    keep("compare")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["WQDESK_HOME"]:
        main()
