"""Standings as CSV, in which every name stays text."""

import calendar
import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import SupportsFloat

from tournaments import results, services
from tournaments.models import Pairing, Tournament
from tournaments.remarks import remarks_on

COLUMNS = (
    *("rank", "username", "display_name", "bot", "points", "tiebreak", "played", "withdrawn"),
    *("status", "draw", "late", "counted", "voided", "format", "games", "table_size"),
)
"""A column for each round follows these."""
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one too.
FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")
MONTHS = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:]])
NUMBER_OR_DATE = re.compile(rf"(?i)(?=.*\d)(?:[\d\s.,:/%()e$€£¥+-]|[ap]m|{MONTHS})+|true|false")


def as_text(name: str) -> str:
    """Adds an apostrophe where a spreadsheet would take a name for a formula, number or date."""
    return f"'{name}" if NUMBER_OR_DATE.fullmatch(name) else FORMULA.sub(r"\1'", name)


def standings_csv(tournament: Tournament) -> bytes:
    rounds = range(1, tournament.round + 1)
    pairings = list(tournament.pairings.filter(round__in=rounds))
    standings = services.with_entrants(services.standings(tournament))
    usernames = {entrant.number: entrant.user.username for _, entrant in standings}
    struck_out = results.struck_out(tournament)
    annulled = {entrant.number for standing, entrant in standings if standing.annulled}

    cells = defaultdict[tuple[int | None, int], str](str)
    voids = Counter[int | None]()
    for pairing in pairings:
        for player in pairing.players:
            # A no-show loses their own points, but their rivals may keep theirs.
            remarks = remarks_on(pairing, annulled if player in annulled else struck_out)
            cells[player, pairing.round] = _round_cell(pairing, player, usernames, remarks)
        voids.update(p for game in pairing.outcomes if game.voided for p in game.players)

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*COLUMNS, *(f"round_{number}" for number in rounds)])
    for standing, entrant in standings:
        user, player = entrant.user, entrant.number
        writer.writerow(
            [
                standing.rank,
                as_text(user.username),
                as_text(user.shown_name),
                "yes" * user.is_bot,
                _number(standing.points),
                _number(standing.tiebreak),
                standing.played,
                entrant.withdrawn,
                standing.status,
                None if player is None else player + 1,
                "yes" * entrant.late,
                "no" if standing.annulled else "yes",
                voids[player],
                tournament.format,
                tournament.games,
                tournament.table_size,
                *(cells[player, number] for number in rounds),
            ]
        )
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def _round_cell(
    pairing: Pairing, player: int, usernames: Mapping[int | None, str], remarks: list[str]
) -> str:
    """Such as "table 2 against ben: scored 1, games 2-1". It starts with a word, so it is text."""
    own = pairing.players.index(player)
    facts = [f"scored {_number(pairing.points[own])}"] if pairing.decided else []
    if len(pairing.outcomes) > 1:
        wins = results.wins(pairing)
        facts.append(f"games {wins[own]}-{wins[1 - own]}")
    rivals = " / ".join(usernames[rival] for rival in pairing.players if rival != player)
    said = ", ".join(facts + remarks)
    return f"table {pairing.table} against {rivals}: {said}" if rivals else said


def _number(score: SupportsFloat) -> str:
    return f"{float(score):.10g}"
