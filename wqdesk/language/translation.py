"""Looking templates up in the current language. English is the language that they are written in."""

from collections.abc import Mapping
from gettext import NullTranslations

from wqdesk.language.spacing import filled

ENGLISH = "en_GB"

_translations = NullTranslations()
_locale = ENGLISH


def use_language(translations: NullTranslations, locale: str = ENGLISH) -> None:
    """`locale` is the Babel locale for lists and dates."""
    global _translations, _locale
    _translations, _locale = translations, locale


def current_locale() -> str:
    return _locale


def is_chinese() -> bool:
    return _locale.startswith("zh")


def fill(template: str, fields: Mapping[str, object]) -> str:
    return filled(template, fields) if is_chinese() else template.format_map(fields)


def tr(template: str, /, **fields: object) -> str:
    """Translate a template, and fill in its named fields. Never pass the analyst's own text as the template."""
    return fill(_translations.gettext(template), fields)


def tr_plural(one: str, several: str, count: int, /, **fields: object) -> str:
    """As tr, in the form that suits `count`, which is also the field {count}."""
    return fill(_translations.ngettext(one, several, int(count)), {"count": int(count), **fields})


def tr_noop(template: str) -> str:
    """Mark a constant for translation. It is passed to tr where it is shown."""
    return template
