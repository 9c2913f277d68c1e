"""Telling a report that wqdesk wrote, which a new one may replace, from any other file."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree

CREATOR, IDENTIFIER = "wqdesk", "wqdesk report"
_MOST_BYTES = 2**20


def is_our_report(path: Path) -> bool:
    """One that somebody has saved again may hold their own work, and no longer counts."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("docProps/core.xml") as member:
            properties = ElementTree.fromstring(member.read(_MOST_BYTES))
            with archive.open("xl/workbook.xml") as member:
                sheets = [
                    sheet.get("name")
                    for sheet in ElementTree.fromstring(member.read(_MOST_BYTES)).iterfind(".//{*}sheet")
                ]
    except (OSError, KeyError, RuntimeError, zipfile.BadZipFile, ElementTree.ParseError):
        return False
    if properties.findtext("{*}creator") != CREATOR or properties.find("{*}lastModifiedBy") is not None:
        return False
    # Version 1.0 wrote no identifier.
    return properties.findtext("{*}identifier") == IDENTIFIER or sheets[:2] == ["Summary", "Contents"]
