import secrets
from collections.abc import Iterable
from uuid import UUID

from django.conf import settings
from django.contrib.auth import authenticate, user_logged_in
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from accounts import guest_names, join_links, names, reserved, tokens
from accounts.models import NAME_TAKEN, Report, User
from accounts.signals import email_changed
from core.api.refusals import Conflict, LimitReached, Unauthorized, require_room
from core.i18n import gettext as _
from core.i18n import ngettext, prefer


class UsernameTaken(ValidationError):
    default_detail = {"username": [NAME_TAKEN]}


def register(
    *,
    username: str,
    password: str,
    email: str = "",
    display_name: str = "",
    language: str | None = None,
    join_code: str = "",
) -> User:
    link = join_links.check(join_code)
    if User.objects.named(username).exists():
        raise UsernameTaken  # Before the costly hash, since this refusal uses up no allowance.
    user = User(username=username, email=email, display_name=display_name, language=language)
    user.set_password(password)
    with transaction.atomic():
        _save_unless_name_taken(user)
        join_links.use(link, user)
    return user


def create_guest(
    *, display_name: str = "", language: str | None = None, join_code: str = ""
) -> User:
    link = join_links.check(join_code)
    tag = secrets.token_hex(6)
    name = display_name or guest_names.default_for(tag)
    with transaction.atomic():
        guest = User.objects.create_user(
            f"guest-{tag}", kind=User.Kind.GUEST, display_name=name, language=language
        )
        join_links.use(link, guest)
    return guest


def claim(*, user: User, username: str, password: str, email: str = "") -> User:
    # Hashing is slow on purpose, so it stays outside the transaction.
    hashed = make_password(password)
    with transaction.atomic():
        [user] = lock([user.pk])
        if not user.is_guest:
            raise Conflict(_("Only a guest account can be claimed."), "not_a_guest")
        if guest_names.is_default(user.display_name, user.username):
            user.display_name = ""
        user.username, user.password, user.kind = username, hashed, User.Kind.FULL
        former, user.email = user.email, email or user.email
        _save_unless_name_taken(user)
        if user.email != former:
            email_changed.send(User, user=user)
    return user


def sign_in(*, request: Request, username: str, password: str) -> User:
    user = _check_password(request, username, password)
    if user is None:
        raise Unauthorized(_("The username or the password is wrong."), "invalid_credentials")
    refuse_if_banned(user)
    user_logged_in.send(User, request=request, user=user)
    return user


def refuse_if_banned(user: User) -> None:
    """Raises if the user is banned. Call it only once the caller has proved who they are."""
    if not user.is_active:
        prefer(user.language)
        raise Unauthorized(tokens.ban_notice(user), "invalid_credentials")


def confirm_password(*, request: Request, user: User, password: str | None) -> None:
    """Requires the user's password, for changes that a stolen token alone must not allow."""
    if not user.has_usable_password():
        return
    if not password:
        raise ValidationError({"password": _("Give your password to confirm this change.")})
    checked = _check_password(request, user.username, password)
    if checked is None or checked != user:
        raise ValidationError({"password": _("The password is wrong.")})
    user.password = checked.password  # The check may have replaced an outdated hash.


def update_profile(
    *,
    request: Request,
    user: User,
    email: str | None = None,
    password: str | None = None,
    **changes: str | None,
) -> User:
    name = changes.get("display_name") or ""
    if name != (user.display_name or user.username) and reserved.is_reserved(name):
        raise ValidationError({"display_name": reserved.REFUSAL})
    if email is not None and email != user.email:
        changes["email"] = email
    if "email" in changes or (email is not None and password):
        confirm_password(request=request, user=user, password=password)
    with transaction.atomic():
        [user] = lock([user.pk])
        if user.is_active:
            vars(user).update(changes)
            user.save(update_fields=changes)
        if "email" in changes:
            email_changed.send(User, user=user)
    return user


@transaction.atomic
def rename(*, user: User, username: str) -> None:
    [user] = lock([user.pk])
    user.username, user.display_name = username, ""
    _save_unless_name_taken(user)


def report(*, reporter: User, user: User, reason: str, game: UUID | None = None) -> Report:
    if user == reporter:
        raise ValidationError({"username": _("You cannot report yourself.")})
    require_room("open reports", reporter.reports_made.filter(status=Report.Status.OPEN))
    with transaction.atomic():
        # So that the cleanup either sees the report, or has removed the guest before it.
        if not any(
            found == user and not found.deleted_at for found in lock([user.pk, reporter.pk])
        ):
            raise NotFound(_("There is no user named {name}.", name=repr(user.username)))
        return Report.objects.create(reporter=reporter, user=user, reason=reason, game=game)


def lock(ids: Iterable[UUID]) -> list[User]:
    """Locks these users' rows until the transaction ends, so that none is removed meanwhile.

    To avoid deadlock, locks are always taken in the order users, tournament, queue, invite, game,
    ledger, and rows of one table in the order of their keys.
    """
    return list(User.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True))


def lock_caller(user: User, *others: User) -> User:
    locked = next(u for u in lock([user.pk, *(other.pk for other in others)]) if u == user)
    if not locked.is_active:
        raise Unauthorized
    return locked


def reachable() -> QuerySet[User]:
    """Those who can be named or invited. Lobby players only ever see their own room's game."""
    return User.objects.filter(is_active=True).exclude(kind=User.Kind.LOBBY)


def find(username: str) -> User:
    user = reachable().filter(username_key=names.fold(username)).first()
    if user is None:
        raise NotFound(_("There is no user named {name}.", name=repr(username)))
    return user


def search(text: str) -> QuerySet[User]:
    matching = Q(username_key__holds=text) | Q(display_key__holds=text)
    players = User.objects.filter(matching, kind=User.Kind.FULL, is_active=True)
    return players.order_by("username_key")


def _check_password(request: Request, username: str, password: str) -> User | None:
    user = authenticate(request, username=username, password=password)
    if getattr(request, "axes_locked_out", False):
        wait = settings.AXES_COOLOFF_TIME.total_seconds()
        advice = ngettext(
            "There have been too many wrong passwords for this name. Try again in {count} "
            "minute, or reset the password.",
            "There have been too many wrong passwords for this name. Try again in {count} "
            "minutes, or reset the password.",
            round(wait / 60),
        )
        raise LimitReached(advice, "locked_out", wait=wait)
    return user


def _save_unless_name_taken(user: User) -> None:
    # The database decides, because a check beforehand can lose a race.
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise UsernameTaken from None
