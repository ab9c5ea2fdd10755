from typing import Any

from django.contrib import admin
from django.contrib.admin import apps
from django.http import HttpRequest, HttpResponse

from core.api.lanes import slow


class Site(admin.AdminSite):
    site_header = site_title = "Parlour"
    enable_nav_sidebar = False

    @slow("hashing")
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().login(request, extra_context)


class AdminConfig(apps.AdminConfig):
    default_site = "core.staff.site.Site"
    verbose_name = "Audit"
