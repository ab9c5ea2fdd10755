"""Decides what to tell players who are away.

A move only marks its game's row, in the same write. The worker then compares the game with each
player's last alert, so a kill loses nothing and a move costs no more.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games.models import Game
from invites.models import Invite, InviteSeat
from notifications import push
from notifications.models import Alert, Bulletin, MailChoice

Type = Alert.Type

MIN_TURN_SECONDS_FOR_WARNING = 3600
INVITE_ALERT_INTERVAL = timedelta(minutes=10)
TIME_TO_SEE_TOURNAMENT = timedelta(seconds=3)
"""Long enough for an open page to hear a notice and read its tournament."""


def due(limit: int) -> list[UUID]:
    games = Game.objects.filter(news_due__lte=timezone.now()).order_by("news_due")
    return list(games.values_list("pk", flat=True)[:limit])


@transaction.atomic
def review_game(game_id: UUID) -> None:
    row = Game.objects.filter(pk=game_id, news_due__lte=timezone.now())
    game = row.select_for_update(no_key=True, skip_locked=True).first()
    if game is None:
        return
    agreed = len(game.places) > 1 and not game.seats.filter(chose=False).exists()
    notified = User.objects.filter(seats__game=game).exclude(notified_since=None)
    again, began = [], timezone.now()
    for user in notified if agreed else ():
        seat, told = game.seats_of(user)[0], game.alerts.filter(user=user)
        now = {"turns": game.places[seat].turns, "moves": game.moves_by(seat), "seq": game.seq}
        if news := _alert_type_due(game, seat, user, told.first()):
            told.delete()
            _save_and_queue([Alert(user=user, type=news, game=game, **now)])
        # After a warning, a move may restart the clock. Its next warning falls after this deadline.
        again += [_warning_time(game, seat), _warning_time(game, seat) and game.deadline_of(seat)]
    later = [time for time in again if time and time > began]
    Game.objects.filter(pk=game_id).update(news_due=min(later, default=None))


def postpone(game_id: UUID, until: datetime) -> None:
    Game.objects.filter(pk=game_id).update(news_due=until)


def review_invite(invite: Invite) -> None:
    for seat in invite.seats.all():
        if seat.status == InviteSeat.Status.INVITED and seat.user and seat.user.notified_since:
            from_host = seat.user.alerts.filter(invite__host=invite.host_id)
            lately = from_host.filter(created_at__gt=timezone.now() - INVITE_ALERT_INTERVAL)
            pending = invite.status == Invite.Status.PENDING
            if pending and not (lately | from_host.filter(invite=invite)).exists():
                _save_and_queue([Alert(user=seat.user, type=Type.INVITE, invite=invite)])


def add_for(bulletins: Sequence[Bulletin]) -> None:
    """Alerts each bulletin's user, unless they look at its tournament first."""
    added = [Alert(user=row.user, type=Type.TOURNAMENT, bulletin=row) for row in bulletins]
    _save_and_queue(added, push_after=TIME_TO_SEE_TOURNAMENT)


def tournament_seen(tournament_id: UUID, user: User | None) -> None:
    """Drops the user's alerts about a tournament that they have just read."""
    if user and user.notified_since:
        waiting = user.alerts.filter(bulletin__notice__tournament=str(tournament_id))
        # Asking first keeps an ordinary read from waiting for SQLite's write lock.
        if waiting.exists():
            waiting.delete()


def _alert_type_due(game: Game, seat: int, user: User, last: Alert | None) -> str | None:
    place, moves, notified_since = game.places[seat], game.moves_by(seat), user.notified_since
    if game.tournament_key and game.end_reason == "voided":
        return None  # The tournament tells of that.
    if game.over:
        entry = game.log.get(seq=game.seq)
        own = entry.seat == seat and (entry.action or game.end_reason == "resigned")
        return None if own or (last and last.type == Type.GAME_OVER) else Type.GAME_OVER
    warning = _warning_time(game, seat)
    if warning and warning <= timezone.now():
        # Undoable steps and undos are moves that leave the same deadline.
        same_deadline = last and (last.moves == moves or last.created_at >= warning)
        told = last and last.type == Type.DEADLINE_NEAR and same_deadline
        return None if told else Type.DEADLINE_NEAR
    arranged = game.invite_key or game.tournament_key
    if notified_since is None or (game.seq == 0 and not arranged):
        return None  # They have started it themselves.
    if last is None and moves == 0 and arranged and game.created_at >= notified_since:
        return Type.GAME_STARTED
    new_turn = place.since and place.since >= game.clock(notified_since)
    return Type.YOUR_TURN if new_turn and (not last or last.turns != place.turns) else None


def _warning_time(game: Game, seat: int) -> datetime | None:
    deadline, seconds = game.deadline_of(seat), game.turn_seconds or 0
    long = seconds >= MIN_TURN_SECONDS_FOR_WARNING
    return deadline - timedelta(seconds=seconds / 4) if deadline and long else None


def _save_and_queue(alerts: Sequence[Alert], *, push_after: timedelta = timedelta()) -> None:
    choices = MailChoice.objects.filter(user__in=[alert.user_id for alert in alerts])
    mailed = {choice.user_id for choice in choices.select_related("user") if choice.in_force}
    for alert in alerts:
        if alert.user_id in mailed:
            alert.mail_due = alert.created_at + timedelta(seconds=settings.MAIL_AFTER)
    push.queue(Alert.objects.bulk_create(alerts), after=push_after)
