"""Which columns change what a result means: qualifiers, units, limits, depths, and the kind of sample."""

from functools import partial

from wqdesk.importing.cells.angles import is_in_minutes
from wqdesk.importing.cells.codes import CENSORING, Meaning, meaning_of
from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.vocabulary import cell_says, header_is, is_unit, plain_words
from wqdesk.importing.layout.model import HEMISPHERES, LAYERS, Role
from wqdesk.importing.layout.table import Roles

_LONGEST_CODE = 6
_TELLING = CENSORING | Meaning.REJECTED


def find_details(roles: Roles) -> None:
    """The roles that need nothing else to be known first."""
    for role in (
        Role.NON_DETECT,
        Role.REJECTED,
        Role.LIMIT_TYPE,
        Role.FRACTION,
        Role.BASIS,
        Role.STATISTIC,
        Role.LAYER,
    ):
        roles.give_first(role, roles.named(role))
    for role in (Role.REPLICATE, Role.PARAMETER_PART):
        roles.give_first(role, roles.named(role))
    roles.give_first(Role.LIMIT, roles.named(Role.LIMIT, lambda content: content.number_share))
    roles.give_all(Role.DEPTH, [] if roles.has(Role.DEPTH) else _depths(roles))
    roles.give_all(Role.KIND, roles.named(Role.KIND))
    roles.give_all(Role.QUALIFIER, roles.named(Role.QUALIFIER))

    roles.give_first(Role.NON_DETECT, _unclaimed(roles, roles.hinted("non-detect", lambda content: content.yes_or_no)))
    roles.give_all(Role.QUALIFIER, _unclaimed(roles, roles.free(_shows_qualifiers)))
    roles.give_first(Role.FRACTION, _unclaimed(roles, roles.free(lambda content: content.says("fraction") >= 0.8)))
    roles.give_first(Role.BASIS, _unclaimed(roles, roles.free(lambda content: content.says("basis") >= 0.8)))
    roles.give_first(Role.STATISTIC, _unclaimed(roles, roles.free(_shows_statistics)))
    _find_kinds(roles)
    _find_unit(roles)
    _find_coordinates(roles)


def _unclaimed(roles: Roles, columns: list[int]) -> list[int]:
    """Stations can be called anything, such as “Upper” or “Total”, so their header outweighs their cells."""
    claimed = {*roles.named(Role.STATION), *roles.named(Role.PARAMETER), *roles.named(Role.VALUE)}
    return [index for index in columns if index not in claimed and not roles.table.hints("station", index)]


def _depths(roles: Roles) -> list[int]:
    hinted = roles.hinted("depth", lambda content: content.numeric)
    named = roles.named(Role.DEPTH) or [index for index in hinted if roles.table.hints("sampling", index)][:1]
    roles.give_first(Role.LAYER, [index for index in named if _shows_layers(roles.table.contents[index])])
    return [index for index in named if index not in roles.found]


def _shows_qualifiers(content: Content) -> bool:
    """A sign or a phrase that censors or rejects, among nothing but codes and other such phrases."""
    if content.numeric or not content.few_texts:
        return False
    meanings = {text: meaning_of(text, "", {}) for text in content.few_texts}
    if any(meaning == Meaning.UNKNOWN and len(text) > _LONGEST_CODE for text, meaning in meanings.items()):
        return False
    phrases = [text for text, meaning in meanings.items() if len(text) > _LONGEST_CODE and meaning & _TELLING]
    only_results = all(cell_says("non-detect", text) for text in meanings)
    return any(cell_says("any-sign", text) for text in meanings) or (bool(phrases) and not only_results)


def _shows_statistics(content: Content) -> bool:
    texts = content.few_texts
    known = [text for text in texts if any(cell_says(name, text) for name in ("mean", "extreme", "spread"))]
    telling = [text for text in known if len(text) > 2 and (cell_says("extreme", text) or cell_says("spread", text))]
    return bool(telling) and len(known) >= 0.7 * len(texts)


def _find_kinds(roles: Roles) -> None:
    def says_any(content: Content, *words: str) -> bool:
        return any(cell_says(word, text) for word in words for text in content.few_texts)

    contents = roles.table.contents
    shown = _unclaimed(roles, roles.free(lambda content: content.textual and content.says("sample-kind") >= 0.6))
    shown.sort(key=lambda index: -contents[index].count)
    roles.give_all(Role.KIND, [index for index in shown if contents[index].count > 0.8 * len(roles.table.body)])
    # Once one column tells blanks from samples, the same words here and there in another are only remarks.
    for words in (("blank", "replicate", "spike", "quality-control"), ("not-water",)):
        if not any(says_any(contents[index], *words) for index in roles.all_with(Role.KIND)):
            roles.give_all(Role.KIND, [index for index in shown if says_any(contents[index], *words)][:1])


def _find_unit(roles: Roles) -> None:
    """The unit of the results. Those of limits and depths are found once their own columns are."""
    table = roles.table
    shown = [*roles.free(lambda content: content.units), *roles.hinted("unit", lambda content: content.textual)]
    shown = [index for index in _unclaimed(roles, shown) if not _is_of_something_else(table.headers[index].text)]
    # Results have more kinds of unit than their limits or depths do, and stand on more rows.
    shown.sort(key=lambda index: (not table.hints("unit", index), -len(table.contents[index].distinct)))
    roles.give_first(Role.UNIT, roles.named(Role.UNIT), shown)


def _is_of_something_else(unit_header: str) -> bool:
    return _owner_hint(unit_header) is not None or header_is("other-unit", plain_words(unit_header))


def _owner_hint(unit_header: str) -> Role | None:
    if header_is("depth-unit", plain_words(unit_header)):
        return Role.DEPTH
    return Role.LIMIT if header_is("limit-unit", plain_words(unit_header)) else None


def _find_coordinates(roles: Roles) -> None:
    for role, most in ((Role.LATITUDE, 90), (Role.LONGITUDE, 360)):
        hinted = roles.hinted(role, lambda content: content.numeric and content.numbers)
        in_degrees = [index for index in hinted if max(map(abs, roles.table.contents[index].numbers)) <= most]
        in_minutes = roles.free(partial(_shows_minutes, hemispheres=HEMISPHERES[role]))
        roles.give_first(role, in_degrees, in_minutes)


def _shows_minutes(content: Content, hemispheres: str) -> bool:
    return content.textual and content.text_share(partial(is_in_minutes, hemispheres=hemispheres)) > 0.5


def find_details_of_one_result(roles: Roles) -> None:
    """Where a row holds one result, a column cannot be another parameter, so a hint in its header is enough."""
    table = roles.table

    def holds_codes(content: Content) -> bool:
        return bool(content.few_texts) and (content.textual or content.within(-9, 999))

    def not_measured(columns: list[int]) -> list[int]:
        return _unclaimed(roles, [index for index in columns if not table.names_a_parameter(index)])

    roles.give_first(Role.LIMIT, roles.hinted("limit", lambda content: content.numeric))
    if roles.has(Role.PARAMETER):
        roles.give_first(Role.DEPTH, roles.hinted("depth", lambda content: content.numeric))
        roles.give_first(Role.FRACTION, roles.hinted("fraction", lambda content: content.textual and content.few_texts))
        roles.give_all(Role.QUALIFIER, not_measured(roles.free(lambda content: content.says("non-detect") == 1)))
    hinted = [index for index in not_measured(roles.hinted("qualifier", holds_codes)) if not table.word(index)]
    roles.give_all(Role.QUALIFIER, hinted)


def find_layer(roles: Roles) -> None:
    if roles.has(Role.STATION) and not roles.has(Role.DEPTH):
        roles.give_first(Role.LAYER, _unclaimed(roles, roles.free(_shows_layers)))


def _shows_layers(content: Content) -> bool:
    layers = [next((layer for layer in LAYERS if cell_says(layer, text)), None) for text in content.few_texts]
    return None not in layers and {"surface", "bottom"} <= set(layers)


def find_own_units(roles: Roles) -> dict[int, int]:
    """Give each limit and depth the column with its unit. Returns the depth of each depth unit."""
    table, owners = roles.table, {}

    def holds_units(index: int) -> bool:
        return table.contents[index].textual and table.contents[index].text_share(is_unit) >= 0.5

    for role, unit_role in ((Role.DEPTH, Role.DEPTH_UNIT), (Role.LIMIT, Role.LIMIT_UNIT)):
        columns, stated = roles.all_with(role), roles.all_with(unit_role)
        hinted = [index for index in roles.free() if _owner_hint(table.headers[index].text) == role]
        for column in columns:
            beside = column + 1
            if beside in stated or (beside in roles.free() and not table.word(beside) and holds_units(beside)):
                owners[beside] = column
            elif len(columns) == 1 and (found := stated or list(filter(holds_units, hinted))):
                owners[found[0]] = column
        roles.give_all(unit_role, [index for index, column in owners.items() if column in columns])
    return {index: column for index, column in owners.items() if roles.found[index] == Role.DEPTH_UNIT}
