"""Limits on wrong passwords. django-axes counts them for each name and address together.

Somebody with many addresses, real or claimed, would get round that. So a name also has a limit over
all addresses, which spares those that have signed in to it. A stranger then cannot lock its owner
out.
"""

from collections.abc import Mapping
from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts import names
from accounts.models import KnownAddress, User
from core.api.requests import client_address

MAX_FAILURES_OF_A_NAME = 50
MAX_KNOWN_ADDRESSES = 100


def attempted_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """Every spelling of a name counts towards the same lockout."""
    return names.fold((credentials or request.POST).get("username") or "")[:255]


class Handler(AxesDatabaseHandler):  # type: ignore[misc]
    def is_locked(self, request: HttpRequest, credentials: Mapping[str, Any] | None = None) -> bool:
        if super().is_locked(request, credentials):
            return True
        name, since = (
            attempted_name(request, credentials),
            timezone.now() - settings.AXES_COOLOFF_TIME,
        )
        recent = AccessAttempt.objects.filter(username=name, attempt_time__gte=since)
        if recent.aggregate(n=Sum("failures_since_start", default=0))["n"] < MAX_FAILURES_OF_A_NAME:
            return False
        known = KnownAddress.objects.filter(user__username_key=name, digest=_digest(request))
        return not known.exists()


def remember_address(request: HttpRequest, user: User) -> None:
    KnownAddress.objects.bulk_create(
        [KnownAddress(user=user, digest=_digest(request))],
        update_conflicts=True,
        unique_fields=["user", "digest"],
        update_fields=["signed_in_at"],
    )
    newest_first = user.known_addresses.order_by("-signed_in_at").values_list("pk", flat=True)
    if surplus := list(newest_first[MAX_KNOWN_ADDRESSES:]):
        KnownAddress.objects.filter(pk__in=surplus).delete()


def _digest(request: HttpRequest) -> str:
    return salted_hmac("address", client_address(request) or "", algorithm="sha256").hexdigest()
