"""What the account routes accept and answer."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Annotated, Any
from uuid import UUID

from babel import Locale, UnknownLocaleError
from django.contrib.auth.password_validation import validate_password
from django.utils import timezone
from msgspec import UNSET, UnsetType
from rest_framework import serializers

from accounts import join_links, names, reserved
from accounts.models import User
from accounts.scopes import SCOPES
from core.api.examples import example, examples
from core.api.fields import Choice, Ignored, OptionalText, Serializer
from core.api.shapes import Shape, one_of
from core.i18n import gettext as _
from core.i18n.catalogues import languages

MAX_TOKEN_LIFETIME = timedelta(days=36_525)

# For the examples that /api/docs fills in.
CLAIMING = "POST /api/v1/me/claim"
PASSWORD, NEW_PASSWORD, EMAIL = "choose your own phrase", "choose another phrase", "ben@example.org"
YOUR_OWN = (
    "A name can be taken only once, and anybody can read this password: "
    "on a server that others use, change both."
)
SOMEBODY = "<another user's name>"
FINDING = "`GET /api/v1/users` lists names. On an empty server, register a second user."
MAILED_TOKEN = "<token from the letter>"
FROM_LETTER = "The token is the end of the link in the letter, after the `=`."


def new_username(**options: Any) -> serializers.CharField:
    return serializers.CharField(
        validators=[names.validate_username, reserved.validate],
        help_text="1 to 40 letters or digits of any script, `. _ - @ +` and inner spaces.",
        **options,
    )


def password(**options: Any) -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, max_length=1024, **options)


def new_password() -> serializers.CharField:
    return password(validators=[validate_password], help_text="8 or more characters, not common.")


def join_code() -> OptionalText:
    return OptionalText(
        max_length=join_links.MAX_CODE_LENGTH,
        help_text="What follows `#join=` in a join link. A members-only server needs it.",
    )


class OptionalEmail(OptionalText, serializers.EmailField):
    pass


class Language(serializers.CharField):
    """A language that the site speaks, in any spelling. Null or empty is read as no choice."""

    def __init__(self) -> None:
        super().__init__(
            required=False,
            allow_blank=True,
            allow_null=True,
            max_length=35,
            help_text="Such as `en`, `zh-hant` or `zh-TW`. With null, `Accept-Language` decides.",
        )

    def run_validation(self, data: Any = serializers.empty) -> str | None:
        if not (tag := super().run_validation(data)):
            return None
        if code := _spoken_as(tag):
            return code
        raise serializers.ValidationError(
            _("Choose one of these languages: {codes}.", codes=", ".join(languages()))
        )


def _spoken_as(tag: str) -> str | None:
    tag = tag.lower().replace("_", "-")
    try:
        locale = Locale.parse(tag, sep="-")
    except (ValueError, UnknownLocaleError):
        return None
    spellings = (tag, f"{locale.language}-{locale.script}".lower(), locale.language)
    return next((code for code in spellings if code in languages()), None)


def display_name(*checks: Callable[[str], None]) -> OptionalText:
    return OptionalText(
        max_length=names.MAX_DISPLAY_NAME_LENGTH, validators=[names.validate_display_name, *checks]
    )


@examples(
    example(
        "Keep this guest",
        {"username": "ben", "password": PASSWORD, "email": EMAIL},
        f"{YOUR_OWN} To get mail, give your own address.",
    )
)
class ClaimSerializer(Serializer):
    username = new_username()
    password = new_password()
    email = OptionalEmail(max_length=254)


@examples(example("A new account", {"username": "ana", "password": PASSWORD}, YOUR_OWN))
class RegisterSerializer(ClaimSerializer):
    display_name = display_name(reserved.validate)
    language = Language()
    join_code = join_code()


@examples(
    example(
        "By password",
        {"username": "ana", "password": PASSWORD},
        after=["POST /api/v1/auth/register"],
    )
)
class LoginSerializer(Serializer):
    username = serializers.CharField(max_length=200)
    password = password()


@examples(example("A guest", {"display_name": "Newcomer"}))
class GuestSerializer(Serializer):
    display_name = display_name(reserved.validate)
    language = Language()
    join_code = join_code()


@examples(example("Without a link", {"join_code": ""}, "Only a members-only server refuses this."))
class JoinLinkSerializer(Serializer):
    join_code = join_code()


class SentBackTokens(Serializer):
    access = Ignored("a sign-in's answer")
    user = Ignored("a sign-in's answer")


@examples(example("A new pair", {"refresh": "<refresh>"}, after=["POST /api/v1/auth/guest"]))
class RefreshSerializer(SentBackTokens):
    refresh = serializers.CharField()
    retry_key = serializers.CharField(
        required=False,
        min_length=16,
        max_length=64,
        help_text="Random text. If the answer is lost, the same request gives the same successor.",
    )


@examples(
    example("One session", {"refresh": "<refresh>"}, after=["POST /api/v1/auth/guest"]),
    example("Everywhere", {"everywhere": True}, "The token under **Authorize** dies too."),
)
class LogoutSerializer(SentBackTokens):
    refresh = serializers.CharField(required=False)
    everywhere = serializers.BooleanField(
        default=False, help_text="Revoke every token. Needs an access token, or `refresh`."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "refresh" not in attrs and not attrs["everywhere"]:
            raise serializers.ValidationError({"refresh": _("Give this, or `everywhere: true`.")})
        return attrs


@examples(example("A new display name", {"display_name": "Old hand"}))
class ProfileSerializer(Serializer):
    display_name = display_name()
    email = OptionalEmail(max_length=254)
    language = Language()
    chat = Choice(User.Chat.values, required=False)
    invites_from = Choice(User.InvitesFrom.values, required=False)
    password = password(required=False, help_text="Needed to change the email.")


@examples(example("With the password", {"password": PASSWORD}, after=[CLAIMING]))
class ConfirmSerializer(Serializer):
    password = password(required=False, help_text="Needed if the account has one.")


@examples(
    example(
        "A new password", {"password": PASSWORD, "new_password": NEW_PASSWORD}, after=[CLAIMING]
    )
)
class PasswordChangeSerializer(ConfirmSerializer):
    new_password = new_password()


@examples(example("Ask for a link", {"email": EMAIL}))
class ResetRequestSerializer(Serializer):
    email = serializers.EmailField(max_length=254)


@examples(
    example(
        "From the link",
        {"token": MAILED_TOKEN},
        FROM_LETTER,
        after=[CLAIMING, "POST /api/v1/auth/password-reset"],
    )
)
class ResetLinkSerializer(Serializer):
    token = serializers.CharField(max_length=200, help_text="From the link in the email.")


@examples(
    example(
        "From the link",
        {"token": MAILED_TOKEN, "new_password": NEW_PASSWORD},
        FROM_LETTER,
        after=[CLAIMING, "POST /api/v1/auth/password-reset"],
    )
)
class ResetSerializer(ResetLinkSerializer):
    new_password = new_password()


@examples(example("By name", {"username": SOMEBODY}, FINDING))
class NamedUserSerializer(Serializer):
    username = serializers.CharField(max_length=200)


class UserQuery(Serializer):
    search = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="Part of a name."
    )


@examples(
    example(
        "A token that lasts",
        {"name": "Trying the API", "scopes": ["play"]},
        "Paste the answer's `token` under **Authorize**. It plays, but cannot change the account.",
        after=[CLAIMING],
    )
)
class NewTokenSerializer(Serializer):
    name = serializers.CharField(
        max_length=64, validators=[names.validate_display_name], help_text="What it is for."
    )
    scopes = serializers.ListField(
        child=Choice(SCOPES), min_length=1, max_length=10, help_text="`play` includes `read`."
    )
    expires_at = serializers.DateTimeField(
        required=False, allow_null=True, help_text="Without it, the token lasts until revoked."
    )

    def validate_expires_at(self, moment: datetime | None) -> datetime | None:
        if moment and not timezone.now() < moment < timezone.now() + MAX_TOKEN_LIFETIME:
            raise serializers.ValidationError(_("Give a time in the next 100 years, or none."))
        return moment


class UserShape(Shape, kw_only=True):
    id: UUID
    username: str
    display_name: str
    is_bot: Annotated[bool, "A program plays on this account."]
    deleted: Annotated[bool | UnsetType, "Only on a deleted account."] = UNSET


def present_user(user: User) -> UserShape:
    return UserShape(
        id=user.pk,
        username=user.username,
        display_name=user.shown_name,
        is_bot=user.is_bot,
        deleted=True if user.deleted_at else UNSET,
    )


class MeShape(UserShape, kw_only=True):
    email: str
    language: Annotated[str | None, "With null, `Accept-Language` decides."]
    chat: Annotated[str, one_of(User.Chat.values), "The server's own setting may be stricter."]
    invites_from: Annotated[str, one_of(User.InvitesFrom.values)]
    guest: bool
    has_password: bool


def present_me(user: User) -> MeShape:
    # The name as it was typed, since this is what the user edits.
    shown = present_user(user) | {"display_name": user.display_name or user.username}
    return MeShape(
        **shown,
        email=user.email,
        language=user.language,
        chat=user.chat,
        invites_from=user.invites_from,
        guest=user.is_guest,
        has_password=user.has_usable_password(),
    )


class TokensShape(Shape):
    access: Annotated[str, "Lasts 15 minutes."]
    refresh: Annotated[str, "Lasts 30 days, and works once."]


class SignedInShape(TokensShape):
    user: UserShape


class PersonalTokenSerializer(Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    scopes = serializers.ListField(child=Choice(SCOPES))
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)
    last_used_at = serializers.DateTimeField(allow_null=True, help_text="To the hour.")


class MadeTokenSerializer(PersonalTokenSerializer):
    token = serializers.CharField(help_text="It is shown only this once.")
