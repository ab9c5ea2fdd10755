"""Every move comes here as a command, from HTTP, the socket, a bot or another wire format."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple, cast
from uuid import UUID

from django.db import DataError, IntegrityError
from rest_framework.exceptions import ValidationError

from accounts import tokens
from accounts.callers import Caller
from accounts.models import User
from core.api import throttles
from core.api.refusals import Conflict
from core.db.errors import DATABASE_TROUBLE
from core.i18n import answering, language_of
from core.i18n import gettext as _
from core.i18n.catalogues import ENGLISH
from games import store, translations
from games.models import Entry, Game
from games.rules import Action, wire
from games.services import playing, rule_errors
from games.services.playing import Played
from games.services.reading import NoSuchGame

RECENT = 500
UNDO = object()
"""As the action of a command, it takes back the seat's last step."""

Read = Callable[[Sequence[UUID]], Mapping[UUID, store.LoadedGame]]
Outcome = Played | Exception | None
"""NeedsLock means: try it with `move_under_lock`. None means: send it again, in the next batch."""


class Command(NamedTuple):
    game: UUID
    caller: Caller | int
    """A number is the seat of a bot."""
    action: object
    """JSON; UNDO; or a function of the game and the seat, for an action that depends on them."""
    move: int | None = None
    metered: bool = False
    """It has yet to be counted against the caller's rate."""
    language: str | None = None
    """What the caller asked for, where no request has made a language active."""


def move_all(commands: Sequence[Command], read: Read | None = None) -> list[Outcome]:
    """Checks and applies each command, and saves them all in one transaction.

    It waits for no row lock, and plays one move of each game. If it raises, the moves may have been
    committed or not.
    """
    try:
        games = (read or store.read_tables)(list({command.game: 0 for command in commands}))
    except ValueError:
        # A row cannot be decoded. Read singly, only that game fails.
        games = None
    outcomes: list[Outcome] = []
    writes: dict[int, store.Write] = {}
    taken: set[UUID] = set()
    for index, command in enumerate(commands):
        outcome: Outcome = None
        if command.game not in taken:
            try:
                if games is None:
                    raise store.NeedsLock
                with rule_errors.noted(command.game):
                    save = partial(writes.__setitem__, index)
                    outcome = _apply(command, games.get(command.game), save)
            except DATABASE_TROUBLE:
                raise
            except Exception as error:
                outcome = error
        if index in writes or isinstance(outcome, store.NeedsLock):
            taken.add(command.game)
        outcomes.append(outcome)
    try:
        saved = store.save_steps(list(writes.values())) if writes else []
    except (DataError, IntegrityError):
        # The database refused one and undid all. Made again singly, only that one fails.
        saved = [False] * len(writes)
    for index, stands in zip(writes, saved, strict=True):
        if not stands:
            outcomes[index] = store.NeedsLock()
    return outcomes


def move_under_lock(command: Command) -> Played:
    """Makes a move with its game locked: one that lost a race, or that ends the game."""
    with rule_errors.noted(command.game), playing.locked(command.game):
        game = store.read_tables([command.game]).get(command.game)
        return _apply(command._replace(metered=False), game, store.save_step)


def move_one(command: Command) -> Played:
    """Makes one move on this thread, and raises if it is refused."""
    [outcome] = move_all([command])
    if isinstance(outcome, Played):
        return outcome
    if outcome is None or isinstance(outcome, store.NeedsLock):
        return move_under_lock(command)
    raise outcome


def play(*, game: Game, user: User, action: object, move: int | None = None) -> Played:
    """Makes a move for a user who is already authenticated."""
    return move_one(Command(game.pk, Caller.of(user), action, move))


def undo(*, game: Game, user: User, move: int | None = None) -> Played:
    """Takes back the last step of a user who is already authenticated."""
    return play(game=game, user=user, action=UNDO, move=move)


def language_of_refusal(command: Command, refusal: Exception) -> str:
    """The user's own language, if the command got as far as finding them."""
    return str(vars(refusal).get("language") or command.language or ENGLISH)


def _apply(command: Command, loaded: store.LoadedGame | None, save: playing.Save) -> Played:
    """Plays the command. One batch serves many users, so each refusal notes its own language."""
    caller, user = command.caller, None
    if isinstance(caller, Caller):
        user = (loaded and loaded.players.get(caller.user_id)) or tokens.find_user(caller.user_id)
    language = command.language and language_of(user.language if user else None, command.language)
    try:
        with nullcontext() if language in (None, ENGLISH) else answering(str(language)):
            return _play(command, user, loaded, save)
    except Exception as refusal:
        vars(refusal)["language"] = language
        raise


def _play(
    command: Command, user: User | None, loaded: store.LoadedGame | None, save: playing.Save
) -> Played:
    caller, action = command.caller, command.action
    if isinstance(caller, Caller):
        user = caller.admit(user, command.game, "play")
        if command.metered:
            throttles.spend("user", caller.user_id)
    if loaded is None:
        raise NoSuchGame
    game = loaded.game.copy()
    game.players, game.rendered = loaded.players, {}
    seat = playing.own_seat(game, cast(User, user)) if isinstance(caller, Caller) else caller
    if not game.checked:
        playing.require_own_transaction(save)  # A replay would hold up the batch.
    game.require_own_rules()
    try:
        if action is UNDO:
            parsed = None
        elif callable(action):
            parsed = action(game, seat)
        else:
            parsed = game.guard.run(wire.parse_action, game.rules, action)
    except wire.Malformed as error:
        raise ValidationError({"action": translations.explain(error)}) from None
    if command.move is not None and command.move != game.moves_by(seat):
        seats = game.seats_of(game.places[seat].user) or [seat]
        return Played(game, _already_made(game, seats, parsed, command.move))
    if parsed is None:
        return Played(game, playing.undo_step(game, seat, save))
    return Played(game, playing.make_move(game, seat, parsed, save))


def _already_made(game: Game, seats: Sequence[int], action: Action | None, move: int) -> Entry:
    """The entry of a move that is sent again. An undo is the only move with no action."""
    current = game.moves_by(seats[0])
    if move < current:
        entry = _find_move(game, seats, move)
        if entry and entry.action == (action and wire.dump(action)):
            return entry
    advice = _(
        "Your next move is number {current}, not {move}. Fetch the game, and choose again.",
        current=current,
        move=move,
    )
    raise Conflict(advice, "stale_move")


def _find_move(game: Game, seats: Sequence[int], move: int) -> Entry | None:
    """Finds a move's entry by bisection, since other moves would wait for a scan of the log."""
    own = game.log.filter(seat__in=seats, move__isnull=False).order_by("-seq")
    # A retried move is nearly always near the end.
    if entry := own.filter(move=move, seq__gt=game.seq - RECENT).first():
        return entry

    def made_by(seq: int) -> bool:
        latest = own.filter(seq__lte=seq).values_list("move", flat=True).first()
        return latest is not None and latest >= move

    return own.filter(move=move, seq=bisect_left(range(game.seq), True, key=made_by)).first()
