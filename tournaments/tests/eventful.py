"""Tournaments in which everything happens, at random, through the real services."""

import random
from contextlib import suppress

from rest_framework.exceptions import APIException

from accounts.models import User
from games.models import Game
from games.rules import registry
from games.services import playing
from tournaments import services
from tournaments.tests.helpers import work


def play(organiser, seed, players, kind="pig", cancel=0.0, **terms):
    """Gives its path. It meets resignations, time-outs, voids, leavers, removals and latecomers."""
    rng, rules = random.Random(seed), registry.get(kind)
    organiser = User.objects.get(username=organiser.name)
    cup = services.create(
        organiser=organiser, name="Eventful", rules=rules, options=rules.options(), **terms
    )
    key, users = {"tournament_id": cup.pk}, []
    games = Game.objects.filter(tournament_key=cup.pk).order_by("created_at")

    def join():
        user = User.objects.create_user(f"u{cup.pk.hex[:8]}{len(users)}{rng.randrange(10**6)}")
        services.join(**key, user=user, nonce=f"n{len(users)}")
        users.append(user)

    def end_a_game(reason):
        for each in games.filter(status="active")[:1]:
            with playing.locked(each.pk) as game:
                if reason == "abandoned":
                    playing.halt(game, reason)
                else:
                    playing.withdraw(game, [rng.choice(sorted(game.match.still_in))], reason)

    def void():
        with playing.locked(rng.choice(list(games)).pk) as game:
            if game.end_reason != "voided":
                playing.halt(game, "voided")

    steps = {
        lambda: end_a_game("resigned"): 30,
        lambda: end_a_game("timed_out"): 4,
        lambda: end_a_game("abandoned"): 1,
        void: 1,
        join: 1,
        lambda: services.leave(**key, user=rng.choice(users)): 1,
        lambda: services.remove(**key, user=organiser, username=rng.choice(users).username): 1,
        lambda: services.readmit(**key, user=organiser, username=rng.choice(users).username): 3,
        lambda: services.cancel(**key): cancel,
    }
    for _ in range(players):
        join()
    services.start(**key, user=organiser)
    while not services.find(cup.pk).over or games.filter(status="active").exists():
        for step in rng.choices(list(steps), list(steps.values()), k=2):
            with suppress(APIException):
                step()
        work()
    with suppress(APIException):
        void()
    return f"/tournaments/{cup.pk}"
