"""A cookie that lets a guest back in, since a guest has no password.

Safari erases a page's storage after seven days away, and does not carry it over to an app on the
Home Screen. It does keep and carry over a cookie that the server has set.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpResponseBase
from rest_framework.request import Request

from accounts import tokens
from accounts.models import User
from core.api.refusals import Unauthorized
from core.i18n import gettext as _

NAME = "parlour_guest"


class GuestToken(tokens.OwnToken):
    token_type = "guest"
    lifetime = timedelta(days=400)  # The longest that browsers keep a cookie.
    leeway = tokens.RefreshToken.leeway


def update(request: Request, response: HttpResponseBase, user: User | None) -> None:
    """Makes the cookie stand for this user if they are a guest, and removes it otherwise."""
    origin = request.headers.get("Origin", "")
    if (
        origin
        and origin != settings.PUBLIC_URL
        and origin.partition("://")[2] != request.get_host()
    ):
        return  # Another site's page must not replace or remove a guest's only way back.
    if user and user.is_guest:
        response.set_cookie(
            NAME,
            str(tokens.issue(GuestToken, user)),
            max_age=GuestToken.lifetime,
            secure=settings.SESSION_COOKIE_SECURE or request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    elif NAME in request.COOKIES:
        response.delete_cookie(NAME)


def guest_of(request: Request) -> User:
    user = tokens.check(GuestToken, request.COOKIES.get(NAME, ""))[0]
    if not user.is_guest:
        raise Unauthorized(
            _("This guest has since chosen a name and a password. Sign in with them.")
        )
    return user
