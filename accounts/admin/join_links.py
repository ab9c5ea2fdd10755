"""Making join links, seeing who came by them, and revoking them."""

from typing import Any
from urllib.parse import urlsplit

import segno
from django import forms
from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe

from accounts import join_links
from accounts.models import JoinLink, User
from core.api.requests import absolute_url
from core.staff.admin import Act, ListAdmin, ReadOnly, page_of
from core.staff.date_filter import date_filter

PERMISSION = "accounts.add_joinlink"
"""Whoever may make a link may revoke one."""
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class JoinLinkForm(forms.Form):
    note = forms.CharField(
        required=False, max_length=100, label="Whom it is for", help_text="Only staff see this."
    )
    uses = forms.IntegerField(
        min_value=1,
        max_value=join_links.MAX_USES,
        initial=join_links.DEFAULT_USES,
        label="How many people can join by it",
    )
    days = forms.IntegerField(
        min_value=1,
        max_value=join_links.MAX_DAYS,
        initial=join_links.DEFAULT_DAYS,
        label="How many days it works",
    )


def state_of(link: JoinLink) -> str:
    if link.revoked_at:
        return "Revoked"
    if link.uses >= link.max_uses:
        return "Used up"
    return "Expired" if link.expires_at <= timezone.now() else "Works"


@admin.register(JoinLink)
class JoinLinkAdmin(ReadOnly, ListAdmin[JoinLink]):
    """No page, search or filter reads a code's hash."""

    list_display = ("__str__", "state", "used", "expires_at", "created_by")
    list_filter = (date_filter("created_at"),)
    list_select_related = ("created_by",)
    search_fields = ("note", "members__username_key__holds")
    ordering = ("-created_at",)
    fields = ("note", "state", "used", "created_by", "created_at", "expires_at", "who_joined")
    acts = (
        Act(
            "revoke",
            "Revoke",
            "Nobody else can join by the link. Those who came by it stay members.",
            PERMISSION,
            lambda link, **_: join_links.revoke(link),
            concerns=lambda link: [],
            applies=lambda link: state_of(link) == "Works",
            moot="It no longer works.",
            bulk=True,
        ),
    )

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(PERMISSION)

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Makes a link and shows it. It cannot be shown again, since only its hash is kept."""
        if not (isinstance(request.user, User) and self.has_add_permission(request)):
            raise PermissionDenied
        form = JoinLinkForm(request.POST if request.method == "POST" else None, label_suffix="")
        context = self.admin_site.each_context(request) | {"back": self._list_url(request)}
        if not form.is_valid():
            context |= {"title": "Make a join link", "form": form}
            return TemplateResponse(request, "admin/accounts/joinlink/make.html", context)
        with transaction.atomic():
            link, code = join_links.make(**form.cleaned_data, by=request.user)
            terms = "Made (uses: {uses}) (days: {days}).".format_map(form.cleaned_data)
            self.log_addition(request, link, terms)
        url = absolute_url(request, join_links.path_of(code))
        context |= {
            "title": f"Join {settings.SITE_NAME}",
            "link": link,
            "url": url,
            "qr_code": segno.make_qr(url, error="m").svg_data_uri(light="white", omitsize=True),
            "only_here": urlsplit(url).hostname in LOOPBACK,
            "back": page_of(link),
        }
        return TemplateResponse(request, "admin/accounts/joinlink/made.html", context)

    def state(self, link: JoinLink) -> str:
        return state_of(link)

    def used(self, link: JoinLink) -> str:
        return f"{link.uses:,} of {link.max_uses:,}"

    def who_joined(self, link: JoinLink) -> str:
        rows = [
            (page_of(user), user, f" ({user.display_name})" if user.display_name else "")
            for user in link.members.order_by("joined_at")
        ]
        return format_html_join(mark_safe("<br>"), '<a href="{}">{}</a>{}', rows) or "Nobody."
