def latest_classes(grading):
    """By station: the year reported, its grade and whether that is polluted."""
    return {
        row.station: (row.time.year, grading.rules[row.rule].standard.grades[row.grade], row.polluted)
        for row in grading.latest_year().table.itertuples()
    }
