from datetime import timedelta

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from msgspec import UNSET
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from accounts import lockouts
from accounts import services as accounts
from accounts.callers import user_of
from accounts.models import User
from accounts.serializers import LoginSerializer
from accounts.views import SignInViewSet
from compat import tokens
from compat.dice import serializers as s
from compat.dice import services
from core.api.requests import parse
from core.api.shapes import page_of
from core.api.streamed import streamed
from core.db.batches import batches
from games.catalog.pig import rules as pig

TAGS = ["Dice API"]


def signed_in(user: User, status: int = 200) -> Response:
    token = tokens.issue(user, timedelta(days=7))
    return Response(s.DiceSignedInShape(token, s.present_user(user)), status)


def named_player(username: str) -> User:
    try:
        return accounts.find(username)
    except NotFound:
        raise ValidationError(f"User {username} does not exist") from None


@extend_schema(tags=TAGS)
class AuthViewSet(SignInViewSet):
    @extend_schema(request=s.DiceRegisterSerializer, responses={201: s.DiceSignedInShape})
    @action(["POST"], detail=False, rate="sign_up")
    def register(self, request: Request) -> Response:
        """Make an account, and sign in."""
        try:
            user = accounts.register(**parse(s.DiceRegisterSerializer, request.data))
        except accounts.UsernameTaken:
            raise ValidationError("Username already exists") from None
        lockouts.remember_address(request, user)
        return signed_in(user, 201)

    @extend_schema(request=LoginSerializer, responses=s.DiceSignedInShape)
    @action(["POST"], detail=False, rate="sign_in")
    def login(self, request: Request) -> Response:
        """Sign in."""
        return signed_in(accounts.sign_in(request=request, **parse(LoginSerializer, request.data)))


@extend_schema(tags=TAGS)
class MeViewSet(ViewSet):
    @extend_schema(responses=s.DiceUserShape)
    def retrieve(self, request: Request) -> Response:
        """The caller."""
        return Response(s.present_user(user_of(request)))


@extend_schema(tags=TAGS)
class GameViewSet(ViewSet):
    @extend_schema(request=s.DiceCreateSerializer, responses={201: s.DiceStateShape})
    def create(self, request: Request) -> Response:
        """Start a game at once. The caller is one of the players, or both."""
        body = parse(s.DiceCreateSerializer, request.data)
        table = services.create(
            user=user_of(request),
            players=[named_player(body["player1Username"]), named_player(body["player2Username"])],
            winning_score=body["winning_score"] or pig.PigOptions().winning_score,
        )
        return Response(s.present_state(table), 201)

    @extend_schema(responses=page_of(s.DiceStateShape))
    def list(self, request: Request) -> HttpResponseBase:
        """The caller's games, newest first."""
        tables = batches(services.tables_of(user_of(request)))
        return streamed(state for batch in tables for state in s.present_states(batch))

    @extend_schema(responses=s.DiceStateShape)
    def retrieve(self, request: Request, id: str) -> Response:
        """One game."""
        return Response(s.present_state(services.table_of(key=id, user=user_of(request))))

    @extend_schema(responses={200: s.DiceMessageShape})
    def destroy(self, request: Request, id: str) -> Response:
        """Remove the game from this API, for both players."""
        services.delete(key=id, user=user_of(request))
        return Response(s.DiceMessageShape("Game deleted successfully"))


@extend_schema(tags=TAGS)
class PlayViewSet(ViewSet):
    def handle_exception(self, exc: Exception) -> Response:
        # On these routes, clients expect a 400 even for a game that is missing or not theirs.
        if isinstance(exc, NotFound | PermissionDenied):
            exc = ValidationError(str(exc.detail))
        return super().handle_exception(exc)

    @extend_schema(request=None, responses=s.DiceRollShape)
    def roll(self, request: Request, id: str) -> Response:
        """Roll both dice. A double six loses the round score and the turn."""
        table, entry = services.play(key=id, user=user_of(request), action=pig.Roll())
        (first, second), round_score = entry.events[0]["dice"], entry.events[0]["round_score"]
        bust = any(event["type"] == "busted" for event in entry.events)
        dice = s.DicePairShape(first, second, s.milliseconds(entry.at))
        shown_score = first + second if bust else round_score
        return Response(s.DiceRollShape(dice, shown_score, bust, s.present_state(table)))

    @extend_schema(request=None, responses=s.DiceHoldShape)
    def hold(self, request: Request, id: str) -> Response:
        """Bank the round score, and pass the turn."""
        table, _ = services.play(key=id, user=user_of(request), action=pig.Hold())
        winner = str(user_of(request).pk) if table.game.over else UNSET
        return Response(s.DiceHoldShape(s.present_state(table), table.game.over, winner))

    @extend_schema(request=None, responses=s.DiceStateShape)
    def end(self, request: Request, id: str) -> Response:
        """Either player may finish now. The higher banked score wins, or else the one on turn."""
        return Response(s.present_state(services.end(key=id, user=user_of(request))))

    @extend_schema(request=s.DiceRestartSerializer, responses=s.DiceStateShape)
    def restart(self, request: Request, id: str) -> Response:
        """Start over, under the same id."""
        body = parse(s.DiceRestartSerializer, request.data)
        return Response(s.present_state(services.restart(key=id, user=user_of(request), **body)))
