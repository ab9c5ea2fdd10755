"""Reads a day, or a range of days, as people type it."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, timedelta

DAY = timedelta(days=1)
DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
YEARS = range(1970, 3000)
EXAMPLES = "Try 2026-03-04, 4 March, March 2026, 1 March to 4 March, or last week."

Span = tuple[date, date]
"""The first day and the last."""


class BadDate(ValueError):
    pass


class NoDate(BadDate):
    """The text does not look like a date at all."""


def days(text: str, today: date) -> tuple[date | None, date | None]:
    """The first day and the last, either of which may be left open."""
    text = " ".join(text.lower().split())
    pair = re.fullmatch(
        r"(?:from |between )?(.+?)(?: to | until | and | - | ?(?:\.\.+|[–—]) ?)(.+)", text
    )
    if pair:
        last = _span(pair[2], today)[1]
        # A start without a year is the one nearest before the end.
        first = _span(pair[1], today, latest=last)[0]
        if first > last:
            raise BadDate(f"“{text}” ends before it begins.")
        return first, last
    if one_end := re.fullmatch(r"(since|from|after|until|to|before) (.+)", text):
        first, last = _span(one_end[2], today)
        starts = {"since": first, "from": first, "after": last + DAY}
        ends = {"until": last, "to": last, "before": first - DAY}
        return starts.get(one_end[1]), ends.get(one_end[1])
    return _span(text, today)


def _span(text: str, today: date, latest: date | None = None) -> Span:
    named = {
        "today": (today, today),
        "yesterday": (today - DAY, today - DAY),
        "this week": (today - today.weekday() * DAY, today),
        "this month": (today.replace(day=1), today),
        "this year": (today.replace(month=1, day=1), today),
    }
    if text in named:
        return named[text]
    if past := re.fullmatch(
        r"(?:the )?(?:last|past) (?:(\d{1,3}) ?)?(day|week|month|year)s?", text
    ):
        return today - int(past[1] or 1) * DAYS_IN[past[2]] * DAY, today
    parts = [
        "sep" if part == "sept" else part
        for part in re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
        if part not in ("of", "on", "in", "the")
    ]
    latest = latest or today
    dated = any(len(part) >= 4 and part.isdecimal() for part in parts)
    if not dated and len(parts) == 3 and sum(map(str.isdecimal, parts)) > 1:
        raise BadDate(f"“{text}” does not show which number is the year. Give it four digits.")
    if dated:
        found = _interpretations(parts)
    else:
        # Five years back reaches a 29 February.
        years = range(latest.year, latest.year - 5, -1)
        by_year = ({s for s in _interpretations([*parts, str(y)]) if s[0] <= latest} for y in years)
        months = {span[0].month: span for spans in reversed(list(by_year)) for span in spans}
        found = set(months.values()) if parts else set()
    if len(found) > 1:
        either = " or ".join(spelled(first) for first, _ in sorted(found))
        raise BadDate(f"“{text}” could be {either}. Write the month as a word.")
    if not found:
        raise NoDate(f"“{text}” is not a date in the calendar. {EXAMPLES}")
    return found.pop()


def _interpretations(parts: list[str]) -> set[Span]:
    forms = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%Y %m", "%m %Y", "%Y"]
    found = set()
    for form in {form.replace("%m", month) for form in forms for month in ("%m", "%b", "%B")}:
        with suppress(ValueError):
            first = last = datetime.strptime(" ".join(parts), form).date()  # noqa: DTZ007
            if form == "%Y":
                last = first.replace(month=12, day=31)
            elif "%d" not in form:
                last = first.replace(day=calendar.monthrange(first.year, first.month)[1])
            if first.year in YEARS:
                found.add((first, last))
    return found


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
