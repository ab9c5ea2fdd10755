"""The filters of the list of games that no one column gives."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from games.models import Game
from games.rules import registry

LATE = timedelta(seconds=10)


def overdue(games: QuerySet[Game]) -> QuerySet[Game]:
    """Those whose clock or bot the worker should have seen to by now."""
    late = timezone.now() - LATE
    return games.filter(
        Q(deadline__lt=late) | Q(bot_due__lt=late) | Q(bot_due__isnull=False, updated_at__lt=late)
    )


def faulty(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.filter(fault__gt="", status=Game.Status.ACTIVE)


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind, rules.name) for kind, rules in registry.current().items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


class OverdueFilter(admin.SimpleListFilter):
    title = parameter_name = "overdue"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Waiting for the worker")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return overdue(queryset) if self.value() else queryset


class FaultFilter(admin.SimpleListFilter):
    title = parameter_name = "fault"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Live, and a move met a bug")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return faulty(queryset) if self.value() else queryset
