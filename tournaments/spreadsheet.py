"""Standings as CSV, in which every name stays text."""

import calendar
import csv
import io
import re
from collections.abc import Iterable

from tournaments.formats import Standing
from tournaments.models import Entrant

COLUMNS = ("rank", "username", "display_name", "bot", "points", "tiebreak", "played", "withdrawn")
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one too.
FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")
MONTHS = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:]])
NUMBER_OR_DATE = re.compile(rf"(?i)(?=.*\d)(?:[\d\s.,:/%()e$€£¥+-]|[ap]m|{MONTHS})+|true|false")


def as_text(name: str) -> str:
    """Adds an apostrophe where a spreadsheet would take a name for a formula, number or date."""
    return f"'{name}" if NUMBER_OR_DATE.fullmatch(name) else FORMULA.sub(r"\1'", name)


def standings_csv(standings: Iterable[tuple[Standing, Entrant]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for standing, entrant in standings:
        user, scores = entrant.user, (standing.points, standing.tiebreak)
        names = map(as_text, (user.username, user.shown_name))
        numbers = [f"{score:.10g}" for score in scores]
        bot = "yes" * user.is_bot
        writer.writerow([standing.rank, *names, bot, *numbers, standing.played, entrant.withdrawn])
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig")
