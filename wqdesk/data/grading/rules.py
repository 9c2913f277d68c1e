"""The rule that grades each station: its standard and target, with the analyst's typed limits put in."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wqdesk.data import matching
from wqdesk.data.grading.grades import Role, Rule
from wqdesk.data.items import Item
from wqdesk.data.limits import Limit
from wqdesk.data.matching import Match, doubtful_units, match_items, to_item_unit
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.standards import BUILT_IN, Standard
from wqdesk.data.station_limits import Objective
from wqdesk.data.units import significant
from wqdesk.data.visits import Visits, build_visits
from wqdesk.errors import InputError, NeedsAnswer
from wqdesk.language import fixed_reason, listed, tr, tr_noop

TYPED = fixed_reason("grade.typed-limit", tr_noop("your own limit"))
_PASS_OR_FAIL = Objective(Standard("", "", ("",), ()), 0, True)
Typed = dict[Parameter, Limit | None]
"""None where the analyst typed “none”."""


def has_limits(data: ProjectData) -> bool:
    """Whether any station in the scope has a standard or a typed limit."""
    measurements = data.measurements
    return any(
        data.limits.objective(code) or any(_typed(data, code, measurements.parameters).values())
        for code in measurements.stations
    )


def rules_of(
    data: ProjectData,
    stations: Sequence[str],
    parameters: Sequence[Parameter],
    doubtful: frozenset[Parameter] = frozenset(),
    *,
    own_classes: bool = False,
) -> tuple[Rule, ...]:
    """The stations' rules. Those that are graded alike share one, and that of the most stations comes first.

    `doubtful` are parameters from outside the project whose unit is in doubt. With `own_classes`, a standard's classes
    come from its own rules alone, so a typed limit counts only where it replaces the target class's.
    """
    alike: dict[tuple[Objective, tuple[tuple[Parameter, Limit | None], ...]], list[str]] = {}
    for code in stations:
        objective = data.limits.objective(code) or _PASS_OR_FAIL
        alike.setdefault((objective, tuple(_typed(data, code, parameters).items())), []).append(code)
    doubtful |= doubtful_units(data.dataset.measurements)
    matches = {
        standard: match_items(standard, parameters, *data.setup.corrections(standard, parameters), doubtful)
        for standard in {objective.standard for objective, _ in alike}
    }
    rules = [
        replace(
            _rule(tuple(codes), objective, matches[objective.standard], dict(typed), own_classes),
            facts=data.limits.facts(codes, objective.standard),
            has_target=objective.is_chosen,
        )
        for (objective, typed), codes in alike.items()
    ]
    return tuple(sorted(rules, key=lambda rule: -len(rule.stations)))


def _typed(data: ProjectData, station: str, parameters: Sequence[Parameter]) -> Typed:
    return {one: data.limits.of(station, one) for one in parameters if data.limits.is_typed(station, one)}


def _rule(
    stations: tuple[str, ...], objective: Objective, matches: Sequence[Match], typed: Typed, own_classes: bool
) -> Rule:
    standard, target = objective.standard, objective.target
    is_index = standard.key == "rpi"
    if own_classes and standard.has_classes:
        replaced = {
            one for match in matches if _is_plain(match.item) and match.item.terms.decides for one in match.used
        }
        typed = {one: limit for one, limit in typed.items() if not limit or (one in replaced and not is_index)}
    items: list[tuple[Match, Role]] = []
    extra = {parameter: limit for parameter, limit in typed.items() if limit}
    for match in matches:
        if is_index:  # it sets no limit for a single item, so a typed limit has none to replace
            items.append((match, "class"))
            continue
        role: Role = "class" if match.item.terms.decides else "apart"
        limited = [parameter for parameter in match.used if parameter in extra and _is_plain(match.item)]
        rest = _without(match, typed)
        if rest.used or not limited:
            items.append((rest, role))
        if role == "class":
            for parameter in limited:
                item = _with_target_limit(match.item, parameter, extra.pop(parameter), target)
                items.append((Match(item, parameter, TYPED), role))
    for parameter, limit in extra.items():
        item = _extra_item(parameter, limit, 0 if is_index else target, len(standard.classes))
        items.append((Match(item, parameter, TYPED), "extra"))
    return Rule(
        stations,
        standard,
        target,
        tuple(match for match, _ in items),
        tuple(role for _, role in items),
        tuple(index for index, (match, _) in enumerate(items) if match.note == TYPED),
    )


def _is_plain(item: Item) -> bool:
    return not (item.is_yearly or item.varies)


def _without(match: Match, typed: Typed) -> Match:
    """The match without the parameters that have a typed limit, to which the standard's do not apply."""
    near = tuple(offer for offer in match.near if offer.parameter not in typed)
    used = [parameter for parameter in match.used if parameter not in typed]
    if used:
        return replace(match, parameter=used[0], others=tuple(used[1:]), near=near)
    if match.used or (match.near and not near):
        return Match(match.item, None, matching.LEFT_OUT, near=near, chosen=True)
    return replace(match, near=near)


def _with_target_limit(item: Item, parameter: Parameter, limit: Limit, target: int) -> Item:
    """The item with the typed limit as the target class's. No better class is laxer, and no worse class stricter."""
    to_unit = to_item_unit(parameter, item)
    assert to_unit is not None
    limit = limit.converted(lambda values: significant(to_unit(values), 12))
    minima = [max(end, limit.minimum) for end in item.minima[:target]]
    maxima = [min(end, limit.maximum) for end in item.maxima[:target]]
    minima += [limit.minimum, *(min(end, limit.minimum) for end in item.minima[target + 1 :])]
    maxima += [limit.maximum, *(max(end, limit.maximum) for end in item.maxima[target + 1 :])]
    return replace(item, minima=tuple(minima), maxima=tuple(maxima))


def _extra_item(parameter: Parameter, limit: Limit, target: int, classes: int) -> Item:
    """A typed limit as an item. A value within it is in the best class, and any other one worse than the target."""
    worse = classes - target - 1
    minima = (limit.minimum,) * (target + 1) + (-math.inf,) * worse
    maxima = (limit.maximum,) * (target + 1) + (math.inf,) * worse
    return Item(parameter.name, parameter.unit, minima, maxima, 0)


def checked_rules(data: ProjectData, *, own_classes: bool = False) -> tuple[Rule, ...]:
    """The rules of the stations in the scope. Raises InputError if no parameter is, or is likely to be, an item."""
    if not has_limits(data):
        raise NeedsAnswer(
            tr("No standard is chosen and no limit is typed. Choose one in the set-up, or with --standard or --limit."),
            "standard",
            BUILT_IN,
        )
    rules = rules_of(data, data.measurements.stations, data.measurements.parameters, own_classes=own_classes)
    matches = [match for rule in rules for match in rule.matches]
    if not any(match.used or any(offer.likely for offer in match.near) for match in matches):
        raise InputError(_nothing_matches(next(rule for rule in rules if rule.matches)))
    _check_inputs(data, rules)
    return rules


def _check_inputs(data: ProjectData, rules: Sequence[Rule]) -> None:
    """Refuse a name in the analyst's own formula that stands for nothing, since it may be a slip."""
    for item in (match.item for rule in rules if not rule.standard.key for match in rule.matches if match.used):
        if not any(map(data.limits.conditions.knows, item.inputs)) and item.inputs:
            raise InputError(
                tr(
                    "The limit of {item} depends on “{name}”, which is no parameter, and is not filled in for any "
                    "station in the set-up.",
                    item=item.title,
                    name=item.inputs[0],
                )
            )


def _nothing_matches(rule: Rule) -> str:
    why = [str(match.note) for match in rule.matches if match.note != matching.NOT_MEASURED]
    return tr(
        "None of the parameters matches an item of {standard}: {details}. Match them yourself (--match "
        "ITEM=PARAMETER).",
        standard=rule.title,
        details=listed(why, 3) if why else listed(rule.names),
    )


def graded_visits(data: ProjectData) -> Visits:
    """The samples to grade: those of every depth, unless a depth is chosen."""
    if data.pairing.depth is not None or not data.measurements.has_several_depths:
        return data.visits
    return build_visits(data.measurements, every_depth=True)
