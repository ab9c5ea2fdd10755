"""Who a user is at a provider: signing in by it, linking it and removing it.

A person is known by the provider and its `sub` claim, and never by email, which can change hands.
"""

import re
import secrets
import string
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID, uuid5

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound

from accounts import guest_names, join_links, names, providers, reserved, services
from accounts.models import Identity, User
from accounts.providers import Person
from accounts.signals import email_changed
from core.api.refusals import Conflict, LimitReached
from core.i18n import gettext as _

MAX_IDENTITIES = 10
MAX_EMAIL_LENGTH = 254
# A username has room for eight digits after this.
MAX_STEM_LENGTH = 32
# Providers drop or swap these when they make a name from an address.
SEPARATORS = re.compile(r"[._-]")


def sign_in(
    *, provider: str, language: str | None = None, join_code: str = "", **proof: str
) -> User:
    """Finds the user, or makes one. `proof` is what `providers.identify` takes."""
    person = providers.identify(providers.require(provider), **proof)
    user = _user_of(person)
    if user is None:
        try:
            user = _create_user(person, language, join_code)
        except (IntegrityError, join_links.MembersOnly):
            # Another request may have just made this very user, with the link's last use.
            if (user := _user_of(person)) is None:
                raise
    services.refuse_if_banned(user)
    return user


def link(*, user: User, provider: str, **proof: str) -> Identity:
    """Lets the person sign in to this account. A guest becomes a full user."""
    person = providers.identify(providers.require(provider), **proof)
    profile = person.profile() if user.is_guest else {}
    with transaction.atomic():
        user = services.lock_caller(user)
        identity, _created = Identity.objects.get_or_create(
            provider=person.provider.key, subject=person.subject, defaults={"user": user}
        )
        if identity.user_id != user.pk:
            advice = _(
                "That account at {provider} already signs in to another account here.",
                provider=person.provider.name,
            )
            raise Conflict(advice, "identity_taken")
        if user.identities.count() > MAX_IDENTITIES:
            raise LimitReached(
                _("You have {cap} linked accounts, which is the limit.", cap=MAX_IDENTITIES)
            )
        if user.is_guest:
            _claim(user, profile)
    return identity


def public_id(identity: Identity) -> UUID:
    """Its id in the API. The row's own key would tell how many there are on the server."""
    return uuid5(identity.user_id, f"{identity.provider} {identity.subject}")


@transaction.atomic
def unlink(*, user: User, id: UUID) -> None:
    user = services.lock_caller(user)
    identity = next((each for each in user.identities.all() if public_id(each) == id), None)
    if identity is None:
        raise NotFound(_("You have no such linked account."))
    identity.delete()
    if not user.has_usable_password() and not _usable_identities(user).exists():
        advice = _("This is your last way to sign in. Set a password first.")
        raise Conflict(advice, "last_sign_in")
    # Or its owner could sign in again as a new member, whom no ban on this account would reach.
    vouching = [each.key for each in providers.configured().values() if each.vouches]
    if settings.MEMBERS_ONLY and identity.provider in vouching:
        advice = _("This link makes you a member here, so it cannot be removed.")
        raise Conflict(advice, "last_sign_in")


def _usable_identities(user: User) -> QuerySet[Identity]:
    return user.identities.filter(provider__in=[p.key for p in providers.configured().values()])


def _user_of(person: Person) -> User | None:
    return User.objects.filter(
        identities__provider=person.provider.key, identities__subject=person.subject
    ).first()


def _create_user(person: Person, language: str | None, join_code: str) -> User:
    join_link = join_links.check(join_code, vouched=person.provider.vouches)
    profile = person.profile()
    user = User(email=_verified_email(profile), language=language)
    user.set_unusable_password()
    with transaction.atomic():
        _save_with_free_name(user, profile)
        Identity.objects.create(provider=person.provider.key, subject=person.subject, user=user)
        join_links.use(join_link, user)
    return user


def _claim(guest: User, profile: dict[str, Any]) -> None:
    if guest_names.is_default(guest.display_name, guest.username):
        guest.display_name = ""
    former = guest.email
    guest.kind, guest.email = User.Kind.FULL, former or _verified_email(profile)
    _save_with_free_name(guest, profile)
    if guest.email != former:
        email_changed.send(User, user=guest)


def _save_with_free_name(user: User, profile: dict[str, Any]) -> None:
    for username in _usernames_from(_stem_from(profile)):
        user.username = username
        with suppress(IntegrityError), transaction.atomic():
            user.save()
            return


def _usernames_from(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}{number}" for number in range(2, 10))
    while True:
        yield f"{stem}{secrets.randbelow(10**8)}"


def _stem_from(profile: dict[str, Any]) -> str:
    """The first of the person's names that can be a username."""
    offered = [_text(profile, "preferred_username"), _text(profile, "name")]
    addresses = [text for text in (_text(profile, "email"), *offered) if "@" in text]
    for name in offered:
        kept = "".join(filter(names.is_name_character, name))
        stem = " ".join(kept.split())[:MAX_STEM_LENGTH].strip(". ")
        # A username is public, and many people's name at a provider is made from their address.
        revealing = any(_reveals(text, address) for text in (name, stem) for address in addresses)
        if not (revealing or names.is_blank(stem) or reserved.is_reserved(stem)):
            return stem
    return "player"


def _reveals(name: str, address: str) -> bool:
    """Whether the name is the address, its first part, or has a telltale piece of it."""
    name = names.fold(name)
    mailbox, _at, domain = names.fold(address).rpartition("@")
    mailbox = mailbox.partition("+")[0]
    # "Ana Marsh" does not give away ana@, but "Ana (a.marsh)" gives away a.marsh@.
    telltale = [piece for piece in (mailbox, domain) if piece and not piece.isalpha()]
    bare_name, bare_mailbox, bare_domain = (SEPARATORS.sub("", x) for x in (name, mailbox, domain))
    same = bare_name.rstrip(string.digits) == bare_mailbox.rstrip(string.digits)
    has_domain = "." in domain and bare_domain in bare_name
    return "@" in name or same or has_domain or any(piece in name for piece in telltale)


def _verified_email(profile: dict[str, Any]) -> str:
    email = profile.get("email")
    if profile.get("email_verified") is not True or not isinstance(email, str):
        return ""
    try:
        validate_email(email)
    except ValidationError:
        return ""
    return email if len(email) <= MAX_EMAIL_LENGTH else ""


def _text(profile: dict[str, Any], claim: str) -> str:
    value = profile.get(claim)
    return unicodedata.normalize("NFKC", value) if isinstance(value, str) else ""
