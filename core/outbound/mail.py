"""Sends one letter, for a channel of the outbox."""

from smtplib import SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage

from core.outbound.outbox import Refused
from core.outbound.outside import Unreachable


class _Letter(EmailMessage):
    def message(self, **options: Any) -> Any:
        # Folded at 78 columns, List-Unsubscribe would have its link on a line of its own.
        message = super().message(**options)
        message.policy = message.policy.clone(max_line_length=998)
        return message


def link(path: str) -> str:
    """Never from a request's Host header, which anybody can set."""
    return (settings.PUBLIC_URL or f"http://127.0.0.1:{settings.PORT}") + path


def send(to: str, subject: str, body: str, headers: dict[str, str] | None = None) -> None:
    try:
        _Letter(subject, body, to=[to], headers=headers).send()
    except SMTPRecipientsRefused as error:
        final = all(code >= 500 for code, _ in error.recipients.values())
        raise (Refused if final else Unreachable)("The mail server refused the address.") from None
    except OSError as error:
        raise Unreachable(f"The mail server did not take the letter: {error!r}") from None
