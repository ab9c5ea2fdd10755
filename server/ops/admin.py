from django.contrib import admin
from django.contrib.admin.models import LogEntry

from core.staff.admin import ListAdmin, ReadOnly


@admin.register(LogEntry)
class AuditAdmin(ReadOnly, ListAdmin[LogEntry]):
    list_display = ("action_time", "user", "object_repr", "what")
    list_select_related = ("user",)
    search_fields = ("user__username_key__holds", "object_repr", "=object_id", "change_message")
    ordering = ("-id",)

    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message()
