import json
import re
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import friends, removal
from accounts.callers import Caller
from accounts.models import Friendship, Presence, User
from config.tests.api import Api, at_once, expect, faulty_fields, refusal
from core.live.feeds import Listener
from notifications.feed import UserFeed


def ask(asker, other):
    return asker.post("/friends", json={"username": other.name})


def end(user, other):
    expect(204, user.delete(f"/friends/{other.name}"))


def befriend(one, *others):
    for other in others:
        expect(201, ask(one, other))
        expect(201, ask(other, one))


def listed(client, **query):
    rows = client.everything("/friends", **query)
    return [(row["user"]["username"], row["status"], row["online"]) for row in rows]


def notices_of(client):
    """Gives a function that reads what the user's open page has been told since its last call."""
    feed = UserFeed(Listener(None, client.root, Caller.of(client.user)))

    def read():
        told = map(json.loads, re.findall(b"data: (.*)", feed.read([], everything=True)))
        return [(notice["type"], notice["user"]["username"]) for notice in told]

    return read


def test_asking_and_accepting_make_friends_and_tell_the_other_once(ana, ben):
    told_ana, told_ben = notices_of(ana), notices_of(ben)
    assert [expect(201, ask(ana, ben))["status"] for _ in range(2)] == ["asked", "asked"]
    assert (listed(ana), listed(ben)) == ([("ben", "asked", None)], [("ana", "asking_you", None)])
    assert (told_ana(), told_ben()) == ([], [("friend_request", "ana")])

    assert [expect(201, ask(ben, ana))["status"] for _ in range(2)] == ["friend", "friend"]
    assert (listed(ana), listed(ben)) == ([("ben", "friend", False)], [("ana", "friend", False)])
    assert (told_ana(), told_ben()) == ([("friend_accepted", "ben")], [])

    end(ana, ben)
    assert (listed(ana), listed(ben), told_ana(), told_ben()) == ([], [], [], [])


def test_a_withdrawn_request_is_gone_for_both(ana, ben):
    ask(ana, ben)
    end(ana, ben)
    assert (listed(ana), listed(ben)) == ([], [])
    assert expect(201, ask(ben, ana))["status"] == "asked"


def block_and_unblock(user, other):
    user.send_json("/blocks", 201, username=other.name)
    expect(204, user.delete(f"/blocks/{other.name}"))


@pytest.mark.parametrize("between", [lambda *_: None, end, block_and_unblock])
def test_a_refusal_is_silent_and_asking_again_alerts_nobody(ana, ben, between):
    ask(ana, ben)
    told_ana, told_ben = notices_of(ana), notices_of(ben)
    end(ben, ana)
    assert listed(ana) == [("ben", "asked", None)]
    between(ana, ben)
    assert expect(201, ask(ana, ben))["status"] == "asked"
    assert (listed(ben), told_ana(), told_ben()) == ([], [], [])

    assert expect(201, ask(ben, ana))["status"] == "friend"
    assert told_ana() == [("friend_accepted", "ben")]


def test_a_refused_request_that_was_withdrawn_cannot_be_accepted(ana, ben):
    ask(ana, ben)
    end(ben, ana)
    end(ana, ben)
    assert listed(ana) == []
    assert expect(201, ask(ben, ana))["status"] == "asked"
    assert listed(ana) == [("ben", "asking_you", None)]
    assert expect(201, ask(ana, ben))["status"] == "friend"


def test_two_who_ask_at_once_become_friends_once(transactional_db):
    ana, ben = Api.new_user("ana"), Api.new_user("ben")
    answers = at_once(partial(ask, ana, ben), partial(ask, ben, ana))
    assert sorted(expect(201, answer)["status"] for answer in answers) == ["asked", "friend"]
    assert list(Friendship.objects.values_list("mutual", flat=True)) == [True, True]


def test_a_block_ends_a_friendship_and_a_request_and_refuses_new_ones(ana, ben, cleo):
    befriend(ana, ben)
    ask(cleo, ana)
    for other in (ben, cleo):
        ana.send_json("/blocks", 201, username=other.name)
    assert (listed(ana), listed(ben), listed(cleo)) == ([], [], [])
    assert [refusal(ask(ana, ben)), refusal(ask(ben, ana))] == [(403, "blocked")] * 2


def test_only_two_full_users_can_be_friends(ana):
    guest, lobby = Api.new_user(kind=User.Kind.GUEST), Api.new_user(kind=User.Kind.LOBBY)
    assert refusal(ask(guest, ana)) == (403, "full_users_only")
    assert faulty_fields(ask(ana, guest)) == faulty_fields(ask(ana, ana)) == {"username"}
    assert refusal(ask(ana, lobby)) == (404, "not_found")
    assert listed(guest) == listed(ana) == []


def test_a_banned_user_drops_out_until_the_ban_is_lifted(ana, ben, cleo):
    befriend(ana, ben)
    ask(ben, cleo)
    removal.ban(user=ben.user)
    assert listed(ana) == listed(cleo) == []
    removal.unban(user=ben.user)
    assert listed(ana) + listed(cleo) == [("ben", "friend", False), ("ben", "asking_you", None)]


def test_the_export_has_friends_and_deletion_removes_them(ana, ben, cleo):
    befriend(ana, ben)
    ask(cleo, ana)
    end(ana, cleo)
    friends.note_online([ana.user.pk])
    export = ana.fetch("/me/export")
    assert export["friends"] == [{"username": "ben", "status": "friend"}]
    assert [row["user__username"] for row in export["friend_requests_declined"]] == ["cleo"]
    assert export["last_seen_online"]
    assert cleo.fetch("/me/export")["friends"] == [{"username": "ana", "status": "asked"}]

    removal.erase(user=ana.user)
    assert (Friendship.objects.count(), Presence.objects.count()) == (0, 0)


def test_unanswered_requests_are_limited(ana, ben, cleo, limits):
    limits.CAPS = limits.CAPS | {"friend requests": 1}
    assert [ask(ana, ben).status_code for _ in range(2)] == [201, 201]
    assert refusal(ask(ana, cleo)) == (429, "limit_reached")
    ask(cleo, ana)
    assert expect(201, ask(ana, cleo))["status"] == "friend"


def test_neither_side_can_pass_the_limit_on_friends(ana, ben, cleo, limits):
    limits.CAPS = limits.CAPS | {"friends": 1}
    ask(ana, cleo)
    befriend(ana, ben)
    assert refusal(ask(cleo, ana)) == (429, "limit_reached")
    assert refusal(ask(ana, Api.new_user())) == (429, "limit_reached")


def test_the_list_is_by_name_or_has_those_online_first(ana, ben, cleo):
    abe, zoe = Api.new_user("abe"), Api.new_user("zoe")
    befriend(ana, ben, cleo)
    befriend(abe, zoe)
    ask(ana, abe)
    ask(zoe, ana)
    friends.note_online([abe.user.pk, cleo.user.pk, zoe.user.pk])
    by_name = [
        ("abe", "asked", None),
        ("ben", "friend", False),
        ("cleo", "friend", True),
        ("zoe", "asking_you", None),
    ]
    assert listed(ana, limit=1) == by_name
    assert listed(ana, limit=1, order="online") == by_name[::-1]
    assert listed(ana, status="friend") == by_name[1:3]
    assert listed(ana, username="ZOE") == by_name[3:]


def test_being_online_is_written_seldom_and_lapses_within_a_minute(ana, ben, cleo, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    befriend(ana, ben)

    def writes():
        with CaptureQueriesContext(connection) as queries:
            friends.note_online([ana.user.pk, ben.user.pk, cleo.user.pk])
        return sum(not query["sql"].startswith("SELECT") for query in queries)

    assert [writes(), writes()] == [1, 0]
    assert {row.user for row in Presence.objects.all()} == {ana.user, ben.user}
    time_machine.shift(timedelta(seconds=40))
    assert (listed(ana), writes()) == ([("ben", "friend", True)], 1)
    time_machine.shift(timedelta(seconds=60))
    assert listed(ana) == [("ben", "friend", False)]


def test_a_page_of_a_thousand_friends_takes_as_many_queries_as_one_friend(ana, ben):
    def queries(**query):
        with CaptureQueriesContext(connection) as made:
            ana.fetch("/friends", limit=100, **query)
        return len(made)

    befriend(ana, ben)
    for_one = queries()
    many = User.objects.bulk_create(
        User(username=f"u{number}", username_key=f"u{number}") for number in range(999)
    )
    Friendship.objects.bulk_create(
        Friendship(user=one, other=another, mutual=True)
        for user in many
        for one, another in [(ana.user, user), (user, ana.user)]
    )
    friends.note_online([user.pk for user in many])
    assert [queries(), queries(order="online")] == [for_one, for_one]
    assert len(set(listed(ana, limit=100, order="online"))) == 1000
    assert len(ana.fetch("/me/export")["friends"]) == 1000
