from django.contrib import admin

from compat.gaas.models import LobbyGame
from core.staff.admin import ListAdmin, ReadOnly


@admin.register(LobbyGame)
class LobbyGameAdmin(ReadOnly, ListAdmin[LobbyGame]):
    list_display = ("room", "game", "end_call", "attempts", "last_error")
    list_filter = ("end_call",)
    list_select_related = ("game", "room")
    search_fields = ("room__id",)
    ordering = ("-game__created_at",)
