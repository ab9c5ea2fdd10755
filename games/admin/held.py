"""What the staff see of held games, and can do about them."""

from contextlib import suppress
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games import replays
from games.models import Game
from games.replays import Hold
from games.services import holds, playing


class HeldFilter(admin.SimpleListFilter):
    title = parameter_name = "held"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", "For any reason"), *Hold.choices]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        held = queryset & holds.HELD
        return held if self.value() == "yes" else held.filter(held=self.value())


def why_unavailable(game: Game) -> str:
    """It names the entry that differs but not how, which could show a hand."""
    if game.unavailable_reason == "set_aside":
        return "Set aside: see its fault."
    where = ""
    with suppress(*replays.UNDECIDED):
        if (seq := replays.verdict_on(game).seq) is not None:
            where = f": entry {seq} differs"
    problem = f"{Hold(game.hold).label}{where}."
    if game.over:
        return f"{problem} Its result stands."
    choices = "void it, or let it go on as a friendly game" if may_go_on(game) else "or void it"
    return f"{problem} It is held, with no clock running. Put its rules back, {choices}."


def may_go_on(game: Game) -> bool:
    return game.unavailable_reason == "rules_changed" and game.hold == Hold.FINGERPRINT


def go_on_as_friendly(game: Game, **_: object) -> None:
    with playing.locked(game.pk) as locked:
        holds.go_on_as_friendly(locked)
