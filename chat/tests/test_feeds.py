"""What a socket's feeds send. `test_sockets.py` shows that they are woken."""

import json
from uuid import UUID

import pytest

from accounts.callers import Caller
from chat import reports, services, wakeups
from chat.access import room_of
from chat.feeds import ChatFeed
from chat.models import ReportedMessage
from chat.tests.helpers import choose, id_of, mark, say
from chat.tests.test_messages import quick_match
from core.live.feeds import Listener
from core.live.wakeups import WakeUp, for_other_processes
from games.models import Game
from notifications.feed import Notices
from tournaments.models import Tournament

CHAT = [WakeUp("chat", "any", ())]


def listener_of(client, **options):
    return Listener(None, "http://localhost", Caller.of(client.user), **options)


def watch(client, path, after=0):
    about = (Game if "games" in path else Tournament).objects.get(pk=id_of(path))
    return ChatFeed(listener_of(client), room_of(about), after)


def news(feed, *, everything=False):
    return [json.loads(line) for line in feed.read(CHAT, everything=everything).splitlines()]


def said(feed):
    return [push["message"]["text"] or push["message"]["phrase"] for push in news(feed)]


def test_a_long_backlog_comes_in_pages_with_none_missed_or_repeated(ana, ben, game):
    about = Game.objects.get()
    for _ in range(205):
        services.post(about=about, user=ana.user, phrase="oops")
    feed = watch(ben, game, after=2)
    first = news(feed)
    assert feed.catching_up
    assert [push["message"]["seq"] for push in first + news(feed)] == list(range(3, 206))
    assert (news(feed), feed.catching_up) == ([], False)


def test_a_client_that_is_ahead_of_a_restored_server_hears_what_comes_next(ana, ben, game):
    feed = watch(ben, game, after=50)
    sent = say(ana, game, "Hello")
    assert news(feed) == [{"type": "chat", "game_id": id_of(game), "message": sent}]


@pytest.mark.parametrize("change", ["blocks", "is blocked", "is removed", "phrases", "off"])
def test_a_change_holds_on_an_open_feed(ana, ben, cleo, tournament, change):
    feed = watch(ben, tournament)
    say(cleo, tournament, "Before")
    assert said(feed) == ["Before"]
    if change == "blocks":
        ben.post("/blocks", json={"username": "cleo"})
    elif change == "is blocked":
        cleo.post("/blocks", json={"username": "ben"})
    elif change == "is removed":
        ana.send_json(f"{tournament}/leave", username="ben")
    else:
        choose(ben, change)
    say(cleo, tournament, "After")
    say(ana, tournament, phrase="hello")
    assert said(feed) == ([] if change in ("is removed", "off") else ["hello"])


def test_a_strangers_text_is_withheld_from_a_feed_until_it_is_allowed(ana, ben):
    path = quick_match(ana, ben)
    feed = watch(ben, path)
    say(ana, path, "One")
    assert said(feed) == [None]
    mark(ben, path, allow_text=True)
    say(ana, path, "Two")
    assert said(feed) == ["Two"]


def test_a_removal_is_sent_once_and_also_after_a_reconnect(ana, ben, game):
    say(ben, game, "You fool")
    feed = watch(ana, game)
    assert said(feed) == ["You fool"]
    ana.send_json("/reports", 201, username="ben", reason="Rude", game=id_of(game))
    reports.remove(ReportedMessage.objects.get())
    removal = {"type": "chat_removed", "game_id": id_of(game), "seq": 1}
    assert news(feed) == news(watch(ana, game, after=1)) == [removal]
    assert news(feed) == news(watch(ana, game)) == []


def test_a_notice_comes_when_a_conversation_becomes_unread(ana, ben, game):
    feed, unasked = Notices(listener_of(ben, wants_chat=True)), Notices(listener_of(ben))
    notice = {"type": "notice", "notice": {"type": "chat", "game": id_of(game), "kind": "pig"}}
    say(ben, game, "My own")
    assert news(feed) == []
    say(ana, game, "One")
    assert (news(feed), news(unasked)) == ([notice], [])
    say(ana, game, "Two")
    assert news(feed) == []
    mark(ben, game, seen=3)
    say(ana, game, "Three")
    assert news(feed) == [notice]


def test_a_new_connection_is_told_only_of_what_it_can_still_read(ana, ben, cleo, tournament):
    def on_connecting():
        feed = Notices(listener_of(ben, wants_chat=True))
        return [push["notice"] for push in news(feed, everything=True)]

    say(cleo, tournament, "Hello")
    assert on_connecting() == [{"type": "chat", "tournament": id_of(tournament)}]
    ben.post("/blocks", json={"username": "cleo"})
    assert on_connecting() == []


def test_the_wake_ups_of_the_largest_tournament_fit_postgresqls_notifications(monkeypatch):
    hints, players = [], [UUID(int=number) for number in range(512)]
    monkeypatch.setattr("core.live.wakeups.announce", hints.append)
    wakeups.announce(UUID(int=0), players)
    assert [user for hint in hints for user in hint.users] == list(map(str, players))
    assert max(len(for_other_processes(hint)) for hint in hints) < 8000
