"""A tournament's news, by feed, push, mail and webhook, and the wake-ups of its open pages."""

import json
import re
from unittest.mock import ANY
from uuid import UUID

import pytest
from django.utils import timezone

from accounts import removal
from accounts.callers import Caller
from config.tests.api import Api, expect
from core.live.feeds import Listener
from core.live.wakeups import committed
from core.outbound.models import Delivery
from games.services import playing
from notifications import webhooks
from notifications.feed import UserFeed
from tournaments import services
from tournaments.models import Tournament
from tournaments.tests.helpers import key_of, lose, organise, work


def news(player, *fields):
    feed = UserFeed(Listener(None, player.root, Caller.of(player.user)))
    told = map(json.loads, re.findall(b"data: (.*)", feed.read([], everything=True)))
    notices = [notice for notice in told if notice["type"] == "tournament"]
    return [tuple(map(notice.get, fields)) for notice in notices] if fields else notices


def void(game_id):
    with playing.locked(UUID(game_id)) as game:
        playing.halt(game, "voided")


@pytest.fixture
def pushed(ben, push_service, wait):
    """What Ben's browser has been pushed about tournaments since it was last asked."""
    ben.send_json("/me/push-subscriptions", 201, **push_service.subscription())

    def take():
        wait(5)
        told = [message for message in push_service.take() if message["type"] == "tournament"]
        return [(message["body"], message["url"]) for message in told]

    return take


def test_only_the_player_who_sits_out_hears_of_a_bye(ana, ben, cleo):
    path = organise(ana, ana, ben, cleo)
    [idle] = [player for player in (ana, ben, cleo) if not player.fetch(path)["you"]["game"]]
    about = {
        "type": "tournament",
        "tournament": str(key_of(path)),
        "name": "Club night",
        "kind": "pig",
    }
    bye = about | {"event": "bye", "round": 1, "at": ANY}
    assert [news(p) for p in (ana, ben, cleo)] == [[bye] * (p is idle) for p in (ana, ben, cleo)]


def test_each_player_hears_their_own_rank_and_then_of_a_void(ana, ben, cleo, pushed):
    path = organise(ana, ben, cleo)
    game = ben.fetch(path)["you"]["game"]
    lose(ben, path)
    work()
    assert pushed() == [("Your tournament of Pig is over. Your final rank is 2.", path)]
    void(game)
    said = "The staff voided one of your games in your tournament of Pig."
    assert pushed() == [(said, f"/games/{game}")]
    assert [news(player, "event", "rank", "game") for player in (ana, ben, cleo)] == [
        [("finished", None, None)],
        [("finished", 2, None), ("voided", None, game)],
        [("finished", 1, None), ("voided", None, game)],
    ]


@pytest.mark.parametrize("start", [False, True])
def test_a_removal_is_told_once_with_who_did_it(ana, ben, cleo, pushed, start):
    path = organise(ana, ben, cleo, start=start)
    for _ in range(2):
        ana.post(f"{path}/leave", json={"username": "ben"})
    assert pushed() == [("The organiser removed you from your tournament of Pig.", path)]
    assert [news(player, "event", "by") for player in (ben, cleo)] == [
        [("removed", "organiser")],
        [],
    ]


def test_a_cancellation_says_who_did_it_or_why(ana, ben, pushed):
    paths = [organise(ana, ben, start=False) for _ in range(3)]
    expect(204, ana.delete(paths[0]))
    services.cancel(tournament_id=key_of(paths[1]))
    Tournament.objects.update(starts_at=timezone.now())
    work()
    assert [body for body, _ in pushed()] == [
        "The organiser cancelled your tournament of Pig.",
        "The staff cancelled your tournament of Pig.",
        "Your tournament of Pig was cancelled. Too few players had joined by the start.",
    ]
    assert news(ana, "by") == [("staff",), (None,)]


def test_mail_is_sent_only_of_tournaments_that_were_not_looked_at(ana, mail_server, wait):
    ben = Api.new_user("ben", email="ben@example.org")
    expect(200, ben.patch("/me/notifications", json={"email": True}))
    wait()
    ben.send_json("/me/notifications/confirm", token=mail_server.token())
    seen, unseen = paths = [organise(ana, ben, start=False, name="Spam") for _ in range(2)]
    for path in paths:
        expect(204, ana.delete(path))
    ben.fetch(seen)
    wait(600)
    [letter] = mail_server.letters
    text = letter.get_content()
    assert letter["Subject"] == "Parlour: A tournament was cancelled"
    assert (unseen in text, seen in text, "Spam" in text) == (True, False, False)


def test_a_webhook_hears_of_it_only_if_it_asks(ana, ben):
    webhooks.add(user=ben.user, url="http://127.0.0.1:1/usual")
    asking = webhooks.add(user=ben.user, url="http://127.0.0.1:1/asks", events=["tournament"])
    expect(204, ana.delete(organise(ana, ben, start=False)))
    delivery = Delivery.objects.get()
    assert str(delivery.receiver) == str(asking.pk)
    assert json.loads(delivery.payload["body"])["data"] | {"type": "tournament"} == news(ben)[0]


def test_every_change_wakes_the_open_pages_and_an_idle_worker_does_not(
    ana, ben, cleo, django_capture_on_commit_callbacks
):
    path = organise(ana, ana, ben, start=False, pause=True)

    def live_game():
        return ana.fetch(path)["you"]["game"] or ben.fetch(path)["you"]["game"]

    def wakes(change):
        topics = []

        def hear(hint, **_):
            topics.append(hint.id)

        committed.connect(hear)
        with django_capture_on_commit_callbacks(execute=True):
            change()
        return str(key_of(path)) in topics

    changes = {
        "join": lambda: cleo.send_json(f"{path}/join"),
        "leave": lambda: cleo.send_json(f"{path}/leave"),
        "join again": lambda: cleo.send_json(f"{path}/join"),
        "remove": lambda: ana.send_json(f"{path}/leave", username="cleo"),
        "readmit": lambda: ana.send_json(f"{path}/readmit", username="cleo"),
        "come back": lambda: cleo.send_json(f"{path}/join"),
        "rename": lambda: services.rename(tournament_id=key_of(path), name="Cup"),
        "new name": lambda: ben.patch("/me", json={"display_name": "Big Ben"}),
        "start": lambda: ana.send_json(f"{path}/start"),
        "void": lambda: void(live_game()),
        "pause": work,
        "next round": lambda: (ana.send_json(f"{path}/start"), work()),
        "cancel": lambda: ana.delete(path),
        "ban": lambda: removal.ban(user=ben.user),
        "unban": lambda: removal.unban(user=ben.user),
    }
    for name, change in changes.items():
        assert wakes(change), name
        if name in ("start", "pause"):
            assert not wakes(work), name
