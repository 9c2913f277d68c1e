"""Grades by a standard."""

import numpy as np

from wqdesk.analysis.grade import NOT_MEASURED, UNCLEAR, Grading
from wqdesk.data.names import counted
from wqdesk.language import listed
from wqdesk.presentation.colours import shades
from wqdesk.presentation.columns import names_where, texts_where
from wqdesk.presentation.views import Section, View
from wqdesk.views.data import time_bins
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column


def item_names(grading: Grading) -> list[str]:
    """In the analyst's own words, where an item is matched."""
    return [match.parameter.name if match.parameter else match.item.name for match in grading.matches]


def _words_and_fills(grading: Grading, grades: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    names, target = grading.settings.standard.grades, grading.settings.target_index
    clean = shades(np.linspace(0, 1, target + 1), "#8FC4EA", "#D3EAF8")
    polluted = shades(np.linspace(0, 1, len(names) - target - 1), "#FBD9A0", "#E8866A")
    return np.array([*names, ""], object)[grades], np.array([*clean, *polluted, ""], object)[grades]


def grades_view(grading: Grading) -> View:
    words, fills = _words_and_fills(grading, grading.grades)
    names, classes = item_names(grading), grading.classes
    rests = np.array([f"{count} of {len(names)} items" for count in range(len(names) + 1)], object)
    return titled_view(
        "Grades",
        [
            column("Station", grading.samples["station"].array),
            column("Date", grading.samples["time"], "date"),
            column("Grade", np.where(grading.grades < 0, "cannot be judged", words), fills=fills),
            *([column("Index", grading.points, "exact")] if grading.settings.standard.key == "rpi" else []),
            column("Polluted", np.where(grading.grades < 0, "", texts_where(grading.polluted, "yes", "no"))),
            column(
                "Rests on",
                rests[(classes >= 0).sum(axis=1)],
                tip="An item that is missing or unclear is never counted as passed.",
            ),
            column("Decided by", names_where(grading.deciding, names), tip="The items in the sample's worst class."),
            column(
                "Unclear",
                names_where(classes == UNCLEAR, names),
                tip="The detection limit is unknown, or above the standard.",
            ),
            column("Not measured", names_where(classes == NOT_MEASURED, names)),
        ],
        "A grade covers only the items that could be judged.",
    )


def grade_map(grading: Grading, most: int = 400) -> View:
    bins, names = time_bins(grading.samples["time"].to_numpy(), most)
    stations = grading.samples["station"].cat.remove_unused_categories()
    worst = np.full((len(stations.cat.categories), len(names)), NOT_MEASURED)
    np.maximum.at(worst, (stations.cat.codes.to_numpy(), bins), grading.grades)
    words, fills = _words_and_fills(grading, worst)
    columns = [column(name, words[:, index], fills=fills[:, index]) for index, name in enumerate(names)]
    note = "The worst grade of each station in each period. Blue meets the target; orange and red are polluted."
    return titled_view(
        "Grade map", [column("Station", list(stations.cat.categories)), *columns], note, compact=True, names_aside=True
    )


def matches_view(grading: Grading) -> View:
    matches, target = grading.matches, 0 if grading.settings.standard.key == "rpi" else grading.settings.target_index
    return titled_view(
        "Matching",
        [
            column("Item", [match.item.name for match in matches]),
            column("Parameter", [match.parameter.title if match.parameter else "" for match in matches]),
            column("Note", [match.note for match in matches]),
            column("Minimum", [match.item.minima[target] for match in matches], "exact"),
            column("Maximum", [match.item.maxima[target] for match in matches], "exact"),
            column("Unit", [match.item.unit for match in matches]),
            column("Judged", (grading.classes >= 0).sum(axis=0), "count", "samples"),
            column("Failed", (grading.classes > target).sum(axis=0), "count", "samples"),
        ],
        "Which parameter stands for each item of the standard, with the limit of the target class.",
    )


def ccme_view(grading: Grading) -> View:
    found = grading.ccme
    tips = ("The share of parameters that ever fail.", "The share of tests that fail.", "By how much they fail.")
    years = grading.settings.years
    period = "the whole record" if years is None else " to ".join(map(str, dict.fromkeys(years)))
    return titled_view(
        "CCME index",
        [
            column("Station", [one.station for one in found]),
            column("Index", [one.index for one in found], "number", tip="100 is best.", places=1),
            column(
                "Band", [one.band for one in found], fills=texts_where([one.index < 65 for one in found], "#FBD9A0")
            ),
            *(
                column(f"F{i + 1}", [one.factors[i] for one in found], "number", tip=tip, places=1)
                for i, tip in enumerate(tips)
            ),
            column("Parameters", [one.parameters for one in found], "count"),
            column("Tests", [one.tests for one in found], "count"),
            column("Failed", [one.failed for one in found], "count"),
        ],
        f"The CCME water quality index over {period}, with the target class's limits as objectives.",
    )


def grading_section(grading: Grading, map_columns: int = 32) -> Section:
    standard, judged = grading.settings.standard, grading.grades >= 0
    target = standard.grades[grading.settings.target_index]
    counts = np.bincount(grading.grades[judged], minlength=len(standard.grades))
    summary = titled_view(
        "Grade counts",
        [
            column("Grade", standard.grades, fills=_words_and_fills(grading, np.arange(len(counts)))[1]),
            column("Samples", counts, "count"),
            column("Share", counts / max(counts.sum(), 1), "percent"),
        ],
        "How many samples have each grade.",
    )
    answer = [
        f"By {standard.title}, {grading.polluted.sum():,} of {counted(int(judged.sum()), 'graded sample')} "
        f"are polluted (worse than “{target}”)."
    ]
    causes, names = grading.deciding[grading.polluted].sum(axis=0), item_names(grading)
    if common := [f"{names[i]} ({causes[i]:,})" for i in np.argsort(-causes, kind="stable")[:3] if causes[i]]:
        answer.append(f"Most often decided by {listed(common)}.")
    rests = (grading.classes[judged] >= 0).sum(axis=1)
    caveats = [f"{counted(int((~judged).sum()), 'sample')} cannot be judged."] * (not judged.all())
    if len(rests) and rests.min() < len(names):
        span = " to ".join(map(str, dict.fromkeys([rests.min(), rests.max()])))
        caveats.append(
            f"The grades rest on {span} of the standard's {len(names)} items; the rest might make a sample worse."
        )
    caveats += [
        f"{m.item.name} is not graded: {m.note}."
        for m in grading.matches
        if not m.parameter and m.note != "not measured"
    ]
    if assumed := [m.parameter.name for m in grading.matches if m.parameter and "no unit" in m.note]:
        caveats.append(f"The data give no unit for {listed(assumed)}; the standard's own is assumed.")
    views = [summary, grades_view(grading), grade_map(grading, map_columns), matches_view(grading), ccme_view(grading)]
    settings = [("Standard", standard.title), ("Polluted means worse than", target)]
    return Section("Grade", "Which samples are polluted, by the standard?", answer, views, caveats, settings)
