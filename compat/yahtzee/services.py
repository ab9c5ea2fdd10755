"""This API's words for invites and turns, translated into calls on the shared services."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError

from accounts import services as accounts
from accounts.models import User
from compat.ids import as_uuid
from games.catalog.yahtzee import rules as yahtzee
from games.models import Game, Origin
from games.rules import Action, registry
from games.services import mover, playing, reading
from invites import services as invites
from invites.models import InviteQuerySet

KIND = "yahtzee"
# These clients show both cards. What was stored before `same_dice` existed lacks the key.
OWN_DICE = Q(options__same_dice=False) | ~Q(options__has_key="same_dice")


def user_by_key(key: str) -> User:
    user = accounts.reachable().filter(pk=as_uuid(key)).first()
    if user is None:
        raise NotFound("There is no such user.")
    return user


def invites_for(user: User) -> InviteQuerySet:
    """The user's invites that these clients can show.

    They cannot show a short clock, another joker rule or a friendly game.
    """
    unhurried = Q(turn_seconds=None) | Q(turn_seconds__gte=invites.DEFAULT_TURN_SECONDS)
    shown = invites.two_seaters_for(user).filter(unhurried, kind=KIND, options__joker="any_box")
    return (
        shown.filter(OWN_DICE, friendly=False).select_related("host").order_by("-created_at", "-id")
    )


def games_of(user: User, status: str) -> QuerySet[Game]:
    return _two_player_games(reading.games_of(user=user, status=status))


@transaction.atomic
def invite(*, user: User, other: User) -> Game | None:
    """Invites `other`. If they had already invited the user, starts and returns the game."""
    if other == user:
        raise ValidationError("You cannot invite yourself.")
    accounts.lock_caller(user, other)
    if games_of(user, Game.Status.ACTIVE).filter(seats__user=other).exists():
        raise ValidationError(f"You already have a game in progress with {other}.")
    if theirs := invites_for(user).filter(host=other).last():
        return invites.accept(invite_id=theirs.pk, user=user, origin=Origin.YAHTZEE).game
    if invites_for(other).filter(host=user).exists():
        raise ValidationError(f"You have already invited {other}.")
    options = yahtzee.YahtzeeOptions(joker="any_box")
    invites.create(
        host=user, rules=registry.get(KIND), options=options, to=[other], turn_seconds=None
    )
    return None


@transaction.atomic
def cancel(*, user: User, other: User) -> None:
    accounts.lock_caller(user, other)
    between = [*invites_for(user).filter(host=other), *invites_for(other).filter(host=user)]
    if not between:
        raise ValidationError(f"There is no invite between you and {other}.")
    for pending in between:
        invites.leave(invite_id=pending.pk, user=user)


def game_by_key(key: str, user: User) -> Game:
    game = _two_player_games(Game.objects.filter(pk=as_uuid(key))).first()
    if game is None:
        raise NotFound("There is no such game.")
    if not game.seats_of(user):
        raise PermissionDenied("You are not a player in this game.")
    return game


def card_of(game: Game, seat: int) -> yahtzee.Card:
    card: yahtzee.Card = game.match.state.cards[seat]
    return card


def turn_key(game: Game, seat: int) -> str:
    return f"{game.pk}.{seat}.{card_of(game, seat).turn}"


def open_turn(*, game_key: str, user: User) -> tuple[Game, int]:
    def first_roll(game: Game, seat: int) -> Action:
        if card_of(game, seat).dice:
            raise ValidationError("You have a turn open. Complete it before you start another.")
        return yahtzee.Roll()

    return _play(game_key, user, first_roll)


def reroll(*, game_key: str, user: User, key: str, faces: Sequence[int] | None) -> tuple[Game, int]:
    def later_roll(game: Game, seat: int) -> Action:
        dice = card_of(game, seat).dice
        if not dice or key != turn_key(game, seat):
            raise ValidationError("This turn_key names no open turn. Start one with /turn/new.")
        return yahtzee.Roll(() if faces is None else _positions_to_keep(dice, faces))

    return _play(game_key, user, later_roll)


def complete(*, game_key: str, user: User, box: yahtzee.Box) -> None:
    _play(game_key, user, lambda game, seat: yahtzee.Score(box))


def _two_player_games(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.filter(OWN_DICE, kind=KIND, seats__index=1, seats__bot="").exclude(seats__index=2)


def _play(game_key: str, user: User, choose: Callable[[Game, int], Action]) -> tuple[Game, int]:
    def action(game: Game, seat: int) -> Action:
        if card_of(game, seat).full:
            raise ValidationError("You have played all 13 turns.")
        playing.require_turn(game, seat)
        return choose(game, seat)

    game = mover.play(game=game_by_key(game_key, user), user=user, action=action).game
    return game, playing.own_seat(game, user)


def _positions_to_keep(dice: yahtzee.Dice, faces: Sequence[int]) -> tuple[int, ...]:
    kept = list(range(len(dice)))
    for face in faces:
        position = next((i for i in kept if dice[i] == face), None)
        if position is None:
            raise ValidationError(
                "dice_to_roll lists face values, one entry for each die, and not positions. "
                f"The dice show {list(dice)}, so {list(faces)} cannot be rerolled."
            )
        kept.remove(position)
    return tuple(kept)
