"""What anybody may know of this server, before they sign in."""

from typing import Annotated

from django.conf import settings
from django.http import HttpRequest
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from accounts.models import User
from accounts.serializers.providers import ProviderShape, present_providers
from core.api.operations import operation
from core.api.shapes import Shape, one_of
from core.i18n.catalogues import languages


class SiteShape(Shape):
    name: str
    members_only: Annotated[bool, "Nothing is read without a token, and signing up needs a code."]
    chat: Annotated[str, one_of(User.Chat.values)]
    languages: Annotated[list[str], "The codes that `language` in `/me` takes."]
    providers: Annotated[list[ProviderShape], "Where people can sign in without a password."]


def present_site() -> SiteShape:
    return SiteShape(
        name=settings.SITE_NAME,
        members_only=settings.MEMBERS_ONLY,
        chat=settings.CHAT,
        languages=list(languages()),
        providers=present_providers(),
    )


def for_templates(request: HttpRequest) -> dict[str, object]:
    return {"club": {"name": settings.SITE_NAME, "has_welcome": bool(settings.WELCOME_FILE)}}


@extend_schema(tags=["accounts"], responses=SiteShape)
class SiteViewSet(ViewSet):
    authentication_classes = ()
    permission_classes = (AllowAny,)

    @operation("get_site")
    def retrieve(self, request: Request) -> Response:
        """This server's name, and how to get in."""
        return Response(present_site())
