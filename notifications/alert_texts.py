"""What an alert says, and whether it is still worth saying. It holds nothing secret."""

from typing import NamedTuple

from django.utils.timesince import timeuntil

from accounts.models import User
from games.models import Game, Seat
from games.rules import registry
from invites.models import Invite, InviteSeat
from notifications.models import Alert

Type = Alert.Type

ENDINGS = {
    "resigned": "ended by resignation",
    "timed_out": "ended on time",
    "abandoned": "was abandoned",
    "voided": "was voided by the staff",
}


class AlertText(NamedTuple):
    title: str
    body: str
    path: str


def matter_of(alert: Alert) -> AlertText | None:
    """What the alert says, or None once the user has dealt with it."""
    about = alert.game or alert.invite
    if not (alert.user.is_active and about and registry.has(about.kind)):
        return None
    if alert.game:
        return _of_game(alert, alert.game)
    return _of_invite(alert.user, alert.invite) if alert.invite else None


def was_seen(alert: Alert) -> bool:
    return Seat.objects.filter(game=alert.game_id, user=alert.user, seen__gte=alert.seq).exists()


def _of_invite(user: User, invite: Invite) -> AlertText | None:
    seat = invite.seat_of(user)
    if invite.current_status != Invite.Status.PENDING or not seat:
        return None
    body = f"{invite.host} invites you to {invite.rules.name}."
    asked = seat.status == InviteSeat.Status.INVITED
    return AlertText("You are invited", body, f"/invites/{invite.pk}") if asked else None


def _of_game(alert: Alert, game: Game) -> AlertText | None:
    seat, path = game.seats_of(alert.user)[0], f"/games/{game.pk}"
    others = [str(game.players[p.user]) if p.user else "a bot" for p in game.places]
    del others[seat]
    name = f"{game.rules.name} with {', '.join(dict.fromkeys(others))}"
    noun = "game"
    if game.tournament_key:
        name, noun = f"{name} (a tournament game)", "tournament game"
    if alert.type == Type.GAME_OVER:
        said = f"{name} {ENDINGS.get(game.end_reason or '', 'is over')}."
        if game.end_reason == "resigned" and game.log.get(seq=game.seq).departure != "resigned":
            said = f"{name} ended when a player was removed."
        if game.match.cooperative and game.match.placings:
            said += " You won together." if game.match.has_won(seat) else " You lost together."
        elif placings := game.match.placings:
            said += f" You ranked {placings[seat].rank} of {len(placings)}."
        return None if was_seen(alert) else AlertText(f"A {noun} has ended", said, path)

    awaited, deadline = game.places[seat].since is not None, game.deadline_of(seat)
    if game.over or game.moves_by(seat) != alert.moves:
        return None
    left = f" You have {timeuntil(deadline)} to move." if deadline else ""
    if (game.turn_seconds or 0) < 3600 and deadline:
        left = f" The clock allows {game.turn_seconds} seconds for each move."
    if alert.type == Type.GAME_STARTED and (awaited or not was_seen(alert)):
        turn = f" It is your turn.{left}" if awaited else ""
        return AlertText(f"Your {noun} has started", f"{name} has started.{turn}", path)
    title = "Your time is running out" if alert.type == Type.DEADLINE_NEAR else "It is your turn"
    return AlertText(title, f"It is your turn in {name}.{left}", path) if awaited else None
