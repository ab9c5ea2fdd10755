from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.management.commands import verify_game
from games.rules import record as game_record
from tournaments import formats, record

VERIFIED = {
    1: "Verified: the secrets of all {count} games of this tournament follow from its own, and "
    "its seats and tables from the order of joining.",
    2: "Verified: the secrets of all {count} games of this tournament follow from its own, and "
    "so do its draw, seats and tables. Its points follow from its games' results.",
}

Games = dict[str | None, tuple[str, record.Outcome]]
"""By a game's id, where it was played and what the tournament's record says of it."""


class Command(verify_game.Command):
    help = (
        f"{verify_game.Command.help} Given a record from GET /api/v1/tournaments/{{id}}/record, it "
        "checks that commitment, the draw, the seats and tables, each game's secret and the "
        "points. Given the file from …/records, it also replays every game."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("games", nargs="*", help="after a tournament, records of its games")

    def report(self, document: Any, **options: Any) -> str:
        files = options.get("games", ())
        if not (isinstance(document, dict) and "pairings" in document):
            if files:
                raise CommandError("Give one game's record, or a tournament's and then its games'.")
            return super().report(document)
        checked = record.verify(document)
        games = _games_of(checked)
        lines = [VERIFIED[checked.format].format(count=len(games))]
        if "games" in document:
            _check_all(checked, games, document["games"])
            lines.append(f"Verified: every entry and the result of all {len(games)} games.")
        for file in files:
            lines.append(
                f"Verified: every entry of {_check(checked, games, self.read(file), file)}."
            )
        nonces = [player.nonce for player in checked.players]
        return "\n".join(
            [*lines, verify_game.to_compare(checked.tournament.fairness.commitment, nonces)]
        )


def _games_of(checked: record.Record) -> Games:
    games: Games = {}
    for pairing in checked.pairings:
        for number, outcome in enumerate(pairing.outcomes, 1):
            if outcome.game in games:
                raise CommandError(f"The game {outcome.game} is in the tournament twice.")
            where = f"{pairing}, game {number}" if len(pairing.outcomes) > 1 else str(pairing)
            games[outcome.game] = where, outcome
    return games


def _check_all(checked: record.Record, games: Games, documents: object) -> None:
    if not isinstance(documents, list):
        raise CommandError("The file's `games` is not a list of records.")
    for number, document in enumerate(documents, 1):
        _check(checked, games, document, f"Record {number} of `games`")
    given = {document["id"] for document in documents}
    for key, (where, _) in games.items():
        if key not in given:
            raise CommandError(f"The file lacks the game of {where}.")


def _check(checked: record.Record, games: Games, document: Any, name: str) -> str:
    """Replays a game, and compares it with the tournament's record. Says which game it is."""
    try:
        match = game_record.verify(document)
    except (game_record.Unreadable, game_record.Tampered) as error:
        raise CommandError(f"{name}: {error}") from None
    where, outcome = games.get(document["id"], ("", None))
    if not (outcome and outcome.fairness):
        raise CommandError(f"{name} is no game of this tournament.")
    given = document["fairness"]["secret"].lower(), document["fairness"]["nonces"]
    if given != (outcome.fairness.secret, outcome.fairness.nonces):
        raise CommandError(f"{name} lacks the secret or the nonces that the tournament gave.")
    if outcome.fingerprint and outcome.fingerprint != document.get("fingerprint"):
        raise CommandError(f"{name} names other rules than the tournament's record does.")
    if formats.exact(outcome.points) != formats.exact(record.points_of(match)):
        raise CommandError(f"The tournament gives other points than the game of {where} earned.")
    if checked.format > 1:
        _check_ending(outcome, match.end_reason == "voided", document["log"], where)
    return f"the {match.game.name} game of {where}"


def _check_ending(outcome: record.Outcome, voided: bool, log: list[Any], where: str) -> None:
    """A void or a time-out changes how a match goes on."""
    late = {
        outcome.players[event["seat"]]
        for entry in log
        for event in entry["events"]
        if event["type"] == "withdrew" and event["reason"] == "timed_out"
    }
    if outcome.voided != voided or (not voided and set(outcome.timed_out) != late):
        raise CommandError(f"The game of {where} did not end as the tournament's record says.")
