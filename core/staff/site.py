from django.conf import settings
from django.contrib import admin
from django.contrib.admin import apps


class Site(admin.AdminSite):
    site_header = site_title = settings.SITE_NAME
    enable_nav_sidebar = False


class AdminConfig(apps.AdminConfig):
    default_site = "core.staff.site.Site"
    verbose_name = "Audit"
