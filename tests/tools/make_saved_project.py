"""Write a project that holds one of everything, on simulated data, to keep as a test of its format version.

python -m tests.tools.make_saved_project
"""

import tempfile
from dataclasses import replace
from pathlib import Path

from tests.rivers import data_of, river, stem
from wqdesk.analysis.adopt import adopt
from wqdesk.analysis.classify import classify
from wqdesk.analysis.compare import compare
from wqdesk.analysis.comparison import CompareSettings
from wqdesk.analysis.edits import exclusions, station_rename
from wqdesk.analysis.estimate import estimate
from wqdesk.analysis.grade import GradeSettings, grade
from wqdesk.analysis.labels import ClassifySettings
from wqdesk.analysis.plan import PlanSettings, Stop, plan
from wqdesk.analysis.screen import screen
from wqdesk.analysis.suggest import SuggestSettings, suggest
from wqdesk.importing.limits import read_standard
from wqdesk.models.settings import ModelSettings
from wqdesk.project.file import FORMAT_VERSION, save_project
from wqdesk.project.state import Project

BRIEF = ModelSettings(trials=2, generations=3)
ADOPTED_MODELS = ("blend", "elm-cdae", "kriging-anomaly", "linear", "idw", "seasonal-mean")


def one_of_everything(folder):
    table = river(stations=5, periods=60, parameters=6).assign(phosphorus=lambda table: table["phosphorus"] / 20)
    data = data_of(table[(table["station"] != "S3") | (table["date"] < "2004-07")], folder, stem(5))
    data = replace(data, edits=(*exclusions(data.measurements, [5]), station_rename(data.measurements, "S1", "北門")))
    linear = PlanSettings(limits={"temperature": "20"}, compare=CompareSettings(models=("linear",), tuning=BRIEF))
    judged = plan(data, replace(linear, stops=(Stop("S3"),)))
    verdicts = tuple(
        replace(verdict, model=model) for verdict, model in zip(judged.verdicts, ADOPTED_MODELS, strict=True)
    )
    adoption = adopt(data, type(judged)(judged.settings, verdicts, judged.evidence))
    grading = GradeSettings(read_standard("gb3838"), matches={"Dissolved oxygen": ""})
    trained = [
        classify(data.visits, ClassifySettings(grading=grading, models=(m,), tuning=BRIEF))
        for m in ("trees", "ga-bpnn")
    ]
    project = Project(data, adoption=adoption)
    for result in (
        compare(data, CompareSettings(("S2",), ("temperature",), tuning=BRIEF)),
        suggest(data, SuggestSettings(1, plan=linear)),
        judged,
        estimate(data, adoption),
        grade(data.visits, grading),
        *trained,
        *(screen(one.trained, data.visits, "river.csv") for one in trained),
    ):
        project = project.with_result(result)
    return project


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        save_project(
            one_of_everything(Path(scratch)),
            Path(__file__).parents[1] / f"saved/simulated-version-{FORMAT_VERSION}.wqdesk",
        )
