from datetime import datetime

from django.db import models

from accounts.models import User
from core.outbound.models import Delivery
from games.models import Game

MAX_ID_LENGTH = 200
END_CALLS = "lobby"
"""The name of the outbox channel for end calls."""


class Binding(models.Model):
    """The player id behind a JWT's `sub`. The lobby is asked once."""

    subject = models.TextField(primary_key=True)
    player_id = models.TextField()

    def __str__(self) -> str:
        return self.player_id


class Room(models.Model):
    """A room of the lobby. A start locks its row, so that a repeated request makes one game."""

    id = models.CharField(max_length=MAX_ID_LENGTH, primary_key=True)

    def __str__(self) -> str:
        return self.id


class LobbyGame(models.Model):
    """A game that the lobby started, and the call that tells the lobby of its end."""

    class EndCall(models.TextChoices):
        NOT_DUE = "not_due"
        DUE = "due"
        MADE = "made"
        CANCELLED = "cancelled"
        FAILED = "failed"

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="lobby_game")
    room = models.ForeignKey(Room, models.CASCADE, related_name="games")
    end_call = models.CharField(
        max_length=10, choices=EndCall, default=EndCall.NOT_DUE, db_index=True
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    last_error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Room {self.room_id}"

    @property
    def due_at(self) -> datetime | None:
        """When the end call is next tried."""
        waiting = Delivery.objects.filter(channel=END_CALLS, key=self.pk, due_at__isnull=False)
        return waiting.values_list("due_at", flat=True).first()


class HeldToken(models.Model):
    """A player's lobby JWT, kept only until the end call is settled."""

    lobby_game = models.ForeignKey(LobbyGame, models.CASCADE, related_name="tokens", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="lobby_tokens")
    jwt = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["lobby_game", "user"], name="one_held_token")
        ]

    def __str__(self) -> str:
        return f"Token of {self.user_id}"
