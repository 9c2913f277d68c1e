"""What it takes to repeat a report: its sources, settings and methods."""

import platform
from collections.abc import Sequence

import numpy as np

from wqdesk import __version__
from wqdesk.data.project_data import ProjectData
from wqdesk.models.classifier.registry import CLASSIFIERS
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.views import Section, View
from wqdesk.runtime.bundled import word_lists
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column


def record_view(sections: Sequence[Section], data: ProjectData) -> View:
    rows = [("Program", "Version", f"wqdesk {__version__}, numpy {np.__version__}, Python {platform.python_version()}")]
    for file in data.files:
        rows += [("Source", "File", file.name + " (simulated)" * file.simulated), ("Source", "SHA-256", file.sha256)]
        rows += [("Source", "Import answers", file.answers)] * bool(file.answers)
    for section in sections:
        rows += [(section.title, name, value) for name, value in section.settings]
        rows += [(section.title, "Caveat", caveat) for caveat in section.caveats]
    if data.files:
        rows += [("Data", "Import note", note) for note in dict.fromkeys(data.dataset.receipt.notes)]
    columns = [
        column(name, values) for name, values in zip(("Part", "Item", "Value"), zip(*rows, strict=True), strict=True)
    ]
    return titled_view("Record", columns, "The same files, edits, settings and seed give the same numbers.")


def methods_view(sections: Sequence[Section]) -> View:
    titles = {section.title for section in sections}
    rows = [
        (entry["topic"], " ".join(entry["text"].split()))
        for entry in word_lists("methods")["method"]
        if titles.intersection(entry["sections"])
    ]
    for models, used in ((MODELS, {"Compare", "Plan"}), (CLASSIFIERS, {"Classify"})):
        rows += [(model.title, model.about) for model in models.values() if titles & used]
    columns = [column("Topic", [topic for topic, _ in rows]), column("Method", [text for _, text in rows])]
    return titled_view("Methods", columns, "A short account. The manual that ships with wqdesk has the equations.")
