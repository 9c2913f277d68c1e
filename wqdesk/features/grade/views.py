"""Grades by a standard."""

import numpy as np

from wqdesk.data import matching
from wqdesk.features.grade import ccme
from wqdesk.features.grade.results import NOT_MEASURED, UNCLEAR, Grading
from wqdesk.language import listed, tr, tr_plural
from wqdesk.presentation.charts import HeatMap, KeyEntry
from wqdesk.presentation.colours import shades
from wqdesk.presentation.columns import Column, column, names_where, texts_where
from wqdesk.presentation.time_bins import time_bins
from wqdesk.presentation.views import Section, View


def item_names(grading: Grading) -> list[str]:
    """In the analyst's own words, where an item is matched."""
    return [match.parameter.name if match.parameter else match.item.name for match in grading.matches]


def standard_names(grading: Grading) -> list[str]:
    return [match.item.name for match in grading.matches]


def _grade_column(grading: Grading, key: str, title: str, grades: np.ndarray, otherwise: str = "") -> Column:
    names, target = grading.settings.standard.grade_titles, grading.settings.target_index
    clean = shades(np.linspace(0, 1, target + 1), "#8FC4EA", "#D3EAF8")
    polluted = shades(np.linspace(0, 1, len(names) - target - 1), "#FBD9A0", "#E8866A")
    grades = np.maximum(grades, NOT_MEASURED)
    return column(
        key,
        title,
        np.array([*names, otherwise], object)[grades],
        fills=np.array([*clean, *polluted, ""], object)[grades],
    )


def _measured_apart(grading: Grading) -> list[int]:
    return [index for index in grading.apart if grading.matches[index].parameter]


def grades_view(grading: Grading) -> View:
    names, classes, total = item_names(grading), grading.classes, grading.graded_classes.shape[1]
    rests_on = np.array(
        [tr("{count} of {total} items", count=count, total=total) for count in range(total + 1)], object
    )
    columns = [
        column("station", tr("Station"), grading.samples["station"].array),
        column("date", tr("Date"), grading.samples["time"], "date"),
        _grade_column(grading, "grade", tr("Grade"), grading.grades, tr("cannot be judged")),
    ]
    if grading.settings.standard.key == "rpi":
        columns.append(column("index", tr("Index"), grading.points, "exact"))
    columns += [
        column(
            "polluted",
            tr("Polluted"),
            np.where(grading.grades < 0, "", texts_where(grading.polluted, tr("yes"), tr("no"))),
        ),
        column(
            "rests_on",
            tr("Rests on"),
            rests_on[(grading.graded_classes >= 0).sum(axis=1)],
            tip=tr("An item that is missing or unclear is never counted as passed."),
        ),
        column(
            "decided_by",
            tr("Decided by"),
            names_where(grading.deciding, names),
            tip=tr("The items in the sample's worst class."),
        ),
    ]
    for index in _measured_apart(grading):
        columns.append(
            _grade_column(grading, f"apart:{index}", tr("{item}, separately", item=names[index]), classes[:, index])
        )
    if grading.withheld.any():
        tip = tr("A near match of these items has no answer yet, so the sample is not called clean.")
        columns.append(
            column("awaits", tr("Awaits a match for"), names_where(grading.withheld, standard_names(grading)), tip=tip)
        )
    unclear_tip = tr("The detection limit is unknown, or above the standard.")
    columns += [
        column("unclear", tr("Unclear"), names_where(classes == UNCLEAR, names), tip=unclear_tip),
        column("not_measured", tr("Not measured"), names_where(classes == NOT_MEASURED, names)),
    ]
    note = tr("A grade covers only the items that could be judged.")
    return View("grades", tr("Grades"), columns, note, printed_columns=len(columns) - 1)


def grade_map(grading: Grading, most: int) -> View:
    bins, periods = time_bins(grading.samples["time"].to_numpy(), most)
    stations = grading.samples["station"].cat.remove_unused_categories()
    worst = np.full((len(stations.cat.categories), len(periods)), NOT_MEASURED)
    np.maximum.at(worst, (stations.cat.codes.to_numpy(), bins), grading.grades)
    columns = [column("station", tr("Station"), list(stations.cat.categories))]
    columns += [_grade_column(grading, period, period, worst[:, index]) for index, period in enumerate(periods)]
    note = tr("The worst grade of each station in each period. Blue meets the target; orange and red are polluted.")
    legend = _grade_column(grading, "", "", np.arange(len(grading.settings.standard.grades)))
    key = tuple(map(KeyEntry, legend.values, legend.fills))  # type: ignore[arg-type]
    return View("grade_map", tr("Grade map"), columns, note, heat_map=HeatMap(tr("Grade map"), key), names_aside=True)


def matches_view(grading: Grading) -> View:
    matches, target = grading.matches, grading.settings.item_target
    columns = [
        column("item", tr("Item"), [match.item.name for match in matches]),
        column("parameter", tr("Parameter"), [listed(one.title for one in match.used) for match in matches]),
        column("note", tr("Note"), [str(match.note) for match in matches]),
        column("near", tr("Near matches"), [listed(one.parameter.title for one in match.near) for match in matches]),
        column("by", tr("Matched by"), [tr("the analyst") if match.chosen else "" for match in matches]),
        column("minimum", tr("Minimum"), [match.item.minima[target] for match in matches], "exact"),
        column("maximum", tr("Maximum"), [match.item.maxima[target] for match in matches], "exact"),
        column("unit", tr("Unit"), [match.item.unit for match in matches]),
        column("judged", tr("Samples judged"), (grading.classes >= 0).sum(axis=0), "count"),
        column("failed", tr("Samples failed"), (grading.classes > target).sum(axis=0), "count"),
    ]
    note = tr("Which parameter stands for each item of the standard, with the limit of the target class.")
    return View("matching", tr("Matching"), columns, note)


def ccme_view(grading: Grading) -> View:
    found, years = grading.ccme, grading.settings.years
    bands = [ccme.band_of(one.index) for one in found]
    tips = (
        tr("The share of parameters that ever fail."),
        tr("The share of tests that fail."),
        tr("By how much they fail."),
    )
    columns = [
        column("station", tr("Station"), [one.station for one in found]),
        column("index", tr("Index"), [one.index for one in found], "number", tip=tr("100 is best."), places=1),
        column(
            "band",
            tr("Band"),
            [tr(ccme.BANDS[band][1] if band else ccme.TOO_FEW) for band in bands],
            fills=texts_where([band in {"marginal", "poor"} for band in bands], "#FBD9A0"),
        ),
        *(
            column(f"f{at + 1}", f"F{at + 1}", [one.factors[at] for one in found], "number", tip=tip, places=1)
            for at, tip in enumerate(tips)
        ),
        column("parameters", tr("Parameters"), [one.parameters for one in found], "count"),
        column("tests", tr("Tests"), [one.tests for one in found], "count"),
        column("failed", tr("Failed"), [one.failed for one in found], "count"),
    ]
    note = tr("The CCME water quality index over the whole record, with the target class's limits as objectives.")
    if years:
        note = tr(
            "The CCME water quality index from {first} to {last}, with the target class's limits as objectives.",
            first=years[0],
            last=years[1],
        )
    return View("ccme", tr("CCME index"), columns, note)


def _counts_view(grading: Grading) -> View:
    counts = np.bincount(grading.grades[grading.grades >= 0], minlength=len(grading.settings.standard.grades))
    columns = [
        _grade_column(grading, "grade", tr("Grade"), np.arange(len(counts))),
        column("samples", tr("Samples"), counts, "count"),
        column("share", tr("Share"), counts / max(counts.sum(), 1), "percent"),
    ]
    note = tr("How many samples have each grade.")
    return View("grade_counts", tr("Grade counts"), columns, note, summary_columns=("grade", "samples", "share"))


def _answer(grading: Grading) -> list[str]:
    standard, target, names = grading.settings.standard, grading.settings.target_index, item_names(grading)
    lines = [
        tr_plural(
            "By {standard}, {polluted:,} of {count:,} graded sample are polluted (worse than “{target}”).",
            "By {standard}, {polluted:,} of {count:,} graded samples are polluted (worse than “{target}”).",
            (grading.grades >= 0).sum(),
            standard=standard.shown_title,
            polluted=grading.polluted.sum(),
            target=standard.grade_titles[target],
        )
    ]
    if grading.withheld.any():
        awaiting = [match for match, held in zip(grading.matches, grading.withheld.T, strict=True) if held.any()]
        lines.append(
            tr_plural(
                "{count:,} more sample is not called clean until you say whether to use {offers}.",
                "{count:,} more samples are not called clean until you say whether to use {offers}.",
                grading.withheld.any(axis=1).sum(),
                offers=listed(
                    tr("{parameter} for {item}", parameter=offer.parameter.name, item=match.item.name)
                    for match in awaiting
                    for offer in match.near
                ),
            )
        )
    causes = grading.deciding[grading.polluted].sum(axis=0)
    if common := [f"{names[at]} ({causes[at]:,})" for at in np.argsort(-causes, kind="stable")[:3] if causes[at]]:
        lines.append(tr("Most often decided by {items}.", items=listed(common)))
    for index in _measured_apart(grading):
        lines.append(
            tr(
                "Reported separately, as China's assessment method asks: {item} is worse than “{target}” in {failed:,} "
                "of {judged:,}.",
                item=names[index],
                target=standard.grade_titles[target],
                failed=(grading.classes[:, index] > target).sum(),
                judged=(grading.classes[:, index] >= 0).sum(),
            )
        )
    return lines


def _caveats(grading: Grading) -> list[str]:
    caveats, judged, total = [], grading.grades >= 0, grading.graded_classes.shape[1]
    if unjudged := (~judged & ~grading.withheld.any(axis=1)).sum():
        caveats.append(tr_plural("{count:,} sample cannot be judged.", "{count:,} samples cannot be judged.", unjudged))
    rests_on = (grading.graded_classes[judged] >= 0).sum(axis=1)
    if len(rests_on) and rests_on.min() < total:
        caveats.append(
            tr(
                "The grades rest on {span} of the standard's {total} items; the rest might make a sample worse.",
                span="–".join(map(str, dict.fromkeys([rests_on.min(), rests_on.max()]))),
                total=total,
            )
        )
    for match in grading.matches:
        if not match.parameter and match.note != matching.NOT_MEASURED:
            caveats.append(tr("{item} is not graded: {note}.", item=match.item.name, note=match.note))
        elif match.near and match.parameter:
            caveats += [tr("Not used for {item}: {note}.", item=match.item.name, note=one.why) for one in match.near]
    assumed = [one.name for match in grading.matches for one in match.used if matching.unit_assumed(one, match.item)]
    if assumed:
        caveats.append(tr("The data give no unit for {names}; the standard's own is assumed.", names=listed(assumed)))
    return caveats


def grading_section(grading: Grading, map_columns: int = 32) -> Section:
    standard = grading.settings.standard
    method = tr(
        "The worst item decides a grade, and limits are inclusive. Under GB 3838-2002, faecal coliforms and a lake's "
        "total nitrogen are reported separately. A censored result is judged only if every value that it could be lies "
        "on one side of the target. The River Pollution Index is the mean points of its four items. The CCME index is "
        "100 − √(F1² + F2² + F3²) / 1.732. GB 3838-2002's limits and assessment method come from agreeing "
        "transcriptions, not the official texts."
    )
    return Section(
        tr("Grade"),
        tr("Which samples are polluted, by the standard?"),
        _answer(grading),
        [
            _counts_view(grading),
            grades_view(grading),
            grade_map(grading, map_columns),
            matches_view(grading),
            ccme_view(grading),
        ],
        _caveats(grading),
        [
            (tr("Standard"), standard.shown_title),
            (tr("Polluted means worse than"), standard.grade_titles[grading.settings.target_index]),
        ],
        [(tr("Grading"), method)],
        suspects=grading.suspects,
    )


def run_title(grading: Grading) -> str:
    return grading.settings.standard.shown_title
