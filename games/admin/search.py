"""How staff find a game: by its players, by any of its ids and links, or by its Dice table."""

import re
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.admin_search import PeopleSearch
from accounts.models import User
from games.models import Game, Origin, Seat

TABLE_GAMES_SHOWN = 10


def at_table(key: UUID) -> QuerySet[Game]:
    """The current game comes first."""
    return Game.objects.filter(table_key=key).order_by("-created_at")


def named(text: str) -> list[UUID]:
    """The games with that commitment, or with that short name, which lists give them."""
    text, games = text.lower(), Game.objects.none()
    if re.fullmatch(r"[0-9a-f]{64}", text):
        games = Game.objects.filter(commitment=text)
    elif short := re.fullmatch(r"(?:\w+ )?([0-9a-f]{8})", text):
        games = Game.objects.filter(pk__range=[UUID(short[1].ljust(32, end)) for end in "0f"])
    return list(games.values_list("pk", flat=True))


class TableFilter(admin.SimpleListFilter):
    """Shows only when a game's page has linked to it."""

    title = parameter_name = "table"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(key, key[:8])] if (key := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        try:
            return queryset.filter(table_key=UUID(self.value()))
        except ValueError as problem:
            raise IncorrectLookupParameters(problem) from None


class GameSearch(PeopleSearch[Game]):
    def involving(self, users: Iterable[User]) -> Q:
        return Q(pk__in=Seat.objects.filter(user__in=users).values("game"))

    def identified_by(self, key: UUID) -> Q:
        """The id may be a Dice table's, a game's, an invite's, a tournament's or a user's."""
        if current := at_table(key).first():
            return Q(pk=current.pk)
        # One condition at a time, so that each can use its own index.
        for where in (Q(pk=key), Q(invite=key), Q(origin=Origin.TOURNAMENT, tournament_key=key)):
            if Game.objects.filter(where).exists():
                return where
        return super().identified_by(key)

    def search(self, request: HttpRequest, rows: QuerySet[Game], text: str) -> QuerySet[Game]:
        if keys := named(text):
            return rows.filter(pk__in=keys)
        return super().search(request, rows, text)

    def came_from(self, game: Game) -> str:
        games = at_table(game.table_key)[:TABLE_GAMES_SHOWN] if game.table_key else []
        return render_to_string("admin/games/game/origin.html", {"game": game, "games": games})
