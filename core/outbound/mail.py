"""Sends email for the outbox's channels, and limits what a stranger can have sent to an address."""

import re
import time
from datetime import timedelta
from email.header import Header
from email.utils import make_msgid, parseaddr
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.utils.crypto import salted_hmac

from core.api.refusals import LimitReached
from core.i18n import gettext as _
from core.outbound import own_names
from core.outbound.http_client import Unreachable
from core.outbound.models import Mailbox
from core.outbound.outbox import Refused
from core.outbound.smtp import LETTER_SECONDS

CLAIM = timedelta(seconds=LETTER_SECONDS + 60)
"""The `claim` of a channel that sends email."""
MAX_EMAILS_PER_DAY, DAY = 3, 86400
MAX_REPLY_LENGTH = 500


class _Email(EmailMessage):
    def message(self, **options: Any) -> Any:
        # Folded at 78 columns, List-Unsubscribe would have its link on a line of its own.
        message = super().message(**options)
        message.policy = message.policy.clone(max_line_length=998)
        if not self.subject.isascii():
            # RFC 2047 allows an encoded line only 76 characters, with the header's name.
            subject = Header(str(self.subject), "utf-8", maxlinelen=76, header_name="Subject")
            message.replace_header("Subject", subject.encode())
        return message


def is_on() -> bool:
    """Whether mail is set up. Without `EMAIL_URL`, the backend discards every email."""
    return settings.EMAIL_BACKEND != "django.core.mail.backends.dummy.EmailBackend"


def link(path: str) -> str:
    return own_names.url() + path


@transaction.atomic
def count_letter(kind: str, address: str) -> None:
    """Counts an email that anybody can ask for, or raises LimitReached. Each kind has its count."""
    digest = salted_hmac(f"mailbox/{kind}", address, algorithm="sha256").hexdigest()
    mailbox = Mailbox.objects.select_for_update().get_or_create(digest=digest)[0]
    recent = [at for at in mailbox.letters if at > time.time() - DAY]
    if len(recent) >= MAX_EMAILS_PER_DAY:
        advice = _(
            "This address has had {cap} such letters in a day, the limit.", cap=MAX_EMAILS_PER_DAY
        )
        raise LimitReached(advice, wait=recent[0] + DAY - time.time())
    mailbox.letters = [*recent, time.time()]
    mailbox.save()


def send(
    to: str,
    subject: str,
    body: str,
    headers: dict[str, str] | None = None,
    *,
    seconds: float = LETTER_SECONDS,
) -> None:
    """Sends one email. Raises Refused or Unreachable, with one line that is safe to log."""
    usual = {
        "Auto-Submitted": "auto-generated",
        "Message-ID": make_msgid(domain=own_names.mail_domain()),
    }
    letter = _Email(subject, body, to=[to], headers=usual | (headers or {}))
    try:
        get_connection(seconds=seconds).send_messages([letter])
    except SMTPRecipientsRefused as error:
        [(code, words)] = error.recipients.values()
        raise _refusal(code, words, to) from None
    except SMTPResponseException as error:
        raise _refusal(error.smtp_code, error.smtp_error, to) from None
    except (OSError, Unreachable) as error:
        why = _redacted(str(error), to)
        raise Unreachable(f"The mail server did not take the letter: {why}") from None
    except ValueError as error:
        raise Refused(f"The letter cannot be sent: {_redacted(str(error), to)}") from None


def _refusal(code: int, words: bytes | str, to: str) -> Exception:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    kind = Refused if code >= 500 else Unreachable
    return kind(f"The mail server answered: {code} {_redacted(text, to)}")


def _redacted(text: str, to: str) -> str:
    """Hides the addresses and links that a mail server may quote in its reply."""
    sender = f"<{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}>"
    private = re.compile(rf"@|[#?]\w+=|^\W*{re.escape(to.rpartition('@')[0])}\W*$", re.IGNORECASE)
    words = text[:MAX_REPLY_LENGTH].split()
    return " ".join(
        "[hidden]" if private.search(word) and sender not in word else word for word in words
    )
