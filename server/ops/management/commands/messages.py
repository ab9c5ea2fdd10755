from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from core.i18n import catalogues, extraction
from core.i18n.extraction import Source
from games.rules import registry
from server.ops import messages


class Command(BaseCommand):
    help = "Makes or updates a language's catalogues, keeping the translations that they have."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", nargs="?", help="a game; default: Parlour's own messages")
        parser.add_argument("language", help="such as fr, pt-br or zh-hant")
        parser.add_argument(
            "--local",
            action="store_true",
            help="write in the data folder, for this installation; with no kind, every game too",
        )

    def handle(
        self, *args: Any, kind: str | None, language: str, local: bool, **options: Any
    ) -> None:
        language = language.lower().replace("_", "-")
        if language == catalogues.ENGLISH:
            raise CommandError("English needs no catalogue: each message is its own English text.")
        if not catalogues.locale_of(language):
            raise CommandError(f"{language!r} is no language's code, such as fr, pt-br or zh-hant.")
        folder = (catalogues.local_folder() if local else catalogues.FOLDER) / language
        try:
            if not kind:
                self._update(language, folder / "client.po", messages.of_client())
                self._update(language, folder / "server.po", messages.of_server())
            for each in [kind] if kind else registry.current() if local else ():
                sources = messages.of_game(each)
                file = folder / f"games/{each}.po" if local else _own_catalogue(each, language)
                self._update(language, file, sources)
        except (registry.UnknownGame, catalogues.Unreadable) as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            raise CommandError(f"Cannot write {error.filename}: {error.strerror}.") from None

    def _update(self, language: str, file: Path, sources: set[Source]) -> None:
        catalogue = extraction.merged(language, sources, [file] if file.exists() else [])
        extraction.write(catalogue, file)
        done = sum(map(catalogues.is_translated, catalogue))
        self.stdout.write(f"{file}: {done} of {len(catalogue)} translated")
        for fault in catalogues.faults(language, file):
            self.stderr.write(fault)


def _own_catalogue(kind: str, language: str) -> Path:
    name = f"locale/{language}.po"
    if not (folders := messages.folders_of(kind)):
        raise CommandError(f"{kind} is not a package, so it has no folder for {name}. Use --local.")
    return registry.file_of(kind, name) or folders[0] / name
