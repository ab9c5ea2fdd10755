import os
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.templatetags.static import static

from compat.gaas import lobby, services
from core.outbound import http_client
from games.rules import registry


class Command(BaseCommand):
    help = "Lists Five Cucumbers in the GaaS lobby, or updates its listing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--token", help="your own lobby JWT (default: $GAAS_TOKEN)")
        parser.add_argument("--unique-name", default="fivecucumber", help="default: %(default)s")
        parser.add_argument("--display-name", default="黃瓜五兄弟", help="default: %(default)s")
        parser.add_argument(
            "--update", action="store_true", help="replace a listing that points to another server"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if missing := lobby.missing_settings() + ([] if settings.PUBLIC_URL else ["PUBLIC_URL"]):
            raise CommandError(f"Set {', '.join(missing)} first. See docs/lobby.md.")
        token = options["token"] or os.environ.get("GAAS_TOKEN", "")
        self.token = token.strip().removeprefix("Bearer ")
        if not self.token or not (self.token.isascii() and self.token.isprintable()):
            raise CommandError("Give your own lobby JWT as GAAS_TOKEN, or with --token.")
        listing = _listing(options["unique_name"], options["display_name"])

        answer, verb = self._call("POST", "/games", json=listing), "Registered"
        if answer.field("errorCode") == "G002":
            game_id = quote(self._taken_by(listing, even_elsewhere=options["update"]), safe="")
            answer, verb = self._call("PUT", f"/games/{game_id}", json=listing), "Updated"
        if answer.status >= 300:
            reason = " ".join(str(answer.field(key) or "") for key in ("errorCode", "message"))
            raise CommandError(f"The lobby answered {answer.status}. {reason}".strip())
        self.stdout.write(f"{verb} {listing['uniqueName']}, served from {listing['backEndUrl']}.")

    def _taken_by(self, listing: dict[str, Any], *, even_elsewhere: bool) -> str:
        listed = self._call("GET", "/games").body
        games = (
            [game for game in listed if isinstance(game, dict)] if isinstance(listed, list) else []
        )
        # The lobby's list may give a game's display name alone.
        names = (listing["uniqueName"], listing["displayName"])
        matching = [game for game in games if game.get("uniqueName", game.get("name")) in names]
        ours = [game for game in matching if f"{settings.PUBLIC_URL}/" in str(game)]
        candidates = ours or (matching if even_elsewhere else [])
        if len(candidates) != 1:
            raise CommandError(
                f"The name {listing['uniqueName']} is taken. Choose another with --unique-name; or "
                "if that listing is yours, pass --update and its present --display-name."
            )
        return str(candidates[0].get("id"))

    def _call(self, method: str, path: str, **options: Any) -> http_client.Answer:
        try:
            return lobby.call(method, path, self.token, until=http_client.deadline(), **options)
        except http_client.Unreachable as trouble:
            raise CommandError(f"The lobby cannot be used: {trouble}.") from None


def _listing(unique_name: str, display_name: str) -> dict[str, Any]:
    rules = registry.get(services.KIND)
    return {
        "uniqueName": unique_name,
        "displayName": display_name,
        "shortDescription": "Seven tricks a round, and only the last one hurts.",
        "rule": rules.summary,
        "imageUrl": settings.PUBLIC_URL + static("gaas/cover.png"),
        "minPlayers": 1,
        "maxPlayers": rules.seats[-1],
        "frontEndUrl": settings.PUBLIC_URL,
        "backEndUrl": f"{settings.PUBLIC_URL}/gaas",
    }
