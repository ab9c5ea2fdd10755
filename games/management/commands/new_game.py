import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.text import slugify

from games.models import Game
from games.rules import registry

STARTER = Path(__file__).parents[2] / "starter"
MAX_NAME_LENGTH = Game._meta.get_field("kind").max_length or 0


def names_from(typed: str) -> tuple[str, str]:
    """The kind, and the name that players see."""
    # The name goes into Python and TOML strings as it is.
    if odd := re.search(r"[^\w\s'’&!?,:-]", typed):
        raise CommandError(f"A game's name cannot contain {odd[0]!r}.")
    name = " ".join(typed.replace("_", " ").split())
    kind = slugify(name).replace("-", "_")
    if not kind:
        raise CommandError("A game's name needs a letter from A to Z, or a digit.")
    if max(len(name), len(kind)) > MAX_NAME_LENGTH:
        raise CommandError(f"A game's name has at most {MAX_NAME_LENGTH} characters.")
    if name.islower():
        name = " ".join(word.capitalize() for word in name.replace("-", " ").split())
    for game in registry.current().values():
        if kind == game.kind or name.casefold() == game.name.casefold():
            raise CommandError(f"That name is taken by {game.name}, whose kind is {game.kind}.")
    return kind, name


def write_package(folder: Path, kind: str, name: str) -> None:
    def renamed(text: str) -> str:
        return re.sub("[Ss]tarter", lambda word: kind if word[0].islower() else name, text)

    folder.mkdir()
    for source in STARTER.rglob("*"):
        if source.suffix in (".py", ".js", ".css", ".md", ".in"):
            # `.in` hides a file from the tools that run over Parlour itself.
            target = folder / renamed(str(source.relative_to(STARTER))).removesuffix(".in")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(renamed(source.read_text(encoding="utf-8")), encoding="utf-8")


def _parlour() -> str:
    """The command that ran this one, in a form that works in the same shell."""
    script = Path(sys.argv[0])
    if script.name == "manage.py":
        return shlex.join([sys.executable, str(script)])
    if script.name == "parlour" and not shutil.which("parlour"):
        return shlex.quote(str(script))
    return "parlour"


class Command(BaseCommand):
    help = "Writes a small working game, as a package in a new folder, for you to make your own."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("words", nargs="+", metavar="NAME", help="such as My Game or my-game")

    def handle(self, *args: Any, words: list[str], **options: Any) -> None:
        kind, name = names_from(" ".join(words))
        try:
            write_package(Path(kind), kind, name)
        except FileExistsError:
            raise CommandError(f"./{kind} already exists. Move it, or pick another name.") from None
        except OSError as error:
            raise CommandError(f"Cannot write ./{kind}: {error.strerror}.") from None
        self.stdout.write(
            f"Wrote {name} to ./{kind}. Its rules are in {kind}/parlour_{kind}/rules.py.\n"
            "To play every seat, and see each edit as you save it, open it in the workshop:\n\n"
            f"  {_parlour()} dev ./{kind}"
        )
