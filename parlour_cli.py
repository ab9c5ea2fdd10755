"""Starts the `parlour` command, once it is sure that Python will import Parlour's own packages.

Their names are common ones, such as `config`, so this check cannot be inside any of them.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

PACKAGES = (
    "accounts",
    "chat",
    "compat",
    "config",
    "core",
    "games",
    "invites",
    "leaderboard",
    "notifications",
    "server",
    "tournaments",
    "web",
)


def main() -> None:
    for name in PACKAGES:
        ours, found = Path(__file__).parent / name / "__init__.py", find_spec(name)
        if found and found.origin and ours.exists() and not ours.samefile(found.origin):
            theirs = Path(found.origin).parent if found.submodule_search_locations else found.origin
            sys.exit(
                f"Error: {theirs} hides Parlour's own package `{name}`. "
                "Rename it, or take its folder off Python's path."
            )
    import_module("config.cli").main()
