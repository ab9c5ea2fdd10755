from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller
from config.tests.api import start_game
from core.live.feeds import Listener
from notifications.feed import MEMORY, UserFeed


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
