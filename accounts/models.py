import uuid
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from accounts import names

NAME_TAKEN = "That username is taken."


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

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField(
        max_length=names.LONGEST_USERNAME,
        unique=True,
        validators=[names.validate_username],
        error_messages={"unique": NAME_TAKEN},
    )
    username_key = models.TextField(unique=True, editable=False)
    display_name = models.CharField(
        max_length=names.LONGEST_DISPLAY_NAME, blank=True, validators=[names.validate_display_name]
    )
    email = models.EmailField(blank=True)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.FULL)
    is_active = models.BooleanField("active", default=True)
    is_staff = models.BooleanField("staff", default=False)
    joined_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Every token carries the epoch that it was issued in, so raising this revokes them all.
    token_epoch = models.PositiveIntegerField(default=0, editable=False)
    kept_session = models.CharField(
        max_length=36, blank=True, editable=False, help_text="Its tokens outlived the last epoch."
    )
    banned_until = models.DateTimeField(null=True, editable=False, db_index=True)
    deleted_at = models.DateTimeField(null=True, editable=False)
    # It is here, where a move reads it anyway, so that other players' moves cost no more.
    notified_since = models.DateTimeField(
        null=True, editable=False, help_text="Since when they are told of things while away."
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        permissions = [("moderate_user", "Can ban, unban, rename and sign out users")]

    def save(self, **options: Any) -> None:
        self.username = self.username.strip()
        self.username_key = names.fold(self.username)
        super().save(**options)

    def clean(self) -> None:
        if User.objects.named(self.username or "").exclude(pk=self.pk).exists():
            raise ValidationError({"username": NAME_TAKEN})

    def get_session_auth_hash(self) -> str:
        """Revoking a user's tokens ends their admin sessions too."""
        return f"{super().get_session_auth_hash()}.{self.token_epoch}"

    def honours(self, epoch: int, session: str) -> bool:
        """Whether a token from that epoch and session still stands."""
        return self.is_active and (epoch == self.token_epoch or session == self.kept_session != "")

    @property
    def shown_name(self) -> str:
        return self.display_name or self.username

    @property
    def is_guest(self) -> bool:
        return self.kind == self.Kind.GUEST


class Identity(models.Model):
    """Who a user is at an outside provider."""

    provider = models.CharField(max_length=16)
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


class Block(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "blocked"], name="one_block")]

    def __str__(self) -> str:
        return f"{self.user_id} blocks {self.blocked_id}"


class Report(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        RESOLVED = "resolved"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="reports", verbose_name="about")
    reporter = models.ForeignKey(User, models.PROTECT, related_name="reports_made")
    reason = models.TextField()
    game = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN)
    resolution = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["status", "created_at"], name="report_queue")]
        permissions = [("resolve_report", "Can resolve reports")]

    def __str__(self) -> str:
        return f"Report on {self.user}"
