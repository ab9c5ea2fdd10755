from django.dispatch import receiver

from accounts.models import User
from accounts.signals import user_blocked, user_removed
from invites import services


@receiver(user_removed)
def leave_invites(user: User, **_: object) -> None:
    services.leave_all(user=user)


@receiver(user_blocked)
def part_company(user: User, blocked: User, **_: object) -> None:
    services.leave_all(user=user, shared_with=blocked)
