"""The messages that each catalogue must hold: the client's, the server's, and each game's."""

from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.template import Engine

from core.i18n import catalogues
from core.i18n.extraction import Source, files_in, in_python, in_scripts, in_templates
from games import translations
from games.rules import registry, wire

PACKAGES = (
    *("accounts", "chat", "compat", "core", "games", "invites", "leaderboard", "notifications"),
    *("server", "tournaments", "web"),
)
GAMES_OWN = ("games/catalog", "games/starter")


def of_client() -> set[Source]:
    return in_scripts(_own_files(".js"))


def of_server() -> set[Source]:
    # Installed, the templates are inside a package.
    loose = [Path(folder) for folder in Engine.get_default().dirs]
    templates = [*_own_files(".html", ".txt"), *(f for d in loose for f in files_in(d, ".html"))]
    return in_python(_own_files(".py")) | in_templates(templates)


def of_game(kind: str) -> set[Source]:
    """Its board's words and its illegal moves' reasons, and what it need not mark."""
    rules, folders = registry.get(kind), folders_of(kind)
    unmarked = {rules.name, *(game.summary for game in registry.versions_of(kind))}
    for option, schema in wire.json_schema(rules.options).get("properties", {}).items():
        unmarked.add(schema.get("title") or _readable(option))
        unmarked.update(
            _readable(value) for value in schema.get("enum", ()) if isinstance(value, str)
        )
    python = [file for folder in folders for file in files_in(folder, ".py")]
    scripts = [file for folder in folders for file in files_in(folder, ".js")]
    marked = in_python(python, {"IllegalAction": None}) | in_scripts(scripts)
    return marked | {Source(text) for text in unmarked if text}


def folders_of(kind: str) -> list[Path]:
    """The game's packages, newest first. A game that is a single module has none."""
    modules = registry.modules_of(kind)
    return [Path(folder) for module in modules for folder in getattr(module, "__path__", ())]


def faults() -> Iterator[str]:
    """Whatever in any catalogue is left in English because it cannot be used."""
    for folder in catalogues.folders():
        if not catalogues.locale_of(folder.name):
            yield f"{folder} is not named for a language, in lower case, as in fr or pt-br."
    for language in catalogues.codes():
        for file in catalogues.files_of(language, "*.po"):
            yield from catalogues.faults(language, file)
    for kind in registry.current():
        yield from translations.faults(kind)


def _own_files(*suffixes: str) -> Iterator[Path]:
    games = [settings.BASE_DIR / folder for folder in GAMES_OWN]
    for package in PACKAGES:
        for file in files_in(settings.BASE_DIR / package, *suffixes):
            if not any(map(file.is_relative_to, games)):
                yield file


def _readable(name: str) -> str:
    """As the client labels what has no title."""
    return (name[:1].upper() + name[1:]).replace("_", " ")
