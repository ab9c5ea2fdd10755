from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.authentication import BaseAuthentication
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from accounts import identities, providers
from accounts import services as accounts
from accounts.callers import user_of
from accounts.models import User
from accounts.tokens import AccessToken, check
from accounts.views import SignInViewSet
from compat import tokens
from compat.yahtzee import presenters, services
from compat.yahtzee import serializers as s
from core.api.refusals import Unauthorized
from core.api.requests import parse
from games.models import Game
from games.services import playing, read_marks
from leaderboard.services import Board

ModelT = TypeVar("ModelT", bound=Model)
PAGE = 10

documented = extend_schema(tags=["Yahtzee API"], auth=[])


def post(request: Any, answer: Any = None, path: str | None = None) -> Callable[[Any], Any]:
    """Routes a method as a POST, and documents it. No `answer` means a 204."""
    describe = extend_schema(request=request, responses=answer or {204: None})
    return lambda method: describe(action(["POST"], detail=False, url_path=path)(method))


def page_of(rows: QuerySet[ModelT], data: Mapping[str, Any]) -> list[ModelT]:
    offset = parse(s.OffsetQuery, data)["offset"] or 0
    return list(rows[offset : offset + PAGE])


def named_game(request: Request) -> Game:
    key = parse(s.YahtzeeGameKeySerializer, request.data)["game_key"]
    return read_marks.opened(services.game_by_key(key, user_of(request)), user_of(request))


def pairings(request: Request, status: str) -> Response:
    games = page_of(services.games_of(user_of(request), status), request.data)
    return Response({"games": presenters.present_pairings(games)})


def top_ten(by: str, key: str) -> Response:
    best = Board(services.KIND, by).standings[:PAGE]
    return Response({"players": [{"username": r.user.username, key: getattr(r, by)} for r in best]})


class TokenInBody(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, AccessToken]:
        token = request.data.get("jwt_token")
        if not token or not isinstance(token, str):
            raise Unauthorized("Sign in, and send the token as jwt_token in the body.")
        return check(AccessToken, token.strip())


class PlayerViewSet(ViewSet):
    authentication_classes = (TokenInBody,)


@documented
class PublicViewSet(SignInViewSet):
    @extend_schema(request=s.YahtzeeCodeSerializer, responses=s.YahtzeeTokenSerializer)
    @action(["POST"], detail=False, url_path="auth/user", rate="sign_in")
    def sign_in(self, request: Request) -> Response:
        """Sign in with Google. The token lasts a day."""
        code = parse(s.YahtzeeCodeSerializer, request.data)["auth_code"]
        user = identities.sign_in(provider=providers.GOOGLE, code=code)
        return Response({"jwt_token": tokens.issue(user, timedelta(days=1))})

    @extend_schema(responses=s.RANKS)
    @action(["GET"], detail=False, url_path="user/rank")
    def rank(self, request: Request) -> Response:
        """The ten with the most wins."""
        return top_ten("wins", "wins")

    @extend_schema(responses=s.SCORES)
    @action(["GET"], detail=False, url_path="user/highscore")
    def highscore(self, request: Request) -> Response:
        """The ten with the best single games."""
        return top_ten("high_score", "score")

    @extend_schema(parameters=[s.OffsetQuery], responses=s.USERS)
    @action(["GET"], detail=False, url_path="user/all")
    def everybody(self, request: Request) -> Response:
        """People to invite, by username."""
        users = page_of(accounts.search(""), request.query_params)
        return Response({"players": [{"username": u.username, "user_key": u.pk} for u in users]})


@documented
class AuthViewSet(PlayerViewSet):
    @post(s.YahtzeeTokenSerializer, s.YahtzeeTokenSerializer)
    def reauth(self, request: Request) -> Response:
        """Renew a token, for up to 30 days after the sign-in."""
        return Response(
            {"jwt_token": tokens.renew(user_of(request), cast(AccessToken, request.auth))}
        )


@documented
class InviteViewSet(PlayerViewSet):
    @post(s.YahtzeeInviteSerializer, s.GAME_IF_STARTED, path="create")
    def offer(self, request: Request) -> Response:
        """Invite somebody. If they had invited the caller, the game starts."""
        other = services.user_by_key(
            parse(s.YahtzeeInviteSerializer, request.data)["player_two_key"]
        )
        game = services.invite(user=user_of(request), other=other)
        return Response(presenters.present_game(game) if game else {})

    @post(s.YahtzeePageSerializer, s.INVITES, path="retrieve")
    def waiting(self, request: Request) -> Response:
        """The invites that wait for the caller."""
        hosts = [i.host for i in page_of(services.invites_for(user_of(request)), request.data)]
        return Response({"invites": [{"inviter": h.pk, "inviter_name": h.username} for h in hosts]})

    @post(s.YahtzeeCancelSerializer)
    def cancel(self, request: Request) -> Response:
        """Take back, or turn down, an invite."""
        other = services.user_by_key(parse(s.YahtzeeCancelSerializer, request.data)["target_user"])
        services.cancel(user=user_of(request), other=other)
        return Response(status=204)


@documented
class TurnViewSet(PlayerViewSet):
    @post(s.YahtzeeGameKeySerializer, s.TURN)
    def new(self, request: Request) -> Response:
        """Open a turn with its first roll."""
        key = parse(s.YahtzeeGameKeySerializer, request.data)["game_key"]
        return Response(
            presenters.present_turn(*services.open_turn(game_key=key, user=user_of(request)))
        )

    @post(s.YahtzeeTakeSerializer, s.TURN)
    def take(self, request: Request) -> Response:
        """Roll again."""
        body = parse(s.YahtzeeTakeSerializer, request.data)
        game, seat = services.reroll(
            game_key=body["game_key"],
            user=user_of(request),
            key=body["turn_key"],
            faces=body["dice_to_roll"],
        )
        return Response(presenters.present_turn(game, seat))

    @post(s.YahtzeeCompleteSerializer)
    def complete(self, request: Request) -> Response:
        """Fill a box with the dice that show."""
        body = parse(s.YahtzeeCompleteSerializer, request.data)
        services.complete(game_key=body["game_key"], user=user_of(request), box=body["allocate_to"])
        return Response(status=204)


@documented
class GameViewSet(PlayerViewSet):
    @post(s.YahtzeeGameKeySerializer, s.GAME)
    def view(self, request: Request) -> Response:
        """Both cards."""
        return Response(presenters.present_game(named_game(request)))

    @post(s.YahtzeeGameKeySerializer)
    def forfeit(self, request: Request) -> Response:
        """Give the opponent the win."""
        playing.resign(game_id=named_game(request).pk, user=user_of(request))
        return Response(status=204)

    @post(s.YahtzeeGameKeySerializer, s.TURNS)
    def rolls(self, request: Request) -> Response:
        """The caller's turns in order, the open one too."""
        game = named_game(request)
        seat = playing.own_seat(game, user_of(request))
        return Response({"rolls": presenters.present_rolls(game, seat)})

    @post(s.YahtzeePageSerializer, s.GAMES)
    def history(self, request: Request) -> Response:
        """The caller's finished games."""
        return pairings(request, Game.Status.FINISHED)


@documented
class UserViewSet(PlayerViewSet):
    @post(s.YahtzeePageSerializer, s.GAMES)
    def current(self, request: Request) -> Response:
        """The caller's games in progress."""
        return pairings(request, Game.Status.ACTIVE)


@require_safe
def login_example(request: HttpRequest) -> HttpResponse:
    google = providers.configured().get(providers.GOOGLE)
    return render(request, "login_example.html", {"client_id": google and google.client_id})
