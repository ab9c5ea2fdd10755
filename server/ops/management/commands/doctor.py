from argparse import ArgumentTypeError
from typing import Any

from django.conf import settings
from django.core.checks import WARNING, CheckMessage, Error, Info
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.validators import validate_email

from core.outbound import mail
from core.outbound.http_client import Unreachable
from core.outbound.outbox import Refused
from server.ops import checks

MAIL_SECONDS = 60


def address(text: str) -> str:
    try:
        validate_email(text.strip())
    except ValidationError:
        raise ArgumentTypeError(f"{text!r} is not an email address") from None
    return text.strip()


class Command(BaseCommand):
    help = "Checks this installation, and says what to fix. Run it as the server's user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--mail-to", type=address, metavar="ADDRESS", help="send a test mail to this address"
        )

    def handle(self, *args: Any, mail_to: str | None, **options: Any) -> None:
        failed: list[str] = []
        for tag in checks.TAGS:
            if tag in checks.NEED_THE_DATABASE and checks.DATABASE in failed:
                found: list[CheckMessage] = [Info("Not checked, for want of the database.")]
            elif tag == "Mail" and mail_to:
                found = [_test_mail(mail_to)]
            else:
                found = checks.run(tag)
            for message in found or [Info("OK")]:
                self._report(tag, message)
            if any(message.is_serious() for message in found):
                failed.append(tag)
        if failed:
            raise CommandError(f"To be fixed: {', '.join(failed)}.")

    def _report(self, tag: str, message: CheckMessage) -> None:
        text = message.msg
        if message.is_serious():
            text = self.style.ERROR(f"Error: {text}")
        elif message.level >= WARNING:
            text = self.style.WARNING(f"Warning: {text}")
        self.stdout.write(f"{tag:<13}{text}")
        if message.hint:
            self.stdout.write(f"{'':<13}{message.hint}")


def _test_mail(to: str) -> CheckMessage:
    if "smtp" not in settings.EMAIL_BACKEND:
        return Error("There is no mail server to send a test through.", "Set EMAIL_URL.")
    body = f"Mail from {mail.link('/')} reaches you.\n"
    try:
        mail.send(to, "A test from Parlour", body, seconds=MAIL_SECONDS)
    except (Unreachable, Refused) as error:
        return Error(str(error), "Check EMAIL_URL and EMAIL_FROM.")
    return Info(f"The mail server took a test mail for {to}. See that it arrives.")
