from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.progress import track

from server.ops import demo
from server.ops.database import migrate


class Command(BaseCommand):
    help = (
        "Fills the server with demo users, who really play their games and tournaments. "
        "Running it again only tops up to the numbers asked for. "
        "Nobody can sign in as a demo user."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--users", type=int, default=12, help="default: %(default)s")
        parser.add_argument("--games", type=int, default=60, help="default: %(default)s")
        parser.add_argument(
            "--seed", type=int, default=0, help="picks the tables; the dice stay secret"
        )
        parser.add_argument("--force", action="store_true", help="even beside real users")

    def handle(
        self, *args: Any, users: int, games: int, seed: int, force: bool, **options: Any
    ) -> None:
        if users < 2 or games < 0 or seed < 0:
            raise CommandError("--users must be 2 or more, and --games and --seed 0 or more.")
        migrate()
        if demo.real_users().exists() and not force:
            raise CommandError(
                "This database has real users. Pass --force to add demo data anyway."
            )
        players = demo.enrol(users)
        if len(players) < 2:
            raise CommandError("Fewer than two demo users can still play. Raise --users.")
        numbers = range(demo.games().count(), games)
        for number in track(numbers, "Playing", disable=not options["verbosity"]):
            demo.play(players, number, seed)
        demo.make_friends(players)
        demo.leave_invites(players)
        demo.hold_tournaments(players, seed)
        demo.talk(players)
        self.stdout.write(
            f"Played {len(numbers)} games. "
            f"There are {len(players)} demo users and {demo.games().count()} demo games."
        )
