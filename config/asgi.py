"""All of Parlour but the worker, in one process, for any ASGI server."""

import os

import django
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

# By name, because it imports models, which have to wait for the line above.
application = import_string("server.play.application.Application")()
