"""Join links, which are the only way to a new account on a members-only server.

Whatever makes an account calls `check` before it looks at any name, and then `use` in the
transaction that saves the user.
"""

import secrets
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from rest_framework.exceptions import APIException

from accounts.models import JoinLink, User
from accounts.signals import exporting, user_removed
from core.db.batches import columns
from core.i18n import gettext as _
from core.jobs.chores import Chore, deletion, listing_chores

DEFAULT_USES, MAX_USES = 1, 10_000
DEFAULT_DAYS, MAX_DAYS = 7, 365
MAX_CODE_LENGTH = 200
KEPT_FOR = timedelta(days=90)
"""After a link has expired or been revoked, so that staff can still see who came by it."""


class MembersOnly(APIException):
    status_code = 403
    default_code = "members_only"


def make(
    *, uses: int = DEFAULT_USES, days: int = DEFAULT_DAYS, note: str = "", by: User | None = None
) -> tuple[JoinLink, str]:
    """Gives a new link and its code, which cannot be read again."""
    # Hexadecimal, because chat apps leave a trailing - or _ out of a link.
    code = secrets.token_hex(16)
    link = JoinLink.objects.create(
        digest=_digest_of(code),
        note=note,
        max_uses=uses,
        created_by=by,
        expires_at=timezone.now() + timedelta(days=days),
    )
    return link, code


def path_of(code: str) -> str:
    # After the #, the code stays out of every log.
    return f"/account#join={code}"


def revoke(link: JoinLink) -> None:
    """Stops a link from working. Those who came by it stay."""
    JoinLink.objects.filter(pk=link.pk, revoked_at=None).update(revoked_at=timezone.now())


def working() -> QuerySet[JoinLink]:
    return JoinLink.objects.filter(
        revoked_at=None, expires_at__gt=timezone.now(), uses__lt=F("max_uses")
    )


def works(code: str) -> bool:
    return working().filter(digest=_digest_of(code)).exists()


def check(code: str, *, vouched: bool = False) -> JoinLink | None:
    """Gives the link that lets a new user in, or raises MembersOnly with the reason.

    Nobody needs a link on an open server, nor does somebody whom the club's own provider has
    `vouched` for. They get None in place of the refusal.
    """
    if code and (link := working().filter(digest=_digest_of(code)).first()):
        return link
    if vouched or not settings.MEMBERS_ONLY:
        return None
    if not code:
        raise MembersOnly(_("This server is for members only. To join, ask for a join link."))
    raise _refusal(_digest_of(code))


def use(link: JoinLink | None, user: User) -> None:
    """Counts the new user against the link, or raises MembersOnly if it has just stopped working.

    Call it in the transaction that saves the user, so that a refusal undoes the account.
    """
    if link is None:
        return
    # Of any number of racing calls, this update succeeds only for as many as there is room for.
    if not working().filter(pk=link.pk).update(uses=F("uses") + 1):
        raise _refusal(link.digest)
    link.members.add(user)


@receiver(user_removed)
def end_links_of(user: User, **_: object) -> None:
    """Revokes the links that the user made, since one would let them back in after a ban."""
    made = JoinLink.objects.filter(created_by=user)
    working().filter(created_by=user).update(revoked_at=timezone.now())
    if user.deleted_at:
        made.update(created_by=None, note="")
        user.join_links.clear()


@receiver(listing_chores)
def chores(**_: object) -> list[Chore]:
    long_ago = timezone.now() - KEPT_FOR
    dead = JoinLink.objects.filter(Q(expires_at__lte=long_ago) | Q(revoked_at__lte=long_ago))
    return [deletion("Dead join links", dead, 1)]


@receiver(exporting)
def export(user: User, **_: object) -> dict[str, Any]:
    made = JoinLink.objects.filter(created_by=user)
    return {
        "joined_by_link": user.join_links.values("id", "created_at").first(),
        "join_links_made": columns(made, "note", "uses", "max_uses", "created_at", "expires_at"),
    }


def _refusal(digest: str) -> MembersOnly:
    link = JoinLink.objects.filter(digest=digest).first()
    if link is None:
        reason = _("This join link is not known here. Copy all of it, or ask for a new one.")
    elif link.revoked_at:
        reason = _("This join link was revoked. Ask for a new one.")
    elif link.uses >= link.max_uses:
        reason = _("This join link has been used up. Ask for a new one.")
    else:
        reason = _("This join link has expired. Ask for a new one.")
    return MembersOnly(reason)


def _digest_of(code: str) -> str:
    return sha256(code.encode(errors="replace")).hexdigest()
