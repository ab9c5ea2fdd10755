"""One filter by a range of days, for any list."""

import unicodedata
from datetime import datetime, time
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from core.staff import dates

MAX_TEXT_LENGTH = 80


def during(field: str, text: str) -> tuple[Q, str]:
    """Parses a range of days into a condition on `field`, and a sentence that describes it."""
    if len(text) > MAX_TEXT_LENGTH:
        raise dates.NoDate(f"A range of dates has at most {MAX_TEXT_LENGTH} characters.")
    first, last = dates.days(unicodedata.normalize("NFKC", text), timezone.localdate())
    where, told, zone = Q(), [], timezone.get_current_timezone()
    if first:
        where &= Q(**{f"{field}__gte": datetime.combine(first, time(), zone)})
        told.append(f"from {dates.spelled(first)}")
    if last:
        where &= Q(**{f"{field}__lt": datetime.combine(last + dates.DAY, time(), zone)})
        told.append(f"to {dates.spelled(last)}")
    return where, f"Showing {' '.join(told)} ({zone})."


def date_filter(field: str, **also: object) -> type[admin.SimpleListFilter]:
    """Makes a list filter for a range of days in `field`.

    `also` is a condition that every row meets, for an index that begins with another column.
    """

    class DateFilter(admin.SimpleListFilter):
        title, parameter_name, template = "date", field, "admin/date_filter.html"
        understood = ""

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(t, t.capitalize()) for t in ("today", "yesterday", "last week", "last month")]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            if not (text := (self.value() or "").strip()):
                return queryset
            try:
                where, self.understood = during(field, text)
            except dates.BadDate as problem:
                messages.error(request, str(problem))
                return queryset.none()
            return queryset.filter(where, **also)

    return DateFilter
