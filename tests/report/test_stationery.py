import io
import zipfile

import docx
import pytest
from docx.shared import Cm, Pt
from pypdf import PdfReader
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton

import wqdesk as api
from tests.rivers import river, saved

TRENDS = "trend", "--sample", "--parameters=Ammonia"


@pytest.fixture
def logo(tmp_path):
    image = QImage(400, 100, QImage.Format.Format_ARGB32)
    image.fill("teal")
    image.save(str(tmp_path / "logo.png"))
    return tmp_path / "logo.png"


def template(path):
    """A narrow page with a letterhead, its own headings, and no style for bullets or captions."""
    document = docx.Document()
    document.sections[0].left_margin = Cm(5)
    document.sections[0].header.paragraphs[0].text = "River office"
    for text in ("Reference:", "", ""):
        document.add_paragraph(text)
    document.styles["Heading 1"].font.size = Pt(23)
    for name in ("List Bullet", "Caption"):
        document.styles[name].delete()
    document.save(made := io.BytesIO())
    kind = b"template.main" if path.suffix == ".dotx" else b"document.main"
    with zipfile.ZipFile(made) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"document.main", kind))
    return path


@pytest.mark.parametrize("name", ["agency.dotx", "agency.docx"])
def test_a_brief_continues_the_agencys_template_in_its_styles_and_margins(wqdesk, tmp_path, logo, name, qapp):
    wqdesk(*TRENDS, "--report", tmp_path / "r.docx", "--template", template(tmp_path / name), "--logo", logo)
    document = docx.Document(tmp_path / "r.docx")
    page, (own, with_logo, title, *rest) = document.sections[0], document.paragraphs
    assert (own.text, page.header.paragraphs[0].text, title.style.name) == ("Reference:", "River office", "Title")
    assert document.styles["Heading 1"].font.size == Pt(23)
    assert with_logo._p.xpath(".//wp:inline")
    assert document.inline_shapes[0].width == 4 * document.inline_shapes[0].height
    room = page.page_width - page.left_margin - page.right_margin
    assert max(shape.width for shape in document.inline_shapes) <= room
    assert sum(one.width for one in document.tables[0].columns) == pytest.approx(room, rel=0.01)
    assert {one.text[0] for one in rest if one.style.name == "List Bullet"} == {"•"}


def test_a_pdf_has_the_logo_on_its_first_page(tmp_path, logo):
    api.read(sample=True).summary(parameters="pH").report(tmp_path / "r.pdf", logo=logo)
    pictures = PdfReader(tmp_path / "r.pdf").pages[0]["/Resources"]["/XObject"].values()
    assert [(one["/Width"], one["/Height"]) for one in pictures] == [(1200, 300)]


def test_other_files_and_formats_are_refused_and_nothing_is_written(wqdesk, tmp_path, logo, qapp):
    agency, asked = template(tmp_path / "a.dotx"), ("read", "--sample", "--report")
    assert "not a Word template" in wqdesk.refusal(*asked, tmp_path / "r.docx", "--template", logo)
    assert "not a picture" in wqdesk.refusal(*asked, tmp_path / "r.docx", "--logo", agency)
    assert "in .docx" in wqdesk.refusal(*asked, tmp_path / "r.pdf", "--template", agency)
    assert "logo" in wqdesk.refusal(*asked, tmp_path / "r.xlsx", "--logo", logo)
    assert not list(tmp_path.glob("r.*"))


def test_the_window_uses_the_template_and_the_logo_that_were_chosen(app, replies, tmp_path, logo):
    app.load(saved(river(periods=24), tmp_path / "r.csv"))
    app.click("&Export report…")
    for choice, path in ((app.dialog().template, template(tmp_path / "agency.dotx")), (app.dialog().logo, logo)):
        replies.path = path
        choice.findChild(QAbstractButton).click()
    app.click("Cancel")
    replies.path = tmp_path / "r.docx"
    app.export(".docx")
    document = docx.Document(tmp_path / "r.docx")
    assert document.sections[0].header.paragraphs[0].text == "River office"
    assert document.inline_shapes[0].width == 4 * document.inline_shapes[0].height
