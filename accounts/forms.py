"""The admin's forms for a user, which never lock the last superuser out."""

from typing import Any

from django.contrib.auth import forms
from django.core.exceptions import ValidationError

from accounts import removal
from accounts.models import User
from core.api.refusals import Conflict


def _keep_a_superuser(without: User, field: str) -> None:
    try:
        removal.keep_a_superuser(without=without)
    except Conflict as refusal:
        raise ValidationError({field: str(refusal.detail)}) from None


class UserForm(forms.UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any] | None:
        if not all(self.cleaned_data.get(right, True) for right in ("is_staff", "is_superuser")):
            _keep_a_superuser(self.instance, "is_superuser")
        return super().clean()


class PasswordForm(forms.AdminPasswordChangeForm):  # type: ignore[type-arg]
    user: User

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("usable_password") == "false":
            _keep_a_superuser(self.user, "usable_password")
        return super().clean()

    def save(self, commit: bool = True) -> Any:
        # Only the password, so that a ban made while it was hashed is not undone.
        super().save(commit=False)
        if commit:
            self.user.save(update_fields=["password"])
        return self.user
