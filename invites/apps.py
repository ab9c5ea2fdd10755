from importlib import import_module

from django.apps import AppConfig


class InvitesConfig(AppConfig):
    name = "invites"

    def ready(self) -> None:
        import_module("invites.receivers")
