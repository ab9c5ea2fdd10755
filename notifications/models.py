import uuid

import httpx
from django.db import models
from django.utils import timezone

from accounts.models import User
from games.models import Game
from invites.models import Invite
from notifications import notices


class Alert(models.Model):
    """A user's latest alert about one game or invite, or their alert of a bulletin."""

    class Type(models.TextChoices):
        INVITE = "invite"
        GAME_STARTED = "game_started"
        YOUR_TURN = "your_turn"
        DEADLINE_NEAR = "deadline_near"
        GAME_OVER = "game_over"
        TOURNAMENT = "tournament"

    user = models.ForeignKey(User, models.CASCADE, related_name="alerts")
    type = models.CharField(max_length=16, choices=Type)
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="alerts")
    invite = models.ForeignKey(Invite, models.CASCADE, null=True, related_name="alerts")
    bulletin = models.ForeignKey("Bulletin", models.CASCADE, null=True, related_name="+")
    turns = models.PositiveIntegerField(default=0, help_text="The user's turns so far.")
    moves = models.PositiveIntegerField(default=0, help_text="The user's moves so far.")
    seq = models.PositiveIntegerField(default=0, help_text="The game's last entry.")
    created_at = models.DateTimeField(default=timezone.now)
    mail_due = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.type} for {self.user_id}"


class Bulletin(models.Model):
    """A notice that is kept for one user, because no other row would show it to their feeds."""

    user = models.ForeignKey(User, models.CASCADE, related_name="bulletins")
    notice = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Bulletin for {self.user_id}"


class MailChoice(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="mail_choice")
    wanted = models.BooleanField(default=False)
    confirmed = models.EmailField(blank=True, help_text="The address whose link they followed.")
    last_digest_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Mail choice of {self.user_id}"

    @property
    def is_confirmed(self) -> bool:
        return self.confirmed == self.user.email != ""

    @property
    def in_force(self) -> bool:
        return self.wanted and self.is_confirmed and self.user.is_active


class PushSubscription(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="push_subscriptions")
    endpoint = models.TextField(db_index=True)
    p256dh = models.BinaryField()
    auth = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Push subscription of {self.user_id}"


class PushKey(models.Model):
    """The one VAPID key. It is in the database so that every server has the same."""

    pem = models.TextField()

    def __str__(self) -> str:
        return "Push key"


class Webhook(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="webhooks")
    url = models.TextField()
    events = models.JSONField(null=True, help_text="Empty for the usual types.")
    secret = models.CharField(max_length=64, editable=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    failing_since = models.DateTimeField(null=True)
    disabled_reason = models.TextField("why it is switched off", blank=True)

    def __str__(self) -> str:
        return f"{self.user}'s webhook to {self.host}"

    @property
    def enabled(self) -> bool:
        return not self.disabled_reason

    @property
    def host(self) -> str:
        return httpx.URL(self.url).raw_host.decode()

    @property
    def types(self) -> list[str]:
        return list(self.events or notices.USUAL_TYPES)
