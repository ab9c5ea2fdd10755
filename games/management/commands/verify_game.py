import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.rules import record


class Command(BaseCommand):
    help = (
        "Checks a record from GET /api/v1/games/{id}/record, with no server or database: that the "
        "secret fits the commitment, and that every draw, move and result follows from it."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="the record, or - for standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            self.stdout.write(self.report(self.read(file), **options))
        except (record.Unreadable, record.Tampered) as error:
            raise CommandError(str(error)) from None

    def read(self, file: str) -> Any:
        try:
            # From bytes, json detects UTF-8 with a byte-order mark and UTF-16, as Windows saves.
            return json.loads(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            raise CommandError(f"{file} is not JSON: {error}") from None

    def report(self, document: Any, **options: Any) -> str:
        match, fairness = record.verify(document), document["fairness"]
        return (
            f"Verified: all {len(document['log'])} entries of this game of {match.game.name} "
            f"follow from its secret.\n{to_compare(fairness['commitment'], fairness['nonces'])}"
        )


def to_compare(commitment: str, nonces: list[str]) -> str:
    return (
        "Compare these with what you saw and sent before the game:\n"
        f"  commitment  {commitment}\n"
        f"  nonces      {json.dumps(nonces)}"
    )
