from django.dispatch import receiver

from games.models import Game
from games.signals import game_finished
from leaderboard import recording


@receiver(game_finished)
def record_result(game: Game, **_: object) -> None:
    if game.ranked and game.match.placings:
        recording.record(game)
