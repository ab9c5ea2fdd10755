from django.db import models

from games.models import Game


class Table(models.Model):
    """What this API calls a game. It keeps its id when `new-game` puts a fresh game on it."""

    id = models.UUIDField(primary_key=True)
    game = models.OneToOneField(Game, models.CASCADE, related_name="dice_table")
    created_at = models.DateTimeField()
    # A join with no column of its own: a table has the id, age and players of its first game.
    first_game = models.ForeignObject(Game, models.DO_NOTHING, ["id"], ["id"], related_name="+")

    def __str__(self) -> str:
        return str(self.id)
