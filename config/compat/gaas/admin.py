from django.contrib import admin

from accounts.admin_base import ListAdmin, ReadOnly
from config.compat.gaas.models import LobbyGame


@admin.register(LobbyGame)
class LobbyGameAdmin(ReadOnly, ListAdmin[LobbyGame]):
    list_display = ("room", "game", "end_call", "attempts", "due_at", "last_error")
    list_filter = ("end_call",)
    list_select_related = ("game", "room")
    search_fields = ("room__id",)
    ordering = ("-game__created_at",)
