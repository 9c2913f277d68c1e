"""An assessment as an answer, a grid of classes, a map, and the table of status."""

from functools import partial

from wqdesk.analyses.assessment import tables, words
from wqdesk.analyses.assessment.class_map import class_map
from wqdesk.analyses.assessment.results import BETTER, FAILED, SURE, WORSE, Assessment
from wqdesk.analyses.assessment.rows import deciding, item_of
from wqdesk.data import matching
from wqdesk.data.grading.grades import NOT_MEASURED
from wqdesk.features.assess.chart import samples_view
from wqdesk.language import listed, tr
from wqdesk.presentation.grade_cells import match_caveats, standards_title
from wqdesk.presentation.views import Chapter, Document, Figure, Section, View

_NARROW_GRID = 7
"""Columns."""


def status_section(found: Assessment) -> Section:
    causes = list(words.parameter_sentences(found).values())
    lacking = words.lacking_sentences(found)
    answer = [words.stations_sentence(found), *words.awaited_sentences(found), *causes[: words.MOST_NAMED]]
    answer += [*words.change_sentences(found).values(), *words.doubt_sentences(found)]
    if not causes:
        answer, lacking = answer + lacking[: words.MOST_NAMED], lacking[words.MOST_NAMED :]
    views = [tables.limits_view(found)]
    if len(tables.sampled(found.by_parameter)):
        views = [tables.grid_view(found), class_map(found), tables.status_view(found), samples_view(found), *views]
        views.insert(3, tables.stations_view(found))
        if len(found.by_rule) > len(found.by_parameter):
            views.insert(3, tables.rules_view(found))
    views = [view for view in views if len(view) or view.key == "limits"]
    return Section(
        tr("Status"),
        tr("What class is each station in, by its standard's own rules?"),
        answer,
        views,
        [*lacking, *_caveats(found)],
        [(tr("Standard"), standards_title(found.rules)), (tr("Period"), words.period_words(found))],
        words.methods(found),
        _figures(found),
        lead=_lead(found, views),
        risk="".join(causes[:1]),
        in_brief=("river", "grid", "stations", "limits"),
        document=partial(_document, found, views),
    )


def _document(found: Assessment, views: list[View]) -> Document:
    shown = [view for key in ("river", "grid", "stations") for view in views if view.key == key]
    chapters = [Chapter(tr("Status"), [], [*shown, tables.boundaries_view(found)])]
    return Document(tr("Water-quality status for {year}", year=words.period_words(found)), [], chapters)


def _lead(found: Assessment, views: list[View]) -> tuple[str, ...]:
    """The grid, with the chosen series' chart beside it, or else the map, or else the worst series if there is room."""
    if views[0].key != "grid":
        return ("limits",)
    if found.settings.station or found.settings.parameter:
        return "grid", "samples"
    if any(view.key == "river" for view in views):
        return "grid", "river"
    return ("grid", "samples") if len(views[0].columns) <= _NARROW_GRID else ("grid",)


def _figures(found: Assessment) -> list[Figure]:
    stations, parameters = found.by_station[found.by_station["grade"] >= 0], tables.sampled(found.by_parameter)
    figures = []

    def of_all(count: int, total: int) -> str:
        return tr("{count:,} of {total:,}", count=count, total=total)

    if len(stations) and found.has_target and not found.awaited:
        failed = int((stations["verdict"] == FAILED).sum())
        note = tr("in {period}", period=words.period_words(found))
        figures.append(
            Figure("failed", tr("Stations that miss the target"), of_all(failed, len(stations)), note, failed > 0)
        )
    if (known := int(parameters["confidence"].notna().sum())) > 0:
        note = tr("under {share:.0%} sure", share=SURE)
        figures.append(
            Figure("doubt", tr("Classes in doubt"), of_all((parameters["confidence"] < SURE).sum(), known), note)
        )
    if (parameters["before"] >= 0).any():
        worse, better = (int((parameters["change"] == change).sum()) for change in (WORSE, BETTER))
        value = tr("{better:.0f} better, {worse:.0f} worse", better=better, worse=worse)
        figures.append(Figure("changed", tr("Changed beyond chance"), value, tr("since the period before"), worse > 0))
    if lacking := int((parameters["grade"] < NOT_MEASURED).sum()):
        figures.append(Figure("lacking", tr("Not enough data"), of_all(lacking, len(parameters)), tr("series")))
    return figures


def _caveats(found: Assessment) -> list[str]:
    lines, table = [], found.by_parameter
    if not found.has_target:
        lines.append(tr("No target class is chosen, so no station is said to meet or miss one."))
    if len(partial := table[(table["grade"] >= 0) & (table["unseen"] > 0)]):
        sentence = tr(
            "Part of the year was not sampled for {parameters} at {stations}, so those classes have no confidence.",
            parameters=listed(dict.fromkeys(partial["parameter"]), words.MOST_NAMED),
            stations=words.stations_words(partial["station"]),
        )
        lines.append(sentence)
    if len(apart := table.drop(deciding(found).index)):
        lines.append(tr("Not counted in a station's class: {items}.", items=listed(dict.fromkeys(apart["parameter"]))))
    if found.unclassed:
        sentence = tr(
            "Your own limits for {parameters} are no part of the standard, so they give breaches but no class.",
            parameters=listed(found.unclassed),
        )
        lines.append(sentence)
    matches = [match for rule in found.rules for match in rule.matches]
    in_window = {item_of(found, row).title for row in tables.sampled(found.by_rule).itertuples()}
    if absent := dict.fromkeys(
        match.item.title
        for match in matches
        if match.note == matching.NOT_MEASURED or (match.used and match.item.title not in in_window)
    ):
        lines.append(tr("Not measured: {items}.", items=listed(absent, 30)))
    return lines + match_caveats(found.rules)
