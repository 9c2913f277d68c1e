"""Coordinates written in degrees, minutes and seconds, such as N42-29'49.1" or 121°16′11.5″W."""

import math
import re

_NUMBER = r"(\d{1,3}(?:[.,]\d+)?)"
_MARK = r"[\s°º'′’\"″”:\-]"
_ANGLE = re.compile(rf"([NSEW]?)\s*{_NUMBER}(?:{_MARK}+{_NUMBER})?(?:{_MARK}+{_NUMBER})?{_MARK}*([NSEW]?)")


def degrees_of(text: str, hemispheres: str) -> float:
    """Negative to the south and west. NaN unless the text has one letter of `hemispheres`, which is NS or EW."""
    match = _ANGLE.fullmatch(text.strip().upper())
    if not match or match[1] + match[5] not in set(hemispheres):
        return math.nan
    degrees, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups()[1:4])
    if minutes >= 60 or seconds >= 60:
        return math.nan
    angle = degrees + minutes / 60 + seconds / 3600
    return -angle if match[1] + match[5] in "SW" else angle


def is_in_minutes(text: str, hemispheres: str) -> bool:
    """Whether the cell alone shows that it is a coordinate. “S1” or “N-12” could be a station's code."""
    return bool(re.search("[°º'′’]", text)) and not math.isnan(degrees_of(text, hemispheres))
