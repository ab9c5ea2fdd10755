"""Prints the schema from which `make types` generates the browser client's api.d.ts."""

import json
import os
from tempfile import TemporaryDirectory

import django

with TemporaryDirectory() as data:
    os.environ.update(
        DJANGO_SETTINGS_MODULE="config.settings", PARLOUR_DATA_DIR=data, PARLOUR_ENV_FILE=""
    )
    django.setup()

    from server.site.schema.browser import for_the_browser
    from server.site.schema.views import build

    print(json.dumps(for_the_browser(build())))
