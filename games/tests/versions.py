"""Two versions of one game, for the tests of what happens when the second arrives."""

from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from games.rules import Options, registry
from games.starter.parlour_starter import rules


class Shorter(Options, frozen=True):
    top: Annotated[int, Meta(ge=5, le=50)] = 20


FIRST = replace(rules.GAME, kind="race", name="Race")
SECOND = replace(FIRST, version=2, options=Shorter, seats=range(2, 4), rankable=lambda o: o.top > 5)


@contextmanager
def first_installed(*clients):
    """Whatever versions a test adds or removes, none is left afterwards."""
    for client in clients:
        client.event_hooks = {}  # The schema was made without this game.
    registry.register(FIRST)
    try:
        yield
    finally:
        for game in registry.versions_of("race"):
            registry.unregister(game)
