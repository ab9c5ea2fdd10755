"""What an alert says, and whether it is still worth saying. It holds nothing secret."""

from contextlib import AbstractContextManager
from typing import NamedTuple

from babel import Locale
from babel.lists import format_list
from babel.units import format_unit
from django.utils import timezone, translation

from accounts.models import User
from core.i18n import catalogues, language_of
from core.i18n import gettext as _
from games.models import Game, Seat
from games.rules import registry
from games.translations import name_of
from invites.models import Invite, InviteSeat
from notifications.models import Alert
from notifications.notices import NewsShape

Type = Alert.Type

HOUR = 3600
UNITS = {"day": 24 * HOUR, "hour": HOUR, "minute": 60, "second": 1}


class AlertText(NamedTuple):
    title: str
    body: str
    path: str


def speaking_to(user: User) -> AbstractContextManager[None]:
    """Makes the reader's language the active one, whoever caused the message."""
    return translation.override(language_of(user.language))


def matter_of(alert: Alert) -> AlertText | None:
    """What the alert says in its reader's language, or None once they have dealt with it."""
    if alert.bulletin and alert.user.is_active:
        with speaking_to(alert.user):
            return _of_tournament(NewsShape(**alert.bulletin.notice))
    about = alert.game or alert.invite
    if not (alert.user.is_active and about and registry.has(about.kind)):
        return None
    # Somebody who has seen their turn come may still have forgotten it by the deadline.
    if alert.type != Type.DEADLINE_NEAR and _was_seen(alert):
        return None
    with speaking_to(alert.user):
        if alert.game:
            return _of_game(alert, alert.game)
        return _of_invite(alert.user, alert.invite) if alert.invite else None


def _was_seen(alert: Alert) -> bool:
    return Seat.objects.filter(game=alert.game_id, user=alert.user, seen__gte=alert.seq).exists()


def _of_invite(user: User, invite: Invite) -> AlertText | None:
    seat = invite.seat_of(user)
    asked = seat and seat.status == InviteSeat.Status.INVITED
    if invite.current_status != Invite.Status.PENDING or not asked:
        return None
    body = _("{name} invites you to {game}.", name=_name(invite.host), game=name_of(invite.kind))
    return AlertText(_("You are invited"), body, f"/invites/{invite.pk}")


def _of_tournament(news: NewsShape) -> AlertText:
    """It leaves out the tournament's name, which anybody can choose."""
    game, path = name_of(str(news.kind)), f"/tournaments/{news.tournament}"
    if news.event == "bye":
        body = _(
            "You have a bye in round {round} of your tournament of {game}.",
            round=news.round,
            game=game,
        )
        return AlertText(_("You have a bye"), body, path)
    if news.event == "voided":
        body = _("The staff voided one of your games in your tournament of {game}.", game=game)
        return AlertText(_("A tournament game was voided"), body, f"/games/{news.game}")
    if news.event == "removed":
        return AlertText(_("You are out of a tournament"), _removal(news, game), path)
    if news.event == "cancelled":
        return AlertText(_("A tournament was cancelled"), _cancellation(news, game), path)
    rank = _("Your final rank is {rank}.", rank=news.rank) if news.rank else ""
    body = _joined(_("Your tournament of {game} is over.", game=game), rank)
    return AlertText(_("A tournament has ended"), body, path)


def _removal(news: NewsShape, game: str) -> str:
    if news.by == "clock":
        return _(
            "You were withdrawn from your tournament of {game}, "
            "because you ran out of time twice in a row.",
            game=game,
        )
    if news.by == "staff":
        return _("The staff removed you from your tournament of {game}.", game=game)
    return _("The organiser removed you from your tournament of {game}.", game=game)


def _cancellation(news: NewsShape, game: str) -> str:
    if news.by == "organiser":
        return _("The organiser cancelled your tournament of {game}.", game=game)
    if news.by == "staff":
        return _("The staff cancelled your tournament of {game}.", game=game)
    reasons = {
        "too_few_players": _("Too few players had joined by the start."),
        "rules_changed": _("The game's rules have changed."),
    }
    said = _("Your tournament of {game} was cancelled.", game=game)
    return _joined(said, reasons.get(str(news.end_reason), ""))


def _of_game(alert: Alert, game: Game) -> AlertText | None:
    seat, path = game.seats_of(alert.user)[0], f"/games/{game.pk}"
    match = _match_name(game, seat)
    if alert.type == Type.GAME_OVER:
        title = _("A tournament game has ended") if game.tournament_key else _("A game has ended")
        return AlertText(title, _joined(_ending(game, match), _result(game, seat)), path)
    if game.over or game.moves_by(seat) != alert.moves:
        return None
    awaited = game.places[seat].since is not None
    if alert.type == Type.GAME_STARTED:
        title = _("Your game has started")
        if game.tournament_key:
            title = _("Your tournament game has started")
        turn = [_("It is your turn."), _time_left(game, seat)] if awaited else []
        return AlertText(title, _joined(_("{match} has started.", match=match), *turn), path)
    urgent = alert.type == Type.DEADLINE_NEAR
    title = _("Your time is running out") if urgent else _("It is your turn")
    body = _joined(_("It is your turn in {match}.", match=match), _time_left(game, seat))
    return AlertText(title, body, path) if awaited else None


def _name(user: User) -> str:
    return _("[Bot] {name}", name=user.username) if user.is_bot else user.username


def _match_name(game: Game, seat: int) -> str:
    """Such as "Pig with ben and a bot"."""
    others = [_name(game.players[p.user]) if p.user else _("a bot") for p in game.places]
    del others[seat]
    names, kind = format_list(list(dict.fromkeys(others)), locale=_locale()), name_of(game.kind)
    if game.tournament_key:
        return _("{game} with {names} (a tournament game)", game=kind, names=names)
    return _("{game} with {names}", game=kind, names=names)


def _ending(game: Game, match: str) -> str:
    if game.end_reason == "resigned" and game.log.get(seq=game.seq).departure != "resigned":
        return _("{match} ended when a player was removed.", match=match)
    endings = {
        "resigned": _("{match} ended by resignation.", match=match),
        "timed_out": _("{match} ended on time.", match=match),
        "abandoned": _("{match} was abandoned.", match=match),
        "voided": _("{match} was voided by the staff.", match=match),
    }
    return endings.get(game.end_reason or "", _("{match} is over.", match=match))


def _result(game: Game, seat: int) -> str:
    if not (ranks := game.result.get("ranks")):
        return ""
    if game.bare_match.cooperative:
        won = ranks[seat] == 1 and not game.result.get("lost")
        return _("You won together.") if won else _("You lost together.")
    return _("You ranked {rank} of {players}.", rank=ranks[seat], players=len(ranks))


def _time_left(game: Game, seat: int) -> str:
    if not (game.turn_seconds and (deadline := game.deadline_of(seat))):
        return ""
    if game.turn_seconds < HOUR:
        return _("The clock allows {time} for each move.", time=_duration(game.turn_seconds))
    minutes = max(0, int((deadline - timezone.now()).total_seconds() // 60))
    return _("You have {time} to move.", time=_duration(60 * minutes))


def _duration(seconds: int) -> str:
    """Its two largest units, such as "2 days, 23 hours". It never promises more than there is."""
    counts: list[tuple[int, str]] = []
    for unit, size in UNITS.items():
        count, seconds = divmod(seconds, size)
        if count or counts or size == 1:
            counts.append((count, f"duration-{unit}"))
    shown = counts[:1] + [(count, unit) for count, unit in counts[1:2] if count]
    parts = [format_unit(count, unit, locale=_locale()) for count, unit in shown]
    return format_list(parts, "unit", _locale())


def _joined(*sentences: str) -> str:
    """Chinese and Japanese put no space after a full stop."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def _locale() -> Locale:
    return catalogues.locale_of(translation.get_language()) or Locale(catalogues.ENGLISH)
