from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.management.commands import verify_game
from games.rules import record as game_record
from tournaments import record


class Command(verify_game.Command):
    help = (
        f"{verify_game.Command.help} Given a record from GET /api/v1/tournaments/{{id}}/record, it "
        "checks that commitment, the order of seats and tables, and each game's secret."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("games", nargs="*", help="after a tournament, records of its games")

    def report(self, document: Any, **options: Any) -> str:
        games = options.get("games", ())
        if not (isinstance(document, dict) and "pairings" in document):
            if games:
                raise CommandError("Give one game's record, or a tournament's and then its games'.")
            return super().report(document)
        checked = record.verify(document)
        played = {pairing.game: pairing for pairing in checked.pairings if pairing.game}
        lines = [
            f"Verified: the secrets of all {len(played)} games of this tournament follow from its "
            "own, and its seats and tables from the order of joining."
        ]
        for file in games:
            match = game_record.verify(game := self.read(file))
            pairing, fairness = played.get(game["id"]), game["fairness"]
            if not (pairing and pairing.fairness):
                raise CommandError(f"{file} is no game of this tournament.")
            given = fairness["secret"].lower(), fairness["nonces"]
            if given != (pairing.fairness.secret, pairing.fairness.nonces):
                raise CommandError(
                    f"{file} lacks the secret or the nonces that the tournament gave."
                )
            if pairing.fingerprint and pairing.fingerprint != game.get("fingerprint"):
                raise CommandError(f"{file} names other rules than the tournament's record does.")
            if pairing.points != record.points_of(match):
                raise CommandError(f"The tournament gives other points than {file} has earned.")
            lines.append(
                f"Verified: every entry of the {match.game.name} game of round {pairing.round}, "
                f"table {pairing.table}."
            )
        nonces = [player.nonce for player in checked.players]
        return "\n".join(
            [*lines, verify_game.to_compare(checked.tournament.fairness.commitment, nonces)]
        )
