"""Bring the catalogues up to date with the source, and compile them: python -m tests.tools.translations"""

import ast
import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from wqdesk.data.standards import BUILT_IN, built_in_standard
from wqdesk.language.choice import LANGUAGES

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "resources" / "translations"
CODES = [code for code in LANGUAGES if code != "en"]
TEMPLATES = {"tr": 1, "tr_noop": 1, "tr_plural": 2}
HEADER = "# wqdesk's messages. Machine-translated, and not reviewed by a native analyst."


def source_messages():
    """Each template, or pair of templates, with the first file that uses it."""
    found = {}
    for path in sorted((ROOT / "wqdesk").rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            arguments = call.args[: TEMPLATES.get(getattr(call.func, "id", ""), 0)]
            texts = tuple(argument.value for argument in arguments if isinstance(argument, ast.Constant))
            if texts:
                found.setdefault(texts if len(texts) > 1 else texts[0], path.relative_to(ROOT / "wqdesk").as_posix())
    for key in BUILT_IN:
        for _, text in built_in_standard(key).about:
            found.setdefault(text, "data/standards.py")
    return found


def read_catalogue(code):
    with (FOLDER / f"{code}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def translated(message):
    """Chinese has one form for any count."""
    return message.string[0] if message.pluralizable else message.string


def write_catalogue(code, texts):
    """`texts` are by the English template, or by the pair of them."""
    old = read_catalogue(code) if (FOLDER / f"{code}.po").exists() else Catalog()
    dates = {"creation_date": old.creation_date, "revision_date": old.creation_date}
    catalogue = Catalog(LANGUAGES[code].locale, header_comment=HEADER, project="wqdesk", fuzzy=False, **dates)
    catalogue.version = catalogue.msgid_bugs_address = catalogue.last_translator = catalogue.language_team = ""
    for message, file in source_messages().items():
        text = texts.get(message, "")
        catalogue.add(message, (text,) if isinstance(message, tuple) else text, [(file, None)]).flags.clear()
    with (FOLDER / f"{code}.po").open("wb") as file:
        write_po(file, catalogue, width=None, include_lineno=False)
    (FOLDER / f"{code}.mo").write_bytes(compiled(catalogue))


def compiled(catalogue):
    stream = io.BytesIO()
    write_mo(stream, catalogue)
    return stream.getvalue()


def main():
    for code in CODES:
        write_catalogue(code, {message.id: translated(message) for message in read_catalogue(code) if message.id})
        missing = sum(not translated(message) for message in read_catalogue(code))
        print(f"{code}: {missing} messages to translate")


if __name__ == "__main__":
    main()
