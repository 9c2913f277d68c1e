"""Replaces PyInstaller's hook. Plugins dropped this early do not bring their libraries, such as GTK and QML."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_USED = re.compile(
    r"(lib)?(q(windows|xcb|wayland|offscreen|svg|svgicon|jpeg|xdgdesktopportal)"
    r"|(compose|ibus)platforminputcontextplugin|xdg-shell|bradient)"
)

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [entry for entry in binaries if _USED.fullmatch(Path(entry[0]).stem)]
