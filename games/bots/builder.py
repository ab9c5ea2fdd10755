"""What the child process that builds a table runs."""

import traceback
from pathlib import Path

from games.bots.roster import bots_of
from games.bots.tables import Recipe, Tables


def build(kind: str, version: int, name: str, folder: Path) -> None:
    try:
        if solution := bots_of(kind, version).solution:
            Tables(folder).build(Recipe(kind, name, solution.solve, version))
    except Exception:
        traceback.print_exc()  # Nobody waits for the result, so this is its way to the log.
