import json
import re
from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller
from config.tests.api import start_game
from core.live.feeds import Listener
from notifications.feed import MEMORY, UserFeed
from tournaments.tests.helpers import organise


def test_a_notice_names_the_tournament_of_a_game_that_has_one(ana, ben):
    feed = UserFeed(Listener(None, ana.root, Caller.of(ana.user)))
    plain, cup = start_game("pig", ana, ben), ana.fetch(organise(ana, ana, ben))
    told = map(json.loads, re.findall(b"data: (.*)", feed.read([], everything=True)))
    assert [notice for notice in told if notice["type"] == "game_started"] == [
        {"type": "game_started", "game": plain, "kind": "pig"},
        {
            "type": "game_started",
            "game": cup["you"]["game"],
            "kind": "pig",
            "tournament": cup["id"],
        },
    ]


def test_a_feed_forgets_what_ended_long_ago_and_does_not_tell_it_again(ana, ben, time_machine):
    time_machine.move_to(timezone.now())
    feed = UserFeed(Listener(None, ana.root, Caller.of(ana.user)))
    live, over = (start_game("pig", ana, ben) for _ in range(2))
    ana.resign(over)
    pending = ana.send_json("/invites", 201, kind="pig", open_seats=1)["id"]
    assert feed.read([], everything=True).count(b"game_over") == 1
    assert (len(feed.turns_told), len(feed.invites_told)) == (2, 3)

    time_machine.shift(2 * MEMORY)
    assert [feed.read([], everything=True) for _ in range(2)] == [b"", b""]
    remembered = [list(feed.turns_told), list(feed.invites_told), list(feed.ended)]
    assert remembered == [[UUID(live)], [UUID(pending)], []]
