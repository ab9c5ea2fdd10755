"""Invites that the server fills in: quick match and rematch."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from accounts import blocks
from accounts import services as accounts
from accounts.models import User
from core.api.refusals import Conflict
from core.i18n import gettext as _
from games.models import RulesGone
from games.ranking import Unranked
from games.rules import Options, registry, wire
from games.rules.interface import AnyGame
from games.services import no_shows, playing, reading, repeats, starting
from invites import services
from invites.models import Invite, QuickQueue
from leaderboard.services import ratings_of

QUICK_TURN_SECONDS = 60
QUICK_LIFETIME = timedelta(minutes=1)
# Time for the next page to load, and then for a round of server.play.presence to find it.
LEAVING_GRACE = timedelta(seconds=10)
SOCKET_CLOSE_DELAY = timedelta(seconds=3)
"""How long a page's socket may stay open after the page has said that it is leaving."""


@transaction.atomic
def quick_match(*, user: User, rules: AnyGame, options: Options, nonce: str = "") -> Invite:
    user = accounts.lock_caller(user)
    # The lock orders callers. Without it, two who came together would each open a table and wait.
    QuickQueue.objects.select_for_update().get_or_create(kind=rules.kind)
    tables = Invite.objects.filter(
        quick=True, kind=rules.kind, options__in=wire.stored_forms(options)
    )

    locked = tables.waiting().order_by("created_at").select_for_update(no_key=True)
    waiting = [table for table in locked.prefetch_related("seats") if not table.outdated]
    # A host learns that their table has filled by asking again, as does one whose answer was lost.
    for own in tables.filter(game__seats__user=user, game__seats__live=True).with_seats():
        if own.game and own.game.moves_by(playing.own_seat(own.game, user)) == 0:
            return own
    if own_table := next((table for table in waiting if table.seat_of(user)), None):
        keep_quick_tables([user.pk])
        return services.visible_invite(invite_id=own_table.pk, user=user)
    apart = blocks.kept_apart_from(user)
    if waiting := [table for table in waiting if table.host_id not in apart]:
        best = _best_table(user, waiting, rules.kind)
        return services.accept(invite_id=best.pk, user=user, nonce=nonce)
    return services.create(
        host=user,
        rules=rules,
        options=options,
        open_seats=max(2, rules.seats[0]) - 1,
        turn_seconds=QUICK_TURN_SECONDS,
        nonce=nonce,
        quick=True,
        lifetime=QUICK_LIFETIME,
    )


def _best_table(user: User, tables: list[Invite], kind: str) -> Invite:
    """The table whose host is nearest in rating. Hosts at the limit of repeated games come last."""
    people = [user.pk, *(table.host_id for table in tables)]
    ratings, at_limit = ratings_of(people, kind), repeats.pairs_at_limit(people)
    return min(
        tables,
        key=lambda table: (
            frozenset((user.pk, table.host_id)) in at_limit,
            abs(ratings[table.host_id] - ratings[user.pk]),
        ),
    )


def keep_quick_tables(hosts: list[UUID], *, by_connection: bool = False) -> None:
    """Extends these hosts' quick tables and short-clock rematches by a minute.

    With `by_connection`, it skips tables whose host has just said that they are leaving.
    """
    rematch = Q(rematch_of__isnull=False, turn_seconds__lte=no_shows.MAX_SHORT_CLOCK_SECONDS)
    waiting = Invite.objects.waiting().filter(Q(quick=True) | rematch)
    if by_connection:
        leaving_expiry = timezone.now() + LEAVING_GRACE
        waiting = waiting.exclude(
            expires_at__range=(
                leaving_expiry - SOCKET_CLOSE_DELAY,
                leaving_expiry + SOCKET_CLOSE_DELAY,
            )
        )
    present = set(hosts)
    if kept := [pk for pk, host in waiting.values_list("pk", "host") if host in present]:
        # Other code locks invites in several orders, so this skips locked ones until its next run.
        free = waiting.filter(pk__in=kept).select_for_update(no_key=True, skip_locked=True)
        with transaction.atomic():
            locked = Invite.objects.filter(pk__in=list(free.values_list("pk", flat=True)))
            locked.update(expires_at=timezone.now() + QUICK_LIFETIME)


def doubt_presence(host: User) -> None:
    """Makes a leaving host's quick tables and short-clock rematches expire in a few seconds."""
    now = timezone.now()
    soon = (now + LEAVING_GRACE, now + QUICK_LIFETIME + SOCKET_CLOSE_DELAY)
    Invite.objects.waiting().filter(host=host, expires_at__range=soon).update(expires_at=soon[0])


@transaction.atomic
def rematch(
    *,
    user: User,
    rematch_of: UUID,
    commitment: str | None = None,
    nonce: str = "",
    ranked: bool | None = None,
) -> Invite:
    """Offers the same people the same table, by the newest rules, or accepts such an offer."""
    game = reading.finished_game(game_id=rematch_of, user=user)
    playing.own_seat(game, user)
    players = {player.pk: player for player in accounts.lock(p.user for p in game.places if p.user)}
    if gone := [player.shown_name for player in players.values() if not player.is_active]:
        raise ValidationError({"rematch_of": _("{name} can no longer play.", name=gone[0])})

    offers = Invite.objects.filter(rematch_of=game)
    if offer := (offers.waiting() | offers.filter(game__status="active")).first():
        if ranked is not None and ranked != offer.ranked:
            if offer.ranked:
                refusal = _("{name} has already asked for a ranked rematch.", name=offer.host)
            else:
                refusal = _("{name} has already asked for an unranked rematch.", name=offer.host)
            raise Conflict(refusal, "already_invited")
        if offer.host_id == user.pk:
            keep_quick_tables([user.pk])
            return services.visible_invite(invite_id=offer.pk, user=user)
        if commitment and offer.game_id is None:
            # The caller's nonce was chosen before they saw the offer's commitment, so the client
            # has to read that and accept with a new one.
            advice = _(
                "{name} has just asked for this rematch. Accept that invite.", name=offer.host
            )
            raise Conflict(advice, "already_invited")
        return services.accept(invite_id=offer.pk, user=user, nonce=nonce)
    if ranked is None and game.unranked_reason == Unranked.FRIENDLY:
        ranked = False
    if not registry.has(game.kind):
        raise RulesGone(game.kind)
    if not (terms := starting.fitting_terms(game.kind, None, game.options, len(game.places))):
        advice = _("The game's rules have changed and no longer fit this table. Open a new one.")
        raise ValidationError({"rematch_of": advice})
    return services.create(
        host=user,
        rules=terms.rules,
        options=terms.options,
        to=[players[place.user] for place in game.places if place.user and place.user != user.pk],
        bots=[place.bot for place in game.places if place.bot],
        public=game.public,
        turn_seconds=game.turn_seconds,
        commitment=commitment,
        nonce=nonce,
        rematch_of=game,
        ranked=ranked,
        lifetime=QUICK_LIFETIME if no_shows.is_short(game.turn_seconds) else services.LIFETIME,
    )
