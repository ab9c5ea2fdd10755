from django.dispatch import receiver

from accounts.models import User
from accounts.signals import user_toggled
from games.models import Game
from games.signals import game_finished
from leaderboard import recording


@receiver(game_finished)
def record_result(game: Game, **_: object) -> None:
    if game.ranked and game.match.placings:
        recording.record(game)
    elif game.ranked and game.end_reason == "voided":
        recording.strike(game)


@receiver(user_toggled)
def show_or_hide(user: User, **_: object) -> None:
    recording.relist(user)
