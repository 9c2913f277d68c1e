"""The options that every command takes. The window's start needs some, so numpy loads only with the rest."""

from wqdesk.commands import values
from wqdesk.commands.options import Option, Takes, flag, grouped, setting_options
from wqdesk.feature import Command, Feature
from wqdesk.language import tr_noop

SAMPLE = flag("sample", tr_noop("use the built-in simulated river"))
SENSOR_SAMPLE = flag("sensor-sample", tr_noop("use the built-in simulated sensor record, which has faults"))
ENCODING = Option(
    "encoding", "ENCODING", tr_noop("of text files, such as cp1252, gb18030 or cp950"), default="utf-8-sig"
)
IMPORT = grouped(
    tr_noop("import"),
    ENCODING,
    Option("date-order", "", tr_noop("for dates such as 01/02/2020"), choices=("dmy", "mdy", "ymd")),
    Option("decimal", "", tr_noop("for numbers such as 1,200"), choices=("point", "comma")),
    Option("year", "N", tr_noop("for dates that have none"), values.year),
    Option("sheet", "NAME", tr_noop("read only this sheet; may be repeated"), takes=Takes.REPEATS),
    *(
        Option(f"{role}-column", "HEADER", tr_noop("that column, by its header or its letter"))
        for role in ("station", "date", "parameter", "value", "unit")
    ),
    Option("as-station", "NAME", tr_noop("the station, where no column holds one"), default=""),
    Option("as-parameter", "NAME", tr_noop("the parameter, where no column holds one"), default=""),
    Option("as-date", "DATE", tr_noop("the date, where no column holds one"), default=""),
    Option("as-unit", "UNIT", tr_noop("the unit, where none is written"), default=""),
    Option("column", "HEADER=ROLE", tr_noop("any other role; may be repeated"), takes=Takes.REPEATS),
    Option("code", "HEADER:CODE=MEANING", tr_noop("such as Flag:L=below"), takes=Takes.REPEATS),
    Option(
        "header-rows",
        "N[-M]",
        tr_noop("the rows that hold the column names and units"),
        values.row_range,
        write=values.rows_text,
    ),
    Option("layer", "NAME", tr_noop("read only surface, middle or bottom (default: every layer)"), default=""),
    flag("average-repeats", tr_noop("many results for one station and time are replicates")),
    Option("prefer-sheet", "NAME", tr_noop("is right where sheets disagree"), takes=Takes.REPEATS),
    Option("layout", "FILE", tr_noop("read the files as this saved layout says"), values.path),
    Option("save-layout", "OUT", tr_noop("write how the files were read, to use with --layout"), values.path),
    Option("conflicts", "", tr_noop("which to use where a file corrects an earlier one"), choices=("new", "held")),
    Option(
        "same-as",
        "NEW=KNOWN",
        tr_noop("a new file's name for a known station or parameter"),
        values.assignment,
        Takes.REPEATS,
    ),
    Option("keep-apart", "NAME", tr_noop("a name that is really new, though like a known one"), takes=Takes.REPEATS),
)
CORRECTIONS = Option(
    "corrections",
    "FILE",
    tr_noop("a table of station, date, parameter, value and reason; an empty value excludes"),
    values.table,
    write=values.table_or_text,
    is_input=True,
)
REASON = Option("reason", "TEXT", tr_noop("why, for the audit trail"), default="")
JSON = flag("json", tr_noop("print JSON, and nothing else"))
REPORT = (
    Option("report", "OUT", tr_noop("write the brief as .docx or .pdf, or the workbook as .xlsx"), values.path),
    Option("title", "TEXT", tr_noop("of the report"), default=""),
    Option("author", "NAME", tr_noop("of the report, and of any edits"), default=""),
    Option("template", "FILE", tr_noop("your agency's Word template, as .dotx or .docx"), values.path, is_input=True),
    Option("logo", "FILE", tr_noop("a picture for the head of the brief"), values.path, is_input=True),
    Option("sections", "A,B", tr_noop("of the report, or all"), takes=Takes.NAMES),
    flag("overwrite", tr_noop("let an output replace an unrelated file")),
)
SCOPE = grouped(
    tr_noop("scope and set-up"),
    Option("stations", "A,B", tr_noop("only these stations"), takes=Takes.NAMES),
    Option("parameters", "P,Q", tr_noop("only these parameters"), takes=Takes.NAMES),
    Option("from", "DATE", tr_noop("only from this year, month or day"), values.first_day),
    Option("to", "DATE", tr_noop("only to the end of this year, month or day"), values.last_day),
    Option("river", "NAME", tr_noop("only this river; may be repeated"), takes=Takes.REPEATS),
    Option("where", "LABEL=VALUE", tr_noop("only samples with this label"), values.assignment, Takes.REPEATS),
    flag("whole", tr_noop("ignore the scope that the project was saved with")),
    Option(
        "set-up",
        "FILE",
        tr_noop("a table of stations, parameters or limits"),
        values.path,
        Takes.REPEATS,
        is_input=True,
    ),
)
LIMITS = grouped(
    tr_noop("limits"),
    Option("standard", "NAME", tr_noop("gb3838, gb3838-lake, rpi, or a limits file"), is_input=True),
    Option("target", "GRADE", tr_noop("the worst class that meets the target (default: none)")),
    Option(
        "match", "ITEM=PARAMETER", tr_noop("correct a match, or accept a near one"), values.assignment, Takes.REPEATS
    ),
    Option("no-match", "ITEM=PARAMETER", tr_noop("reject a near match"), values.assignment, Takes.REPEATS),
    Option(
        "limit", "P=X", tr_noop("as 10, min 5 or 6 to 9"), values.assignment, Takes.SEVERAL, write=values.limit_text
    ),
)
NETWORK = (
    Option("network", "FILE", tr_noop("the river network's table"), values.path, is_input=True),
    Option("river-lines", "FILE", tr_noop("a GeoPackage, shapefile or GeoJSON file"), values.path, is_input=True),
    Option("river-layer", "NAME", tr_noop("where that file has several layers"), default=""),
)
WINDOW = (SAMPLE, SENSOR_SAMPLE, *IMPORT, *NETWORK)


def save_option(about: str) -> Option:
    """--save, for a command whose project is worth keeping. `about` says what it keeps."""
    return Option("save", "PROJECT", about, values.project_path)


def options_of(feature: Feature, command: Command) -> tuple[Option, ...]:
    """All of a command's options, its own first. With none declared, those are its feature's settings."""
    from wqdesk.data.panel import MOST_DEPTH, Pairing
    from wqdesk.models.settings import ModelSettings

    own: tuple[Option, ...] = ()
    if command.options:
        own = command.options.load()
    elif feature.settings:
        own = setting_options(feature.settings.load())
    depth = Option("depth", "M", tr_noop("default: the shallowest"), values.between(float, 0, MOST_DEPTH))
    pairing = () if command.needs_plan else (*setting_options(Pairing), depth)
    seed = setting_options(ModelSettings, ("seed",))
    # In `assess`, --year is the reporting year, and so also the year of dates that have none.
    importing = (option for option in IMPORT if option.name not in {one.name for one in own})
    samples = SAMPLE, SENSOR_SAMPLE
    return (*own, *samples, JSON, CORRECTIONS, *REPORT, *seed, *pairing, *NETWORK, *SCOPE, *LIMITS, *importing)
