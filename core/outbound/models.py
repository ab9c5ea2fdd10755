from django.db import models
from django.utils import timezone


class Delivery(models.Model):
    """A call in the outbox. The row is deleted when it succeeds, unless it is `own`."""

    channel = models.CharField(max_length=20)
    key = models.CharField("about", max_length=100)
    receiver = models.CharField(max_length=100, help_text="Each gets one call at a time.")
    owner = models.UUIDField(null=True, db_index=True, help_text="Whose data it holds.")
    own = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Its fate is for its owner to see, not the staff.",
    )
    payload = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField("next try", null=True, help_text="Empty once it is given up.")
    sending = models.BooleanField(default=False, help_text="A worker holds it until the next try.")
    pauses_receiver = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Its receiver asked for no calls before the next try.",
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    last_error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["channel", "due_at"], name="delivery_due"),
            models.Index(fields=["receiver", "channel", "id"], name="delivery_receiver"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["channel", "key"],
                condition=models.Q(due_at__isnull=False),
                name="one_waiting_delivery",
            )
        ]

    def __str__(self) -> str:
        return f"{self.channel} delivery {self.pk}"


class Mailbox(models.Model):
    """When emails of one kind were sent to an address, whichever accounts asked for them."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="Of the address.")
    letters = models.JSONField(default=list, help_text="Their times, in seconds.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        db_table = "notifications_mailbox"

    def __str__(self) -> str:
        return self.digest
