from django.dispatch import receiver

from accounts.models import User
from accounts.signals import user_toggled
from games.models import Game
from games.rules import registry
from games.signals import game_finished, leaving_every_game
from leaderboard import recording


@receiver(game_finished)
def record_result(game: Game, **_: object) -> None:
    if game.ranked and game.match.placings:
        recording.record(game)
    elif game.ranked and game.end_reason == "voided":
        recording.strike(game)


@receiver(leaving_every_game)
def lock_ledgers_in_order(**_: object) -> None:
    for kind in registry.current():
        recording.lock_ledger(kind)


@receiver(user_toggled)
def show_or_hide(user: User, **_: object) -> None:
    recording.relist(user)
