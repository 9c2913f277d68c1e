"""Making Qt's SVG look the same in every program."""

import re
from xml.etree import ElementTree

from PySide6.QtCore import QPointF
from PySide6.QtGui import QTransform

_NAMESPACE = "http://www.w3.org/2000/svg"
_POINT = re.compile(r"([-+.\de]+),([-+.\de]+)")


def with_plain_strokes(svg: bytes) -> bytes:
    """Qt draws a curve in the data's units and asks that its width not be scaled. Many programs scale it all the same,
    so the points are moved to the page's units instead."""
    ElementTree.register_namespace("", _NAMESPACE)
    root = ElementTree.fromstring(re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", svg))  # XML has no such characters
    for group in root.iter(f"{{{_NAMESPACE}}}g"):
        if len(group) and "transform" in group.attrib and all(map(_is_unscaled, group)):
            to_page = QTransform(*map(float, group.attrib.pop("transform").removeprefix("matrix(")[:-1].split(",")))
            for shape in group:
                name = "d" if "d" in shape.attrib else "points"
                shape.set(name, _moved(shape.attrib[name], to_page))
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _is_unscaled(shape: ElementTree.Element) -> bool:
    return shape.get("vector-effect") == "non-scaling-stroke" and bool({"d", "points"} & shape.attrib.keys())


def _moved(points: str, to_page: QTransform) -> str:
    def move(point: re.Match[str]) -> str:
        at = to_page.map(QPointF(float(point[1]), float(point[2])))
        return f"{at.x():.2f},{at.y():.2f}"

    return _POINT.sub(move, points)
