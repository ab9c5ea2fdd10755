from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts import join_links
from accounts.admin.join_links import JoinLinkForm
from core.outbound import mail


class Command(BaseCommand):
    help = "Prints a new link by which people can join a members-only server."

    def add_arguments(self, parser: CommandParser) -> None:
        for name, default, meaning in [
            ("--uses", join_links.DEFAULT_USES, "how many people can join by it"),
            ("--days", join_links.DEFAULT_DAYS, "how long it works"),
        ]:
            described = f"{meaning} (default: {default})"
            parser.add_argument(name, type=int, default=default, help=described, metavar="N")
        parser.add_argument("--note", default="", help="whom it is for, to show in the admin")

    def handle(self, *args: Any, **options: Any) -> None:
        form = JoinLinkForm(options)
        if not form.is_valid():
            raise CommandError(" ".join(f"--{name}: {why[0]}" for name, why in form.errors.items()))
        _, code = join_links.make(**form.cleaned_data)
        self.stdout.write(mail.link(join_links.path_of(code)))
        if not settings.PUBLIC_URL:
            self.stderr.write("If players use another address, set PUBLIC_URL to it.")
