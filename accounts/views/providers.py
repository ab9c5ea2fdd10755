"""Signing in with a provider, and the identities that an account has at providers."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from accounts import identities, providers, services
from accounts.callers import user_of
from accounts.models import Identity
from accounts.serializers import SignedInShape
from accounts.serializers import providers as s
from accounts.views import CHECKS_PASSWORD, MAKES_ACCOUNT, SignInViewSet, signed_in
from core.api.operations import operation
from core.api.requests import parse

NEEDS_PROVIDER = {503: ["not_configured"]}
SIGNS_IN = {401: ["invalid_code", "invalid_credentials"]}


@extend_schema(tags=["accounts"])
class ProviderViewSet(SignInViewSet):
    @extend_schema(responses=s.AuthorizationShape)
    @operation("start_oidc", NEEDS_PROVIDER)
    def start(self, request: Request) -> Response:
        """Where to send a user to sign in with the club's provider. 503 if that is down."""
        endpoint = providers.authorization_endpoint(providers.require(providers.OIDC))
        return Response(s.AuthorizationShape(endpoint), headers={"Cache-Control": "no-store"})

    @extend_schema(request=s.OidcSerializer, responses=SignedInShape)
    @operation("login_with_oidc", SIGNS_IN, MAKES_ACCOUNT, NEEDS_PROVIDER)
    def oidc(self, request: Request) -> Response:
        """Sign in with the club's OpenID Connect provider. The first time makes an account."""
        body = parse(s.OidcSerializer, request.data)
        return signed_in(request, identities.sign_in(provider=providers.OIDC, **body))

    @extend_schema(request=s.GoogleSerializer, responses=SignedInShape)
    @operation("login_with_google", SIGNS_IN, MAKES_ACCOUNT, NEEDS_PROVIDER)
    def google(self, request: Request) -> Response:
        """Sign in with Google. The first time makes an account. 503 if it is not set up."""
        body = parse(s.GoogleSerializer, request.data)
        return signed_in(request, identities.sign_in(provider=providers.GOOGLE, **body))


@extend_schema(tags=["accounts"])
class IdentityViewSet(GenericViewSet[Identity]):
    @property
    def rate(self) -> str | None:
        """Only a change checks a password or calls a provider."""
        return None if self.action == "list" else "sign_in"

    @extend_schema(responses=s.IdentityShape)
    @operation("list_identities")
    def list(self, request: Request) -> Response:
        """The accounts at providers that can sign in as the caller, oldest first."""
        page = self.paginate_queryset(user_of(request).identities.order_by("id")) or []
        return self.get_paginated_response([s.present_identity(identity) for identity in page])

    @extend_schema(request=s.NewIdentitySerializer, responses={201: s.IdentityShape})
    @operation(
        "link_identity",
        CHECKS_PASSWORD,
        NEEDS_PROVIDER,
        {401: ["invalid_code"], 409: ["identity_taken"], 429: ["limit_reached"]},
    )
    def create(self, request: Request) -> Response:
        """Link an account at a provider. A guest becomes a full user, and keeps their games."""
        user, body = user_of(request), parse(s.NewIdentitySerializer, request.data)
        # First, so that a mistyped password does not use up the code.
        services.confirm_password(request=request, user=user, password=body.pop("password", None))
        return Response(s.present_identity(identities.link(user=user, **body)), 201)

    @extend_schema(request=s.UnlinkSerializer, responses={204: None})
    @operation("unlink_identity", CHECKS_PASSWORD, {409: ["last_sign_in"]})
    def destroy(self, request: Request, id: UUID) -> Response:
        """Remove a link, unless it is the last way to sign in. Send `password` if there is one."""
        password = parse(s.UnlinkSerializer, request.data).get("password")
        services.confirm_password(request=request, user=user_of(request), password=password)
        identities.unlink(user=user_of(request), id=id)
        return Response(status=204)
