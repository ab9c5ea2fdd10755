"""Makes a database that was put back from a backup safe to play on. See docs/backups.md.

A backup has one more table than a live database, which is its mark. The table is dropped in the
transaction that does the work, so the work is done once, and a crash cannot skip it.
"""

import secrets
from datetime import UTC, datetime
from typing import Any

from django.contrib.sessions.models import Session as AdminSession
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from accounts import join_links
from accounts.models import PersonalToken, Session, User
from accounts.signals import tokens_revoked
from compat.gaas import end_calls
from compat.gaas.models import LobbyGame
from core.outbound.models import Delivery
from games.models import Commitment, Game, Pulse
from games.ranking import Unranked
from invites.models import Invite
from notifications import webhooks
from tournaments.models import UNFINISHED, Tournament

MARK = "parlour_backup"
NOTICE = """\
This database was restored from {copy}.
Everybody but guests has been signed out, personal tokens and reset links have ended, and webhooks
are switched off. Live games and unfinished tournaments are now friendly. Pending invites, unused
commitments and unsent messages were dropped. Join links were revoked.
Bans, deletions and password changes since the copy was made are lost, and must be redone."""


def mark(database: Any, made_at: datetime | None) -> None:
    """Marks a database, through a cursor or a connection. An earlier mark is kept."""
    time = made_at.isoformat() if made_at else ""
    database.execute(f"CREATE TABLE IF NOT EXISTS {MARK} AS SELECT '{time}' AS made_at")


def is_marked() -> bool:
    return MARK in connection.introspection.table_names()


def finish_if_marked() -> str | None:
    """Gives the notice for the operator, or None if this database is not a restored one."""
    if not is_marked():
        return None
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"SELECT made_at FROM {MARK}")
        notice = NOTICE.format(copy=_describe_copy(cursor.fetchone()[0]))
        cursor.execute(f"DROP TABLE {MARK}")
        _revoke_access()
        _retire_secrets()
        _empty_outbox()
    return notice


def last_sign_of_life() -> datetime | None:
    """When a server or a worker last said that it was running."""
    pulses = Pulse.objects.filter(pk__in=[Pulse.SERVER, Pulse.WORKER])
    last: datetime | None = pulses.aggregate(last=Max("at"))["last"]
    return last


def _describe_copy(made_at: str) -> str:
    if made_at:
        return f"a backup made at {datetime.fromisoformat(made_at):%Y-%m-%d %H:%M} UTC"
    if last := last_sign_of_life():
        return f"a copy in which the server last ran at {last.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    return "a copy of unknown age"


def _revoke_access() -> None:
    """Ends sign-ins, tokens and links, any of which may have been revoked since the copy."""
    full = User.objects.filter(kind=User.Kind.FULL)
    # Tokens were issued in the next few epochs too, and again after any earlier restore of this
    # copy. A random epoch matches none of them, and leaves room to count up in 31 bits.
    full.update(token_epoch=2**20 + secrets.randbelow(2**30), kept_session="", token_digests="")
    # A reset link is signed over this field, so a new value ends every link.
    full.filter(deleted_at=None).update(last_login=timezone.now())
    Session.objects.filter(user__in=full).delete()
    PersonalToken.objects.filter(user__in=full).delete()
    AdminSession.objects.all().delete()
    join_links.working().update(revoked_at=timezone.now())
    for user in User.objects.filter(webhooks__isnull=False).distinct():
        webhooks.switch_off_all(user, "The server was restored from a backup.")
    for user in full.filter(push_subscriptions__isnull=False).distinct():
        tokens_revoked.send(User, user=user)


def _retire_secrets() -> None:
    """Unranks or cancels whatever relies on a secret, which may have been revealed since."""
    live = Game.objects.filter(status=Game.Status.ACTIVE, ranked=True)
    live.update(ranked=False, unranked_reason=Unranked.RESTORED)
    Tournament.objects.filter(status__in=UNFINISHED).update(ranked=False)
    pending = Invite.objects.filter(status=Invite.Status.PENDING)
    pending.update(status=Invite.Status.CANCELLED, secret="", updated_at=timezone.now())
    Commitment.objects.all().delete()


def _empty_outbox() -> None:
    """Drops the waiting calls, which have probably been sent since the copy was made."""
    due = LobbyGame.objects.filter(end_call=LobbyGame.EndCall.DUE)
    for game_id in due.values_list("pk", flat=True):
        end_calls.settle(game_id, LobbyGame.EndCall.CANCELLED)
    Delivery.objects.all().delete()
