"""The built-in sample, with the limits, costs and flow gauges that it opens with."""

from msgspec import convert

from wqdesk.data.project_data import ProjectData
from wqdesk.data.setup import Rows, Setup
from wqdesk.importing.pipeline import import_files, sample_path
from wqdesk.runtime.bundled import word_lists
from wqdesk.runtime.progress import Progress, no_progress


def sample_setup() -> Setup:
    typed = word_lists("simulated-river")
    stations, parameters = (convert(typed[table], Rows) for table in ("stations", "parameters"))
    return Setup(standard=typed["standard"], stations=stations, parameters=parameters)


def sample_data(progress: Progress = no_progress) -> ProjectData:
    imported = import_files([sample_path()], progress=progress)
    return ProjectData(imported.files, network=imported.network, setup=sample_setup())
