from importlib import import_module

from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        for name in ("receivers", "news", "spectators"):
            import_module(f"tournaments.{name}")
