"""Keeps `User.notified_since` up to date. A move reads only that field to know whom to alert."""

from django.utils import timezone

from accounts.models import User
from games.models import Game, Seat
from notifications.models import MailChoice


def update(user: User) -> None:
    """Sets or clears the field. Call it after mail or push changes, with the user's row locked."""
    choice = MailChoice.objects.filter(user=user).first()
    listens = bool(choice and choice.in_force) or user.push_subscriptions.exists()
    row, now = User.objects.filter(pk=user.pk), timezone.now()
    if not listens:
        user.notified_since = None
        row.update(notified_since=None)
    elif row.filter(notified_since=None).update(notified_since=now):
        # Games that already wait for them are owed a warning of their deadlines.
        live = Game.objects.filter(pk__in=Seat.objects.filter(user=user, live=True).values("game"))
        locked = live.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True)
        Game.objects.filter(pk__in=list(locked)).update(news_due=now)
