"""Serves one DRF view that does nothing, through Parlour's own stack: the floor under any move."""

import os
from importlib import import_module
from typing import Any

import django
from django.core.management import call_command
from django.urls import path


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    drf: Any = import_module("rest_framework.views")

    def post(view: object, request: object) -> Any:
        return drf.Response({})

    unchecked = dict.fromkeys(
        ["authentication_classes", "permission_classes", "throttle_classes"], ()
    )
    view: Any = type("Empty", (drf.APIView,), {**unchecked, "post": post})
    import_module("config.urls").urlpatterns.insert(0, path("api/v1/empty", view.as_view()))
    call_command("serve")


if __name__ == "__main__":
    main()
