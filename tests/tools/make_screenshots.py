"""Retake the manual's pictures by walking through the sample: python -m tests.tools.make_screenshots"""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage
from wqdesk.analysis.plan import Stop

from tests.driver import Driver

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main():
    IMAGES.mkdir(exist_ok=True)
    app = Driver((1280, 720))

    def keep(name):
        app.settle()
        app.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"))

    app.click("Open the sample")
    keep("data")
    page = app.go("Compare")
    page.station.choose("Farm Weir")
    page.parameter.choose("Ammonia")
    page.station.activated.emit(0)
    app.click("Compare")
    keep("compare")
    app.go("Plan").stops.tick([Stop("Lower Ford"), Stop("North Brook")])
    app.click("Judge this plan")
    keep("plan")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["WQDESK_HOME"]:
        main()
