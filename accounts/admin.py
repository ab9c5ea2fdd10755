from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts import names, services, tokens
from accounts.admin_base import ListAdmin
from accounts.models import User


@admin.register(User)
class UserAdmin(ListAdmin[User], DjangoUserAdmin[Any]):
    list_display = ("username", "display_name", "kind", "is_active", "is_staff", "joined_at")
    list_filter = ("kind", "is_active", "is_staff")
    search_fields = ("username", "display_name", "email", "=id")
    ordering = ("-joined_at",)
    readonly_fields = ("id", "kind", "joined_at", "last_login")
    fieldsets = (
        (None, {"fields": ("id", "username", "display_name", "email", "password", "kind")}),
        ("Rights", {"fields": ("is_active", "is_staff", "is_superuser", "groups")}),
        ("Dates", {"fields": ("joined_at", "last_login")}),
    )

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Opponents' games refer to the row.
        return False

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        found, repeats = super().get_search_results(request, queryset, search_term)
        return found | queryset.filter(username_key__contains=names.fold(search_term)), repeats

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except IntegrityError:
            # Somebody took the name after the form checked it. A second try shows the message.
            return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.save()
            return
        # Only what was edited, so that a sign-out made in the meantime is not undone.
        edited = [name for name in form.changed_data if name != "groups"]
        obj.save(update_fields=[*edited, "username_key"] if "username" in edited else edited)
        if "is_active" in edited and not obj.is_active:
            services.deactivate(user=obj)

    def user_change_password(
        self, request: HttpRequest, id: str, form_url: str = ""
    ) -> HttpResponse:
        response = super().user_change_password(request, id, form_url)
        if request.method == "POST" and response.status_code == 302:
            tokens.revoke_all(User.objects.get(pk=id))
        return response
