"""The background process that builds one table: `builder FOLDER KIND NAME [MODULE...]`."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from games.bots.roster import bots_of
from games.bots.tables import Recipe, Tables
from games.rules import registry


def main(folder: str, kind: str, name: str, *modules: str) -> None:
    for module in modules:
        registry.register_module(module)
    if hasattr(os, "nice"):
        os.nice(5)
    if solution := bots_of(kind).solution:
        Tables(Path(folder)).build(Recipe(kind, name, solution.solve))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main(*sys.argv[1:])
