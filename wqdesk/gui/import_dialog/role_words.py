"""What the dialog calls each role."""

from wqdesk.importing.layout.model import Role
from wqdesk.language import tr_noop

ROLE_WORDS = {
    Role.STATION: tr_noop("Station"),
    Role.DATE: tr_noop("Date"),
    Role.MEASURED: tr_noop("Results"),
    Role.PARAMETER: tr_noop("Parameter name"),
    Role.VALUE: tr_noop("Result value"),
    Role.UNIT: tr_noop("Unit"),
    Role.LABEL: tr_noop("Label"),
    Role.IGNORED: tr_noop("Ignore"),
    Role.STATION_PART: tr_noop("Part of the station"),
    Role.PARAMETER_PART: tr_noop("Part of the parameter"),
    Role.LATITUDE: tr_noop("Latitude"),
    Role.LONGITUDE: tr_noop("Longitude"),
    Role.TIME: tr_noop("Time"),
    Role.YEAR: tr_noop("Year"),
    Role.MONTH: tr_noop("Month"),
    Role.DAY: tr_noop("Day"),
    Role.MINUTE: tr_noop("Minute"),
    Role.DEPTH: tr_noop("Depth"),
    Role.DEPTH_UNIT: tr_noop("Depth unit"),
    Role.LAYER: tr_noop("Layer"),
    Role.KIND: tr_noop("Sample type"),
    Role.REPLICATE: tr_noop("Replicate (averaged)"),
    Role.STATISTIC: tr_noop("Statistic"),
    Role.QUALIFIER: tr_noop("Sign or qualifier"),
    Role.NON_DETECT: tr_noop("Non-detect (yes/no)"),
    Role.REJECTED: tr_noop("Rejected (yes/no)"),
    Role.LIMIT: tr_noop("Detection limit"),
    Role.LIMIT_UNIT: tr_noop("Limit unit"),
    Role.LIMIT_TYPE: tr_noop("Limit type"),
    Role.FRACTION: tr_noop("Fraction"),
    Role.BASIS: tr_noop("Expressed as"),
}
