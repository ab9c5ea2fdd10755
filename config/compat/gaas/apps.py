from importlib import import_module

from django.apps import AppConfig


class GaasConfig(AppConfig):
    name = "config.compat.gaas"
    verbose_name = "Lobby"

    def ready(self) -> None:
        import_module("config.compat.gaas.ending")
