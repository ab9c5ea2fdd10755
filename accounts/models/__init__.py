import uuid
from typing import Any, ClassVar

from django.contrib.auth import hashers
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models.lookups import Contains
from django.utils import timezone

from accounts import names, reserved
from core.i18n import gettext_lazy

NAME_TAKEN = gettext_lazy("That username is taken.")
SHOWN_FIELDS = ("username", "display_name", "has_namesake", "is_bot", "deleted_at")
"""The fields needed to show a user to others."""
CHECKED_FIELDS = ("is_active", "token_epoch", "kept_session", "token_digests", "language")
"""The fields needed to check a token, and to answer its holder."""
TOLD_FIELDS = ("notified_since", "has_webhooks")
"""The fields needed to notify a user of their turn."""
_DERIVED_FIELDS = {"username": ["username_key"], "display_name": ["display_key", "has_namesake"]}


@models.TextField.register_lookup
class Holds(Contains):
    """Searches a folded name. What `icontains` does beyond ASCII depends on the database."""

    lookup_name = "holds"

    def __init__(self, key: Any, text: str) -> None:
        super().__init__(key, names.fold(text))
        self.lookup_name = "contains"


class UserManager(BaseUserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        return self.filter(username_key=names.fold(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(username, password, is_staff=True, is_superuser=True, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    class Kind(models.TextChoices):
        FULL = "full"
        GUEST = "guest"
        LOBBY = "lobby"

    class Chat(models.TextChoices):
        ON = "on"
        PHRASES = "phrases"
        OFF = "off"

    class InvitesFrom(models.TextChoices):
        ANYONE = "anyone"
        FRIENDS = "friends"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField(
        max_length=names.MAX_USERNAME_LENGTH,
        unique=True,
        validators=[names.validate_username],
        error_messages={"unique": NAME_TAKEN},
    )
    username_key = models.TextField(unique=True, editable=False)
    display_name = models.CharField(
        max_length=names.MAX_DISPLAY_NAME_LENGTH,
        blank=True,
        validators=[names.validate_display_name],
    )
    display_key = models.TextField(default="", db_default="", editable=False, db_index=True)
    # Stored, so that showing a name costs no query.
    has_namesake = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="The display name is another user's username.",
    )
    email = models.EmailField(blank=True)
    language = models.CharField(  # noqa: DJ001 (null is what the API says for no choice)
        max_length=35, null=True, editable=False, help_text="Without one, the browser's is used."
    )
    chat = models.CharField(
        max_length=8, choices=Chat, default=Chat.ON, db_default=Chat.ON, editable=False
    )
    invites_from = models.CharField(
        max_length=8,
        choices=InvitesFrom,
        default=InvitesFrom.ANYONE,
        db_default=InvitesFrom.ANYONE,
        editable=False,
    )
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.FULL)
    is_active = models.BooleanField("active", default=True)
    is_staff = models.BooleanField("staff", default=False)
    is_bot = models.BooleanField("bot account", default=False, db_default=False, editable=False)
    joined_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Every token carries the epoch that it was issued in, so raising this revokes them all.
    token_epoch = models.PositiveIntegerField(default=0, editable=False)
    kept_session = models.CharField(
        max_length=36, blank=True, editable=False, help_text="Its tokens outlived the last epoch."
    )
    banned_until = models.DateTimeField(null=True, editable=False, db_index=True)
    muted_until = models.DateTimeField(null=True, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)
    # These repeat what other tables say. A move reads this row anyway, so they cost it no query.
    token_digests = models.TextField(default="", db_default="", editable=False)
    has_webhooks = models.BooleanField(default=False, db_default=False, editable=False)
    notified_since = models.DateTimeField(
        null=True, editable=False, help_text="Since when they are told of things while away."
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        permissions = [("moderate_user", "Can ban, unban, rename and sign out users")]

    def __str__(self) -> str:
        """The name for the admin. The display name is last, since anybody can choose any."""
        name = f"[Bot] {self.username}" if self.is_bot else self.username
        adds_nothing = self.display_key in ("", self.username_key)
        return name if adds_nothing else f"{name} “{self.display_name}”"

    def save(self, **options: Any) -> None:
        if (only := options.get("update_fields")) is not None:
            if not {"username", "display_name"} & set(only):
                return super().save(**options)
            options["update_fields"] = {
                *only,
                *(key for f in only for key in _DERIVED_FIELDS.get(f, ())),
            }
        former = self.username_key
        self.username = self.username.strip()
        self.username_key = names.fold(self.username)
        self.display_key = "" if self.deleted_at else names.fold(self.display_name)
        others = User.objects.exclude(pk=self.pk)
        self.has_namesake = others.filter(username_key=self.display_key).exists()
        super().save(**options)
        # After the commit, so that if two users take one name at once, the later sees the earlier.
        keys = {former, self.username_key, self.display_key} - {""}
        return transaction.on_commit(lambda: _mark_namesakes(keys), robust=True)

    def clean(self) -> None:
        if User.objects.named(self.username or "").exclude(pk=self.pk).exists():
            raise ValidationError({"username": NAME_TAKEN})
        # A name that the user already has may stay, even if it has since been reserved.
        for field in ("username", "display_name"):
            name = getattr(self, field) or ""
            held = User.objects.filter(pk=self.pk, **{field: name})
            if reserved.is_reserved(name) and not held.exists():
                raise ValidationError({field: reserved.REFUSAL})

    def check_password(self, raw_password: str) -> bool:
        def rehash(password: str) -> None:
            # Only over the hash that was checked. Django's own would undo a change made meanwhile.
            hashed = hashers.make_password(password)
            if User.objects.filter(pk=self.pk, password=self.password).update(password=hashed):
                self.password = hashed

        return hashers.check_password(raw_password, self.password, rehash)

    def get_session_auth_hash(self) -> str:
        """Revoking a user's tokens ends their admin sessions too."""
        return f"{super().get_session_auth_hash()}.{self.token_epoch}"

    def honours(self, epoch: int, session: str) -> bool:
        """Whether a token from that epoch and session is still valid."""
        return self.is_active and (epoch == self.token_epoch or session == self.kept_session != "")

    @property
    def shown_name(self) -> str:
        """The name that others see. It cannot be mistaken for another user's username."""
        if self.has_namesake:
            return f"{self.display_name} ({self.username})"
        return self.display_name or self.username

    @property
    def is_guest(self) -> bool:
        return self.kind == self.Kind.GUEST


def _mark_namesakes(keys: set[str]) -> None:
    for key in keys:
        taken = models.Exists(User.objects.filter(username_key=key))
        bearers = User.objects.filter(display_key=key).exclude(username_key=key)
        # Checked first, because there is rarely a row to fix and an update takes the write lock.
        if (wrong := bearers.exclude(has_namesake=taken)).exists():
            wrong.update(has_namesake=taken)


class Identity(models.Model):
    """Who a user is at an outside provider."""

    provider = models.TextField(help_text="`google`, or another provider's issuer.")
    subject = models.TextField()
    user = models.ForeignKey(User, models.CASCADE, related_name="identities")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provider", "subject"], name="one_identity")]

    def __str__(self) -> str:
        return f"{self.provider} identity of {self.user_id}"


class Session(models.Model):
    """One sign-in. Only the refresh token of its current generation works."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="sessions")
    generation = models.PositiveIntegerField(default=0)
    retry_key = models.CharField(max_length=64, blank=True, help_text="Of the latest refresh.")
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Session of {self.user_id}"


class KnownAddress(models.Model):
    """An address from which a user has signed in. Only a keyed hash of it is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="known_addresses", db_index=False)
    digest = models.CharField(max_length=64)
    signed_in_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "digest"], name="one_known_address")]

    def __str__(self) -> str:
        return f"An address of {self.user_id}"


class PersonalToken(models.Model):
    """A token that a user made for a program. Only its hash is kept."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="personal_tokens")
    name = models.CharField(max_length=64)
    scopes = models.JSONField()
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True, help_text="To the hour.")

    def __str__(self) -> str:
        return f"{self.user}'s token “{self.name}”"


class Block(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "blocked"], name="one_block")]

    def __str__(self) -> str:
        return f"{self.user_id} blocks {self.blocked_id}"


class Friendship(models.Model):
    """That `user` wants `other` as a friend. Two friends have a row each way."""

    user = models.ForeignKey(User, models.CASCADE, related_name="friendships", db_index=False)
    other = models.ForeignKey(User, models.CASCADE, related_name="+")
    mutual = models.BooleanField(default=False)
    declined = models.BooleanField(default=False, help_text="`user` is not told of this.")
    withdrawn = models.BooleanField(default=False, help_text="Kept only to remember a refusal.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "other"], name="one_friendship")]

    def __str__(self) -> str:
        return f"{self.user_id} asked {self.other_id}"


class Presence(models.Model):
    """When a user who has friends was last seen with a socket or a stream open."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="presence")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Presence of {self.user_id}"


class JoinLink(models.Model):
    """Lets people make accounts on a members-only server. Only a hash of its code is kept."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    note = models.CharField(max_length=100, blank=True, help_text="Whom it is for.")
    max_uses = models.PositiveIntegerField()
    uses = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    members = models.ManyToManyField(User, related_name="join_links", editable=False)

    def __str__(self) -> str:
        return self.note or f"Join link of {self.created_at:%Y-%m-%d}"


class Report(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        RESOLVED = "resolved"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="reports", verbose_name="about")
    reporter = models.ForeignKey(User, models.PROTECT, related_name="reports_made")
    reason = models.TextField()
    game = models.UUIDField(null=True)
    tournament = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN)
    resolution = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["status", "created_at"], name="report_queue")]
        permissions = [("resolve_report", "Can resolve reports")]

    def __str__(self) -> str:
        return f"Report on {self.user}"
