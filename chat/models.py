from datetime import timedelta

from django.db import models
from django.utils import timezone

from accounts.models import Report, User
from games.models import Game
from tournaments.models import Tournament

MAX_TEXT_LENGTH = 500
MAX_KEY_LENGTH = 64
MAX_MESSAGES = 1000
"""How many messages a conversation keeps."""
KEPT_FOR = timedelta(days=90)
"""How long a conversation outlasts its game or tournament."""


class Phrase(models.TextChoices):
    """The fixed phrases. Clients word them in their reader's language; the labels are for staff."""

    HELLO = "hello"
    GOOD_LUCK = "good_luck"
    NICE_MOVE = "nice_move"
    OOPS = "oops"
    THANKS = "thanks"
    BE_RIGHT_BACK = "be_right_back"
    WELL_PLAYED = "well_played"
    PLAY_AGAIN = "play_again"


class Conversation(models.Model):
    """The chat of a game or a tournament, whose id it shares. A game's is made on first use.

    Its row is locked to number a message, so messages commit in the order of their numbers.
    """

    id = models.UUIDField(primary_key=True)
    # With no constraint, PostgreSQL takes no lock on the game's row, which a move may be holding.
    game = models.OneToOneField(
        Game, models.CASCADE, null=True, db_constraint=False, related_name="+"
    )
    tournament = models.OneToOneField(
        Tournament, models.CASCADE, null=True, db_constraint=False, related_name="+"
    )
    last_seq = models.PositiveIntegerField(default=0)
    removals = models.PositiveIntegerField(default=0, help_text="How many the staff have removed.")
    updated_at = models.DateTimeField(default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(null=True, help_text="When its tournament ended.")

    def __str__(self) -> str:
        return f"Conversation {str(self.id)[:8]}"


class Message(models.Model):
    """Holds a text or a phrase. One that the staff have removed holds neither."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="messages", db_index=False
    )
    seq = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.CASCADE, related_name="chat_messages", db_index=False)
    text = models.TextField(blank=True)
    phrase = models.CharField(max_length=20, choices=Phrase, blank=True)
    key = models.CharField(max_length=MAX_KEY_LENGTH, blank=True)
    at = models.DateTimeField(default=timezone.now)
    removed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "seq"], name="one_message_per_seq")
        ]
        indexes = [models.Index(fields=["user", "at"], name="messages_by_user")]

    def __str__(self) -> str:
        return f"Message {self.seq}"


class Bookmark(models.Model):
    """How far a user has read in a conversation, and whether they allow strangers' text in it."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="bookmarks", db_index=False
    )
    user = models.ForeignKey(User, models.CASCADE, related_name="chat_bookmarks")
    seen = models.PositiveIntegerField(default=0)
    allow_text = models.BooleanField(default=False)
    notified_seq = models.PositiveIntegerField(
        default=0, help_text="The last message that caused a notice."
    )
    notified_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "user"], name="one_bookmark")
        ]

    def __str__(self) -> str:
        return f"Bookmark at {self.seen}"


class ReportedMessage(models.Model):
    """A report's copy of one message. These copies are all that the staff can read."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="messages")
    conversation_key = models.UUIDField("conversation")
    seq = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    username = models.TextField(help_text="As it was when the report was made.")
    text = models.TextField(blank=True)
    phrase = models.CharField(max_length=20, choices=Phrase, blank=True)
    at = models.DateTimeField()
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ("report_id", "seq")
        indexes = [models.Index(fields=["conversation_key", "seq"], name="copies_of_a_message")]
        permissions = [("remove_message", "Can remove a reported message from its conversation")]

    def __str__(self) -> str:
        # The audit log keeps this for good, so it holds neither the words nor the writer's name.
        return f"Message {self.seq} of conversation {str(self.conversation_key)[:8]}"
