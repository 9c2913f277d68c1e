"""A report as a brief: a summary, the chapters or the evidence, what it all depends on, and the method."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from wqdesk.language import paragraph, tr, with_semicolons
from wqdesk.presentation.chart_parts import pictures_of
from wqdesk.presentation.charts import Chart, HeatMap
from wqdesk.presentation.imported import simulated_notice
from wqdesk.presentation.views import Chapter, FinePrint, Section, View
from wqdesk.report.blocks import Block, Caption, Picture, Table, Text
from wqdesk.report.contents import Report
from wqdesk.report.essentials import answer_of, facts, is_map, main_views, shows_table, suspect_sentences
from wqdesk.report.fitting import cards_table, fitted_chart, fitted_heat_map, fitted_table, pairs_table
from wqdesk.version import __version__

_CHARTS_OF_A_VIEW = 2
_CARDS_ACROSS = 5
_ROWS_OF_BACKGROUND = 24
"""A longer table or picture that is only background is left to the workbook."""
_NUMBER = "\0"


def outline(report: Report) -> list[Block]:
    return list(_Outline(report).blocks())


class _Outline:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.facts = facts(report)
        self.numbers: Counter[str] = Counter()
        self.several = len(report.findings) > 1
        self.shown: set[str] = set()
        """The keys of the views so far."""
        self.has_map = False
        self.tables: list[Table] = []

    def blocks(self) -> Iterator[Block]:
        report = self.report
        yield Text("title", report.title)
        yield pairs_table(self.facts, 0.14)
        if report.data.simulated:
            yield Text("notice", simulated_notice())
        yield Text("heading", tr("Summary"))
        for section in report.findings:
            yield from self._finding(section)
        summed_up = [sentence for document in report.documents.values() for sentence in document.summary]
        yield from (Text("notice", note) for note in report.notes if note not in summed_up)
        for document in report.documents.values():
            for chapter in document.chapters:
                yield from self._chapter(chapter)
        yield from self._evidence()
        yield Text("heading", tr("Data, edits and cautions"))
        for section in report.findings:
            yield from self._conditions(section)
        for section in report.background:
            yield from self._background(section)
        yield from self._method()

    def _finding(self, section: Section) -> Iterator[Block]:
        headline, sentences = answer_of(section)
        if self.several or (section.question != self.report.title and not section.document):
            yield Text("subheading", section.question)
        yield Text("headline", headline)
        across = _CARDS_ACROSS if len(section.figures) <= _CARDS_ACROSS else _CARDS_ACROSS - 2
        for start in range(0, len(section.figures), across):
            yield cards_table(section.figures[start : start + across])
        if section.risk:
            yield Text("risk", section.risk, tr("Worst risk:"))
        if document := self.report.documents.get(section):
            elsewhere = {*document.omitted, *(one for chapter in document.chapters for one in chapter.sentences)}
            sentences = [one for one in sentences if one not in elsewhere] + list(document.summary)
        yield from (Text("bullet", sentence) for sentence in sentences)

    def _chapter(self, chapter: Chapter) -> Iterator[Block]:
        views = [view for view in chapter.views if len(view)]
        if chapter.sentences or views:
            yield Text("heading", chapter.title)
        yield from (Text("body", sentence) for sentence in chapter.sentences)
        for view in views:
            yield from self._exhibits(view)

    def _evidence(self) -> Iterator[Block]:
        """The pictures and tables, with one map: a finding's own first, since the result colours it, or else last."""
        report = self.report
        shown = {section: main_views(section) for section in report.findings if not section.document}
        if any(shown.values()):
            yield Text("heading", tr("Evidence"))
        for section, views in shown.items():
            if views and self.several:
                yield Text("subheading", section.title)
            for view in sorted(views, key=lambda view: not is_map(view)):
                if not (is_map(view) and self.has_map):
                    yield from self._exhibits(view)
        for section in report.background:
            for view in main_views(section):
                if is_map(view) and not self.has_map:
                    yield from self._exhibits(replace(view, note=view.note or _in_words(section)))

    def _conditions(self, section: Section) -> Iterator[Block]:
        document = self.report.documents.get(section)
        caveats = [*(document.data if document else ()), *section.caveats, *suspect_sentences(section)]
        caveats = [caveat for caveat in caveats if caveat not in self.report.notes]
        settings = [pair for pair in _without_fine_print(section.settings) if pair not in self.facts]
        if self.several and (caveats or settings):
            yield Text("subheading", section.title)
        yield from (Text("bullet", caveat) for caveat in caveats)
        if settings:
            yield _in_line(tr("Settings"), settings)

    def _background(self, section: Section) -> Iterator[Block]:
        """A background section's words, and only the short tables that it names."""
        if self._is_told(section):
            return
        yield Text("body", _in_words(section), tr("{topic}.", topic=section.title))
        for view in main_views(section):
            if section.in_brief and view.summary_columns and len(view) <= _ROWS_OF_BACKGROUND:
                yield from self._exhibits(view)

    def _is_told(self, background: Section) -> bool:
        """Whether it is only the map, or what a finding has shown."""
        views = main_views(background)
        return bool(views) and all(is_map(view) or view.key in self.shown for view in views)

    def _method(self) -> Iterator[Block]:
        yield Text("heading", tr("Method"))
        made = tr(
            "Made with wqdesk {version}. Its workbook holds every table and setting behind this brief, and each source "
            "file's fingerprint.",
            version=__version__,
        )
        yield Text("body", made)
        used = [
            *self.report.findings,
            *(one for one in self.report.background if not (self._is_told(one) or one.document)),
        ]
        methods = [method for section in used for method in _without_fine_print(section.methods)]
        for topic, text in dict.fromkeys(methods):
            yield Text("body", text, tr("{topic}.", topic=topic))

    def _exhibits(self, view: View) -> Iterator[Block]:
        """A view's pictures and table, with its note under the last of them."""
        self.shown.add(view.key)
        self.has_map |= is_map(view)
        shown = [] if _is_one_colour(view) else pictures_of(view)[:_CHARTS_OF_A_VIEW]
        for picture in shown:
            is_last = picture is shown[-1] and not shows_table(view)
            yield from self._picture(picture, view, view.note if is_last else "")
        if shows_table(view) and len(view) == 1:
            cells = [(one.header, one.text(0)) for one in view.summary() or view.columns[: view.printed_columns]]
            yield _in_line(view.title, [cell for cell in cells if cell[1]])
            yield from _notes([view.note])
        elif shows_table(view):
            table, left_out = fitted_table(view)
            if table in self.tables:  # two findings may list the same breaches
                return
            self.tables.append(table)
            notes = _notes([view.note, left_out])
            yield self._caption("Table", view.title)
            yield replace(table, noted=bool(notes))
            yield from notes

    def _picture(self, shown: Chart | HeatMap, view: View, note: str) -> Iterator[Block]:
        if isinstance(shown, HeatMap):
            pieces, left_out = fitted_heat_map(view)
        else:
            shown, fitted, left_out = fitted_chart(shown, view)
            pieces = [fitted]
        title, notes = shown.title or view.title, _notes([note, left_out])
        for piece in pieces:
            yield self._caption("Figure", title if piece is pieces[0] else tr("{title}, continued", title=title))
            yield Picture(replace(shown, title=""), piece, title, bool(notes) and piece is pieces[-1])
        yield from notes

    def _caption(self, of: Literal["Figure", "Table"], title: str) -> Caption:
        self.numbers[of] += 1
        if of == "Figure":
            text = tr("Figure {number}. {title}", number=_NUMBER, title=title)
        else:
            text = tr("Table {number}. {title}", number=_NUMBER, title=title)
        before, _, after = text.partition(_NUMBER)
        return Caption(of, before, self.numbers[of], after)


def _is_one_colour(view: View) -> bool:
    """Whether it is a heat map whose cells are all alike, so that it shows nothing."""
    if view.heat_map is None:
        return False
    marks = () if view.heat_map.marks is None else view.heat_map.marks.ravel()
    fills = {fill for one in view.columns[1:] if one.fills is not None for fill in one.fills}
    return len(fills) == 1 and len(set(marks)) <= 1


def _in_line(title: str, pairs: Sequence[tuple[str, str]]) -> Text:
    """Names and their values as a paragraph."""
    named = [tr("{name}: {value}", name=name, value=value.rstrip(".。")) for name, value in pairs]
    return Text("body", tr("{sentence}.", sentence=with_semicolons(named)), tr("{topic}.", topic=title))


def _notes(texts: Sequence[str]) -> list[Text]:
    return [Text("note", paragraph(texts))] if any(texts) else []


def _in_words(section: Section) -> str:
    """A record, or a result that has a brief of its own, is told by its headline."""
    is_short = (section.is_record or section.document) and section.headline
    return paragraph([*(map(_with_stop, section.headline) if is_short else section.answer), *section.caveats])


def _with_stop(headline: str) -> str:
    return tr("{sentence}.", sentence=headline.rstrip(".。"))


def _without_fine_print(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    return [pair for pair in pairs if not isinstance(pair, FinePrint)]
