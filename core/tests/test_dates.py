from datetime import date

import pytest

from core.staff.dates import BadDate, days

TODAY = date(2026, 3, 11)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        (" Last  WEEK", "2026-03-04", "2026-03-11"),
        ("this week", "2026-03-09", "2026-03-11"),
        ("past 3 days", "2026-03-08", "2026-03-11"),
        ("2026/3/4", "2026-03-04", "2026-03-04"),
        ("March 4th, 2026", "2026-03-04", "2026-03-04"),
        ("25.12.2025", "2025-12-25", "2025-12-25"),
        ("12/25", "2025-12-25", "2025-12-25"),
        ("3/3/2026", "2026-03-03", "2026-03-03"),
        ("29 feb", "2024-02-29", "2024-02-29"),
        ("feb", "2026-02-01", "2026-02-28"),
        ("2025", "2025-01-01", "2025-12-31"),
        ("20 dec - 2 jan 2024", "2023-12-20", "2024-01-02"),
        ("2026-01..yesterday", "2026-01-01", "2026-03-10"),
        ("after 1 March", "2026-03-02", None),
        ("before 2026", None, "2025-12-31"),
    ],
)
def test_dates_are_read_as_people_type_them(text, first, last):
    assert [day and str(day) for day in days(text, TODAY)] == [first, last]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/4/2026", "could be 4 March 2026 or 3 April 2026"),
        ("3/4", "could be"),
        ("13/4/26", "which number is the year"),
        ("31 feb 2026", "not a date"),
        ("9999-12-31", "not a date"),
        ("?", "not a date"),
        ("2026 to 2025", "ends before it begins"),
    ],
)
def test_a_bad_date_names_its_cause(text, cause):
    with pytest.raises(BadDate, match=cause):
        days(text, TODAY)
