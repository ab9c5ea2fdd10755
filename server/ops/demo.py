"""Demo users, and games that they play through the same services as anybody."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from accounts import friends
from accounts.models import Identity, User
from chat import demo as chat
from games.bots import roster
from games.bots.interface import Situation, at_random
from games.models import Game, Seat
from games.rules import registry
from games.services import playing
from games.services.starting import Terms
from invites import services as invites
from invites.models import Invite
from tournaments import rounds
from tournaments import services as tournaments
from tournaments.models import UNDECIDED, Pairing, Tournament, has_sides

PROVIDER = "demo"
LIVE_EVERY, BOT_EVERY = 7, 10
LIVE_GAMES_FOR_EACH_USER = 5
INVITES = 5
OPEN_ENTRANTS = 4
PLAYED_TOURNAMENTS: dict[str, tuple[int, dict[str, Any]]] = {
    "Demo cup": (4, {"format": "round_robin"}),
    "Demo knockout": (6, {"format": "knockout", "games": 3}),
    "Demo club night": (11, {"format": "swiss", "table_size": 4, "rounds": 2}),
}
"""By name, the most entrants that each takes, and its terms."""


def real_users() -> QuerySet[User]:
    return User.objects.filter(is_staff=False).exclude(identities__provider=PROVIDER)


def games() -> QuerySet[Game]:
    hosted = Seat.objects.filter(index=0, user__identities__provider=PROVIDER)
    return Game.objects.filter(pk__in=hosted.values("game"), tournament_key=None)


@transaction.atomic
def enrol(how_many: int) -> list[User]:
    known, number = User.objects.filter(identities__provider=PROVIDER), 0
    for _ in range(how_many - known.count()):
        while User.objects.named(f"demo{(number := number + 1)}").exists():
            pass
        user = User.objects.create_user(f"demo{number}", display_name=f"Demo {number}")
        Identity.objects.create(provider=PROVIDER, subject=str(user.pk), user=user)
    return list(known.filter(is_active=True).order_by("joined_at", "username"))


@transaction.atomic
def play(players: Sequence[User], number: int, seed: int) -> None:
    rng, kinds = np.random.default_rng([seed, number]), list(registry.current().values())
    rules = kinds[number % len(kinds)]
    fewest = max(2, rules.seats[0])
    seats = min(rules.seats[-1], max(fewest, min(len(players), int(rng.integers(2, 5)))))
    people = min(len(players), seats - (number % BOT_EVERY == BOT_EVERY - 1))
    places = rng.choice(len(players), people, replace=False)
    host, *guests = (players[place] for place in places)
    bots = ["easy"] * (seats - people)
    invite = invites.create(
        host=host, rules=rules, options=rules.options(), to=guests, bots=bots, public=True
    )
    for guest in guests:
        invite = invites.accept(invite_id=invite.pk, user=guest)

    live = (
        number % LIVE_EVERY == LIVE_EVERY - 1
        and number < LIVE_EVERY * LIVE_GAMES_FOR_EACH_USER * len(players)
    )
    # Later users are more careless, so that the boards spread out.
    carelessness = [0.3 * place / len(players) for place in places] + [0.0] * len(bots)
    assert invite.game_id, "every seat is taken, so the game has started"
    _play_out(invite.game_id, carelessness, rng, live=live)


def _play_out(
    game_id: UUID, carelessness: Sequence[float], rng: np.random.Generator, *, live: bool = False
) -> None:
    with playing.locked(game_id) as game:
        while not game.over and not (live and game.seq >= 8):
            seat = int(rng.choice(game.match.awaited))
            strategy = (
                at_random if rng.random() < carelessness[seat] else roster.bots_of(game.kind).easy
            )
            playing.make_move(
                game, seat, strategy(Situation.of(game.match, game.parsed_options, seat), rng)
            )


def make_friends(players: Sequence[User]) -> None:
    """Makes each player a friend of the next, and leaves one request unanswered."""
    for one, another in pairwise(players):
        friends.ask(user=one, other=another)
        friends.ask(user=another, other=one)
    friends.ask(user=players[-1], other=players[0])


def leave_invites(players: Sequence[User]) -> None:
    """Makes a few pending invites: some by name, and open tables that a visitor can join."""
    kinds = list(registry.current().values())
    for number, (host, guest) in enumerate(pairwise(players[: INVITES + 1])):
        if not Invite.objects.waiting().filter(host=host).exists():
            rules, to = kinds[number % len(kinds)], [guest] * (number % 2)
            open_seats = max(2, rules.seats[0]) - 1 - len(to)
            invites.create(
                host=host,
                rules=rules,
                options=rules.options(),
                to=to,
                open_seats=open_seats,
                public=True,
            )


def hold_tournaments(players: Sequence[User], seed: int) -> None:
    """Plays a tournament of each format to its end, and leaves one that a visitor can join."""
    held = Tournament.objects.filter(organiser__identities__provider=PROVIDER)
    rng = np.random.default_rng(seed)
    for name, (entrants, terms) in PLAYED_TOURNAMENTS.items():
        if len(players) >= terms.get("table_size", 2) and not held.filter(name=name).exists():
            with transaction.atomic():
                _play_tournament(_organise(name, players[:entrants], **terms), rng)
    if not held.filter(status=Tournament.Status.OPEN).exists():
        _organise("Demo open", players[-OPEN_ENTRANTS:], format="swiss")


def talk(players: list[User]) -> None:
    """Leaves a few messages in the newest games and tournaments."""
    chat.talk(games(), Tournament.objects.filter(organiser__in=players), players)


@transaction.atomic
def _organise(name: str, players: Sequence[User], **terms: Any) -> Tournament:
    seats = terms.get("table_size", 2)
    *_, rules = (
        rules
        for rules in registry.current().values()
        if seats in rules.seats and not has_sides(Terms(rules, rules.options()), seats)
    )
    tournament = tournaments.create(
        organiser=players[0], name=name, rules=rules, options=rules.options(), public=True, **terms
    )
    for player in players:
        tournaments.join(tournament_id=tournament.pk, user=player)
    return tournament


def _play_tournament(tournament: Tournament, rng: np.random.Generator) -> None:
    tournaments.start(tournament_id=tournament.pk, user=tournament.organiser)
    while tournament.pairings.filter(status__in=UNDECIDED).exists():
        for pairing in tournament.pairings.filter(status=Pairing.Status.PLAYING).order_by("table"):
            _play_out(pairing.outcomes[-1].game, [0.0] * len(pairing.players), rng)
        rounds.advance(tournament.pk)
