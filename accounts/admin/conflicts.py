"""Nobody judges their own case. Each `stake_in_…` gives the reason to refuse, or nothing."""

from typing import Any

from accounts.models import Report, User

IS_OPPONENT = "You are playing a ranked game against them."


def opposes(actor: Any, user: User) -> bool:
    """Whether the two are playing a ranked game against each other."""
    shared = user.seats.filter(live=True, game__ranked=True, game__seats__user=actor)
    return actor != user and shared.exists()


def stake_in_ban(actor: User, user: User) -> str:
    return "You cannot ban yourself." if actor == user else stake_in_user(actor, user)


def stake_in_user(actor: User, user: User) -> str:
    return IS_OPPONENT if opposes(actor, user) else ""


def stake_in_mute(actor: User, user: User) -> str:
    return "It is about you." if actor == user else stake_in_user(actor, user)


def stake_in_report(actor: User, report: Report) -> str:
    return "It is about you." if report.user == actor else ""


def stake_in_reset(actor: User, user: User) -> str:
    return stake_in_user(actor, user) if actor.is_superuser else "Only a superuser may do this."
