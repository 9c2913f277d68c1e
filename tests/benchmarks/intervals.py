"""How many real values fall below and above the blend's 90% intervals."""

from tests.benchmarks.timing import print_table
from tests.models.real_rivers import EXPORTS, RIVERS, export_studies, river_studies, tails


def row(name, table):
    return [name, len(table), *(f"{table[share].mean():.1%}" for share in ("below", "above", "zero"))]


def interval_table():
    rivers = tails([study for river in RIVERS for study in river_studies(river)])
    rows = [row("The four rivers, all series", rivers), row("The four rivers, skewed series", rivers[rivers["skewed"]])]
    rows += [row(f"The four rivers, {name}", rivers[rivers["parameter"] == name]) for name in ("nitrate", "phosphorus")]
    for name in EXPORTS:
        export = tails(export_studies(name))
        rows.append(row(f"{name} export, skewed series", export[export["skewed"]]))
    print_table(["Data", "Series", "Below", "Above", "Lower bound is zero"], rows)
