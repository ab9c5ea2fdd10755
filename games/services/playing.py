"""Every change to a game: apply the rules, save the row, and append to the log."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import NamedTuple, cast
from uuid import UUID

import msgspec
from django.db import connection, transaction
from django.utils import timezone
from rest_framework.exceptions import APIException, PermissionDenied

from accounts.models import User
from core.api.refusals import Conflict
from core.db.prepared import made
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from core.live.wakeups import WakeUp
from games import overruns, replays, store, translations
from games.models import Entry, Game, Seat
from games.rules import Action, IllegalAction, wire
from games.rules.engine import Departure, Halt, Progress, is_undo
from games.rules.record import sole
from games.rules.undo import MAX_UNDOS
from games.services import holds
from games.services.reading import NoSuchGame, may_watch
from games.signals import game_finished, leaving_every_game, news_for_webhooks

Save = Callable[[store.Write], None]

LEFT_AT_ONCE = 20
MAX_ENTRIES = 100_000
"""So high that stalling cannot save a loser. The longest stall is in Pig to 10,000: never holding
adds 36 entries a turn, and a leader who banks just one roll a turn still wins by about 56,000."""
# Long enough for a server to record that an open page was shown the news. Each turn starts it
# again, so a game that is being played briskly costs the worker nothing.
TIME_TO_SEE = timedelta(seconds=1.5)


class AgainstTheRules(APIException):
    status_code = 422
    default_code = "illegal_action"


class GameOver(Conflict):
    default_code = "game_over"
    default_detail = gettext_lazy("The game is over.")


class NotYourTurn(Conflict):
    default_code = "not_your_turn"
    default_detail = gettext_lazy("It is not your turn.")


class CannotUndo(Conflict):
    default_code = "cannot_undo"
    default_detail = gettext_lazy("You have no step to take back now.")


class Played(NamedTuple):
    game: Game
    entry: Entry


@contextmanager
def locked(game_id: UUID) -> Iterator[Game]:
    """Locks the game in a transaction, which commits at the end of the block.

    A game that other code stored is checked first, with the lock given up for its replay.
    """
    with transaction.atomic():
        game = _lock(game_id)
        if game.checked:
            yield game
            return
    with suppress(*replays.UNDECIDED):
        holds.check(game)
    with transaction.atomic():
        yield _lock(game_id)


def _lock(game_id: UUID) -> Game:
    game = store.lock(game_id)
    if game is None:
        raise NoSuchGame
    return game


def resign(*, game_id: UUID, user: User) -> Game:
    with locked(game_id) as game:
        withdraw(game, [own_seat(game, user)], "resigned")
    return game


def withdraw_everywhere(*, user: User, reason: Departure) -> None:
    """Withdraws from a few games, ranked first. The worker does the rest, so locks are brief."""
    live = Seat.objects.filter(user=user, live=True, leaving="")
    with transaction.atomic():
        # All the games before any seat or ledger, which is the order that a move takes them in.
        rows = Game.objects.filter(pk__in=live.values("game")).order_by("pk")
        list(rows.select_for_update(no_key=True).values_list("pk"))
        games = list(rows.order_by("-ranked", "pk").select_for_update(no_key=True)[:LEFT_AT_ONCE])
        live.exclude(game__in=games).update(leaving=reason)
        leaving_every_game.send(Game)
        for game in games:
            _leave(game, user.pk, reason)


def seats_leaving(limit: int) -> list[int]:
    waiting = Seat.objects.filter(leaving__gt="", game__stopped_at=None).order_by("pk")
    waiting = waiting.exclude(game__in=overruns.keys_set_aside())
    return list(waiting.values_list("pk", flat=True)[:limit])


def finish_leaving(seat_id: int) -> None:
    seat = Seat.objects.get(pk=seat_id)
    with locked(seat.game_id) as game:
        if Seat.objects.filter(pk=seat_id, leaving__gt="").update(leaving=""):
            _leave(game, seat.user_id, cast(Departure, seat.leaving))


def _leave(game: Game, user: UUID | None, reason: Departure) -> None:
    if not (game.checked and game.available):
        game.seats.filter(user=user, live=True).update(leaving=reason)
        return
    seats = [seat for seat in game.seats_of(user) if seat in game.match.still_in]
    if seats and not game.over:
        withdraw(game, seats, reason)


def own_seat(game: Game, user: User) -> int:
    seat = game.seat_of(user)
    if seat is None:
        raise (
            PermissionDenied(_("You are only watching."), "not_a_player")
            if may_watch(game, user)
            else NoSuchGame
        )
    return seat


# The functions below take a game that is locked, or else may raise NeedsLock.


def require_turn(game: Game, seat: int) -> None:
    if game.over:
        raise GameOver
    if seat not in game.match.still_in:
        raise NotYourTurn(_("You are out of this game."))
    if seat not in game.match.awaited:
        raise NotYourTurn


def make_move(game: Game, seat: int, action: Action, save: Save = store.save_step) -> Entry:
    require_turn(game, seat)
    try:
        progress = game.match.play(seat, action, game.chance)
    except IllegalAction as refusal:
        raise AgainstTheRules(translations.reason_for(game.kind, refusal)) from None
    return _append_move(game, progress, seat, action.canonical(), save)


def undo_step(game: Game, seat: int, save: Save = store.save_step) -> Entry:
    if game.over:
        raise CannotUndo(GameOver.default_detail)
    if game.match.undos_left(seat) == 0:
        raise CannotUndo(_("You have used this turn's {count} undos.", count=MAX_UNDOS))
    if not game.match.can_undo(seat):
        raise CannotUndo
    return _append_move(game, game.match.undo(seat), seat, None, save)


def _append_move(
    game: Game, progress: Progress, seat: int, action: Action | None, save: Save
) -> Entry:
    progress.match.view(seat)  # If the rules cannot show the move, it is not stored either.
    # The log starts at 0, and needs room for this move and for the ending.
    too_long = game.seq + 3 >= MAX_ENTRIES and not progress.match.over
    if too_long:
        require_own_transaction(save)
    entry = append(game, progress, seat, action, save)
    if too_long:
        halt(game, "abandoned")
    return entry


def withdraw(game: Game, seats: Sequence[int], reason: Departure) -> Entry:
    if game.over:
        raise GameOver
    if not set(seats) <= set(game.match.still_in):
        raise Conflict(_("That seat is already out of the game."), "already_out")
    return append(game, game.match.withdraw(seats, reason, game.chance), sole(seats))


def halt(game: Game, reason: Halt) -> Entry:
    """A game can be voided even when its rules cannot be used."""
    without_rules = reason == "voided" and not (game.checked and game.available)
    try:
        progress = (game.bare_match if without_rules else game.match).halt(reason)
    except IllegalAction:
        raise GameOver from None
    if not without_rules:
        return append(game, progress)
    game.available = False
    entry = append(game, progress)
    Game.objects.filter(pk=game.pk).update(checked_with="", held="", stopped_at=None)
    return entry


def append(
    game: Game,
    progress: Progress,
    seat: int | None = None,
    action: Action | None = None,
    save: Save = store.save_step,
) -> Entry:
    if not game.checked and game.available:
        raise store.NeedsLock
    if progress.match.over:
        require_own_transaction(save)
        game.result = progress.events[-1]
    now = timezone.now()
    fields = {"id": None, "game_id": game.id, "seq": game.seq + 1, "seat": seat, "at": now}
    entry = made(
        Entry,
        fields | dict.fromkeys(["move", "action", "audience"]) | {"events": progress.events},
        game=game,
    )
    undo = is_undo(action, progress.events)
    if seat is not None and (action is not None or undo):
        entry.action, entry.move = action and wire.dump(action), game.moves_by(seat)
        if (audience := progress.match.action_audience) is not None:
            entry.audience = list(audience)
        game.places[seat].moves += 1
        # Otherwise a seat could step and undo, and so never run out of time.
        if not (undo or progress.match.trail):
            game.places[seat].since = None

    game.match, game.seq, game.updated_at, game.rendered = progress.match, entry.seq, now, {}
    awaited = game.match.awaited
    newly_awaited = [index for index in awaited if not game.awaiting >> index & 1]
    for index, place in enumerate(game.places):
        place.turns += index in newly_awaited
        place.since = (place.since or game.clock(now)) if index in awaited else None
    game.awaiting = sum(1 << index for index in awaited)
    game.deadline = game.first_deadline
    game.bot_due = now if game.awaited_bots else None
    people = (game.places[index].user for index in game.match.still_in)
    game.bots_for = next(filter(None, people), None) if game.bot_due else None
    game.stored_match, game.stored_places = game.match.dump(), msgspec.to_builtins(game.places)

    everybody = entry.seq == 0 or game.match.over
    told = game.places if everybody else [game.places[index] for index in newly_awaited]
    players = [game.players[place.user] for place in told if place.user]
    users = [str(player.id) for player in players]
    game.news_due = now + TIME_TO_SEE if any(p.notified_since for p in players) else None
    if with_webhooks := {player.id for player in players if player.has_webhooks}:
        require_own_transaction(save)
    save(store.encode(game, entry, WakeUp("game", str(game.pk), users, entry.seq, entry)))
    if game.match.over:
        _finish(game)
    if with_webhooks:
        news_for_webhooks.send(Game, game=game, users=with_webhooks)
    return entry


def require_own_transaction(save: Save) -> None:
    """Raises NeedsLock in a batch, which saves later, so other writes cannot commit with it."""
    if not (save is store.save_step and connection.in_atomic_block):
        raise store.NeedsLock


def _finish(game: Game) -> None:
    """Marks the game finished. Results and ratings are recorded in the same transaction."""
    game.status, game.end_reason = Game.Status.FINISHED, game.match.end_reason
    game.finished_at = game.finished_at or game.updated_at
    game.save(update_fields=["status", "end_reason", "finished_at"])
    game.seats.update(live=False, rank=None, score=None)
    for index, placing in enumerate(game.match.placings):
        game.seats.filter(index=index).update(rank=placing.rank, score=placing.score)
    game_finished.send(Game, game=game)
