from typing import Any, cast
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet, ViewSet

from accounts import (
    blocks,
    guest_cookie,
    join_links,
    lockouts,
    passwords,
    programs,
    removal,
    services,
    tokens,
)
from accounts import serializers as s
from accounts.authentication import BearerAuthentication
from accounts.callers import Caller, caller_of, user_of
from accounts.export import export_of
from accounts.models import Block, PersonalToken, User
from accounts.scopes import needs
from core.api import throttles
from core.api.operations import operation
from core.api.refusals import Unauthorized
from core.api.requests import absolute_url, parse
from core.api.streamed import streamed
from core.i18n import gettext as _
from core.i18n import prefer

TOKEN_IS_OPTIONAL: Any = [{"bearer": []}, {}]
CHECKS_PASSWORD = {429: ["locked_out"]}
MAKES_ACCOUNT = {403: ["members_only"]}
FULL_USERS_ONLY = {403: ["full_users_only"]}


def signed_in(request: Request, user: User, status: int = 200) -> Response:
    prefer(user.language)
    pair = tokens.open_session(user)
    body = s.SignedInShape(pair.access, pair.refresh, s.present_user(user))
    response = Response(body, status)
    guest_cookie.update(request, response, user)
    return response


class SignInViewSet(ViewSet):
    """A base for routes that hand out tokens. A stale token on the request is no obstacle."""

    authentication_classes = ()
    permission_classes = (AllowAny,)
    rate: str | None = None

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        """Only a new account or a failed sign-in counts against an address that many may share."""
        succeeded = response.status_code < 400
        if (self.rate == "sign_up" and not succeeded) or (self.rate == "sign_in" and succeeded):
            throttles.refund(request)
        return super().finalize_response(request, response, *args, **kwargs)


@extend_schema(tags=["accounts"])
class AuthViewSet(SignInViewSet):
    def check_throttles(self, request: Request) -> None:
        """A join link has a limit of its own, so a sign-up by one spares its address's."""
        try:
            code = request.data.get("join_code") if self.rate == "sign_up" else None
            if isinstance(code, str) and join_links.works(code.strip()):
                self.rate = None
        finally:  # A body that cannot be read is counted too.
            super().check_throttles(request)

    @extend_schema(request=s.RegisterSerializer, responses={201: s.SignedInShape})
    @action(["POST"], detail=False, rate="sign_up")
    @operation("register", MAKES_ACCOUNT)
    def register(self, request: Request) -> Response:
        """Make an account, and sign in."""
        user = services.register(**parse(s.RegisterSerializer, request.data))
        lockouts.remember_address(request, user)
        return signed_in(request, user, 201)

    @extend_schema(request=s.LoginSerializer, responses=s.SignedInShape)
    @action(["POST"], detail=False, rate="sign_in")
    @operation("login", CHECKS_PASSWORD, {401: ["invalid_credentials"]})
    def login(self, request: Request) -> Response:
        """Sign in. Ten wrong passwords lock that name, from that address, for 15 minutes."""
        user = services.sign_in(request=request, **parse(s.LoginSerializer, request.data))
        return signed_in(request, user)

    @extend_schema(request=s.GuestSerializer, responses={201: s.SignedInShape})
    @action(["POST"], detail=False, rate="sign_up")
    @operation("create_guest", MAKES_ACCOUNT)
    def guest(self, request: Request) -> Response:
        """Play without signing up. A guest's games are unranked."""
        guest = services.create_guest(**parse(s.GuestSerializer, request.data))
        return signed_in(request, guest, 201)

    @extend_schema(request=s.JoinLinkSerializer, responses={204: None})
    @action(["POST"], detail=False, url_path="join-link/check")
    @operation("check_join_link", MAKES_ACCOUNT)
    def check_join_link(self, request: Request) -> Response:
        """Whether a sign-up with this code would be let in. This does not use the link up."""
        join_links.check(parse(s.JoinLinkSerializer, request.data).get("join_code", ""))
        return Response(status=204)

    @extend_schema(request=None, responses=s.SignedInShape)
    @action(["POST"], detail=False)
    @operation("resume_guest", {401: ["invalid_token"]})
    def resume(self, request: Request) -> HttpResponseBase:
        """Sign a guest in again, by the cookie that was set with their tokens."""
        try:
            return signed_in(request, guest_cookie.guest_of(request))
        except Unauthorized as refusal:
            response = self.handle_exception(refusal)
            guest_cookie.update(request, response, None)
            return response

    @extend_schema(request=s.RefreshSerializer, responses=s.TokensShape)
    @action(["POST"], detail=False)
    @operation("refresh", {401: ["invalid_token"]})
    def refresh(self, request: Request) -> Response:
        """Trade a refresh token for a new pair. The old one dies."""
        user, pair = tokens.rotate(**parse(s.RefreshSerializer, request.data))
        if not user.is_guest:
            lockouts.remember_address(request, user)
        response = Response(s.TokensShape(pair.access, pair.refresh))
        guest_cookie.update(request, response, user)
        return response

    @extend_schema(request=s.ResetRequestSerializer, responses={204: None})
    @action(["POST"], detail=False, url_path="password-reset", rate="reset")
    @operation("request_password_reset")
    def ask_for_reset(self, request: Request) -> Response:
        """Email a reset link. The answer is the same whether or not the address is known."""
        passwords.ask_for_reset(**parse(s.ResetRequestSerializer, request.data))
        return Response(status=204)

    @extend_schema(request=s.ResetLinkSerializer, responses=s.UserShape)
    @action(["POST"], detail=False, url_path="password-reset/check", rate="sign_in")
    @operation("check_password_reset")
    def check_reset(self, request: Request) -> Response:
        """Whose password a reset link sets, if it still works. This does not use it up."""
        owner = passwords.owner_of_link(**parse(s.ResetLinkSerializer, request.data))
        return Response(s.present_user(owner))

    @extend_schema(request=s.ResetSerializer, responses={204: None})
    @action(["POST"], detail=False, url_path="password-reset/confirm", rate="sign_in")
    @operation("reset_password", {409: ["password_changed"]})
    def reset(self, request: Request) -> Response:
        """Set a new password from a reset link. Every token dies."""
        passwords.reset(**parse(s.ResetSerializer, request.data))
        return Response(status=204)

    @extend_schema(request=s.LogoutSerializer, responses={204: None}, auth=TOKEN_IS_OPTIONAL)
    @action(["POST"], detail=False)
    @operation("logout", {401: ["invalid_token", "not_authenticated"], 403: ["insufficient_scope"]})
    def logout(self, request: Request) -> Response:
        """End one session, or with `everywhere`, every token at once."""
        body = parse(s.LogoutSerializer, request.data)
        if not body["everywhere"]:
            tokens.close_session(body["refresh"])
        elif "refresh" in body:
            tokens.revoke_all(tokens.holder_of(body["refresh"]))
        elif found := BearerAuthentication().authenticate(request):
            tokens.revoke_all(found[0])
        else:
            raise Unauthorized(_("Send an access token, or `refresh`."), "not_authenticated")
        response = Response(status=204)
        guest_cookie.update(request, response, None)
        return response


@extend_schema(tags=["accounts"])
class MeViewSet(ViewSet):
    rate: str | None = None

    @extend_schema(responses=s.MeShape)
    @needs("read")
    @operation("get_me")
    def retrieve(self, request: Request) -> Response:
        """The caller."""
        return Response(s.present_me(user_of(request)))

    @extend_schema(request=s.ProfileSerializer, responses=s.MeShape)
    @operation("update_me", CHECKS_PASSWORD)
    def partial_update(self, request: Request) -> Response:
        """Change the display name, the language or the email."""
        user, changes = user_of(request), parse(s.ProfileSerializer, request.data)
        if request.data.get("username", user.username) != user.username:
            raise ValidationError({"username": _("Only the staff can change a username.")})
        user = services.update_profile(request=request, user=user, **changes)
        prefer(user.language)
        return Response(s.present_me(user))

    @extend_schema(request=s.ConfirmSerializer, responses={204: None})
    @operation("delete_me", CHECKS_PASSWORD, {409: ["last_superuser", "deleted"]})
    def destroy(self, request: Request) -> Response:
        """Delete the account. Send `password` in the body if it has one. Live games are lost."""
        password = parse(s.ConfirmSerializer, request.data).get("password")
        services.confirm_password(request=request, user=user_of(request), password=password)
        removal.erase(user=user_of(request))
        return Response(status=204)

    @extend_schema(request=s.PasswordChangeSerializer, responses={204: None})
    @operation("change_password", CHECKS_PASSWORD, {409: ["is_guest", "password_changed"]})
    def change_password(self, request: Request) -> Response:
        """Change the password. Every token dies but those of this sign-in."""
        body, session = (
            parse(s.PasswordChangeSerializer, request.data),
            cast(Caller, caller_of(request)).session,
        )
        passwords.change(request=request, user=user_of(request), session=session, **body)
        return Response(status=204)

    @extend_schema(request=s.ClaimSerializer, responses=s.MeShape)
    @operation("claim_account", {409: ["not_a_guest"]})
    def claim(self, request: Request) -> Response:
        """Turn a guest into a full user. Its games and tokens stay."""
        user = services.claim(user=user_of(request), **parse(s.ClaimSerializer, request.data))
        lockouts.remember_address(request, user)
        return Response(s.present_me(user))

    @extend_schema(request=s.ConfirmSerializer, responses=s.MeShape)
    @operation("become_bot", CHECKS_PASSWORD, FULL_USERS_ONLY, {409: ["has_ranked_game"]})
    def become_bot(self, request: Request) -> Response:
        """Make this a bot account, for good. It must have no ranked game, and gets none."""
        password = parse(s.ConfirmSerializer, request.data).get("password")
        services.confirm_password(request=request, user=user_of(request), password=password)
        return Response(s.present_me(programs.become_bot(user=user_of(request))))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @operation("export_me")
    def export(self, request: Request) -> HttpResponseBase:
        """All that is stored about the caller. Games are as the caller may see them."""
        return streamed(export_of(user_of(request), absolute_url(request, "")))


@extend_schema(tags=["accounts"])
class TokenViewSet(GenericViewSet[PersonalToken]):
    serializer_class = s.PersonalTokenSerializer

    @operation("list_tokens")
    def list(self, request: Request) -> Response:
        """The caller's personal tokens, oldest first."""
        programs.record_use()
        page = self.paginate_queryset(user_of(request).personal_tokens.order_by("created_at", "id"))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(request=s.NewTokenSerializer, responses={201: s.MadeTokenSerializer})
    @operation("create_token", FULL_USERS_ONLY, {429: ["limit_reached"]})
    def create(self, request: Request) -> Response:
        """Make a personal token, for a program to send in place of an access token."""
        row, token = programs.make_token(
            user=user_of(request), **parse(s.NewTokenSerializer, request.data)
        )
        return Response({**self.get_serializer(row).data, "token": token}, 201)

    @operation("revoke_token")
    def destroy(self, request: Request, id: UUID) -> Response:
        """Revoke a personal token. Its very next request is refused."""
        if not programs.revoke_token(user=user_of(request), id=id):
            raise NotFound(_("You have no such token."))
        return Response(status=204)


@extend_schema(tags=["accounts"], responses=s.UserShape)
class UserViewSet(GenericViewSet[User]):
    @extend_schema(parameters=[s.UserQuery])
    @needs("read")
    @operation("search_users")
    def list(self, request: Request) -> Response:
        """Find people to invite. Guests are not listed."""
        found = services.search(parse(s.UserQuery, request.query_params)["search"])
        page = self.paginate_queryset(found) or []
        return self.get_paginated_response([s.present_user(user) for user in page])

    @needs("read")
    @operation("get_user")
    def retrieve(self, request: Request, username: str) -> Response:
        """One user, by any spelling of the name."""
        return Response(s.present_user(services.find(username)))


@extend_schema(tags=["accounts"], responses=s.UserShape)
class BlockViewSet(GenericViewSet[Block]):
    @operation("list_blocks")
    def list(self, request: Request) -> Response:
        """The people whom the caller has blocked."""
        own = user_of(request).blocks.select_related("blocked").order_by("-id")
        page = self.paginate_queryset(own) or []
        return self.get_paginated_response([s.present_user(block.blocked) for block in page])

    @extend_schema(request=s.NamedUserSerializer, responses={201: s.UserShape})
    @operation("block_user", {404: ["not_found"], 429: ["limit_reached"]})
    def create(self, request: Request) -> Response:
        """Block somebody. One of you leaves each table that is filling; started games go on."""
        other = services.find(**parse(s.NamedUserSerializer, request.data))
        blocks.block(user=user_of(request), other=other)
        return Response(s.present_user(other), 201)

    @operation("unblock_user")
    def destroy(self, request: Request, username: str) -> Response:
        """Lift a block."""
        blocks.unblock(user=user_of(request), username=username)
        return Response(status=204)
