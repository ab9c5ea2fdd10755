"""The settings of `parlour dev` and `arena`: no database, no data folder and no lasting secret."""

import os
import secrets
from pathlib import Path

import django_stubs_ext

from config import environment as env

django_stubs_ext.monkeypatch()
env.load_env_file()

PORT = env.number("PORT", 8000, low=0, high=65535)
PARLOUR_GAMES = env.items("PARLOUR_GAMES")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ROOT_URLCONF = "web.workshop.views"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [env.ROOT / "web/workshop/templates"],
    }
]
STATIC_URL = "/static/"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "web.workshop.views.own_page_only",
]
# As on a server, so that a board that works here works there. Only the frames differ.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'self'"],
        "object-src": ["'none'"],
    },
}
# The longest game that a server allows has 100,000 entries.
DATA_UPLOAD_MAX_MEMORY_SIZE = 128 * 1024 * 1024
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "loggers": {"django": {"handlers": ["stderr"]}},
}

# What the API's presenters need in order to load.
INSTALLED_APPS = [
    "web",
    "games",
    "accounts",
    "core.outbound",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "axes",
]
AUTH_USER_MODEL = "accounts.User"
SECRET_KEY = JWT_SECRET = secrets.token_urlsafe(48)
DATA_DIR = Path(os.devnull)  # Nothing can be read or written under it.
AXES_ENABLED = False
CLOSED_KINDS: list[str] = []
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
