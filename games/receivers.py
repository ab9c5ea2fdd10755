from django.dispatch import receiver

from accounts.models import User
from accounts.signals import user_removed
from games.rules.engine import Departure
from games.services import playing


@receiver(user_removed)
def leave_games(user: User, reason: Departure, **_: object) -> None:
    playing.withdraw_everywhere(user=user, reason=reason)
    user.commitments.all().delete()
