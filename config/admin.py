from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry

from accounts.admin_base import ListAdmin, ReadOnly

apps.get_app_config("admin").verbose_name = "Audit"


@admin.register(LogEntry)
class AuditAdmin(ReadOnly, ListAdmin[LogEntry]):
    list_display = ("action_time", "user", "object_repr", "what")
    list_select_related = ("user",)
    search_fields = ("user__username", "object_repr", "=object_id", "change_message")
    ordering = ("-id",)

    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message()
