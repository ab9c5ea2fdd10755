"""What the routes for signing in with a provider accept and answer."""

from typing import Annotated, Any
from uuid import UUID

from django.core.validators import RegexValidator
from rest_framework import serializers

from accounts import identities, providers
from accounts.models import Identity
from accounts.serializers import CLAIMING, PASSWORD, ConfirmSerializer, Language, join_code
from core.api.examples import example, examples
from core.api.fields import Choice, OptionalText, Serializer
from core.api.shapes import Shape, one_of
from core.i18n import gettext as _
from core.i18n import gettext_lazy

IDS = (providers.OIDC, providers.GOOGLE)

# For the examples that /api/docs fills in.
GOOGLE_CODE = "<code from Google>"
FROM_GOOGLE = (
    "The server must be set up for Google, and your own page must ask Google for a code. "
    "The script of `/login_example.html` shows how."
)
PROOF = {
    "code": "<code from the provider>",
    "redirect_uri": "http://localhost/back",
    "code_verifier": "make-a-new-random-verifier-for-each-sign-in",
    "nonce": "and-a-new-random-nonce",
}
FROM_PROVIDER = (
    "The server must be set up for a provider. Send the user to the address that "
    "`GET /api/v1/auth/oidc` gives, and take the code from the address to which they come back."
)


def code(source: str) -> serializers.CharField:
    return serializers.CharField(max_length=4096, help_text=f"An authorization code from {source}.")


# The provider alone knows which addresses are registered, and which one the code was issued for.
# Any scheme will do, since a phone app has its own.
ABSOLUTE_URI = RegexValidator(
    r"\A[A-Za-z][A-Za-z0-9+.-]*:/[^\s#]+\Z",
    gettext_lazy("Give the whole address that the provider sent the code to, with no # part."),
)
REDIRECT_URI: dict[str, Any] = {
    "max_length": 2048,
    "validators": [ABSOLUTE_URI],
    "help_text": "The one that was sent to the provider.",
}
VERIFIER_ADVICE = gettext_lazy("Use only ASCII letters, digits and . _ ~ -")
VERIFIER: dict[str, Any] = {
    "validators": [RegexValidator(r"\A[A-Za-z0-9._~-]*\Z", VERIFIER_ADVICE)],
    "max_length": 128,
    "help_text": "The PKCE secret, whose SHA-256 was sent as `code_challenge`.",
}
NONCE: dict[str, Any] = {"max_length": 255, "help_text": "The one that was sent to the provider."}


@examples(example("By Google", {"code": GOOGLE_CODE}, FROM_GOOGLE))
class GoogleSerializer(Serializer):
    code = code("Google")
    code_verifier = OptionalText(**VERIFIER)
    join_code = join_code()
    language = Language()


@examples(example("By the club's provider", PROOF, FROM_PROVIDER))
class OidcSerializer(Serializer):
    code = code("the provider")
    redirect_uri = serializers.CharField(**REDIRECT_URI)
    code_verifier = serializers.CharField(**VERIFIER)
    nonce = serializers.CharField(**NONCE)
    join_code = join_code()
    language = Language()


@examples(
    example(
        "The club's provider",
        {"provider": providers.OIDC, **PROOF, "password": PASSWORD},
        FROM_PROVIDER,
        after=[CLAIMING],
    ),
    example(
        "Keep this guest, by Google",
        {"provider": providers.GOOGLE, "code": GOOGLE_CODE},
        FROM_GOOGLE,
    ),
)
class NewIdentitySerializer(ConfirmSerializer):
    provider = Choice(IDS, help_text="Google needs only `code`. `oidc` needs the next three too.")
    code = code("the provider")
    redirect_uri = OptionalText(**REDIRECT_URI)
    code_verifier = OptionalText(**VERIFIER)
    nonce = OptionalText(**NONCE)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        missing = [name for name in PROOF if not attrs.get(name)]
        if missing and attrs["provider"] == providers.OIDC:
            raise serializers.ValidationError(dict.fromkeys(missing, _("This provider needs it.")))
        return attrs


@examples(
    example(
        "With the password", {"password": PASSWORD}, after=[CLAIMING, "POST /api/v1/me/identities"]
    )
)
class UnlinkSerializer(ConfirmSerializer):
    pass


class ProviderShape(Shape):
    id: Annotated[str, one_of(IDS), "Post its code to `/auth/{id}`."]
    name: str
    client_id: str
    scope: str
    discovery_url: Annotated[str, "Its OpenID configuration, which names its endpoints."]


def present_providers() -> list[ProviderShape]:
    return [
        ProviderShape(each.id, each.name, each.client_id, providers.SCOPE, each.discovery_url)
        for each in providers.configured().values()
    ]


class AuthorizationShape(Shape):
    authorization_endpoint: Annotated[str, "Where to send the user. It may have a query already."]


class IdentityShape(Shape):
    id: UUID
    provider: Annotated[str, "Its `id` in `/site`, or the issuer of one that is no longer set up."]
    name: Annotated[str, "The provider's name."]
    subject: Annotated[str, "The provider's id for this person."]
    usable: Annotated[bool, "False if the provider is no longer set up."]


def present_identity(identity: Identity) -> IdentityShape:
    id = identities.public_id(identity)
    for provider in providers.configured().values():
        if provider.key == identity.provider:
            return IdentityShape(id, provider.id, provider.name, identity.subject, True)
    name = "Google" if identity.provider == providers.GOOGLE else identity.provider
    return IdentityShape(id, identity.provider, name, identity.subject, False)
