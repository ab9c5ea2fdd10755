import re

import jwt
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import programs
from accounts.models import User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, faulty_fields, on_turn, refusal, start_game
from config.tests.servers import eventually
from core.outbound.models import Delivery
from games.models import Game
from games.services import clocks
from notifications.models import Alert, PushSubscription
from tournaments.tests.helpers import lose, organise

HOUR = 3600
PATH = "/me/push-subscriptions"


@pytest.fixture
def heard(ana, push_service, wait):
    """The types of what Ana's browser has been pushed by some seconds from now."""
    ana.send_json(PATH, 201, **push_service.subscription())

    def after(seconds=0):
        wait(seconds)
        return [message["type"] for message in push_service.take()]

    return after


@pytest.fixture
def game(ana, ben, heard):
    """Pig with a clock of four hours, which Ana has opened. It is Ben's turn."""
    key = start_game("pig", ana, ben, turn_seconds=4 * HOUR)
    if on_turn(key, ana, ben)[0] is ana:
        expect(200, ana.move(key, "hold"))
    ana.game(key)
    assert heard() == []
    return key


def test_a_bot_account_is_marked_in_what_is_pushed(ana, ben, heard, push_service, wait):
    programs.become_bot(user=ben.user)
    invite = ben.send_json("/invites", 201, kind="pig", to=["ana"])["id"]
    wait()
    assert [told["body"] for told in push_service.take()] == ["[Bot] ben invites you to Pig."]
    ben.resign(ana.send_json(f"/invites/{invite}/accept")["game"])
    wait()
    assert [told["body"] for told in push_service.take()] == [
        "Pig with [Bot] ben ended by resignation. You ranked 1 of 2."
    ]


@pytest.mark.parametrize(
    ("reader", "sender", "said"),
    [("zh-hant", "en", "ben 邀請你玩貪心豬。"), (None, "zh-hant", "ben invites you to Pig.")],
)
def test_a_push_is_in_the_readers_language(
    ana, ben, heard, push_service, wait, reader, sender, said
):
    for player, language in [(ana, reader), (ben, sender)]:
        expect(200, player.patch("/me", json={"language": language}))
    ben.send_json("/invites", 201, kind="pig", to=["ana"])
    wait()
    assert [told["body"] for told in push_service.take()] == [said]


@pytest.mark.parametrize(
    ("seconds", "said"),
    [
        (30, "The clock allows 30 seconds for each move."),
        (90, "The clock allows 1 minute, 30 seconds for each move."),
        (600, "The clock allows 10 minutes for each move."),
        (HOUR, "You have 59 minutes to move."),
        (48 * HOUR, "You have 1 day, 23 hours to move."),
    ],
)
def test_a_push_says_how_long_there_is(ana, ben, heard, push_service, wait, seconds, said):
    start_game("yahtzee", ana, ben, turn_seconds=seconds)
    wait()
    [told] = push_service.take()
    assert told["body"] == f"Yahtzee with ben has started. It is your turn. {said}"


def test_a_tournaments_game_is_pushed_as_one(ana, ben, heard, push_service, wait, monkeypatch):
    # With this secret Ben moves first, so Ana hears of the start and not of a turn.
    monkeypatch.setattr("tournaments.services.new_secret", lambda: "1" * 64)
    path = organise(ben, ben, ana)
    wait()
    lose(ben, path)
    wait()
    name = "Pig with ben (a tournament game)"
    assert [(told["title"], told["body"]) for told in push_service.take()] == [
        ("Your tournament game has started", f"{name} has started."),
        ("A tournament game has ended", f"{name} ended by resignation. You ranked 1 of 2."),
    ]


def test_an_invite_is_pushed_so_that_only_that_browser_can_read_it(
    ana, ben, heard, push_service, wait
):
    invite = ben.send_json("/invites", 201, kind="pig", to=["ana"])["id"]
    wait()
    assert push_service.take() == [
        {
            "type": "invite",
            "title": "You are invited",
            "body": "ben invites you to Pig.",
            "url": f"/invites/{invite}",
            "tag": invite,
        }
    ]
    assert push_service.sender == ana.fetch("/me/notifications")["push_key"]


def test_one_user_causes_one_alert_of_an_invite_in_ten_minutes(ben, cleo, heard):
    def invite(host):
        return host.send_json("/invites", 201, kind="pig", to=["ana"])["id"]

    first = invite(ben)
    assert heard() == ["invite"]
    ben.delete(f"/invites/{first}")
    invite(ben)
    assert heard(590) == []
    invite(cleo)
    assert heard(10) == ["invite"]
    invite(ben)
    assert heard() == ["invite"]


def test_a_start_is_pushed_unless_the_game_was_opened(ana, ben, heard):
    start_game("yahtzee", ana, ben)
    assert heard() == ["game_started"]
    ana.game(start_game("yahtzee", ana, ben))
    assert heard() == []


def test_each_turn_is_pushed_once_unless_it_was_seen(ana, ben, game, heard):
    ben.move(game, "hold")
    assert (heard(), heard(60)) == (["your_turn"], [])
    ana.move(game, "hold")
    ben.move(game, "hold")
    ana.game(game)
    assert heard() == []


def test_a_push_dies_with_its_deadline_and_replaces_that_games_last(
    ana, ben, game, push_service, wait
):
    ben.move(game, "hold")
    wait()
    wait(3 * HOUR)
    ben.resign(game)
    wait()
    ben.send_json("/invites", 201, kind="pig", to=["ana"])
    wait()
    *of_game, of_invite = [headers for headers, _ in push_service.calls]
    assert [round(int(headers["TTL"]) / HOUR, 1) for headers in of_game] == [4, 1, 72]
    [topic] = {headers["Topic"] for headers in of_game}
    assert re.fullmatch("[0-9a-f]{32}", topic)
    assert topic not in (of_invite["Topic"], game.replace("-", ""))


def test_a_service_that_refuses_the_topic_is_asked_without_it(ben, heard, push_service, wait):
    push_service.status = 400
    ben.send_json("/invites", 201, kind="pig", to=["ana"])
    wait()
    assert ["Topic" in headers for headers, _ in push_service.calls] == [True, False]


def test_one_vapid_token_serves_for_hours(ben, heard, push_service, wait):
    def token_after(seconds):
        wait(seconds)
        ben.send_json("/invites", 201, kind="pig", to=["ana"])
        wait()
        return re.search("t=(.+),", push_service.calls.pop()[0]["Authorization"])[1]

    first = token_after(-timezone.now().timestamp() % (6 * HOUR))
    claims = jwt.decode(first, options={"verify_signature": False})
    assert claims["sub"] == "mailto:parlour@example.com"
    assert round((claims["exp"] - timezone.now().timestamp()) / HOUR) == 12
    assert token_after(5 * HOUR) == first != token_after(HOUR)


def test_a_deadline_is_warned_of_once_with_a_quarter_left(ana, ben, game, heard):
    ben.move(game, "hold")
    ana.game(game)
    assert [heard(s) for s in (3 * HOUR - 60, 60, 600)] == [[], ["deadline_near"], []]


def test_a_clock_that_a_move_restarts_is_warned_of_again(ana, ben, heard):
    game = start_game("yahtzee", ana, ben, turn_seconds=HOUR)
    assert [heard(), heard(0.75 * HOUR)] == [["game_started"], ["deadline_near"]]
    ana.move(game, "roll")
    assert [heard(0.5 * HOUR), heard(0.25 * HOUR)] == [[], ["deadline_near"]]


def test_a_clock_that_a_step_leaves_running_is_not_warned_of_again(ana, ben, heard, shut_the_box):
    ana.event_hooks = ben.event_hooks = {}  # The tests' schema has only the built-in games.
    game = start_game("shut_the_box", ana, ben, turn_seconds=HOUR)
    assert [heard(), heard(0.75 * HOUR)] == [["game_started"], ["deadline_near"]]
    expect(200, ana.move(game, ana.game(game)["you"]["legal_actions"][0]))
    assert heard(0.25 * HOUR) == []


def test_a_short_clock_has_no_warning(ana, ben, heard):
    start_game("yahtzee", ana, ben, turn_seconds=HOUR - 1)
    assert [heard(), heard(0.9 * HOUR)] == [["game_started"], []]


def test_a_game_from_before_subscribing_is_only_warned_of(ana, ben, push_service, wait):
    start_game("yahtzee", ana, ben, turn_seconds=HOUR)
    ana.send_json(PATH, 201, **push_service.subscription())
    wait()
    assert push_service.take() == []
    wait(0.75 * HOUR)
    assert [message["type"] for message in push_service.take()] == ["deadline_near"]


def test_an_ending_is_pushed_unless_it_was_their_own_act(ana, ben, game, heard):
    ben.resign(game)
    assert heard() == ["game_over"]
    ana.resign(start_game("pig", ana, ben))
    assert heard() == []


def test_a_loss_on_time_is_pushed(ana, ben, game, heard):
    ben.move(game, "hold")
    heard(4 * HOUR)
    clocks.enforce(game)
    assert heard() == ["game_over"]


def test_games_that_nobody_agreed_to_or_that_one_plays_alone_cause_none(ana, ben, heard):
    ben.send_json("http://localhost/api/games", 201, player1Username="ana", player2Username="ben")
    ana.send_json("/games", 201, kind="yahtzee")
    ana.send_json("/games", 201, kind="yahtzee", bots=["easy"])
    assert heard() == []


def test_nothing_is_sent_for_a_change_that_rolled_back(ben, game, heard):
    with transaction.atomic():
        ben.move(game, "hold")
        ben.send_json("/invites", 201, kind="pig", to=["ana"])
        transaction.set_rollback(True)
    assert heard() == []


def test_a_move_makes_no_more_queries_for_a_player_who_is_notified(ana, ben, game):
    def queries(player):
        with CaptureQueriesContext(connection) as made:
            expect(200, player.move(game, "hold"))
        return len(made), Game.objects.get().news_due is not None

    to_ana = queries(ben)
    Game.objects.update(news_due=None)
    assert (to_ana[1], queries(ana)) == (True, (to_ana[0], False))


@pytest.mark.parametrize(
    ("status", "kept", "tries"), [(404, 0, 1), (410, 0, 1), (503, 1, 2), (307, 1, 1)]
)
def test_what_the_service_answers_decides_what_follows(
    ana, ben, heard, push_service, status, kept, tries
):
    push_service.status = status
    ben.send_json("/invites", 201, kind="pig", to=["ana"])
    assert len(heard() + heard(5)) == tries
    assert len(ana.everything(PATH)) == kept


def test_a_services_retry_after_is_heeded(ben, heard, push_service):
    push_service.status, push_service.headers = 429, {"Retry-After": "600"}
    ben.send_json("/invites", 201, kind="pig", to=["ana"])
    assert [heard(), heard(500), heard(100)] == [["invite"], [], ["invite"]]


def test_subscribing_is_safe_to_repeat_limited_and_ones_own(ana, ben, push_service, limits):
    first, *_ = (ana.send_json(PATH, 201, **push_service.subscription(f"/{n}")) for n in range(10))
    assert ana.send_json(PATH, 201, **push_service.subscription("/0")) == first
    assert refusal(ana.post(PATH, json=push_service.subscription())) == (429, "limit_reached")
    assert ben.delete(f"{PATH}/{first['id']}").status_code == 404
    expect(204, ana.delete(f"{PATH}/{first['id']}"))
    ben.send_json(PATH, 201, **push_service.subscription("/1"))
    assert (len(ana.everything(PATH)), len(ben.everything(PATH))) == (8, 1)


@pytest.mark.parametrize(
    "keys", [None, {}, {"auth": "short"}, {"p256dh": "A" * 87}, {"p256dh": "é"}, {"auth": 1.5}]
)
def test_bad_keys_are_named(ana, push_service, keys):
    given = push_service.subscription()
    given["keys"] = keys and given["keys"] | keys
    assert faulty_fields(ana.post(PATH, json=given)) == {"keys"}


def test_it_is_all_exported_and_goes_with_the_account(ana, ben, heard):
    ben.send_json("/invites", 201, kind="pig", to=["ana"])
    export = ana.fetch("/me/export")
    assert [len(export[part]) for part in ("push_subscriptions", "alerts", "deliveries")] == [1] * 3
    expect(204, ana.request("DELETE", "/me", json={"password": PASSWORD}))
    assert [model.objects.count() for model in (PushSubscription, Alert, Delivery)] == [0] * 3


def test_signing_out_everywhere_ends_push(ana, ben, heard):
    ana.send_json("/auth/logout", 204, everywhere=True)
    ben.send_json("/invites", 201, kind="pig", to=["ana"])
    assert heard() == []


def test_a_player_at_the_game_gets_no_push_and_a_kill_loses_none(site, push_service):
    server = site.serve(PARLOUR_OUTBOUND_HOSTS="127.0.0.1")
    ana, ben = Api.register(server.url, "ana"), Api.register(server.url, "ben")
    watched, unwatched = games = [start_game("pig", ana, ben) for _ in range(2)]
    for game in games:
        if on_turn(game, ana, ben)[0] is ana:
            ana.move(game, "hold")
    ana.send_json(PATH, 201, **push_service.subscription())
    with ana.stream("GET", f"/games/{watched}/stream") as stream:
        seq = expect(200, ben.move(watched, "hold"))["entry"]["seq"]
        assert f"id: {seq}" in stream.iter_lines()
    seen = f"Seat.objects.filter(game='{watched}', seen={seq}).count()"
    eventually(lambda: site.run("shell", "-v0", "-c", f"print({seen})").stdout == "1\n")
    expect(200, ben.move(unwatched, "hold"))
    server.kill()

    assert site.serve(PARLOUR_OUTBOUND_HOSTS="127.0.0.1").url
    eventually(lambda: push_service.calls)
    # One receiver's calls go in order, so a push for the first game would have come first.
    assert [message["tag"] for message in push_service.take()] == [unwatched]


def test_whoever_loses_their_last_browser_is_no_longer_notified(ben, heard, push_service):
    ben.send_json(PATH, 201, **push_service.subscription())
    assert [user.username for user in User.objects.exclude(notified_since=None)] == ["ben"]
