from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.outbound.models import Delivery
from core.staff.admin import ListAdmin, ReadOnly


@admin.register(Delivery)
class DeliveryAdmin(ReadOnly, ListAdmin[Delivery]):
    list_display = ("channel", "key", "created_at", "attempts", "due_at", "last_error")
    list_filter = ("channel", "due_at")
    search_fields = ("=key",)
    ordering = ("-id",)
    exclude = ("payload", "own")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return super().get_queryset(request).filter(own=False)
