"""Retake the manual's pictures by walking through the sample: python -m tests.tools.make_screenshots"""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage

from tests.driver import Driver
from wqdesk.features.plan.results import Stop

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
    app.go("data")
    keep("data")
    page = app.go("compare")
    page.station.choose("Farm Weir")
    page.parameter.choose("Ammonia")
    page.station.activated.emit(0)
    app.click("Compare")
    keep("compare")
    app.go("plan").stops.tick([Stop("Lower Ford"), Stop("North Brook")])
    app.click("Judge this plan")
    keep("plan")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["WQDESK_HOME"]:
        main()
