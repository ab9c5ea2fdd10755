"""How long a round of the largest Swiss takes to begin, and what other players feel meanwhile."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx

from benchmarks import harness, neighbours

PLAYERS, ROUNDS_PLAYED, QUIET_SECONDS = 512, 6, 5

# The earlier rounds are paired as usual and given seeded results. Only one last game is real.
FILL = """
import random, uuid
from django.db import transaction
from accounts import tokens
from accounts.models import User
from games.rules import registry
from tournaments import formats, pairings, rounds, services
from tournaments.models import Entrant, Outcome, Pairing

rng, rules = random.Random(1), registry.get("{kind}")
names = [f"swiss{{number}}" for number in range({players})]
with transaction.atomic():
    users = User.objects.bulk_create(User(username=name, username_key=name) for name in names)
    cup = services.create(
        organiser=users[0], name="Open", rules=rules, options=rules.options(), format="swiss",
        table_size={table_size},
    )
    Entrant.objects.bulk_create(Entrant(tournament=cup, user=user) for user in users)
    rounds.begin(cup)
    while True:
        last = cup.round == {rounds}
        for pairing in cup.pairings.filter(status="waiting").order_by("table")[last:]:
            places = [rng.randrange(10) for _ in pairing.players]
            pairing.points = [float(share) for share in formats.shares(places)]
            pairing.outcomes = [Outcome(uuid.uuid4(), pairing.players, pairing.points)]
            pairing.status = Pairing.Status.PLAYED
            pairing.save()
        if last:
            break
        rounds._close_round(cup)
        cup.refresh_from_db()
    pairings.start_waiting(cup, 1)
    seats = list(cup.pairings.get(status="playing").game.seats.all())
print(cup.pk, *(tokens.issue(tokens.AccessToken, seat.user) for seat in seats[1:]))
"""


def measure(site: Any, table_size: int) -> float:
    """The seconds from the end of one round until all the games of the next have started."""
    kind = "pig" if table_size == 2 else "cucumbers"
    url = site.serve().url
    terms = {"kind": kind, "players": PLAYERS, "table_size": table_size, "rounds": ROUNDS_PLAYED}
    filled = site.run("shell", "-v0", "-c", FILL.format(**terms))
    if filled.returncode:
        raise RuntimeError(filled.stderr)
    key, *tokens = filled.stdout.split()
    losers = [harness.client(url, token) for token in tokens]
    club_night, member = _small_tournament(url)
    seconds: list[float] = []

    def begin_rounds() -> None:
        with ThreadPoolExecutor(1) as pool:
            large = pool.submit(_next_round, losers, f"/tournaments/{key}")
            time.sleep(0.5)  # By now the worker has taken up the large one.
            small = _next_round([member], club_night)
        seconds.append(large.result())
        print(
            f"At tables of {table_size}, round {ROUNDS_PLAYED + 1} of {PLAYERS} players began in "
            f"{large.result():.1f} s, and a round of 3 meanwhile in {small:.1f} s"
        )

    neighbours.compare("that", url, QUIET_SECONDS, lambda: begin_rounds)
    return seconds[0]


def _small_tournament(url: str) -> tuple[str, httpx.Client]:
    """Its path, and a player of its first round's only game."""
    players = [harness.client(url, harness.register(url, n)) for n in ("north", "east", "west")]
    terms = {"name": "Club night", "kind": "pig", "format": "round_robin"}
    path = f"/tournaments/{players[0].post('/tournaments', json=terms).json()['id']}"
    for player in players:
        player.post(f"{path}/join").raise_for_status()
    players[0].post(f"{path}/start").raise_for_status()
    return path, next(player for player in players if player.get(path).json()["you"]["game"])


def _next_round(losers: list[httpx.Client], path: str) -> float:
    """Ends the round's last game, and gives the seconds until all the next round's have started."""
    before = losers[0].get(path).json()
    for player in losers:
        player.post(f"/games/{before['you']['game']}/resign").raise_for_status()
    began, url = time.perf_counter(), f"{path}/pairings?round={before['round'] + 1}&limit=100"
    while url:
        page = losers[0].get(url).raise_for_status().json()
        if page["results"] and all(each["status"] != "waiting" for each in page["results"]):
            url = page["next"]
        else:
            time.sleep(0.2)
    return time.perf_counter() - began
