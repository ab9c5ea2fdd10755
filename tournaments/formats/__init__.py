"""Who meets whom, who sits where, and how they stand: pure functions, with no Django.

To add a format, write a subclass of `Format` in a file of its own and list it in `FORMATS`.
"""

from tournaments.formats.draw import draw_order
from tournaments.formats.history import Outcome, Pairing, Player, Points, Status, Table, exact
from tournaments.formats.interface import MAX_PLAYERS, Format
from tournaments.formats.knockout import Knockout, bracket
from tournaments.formats.legacy import LegacyRoundRobin, LegacySwiss
from tournaments.formats.matches import MAX_GAMES, shares
from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.standings import Standing
from tournaments.formats.swiss import Swiss

__all__ = [
    "FORMATS",
    "KNOCKOUT",
    "LEGACY_FORMATS",
    "MAX_GAMES",
    "MAX_PLAYERS",
    "ROUND_ROBIN",
    "SWISS",
    "Format",
    "Outcome",
    "Pairing",
    "Player",
    "Points",
    "Standing",
    "Status",
    "Table",
    "bracket",
    "draw_order",
    "exact",
    "shares",
]

ROUND_ROBIN, SWISS, KNOCKOUT = RoundRobin.name, Swiss.name, Knockout.name

FORMATS: dict[str, type[Format]] = {ROUND_ROBIN: RoundRobin, SWISS: Swiss, KNOCKOUT: Knockout}

LEGACY_FORMATS: dict[str, type[Format]] = {ROUND_ROBIN: LegacyRoundRobin, SWISS: LegacySwiss}
"""For tournaments whose record is of format 1."""
