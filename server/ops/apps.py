from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from core.jobs import registry as jobs
from games.rules import registry


class Config(AppConfig):
    name = "server.ops"
    label = "config"
    verbose_name = "Server"

    def ready(self) -> None:
        import_module("server.ops.monitoring.metrics")
        import_module("server.ops.moderators")
        jobs.add(import_module("server.ops.cleanup").job)
        try:
            registry.current()
        except Exception as error:
            raise ImproperlyConfigured(f"A game cannot be loaded: {error!r}") from None
        for module in settings.PARLOUR_GAMES:
            try:
                registry.register_module(module)
            except (ImportError, ValueError) as error:
                raise ImproperlyConfigured(
                    f"PARLOUR_GAMES: cannot load {module}: {error}"
                ) from None
