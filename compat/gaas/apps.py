from importlib import import_module

from django.apps import AppConfig

from core.jobs import registry


class GaasConfig(AppConfig):
    name = "compat.gaas"
    verbose_name = "Lobby"

    def ready(self) -> None:
        registry.add(import_module("compat.gaas.end_calls").CHANNEL.job)
