"""Looking templates up in the current language. English is the language that they are written in."""

import re
from collections.abc import Mapping
from gettext import NullTranslations

from wqdesk.language.spacing import filled

ENGLISH = "en_GB"

_OPTION = re.compile(r" ?[(（][^()（）]*--[a-z][^()（）]*[)）]|,? or with --[a-z-]+(?: or --[a-z-]+)*")
"""A template names a command-line option in brackets, or after “or with”."""

_translations = NullTranslations()
_locale = ENGLISH
_names_options = True


def use_language(translations: NullTranslations, locale: str = ENGLISH) -> None:
    """`locale` is the Babel locale for lists and dates."""
    global _translations, _locale
    _translations, _locale = translations, locale


def name_options(wanted: bool) -> None:
    """The window has no command-line options, so its messages leave them out."""
    global _names_options
    _names_options = wanted


def without_options(template: str) -> str:
    return _OPTION.sub("", template) if "--" in template else template


def current_locale() -> str:
    return _locale


def is_chinese() -> bool:
    return _locale.startswith("zh")


def fill(template: str, fields: Mapping[str, object]) -> str:
    template = template if _names_options else without_options(template)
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
