from contextlib import suppress
from datetime import timedelta

import pytest
import standardwebhooks
from django.contrib.auth.models import Group
from django.contrib.auth.tokens import default_token_generator
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.http import http_date

from accounts import removal
from accounts.models import User
from accounts.tests.factories import PASSWORD, UserFactory
from config.tests.api import (
    Api,
    expect,
    faulty_fields,
    on_turn,
    play_to_the_end,
    refusal,
    start_game,
)
from config.tests.contract import check_component
from core.jobs.registry import jobs, lags
from core.outbound.models import Delivery
from games.models import Game
from notifications import webhooks
from notifications.models import Webhook
from server.ops import checks
from server.ops.cleanup import USUAL_DAYS, clean

PATH = "/me/webhooks"
DAY = 86400


class Hook:
    """One of a user's webhooks, and the receiver at its address."""

    def __init__(self, owner, receiver, **terms):
        self.owner, self.receiver = owner, receiver
        self.made = owner.send_json(PATH, 201, url=f"{receiver.url}/hush", **terms)
        self.id, self.path = self.made["id"], f"{PATH}/{self.made['id']}"

    def take(self):
        """Lets the worker work, and gives the messages that came, each verified."""
        job = jobs()["webhooks"]
        while job.due(1):
            job.drain()
        calls, self.receiver.calls = self.receiver.calls, []
        self.ids = [headers["webhook-id"] for headers, _ in calls]
        verifier = standardwebhooks.Webhook(self.made["secret"])
        messages = [verifier.verify(body, dict(headers)) for headers, body in calls]
        for message in messages:
            check_component("WebhookBody", message)
        return messages

    def types(self):
        return [message["type"] for message in self.take()]

    def test(self):
        return self.owner.send_json(f"{self.path}/test", 202)

    def deliveries(self, *fields):
        rows = self.owner.everything(f"{self.path}/deliveries", limit=20)
        return [tuple(row[name] for name in fields) for row in rows] if fields else rows

    def state(self):
        [shown] = self.owner.everything(PATH)
        return shown["enabled"], shown["disabled_reason"]


@pytest.fixture
def hook(ana, push_service):
    return Hook(ana, push_service)


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)
    return time_machine


def invite_ana(host):
    return host.send_json("/invites", 201, kind="pig", to=["ana"])


def is_marked(player):
    return User.objects.get(pk=player.user.pk).has_webhooks


def test_the_secret_is_shown_once_and_only_the_owner_reaches_the_webhook(ana, ben, hook):
    shown = {
        "id": hook.id,
        "url": f"{hook.receiver.url}/hush",
        "events": ["invite", "game_started", "your_turn", "game_over"],
        "created_at": hook.made["created_at"],
        "enabled": True,
        "disabled_reason": None,
    }
    assert hook.made == shown | {"secret": hook.made["secret"]}
    assert hook.made["secret"].startswith("whsec_")
    assert (ana.everything(PATH), ben.everything(PATH)) == ([shown], [])
    hook.test()
    export = ana.get("/me/export")
    assert (export.json()["webhooks"], hook.made["secret"][6:] in export.text) == ([shown], False)
    tries = ben.delete(hook.path), ben.get(f"{hook.path}/deliveries"), ben.post(f"{hook.path}/test")
    assert {refusal(answer) for answer in tries} == {(404, "not_found")}
    expect(204, ana.delete(hook.path))
    assert (ana.everything(PATH), Delivery.objects.count(), is_marked(ana)) == ([], 0, False)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"url": "https://127.0.0.1/"}, "url"),
        ({"url": "http://127.0.0.1/"}, "url"),
        ({"url": "a bot"}, "url"),
        ({"events": []}, "events"),
        ({"events": ["moves"]}, "events"),
        ({"events": "your_turn"}, "events"),
    ],
)
def test_bad_input_is_refused_by_field(ana, settings, body, field):
    settings.OUTBOUND_HOSTS = ["localhost"]
    assert faulty_fields(ana.post(PATH, json={"url": "http://localhost/"} | body)) == {field}


def test_a_guest_has_none_and_a_user_has_five(anyone, ana, hook, limits):
    body = {"url": hook.receiver.url}
    guest = Api(token=anyone.send_json("/auth/guest", 201)["access"])
    assert refusal(guest.post(PATH, json=body)) == (403, "full_users_only")
    assert [ana.post(PATH, json=body).status_code for _ in range(5)] == [201] * 4 + [429]


def test_a_test_is_signed_and_listed(hook, clock):
    queued, now = hook.test(), timezone.now().strftime("%Y-%m-%dT%H:%M:%SZ")
    common = {"id": queued["id"], "type": "test", "created_at": now, "last_error": None}
    assert queued == common | {"status": "pending", "attempts": 0, "next_attempt_at": now}
    assert hook.take() == [{"type": "test", "timestamp": now, "data": {}}]
    assert hook.ids == [queued["id"]]
    assert hook.deliveries() == [
        common | {"status": "delivered", "attempts": 1, "next_attempt_at": None}
    ]
    assert Delivery.objects.get().payload == {"type": "test"}


def test_a_webhook_takes_ten_tests_a_minute(ana, hook, limits, clock):
    assert [ana.post(f"{hook.path}/test").status_code for _ in range(11)] == [202] * 10 + [429]
    clock.shift(60)
    hook.test()


def test_every_notice_of_a_game_comes_once_and_in_order(ana, ben, hook, settings):
    settings.PUBLIC_URL = "http://localhost"
    invite = invite_ana(ben)
    [message] = hook.take()
    assert (message["type"], message["data"]) == ("invite", {"invite": invite})
    started = ana.send_json(f"/invites/{invite['id']}/accept")
    play_to_the_end(started["game"], ana, ben)
    game, messages = Game.objects.get(), hook.take()
    turns = game.places[game.seat_of(ana.user)].turns
    assert [m["data"] for m in messages if m["type"] == "invite"] == [{"invite": started}]
    assert [(m["type"], m["data"]) for m in messages if m["type"] != "invite"] == [
        (type, {"game": started["game"], "kind": "pig"})
        for type in ["game_started", *["your_turn"] * turns, "game_over"]
    ]
    assert len(set(hook.ids)) == len(messages) > 5


def test_only_the_chosen_types_come(ana, ben, push_service):
    hook = Hook(ana, push_service, events=["game_over", "game_started", "game_over"])
    assert hook.made["events"] == ["game_started", "game_over"]
    ben.resign(start_game("pig", ana, ben))
    assert hook.types() == ["game_started", "game_over"]


def test_a_turn_and_its_message_commit_together_or_not_at_all(ana, ben, hook, monkeypatch):
    game = start_game("pig", ana, ben)
    if on_turn(game, ana, ben)[0] is ana:
        expect(200, ana.move(game, "hold"))
    hook.take()
    with monkeypatch.context() as patch, suppress(ZeroDivisionError):
        patch.setattr(webhooks, "_keep_newest", lambda *_: 1 / 0)
        ben.move(game, "hold")
    with suppress(ZeroDivisionError), transaction.atomic():
        expect(200, ben.move(game, "hold"))
        raise ZeroDivisionError
    assert hook.types() == []
    expect(200, ben.move(game, "hold"))
    assert hook.types() == ["your_turn"]


def test_a_move_that_tells_no_webhook_costs_no_more(ana, ben, cleo, hook):
    def queries(player):
        game = start_game("pig", player, ben)
        if on_turn(game, player, ben)[0] is ben:
            expect(200, ben.move(game, "hold"))
        with CaptureQueriesContext(connection) as made:
            expect(200, player.move(game, "hold"))
        return len(made)

    assert queries(ana) == queries(cleo)


def test_retries_keep_their_id_for_a_day_and_are_no_matter_for_staff(hook, clock, staff, caplog):
    hook.receiver.status, began, waits = 404, timezone.now(), []
    queued = hook.test()
    while due_at := Delivery.objects.get().due_at:
        waits.append((due_at - timezone.now()).total_seconds())
        clock.move_to(due_at, tick=False)
        assert (hook.types(), hook.ids) == (["test"], [queued["id"]])
    assert (waits[:4], waits) == ([0, 5, 10, 20], sorted(waits))
    assert (timezone.now() - began) // timedelta(hours=1) == 24
    assert hook.deliveries("status", "attempts", "last_error", "next_attempt_at") == [
        ("failed", 16, "it answered 404", None)
    ]
    assert [record for record in caplog.records if record.levelname != "INFO"] == []
    assert (checks.deliveries_succeed(), "hush" in caplog.text) == ([], False)
    assert "given up" not in staff.get("/admin/").text
    assert queued["id"] not in staff.get("/admin/outbound/delivery/").text


@pytest.mark.parametrize(
    ("asked", "wait"),
    [
        (lambda: "600", 600),
        (lambda: http_date(timezone.now().timestamp() + 600), 600),
        (lambda: "9" * 400, 6.5 * 3600),
        (lambda: "1", 5),
    ],
)
def test_retry_after_holds_back_the_retry_and_newer_messages(ben, hook, clock, asked, wait):
    hook.receiver.status, hook.receiver.headers = 429, {"Retry-After": asked()}
    invite_ana(ben)
    assert hook.types() == ["invite"]
    hook.receiver.status = 200
    invite_ana(ben)
    clock.shift(wait - 1)
    assert hook.types() == []
    clock.shift(1)
    assert hook.types() == ["invite", "invite"]


@pytest.mark.parametrize("asked", ["soon", "-1", "1e9", "Sun, 06 Nov 1994 08:49:37 GMT"])
def test_a_senseless_retry_after_is_ignored(hook, clock, asked):
    hook.receiver.status, hook.receiver.headers = 503, {"Retry-After": asked}
    hook.test()
    hook.take()
    assert Delivery.objects.get().due_at == timezone.now() + timedelta(seconds=5)


def test_a_test_does_not_wait_for_retry_after(ben, hook):
    hook.receiver.status, hook.receiver.headers = 429, {"Retry-After": "600"}
    invite_ana(ben)
    hook.take()
    hook.receiver.status = 200
    hook.test()
    assert hook.types() == ["test", "invite"]


def test_the_worker_is_not_behind_for_what_waits_on_a_dead_receiver(hook, clock):
    hook.receiver.status = 500
    hook.test()
    hook.test()
    clock.shift(60)
    assert lags()["webhooks"] == 60
    jobs()["webhooks"].drain()
    assert lags()["webhooks"] == 0


def test_three_days_of_failing_switch_it_off_until_a_test_succeeds(ana, ben, hook, clock):
    def after(seconds, status):
        clock.shift(seconds)
        hook.receiver.status = status
        invite_ana(ben)
        hook.take()
        return hook.state()

    assert after(0, 500) == after(2 * DAY, 204) == after(DAY, 500) == (True, None)
    assert after(3 * DAY - 1, 500) == (True, None)
    off = False, "Every call failed for three days. The last time, it answered 503."
    assert (after(1, 503), is_marked(ana)) == (off, False)
    assert hook.deliveries("status", "last_error")[1] == ("failed", "the webhook was switched off")
    clock.shift(DAY)
    invite_ana(ben)
    hook.test()
    assert (hook.types(), hook.state()) == (["test"], off)
    hook.receiver.status = 200
    clock.shift(5)
    assert (hook.types(), hook.state()) == (["test"], (True, None))
    invite_ana(ben)
    assert hook.types() == ["invite"]


def test_a_test_that_succeeds_brings_the_retries_forward(ben, hook, clock):
    hook.receiver.status = 500
    invite_ana(ben)
    assert hook.types() == ["invite"]
    hook.receiver.status = 200
    hook.test()
    assert sorted(hook.types()) == ["invite", "test"]


def test_an_answer_of_gone_switches_it_off_at_once(hook):
    hook.receiver.status = 410
    hook.test()
    hook.take()
    assert hook.state() == (False, "It answered 410, which asks for no more calls.")
    assert hook.deliveries("status") == [("failed",)]


def reset_password(player):
    token = f"{player.user.pk.hex}.{default_token_generator.make_token(player.user)}"
    Api().send_json("/auth/password-reset/confirm", 204, token=token, new_password="a new phrase")


def change_password(player):
    player.send_json("/me/password", 204, password=PASSWORD, new_password="a new phrase")


def sign_out_everywhere(player):
    player.send_json("/auth/logout", 204, everywhere=True)


@pytest.mark.parametrize("shut_out", [reset_password, change_password, sign_out_everywhere])
def test_shutting_a_thief_out_switches_it_off_until_a_new_test(ana, ben, hook, shut_out):
    invite_ana(ben)
    hook.test()
    shut_out(ana)
    hook.owner = Api.of(User.objects.get(username="ana"))
    invite_ana(ben)
    off = False, "Your password was changed, or you were signed out everywhere."
    assert (hook.types(), hook.state(), is_marked(ana)) == ([], off, False)
    hook.test()
    assert (hook.types(), hook.state()) == (["test"], (True, None))
    invite_ana(ben)
    assert hook.types() == ["invite"]


@pytest.mark.parametrize("status", [200, 500])
def test_a_test_that_was_under_way_does_not_switch_it_on_again(ana, hook, monkeypatch, status):
    post, hook.receiver.status = webhooks._post, status

    def post_slowly(*arguments):
        webhooks.switch_off_all(ana.user, "A copy was restored.")
        post(*arguments)

    monkeypatch.setattr(webhooks, "_post", post_slowly)
    hook.test()
    assert (hook.types(), hook.state()) == (["test"], (False, "A copy was restored."))
    assert not webhooks.CHANNEL.waiting.exists()


def test_the_address_is_checked_again_at_each_send(hook, settings):
    settings.OUTBOUND_HOSTS = []
    hook.test()
    assert hook.take() == []
    assert hook.deliveries("last_error") == [("it does not start with https:// and a host",)]


def test_what_waits_and_what_is_remembered_are_bounded(hook, monkeypatch, clock):
    monkeypatch.setattr(webhooks, "MAX_WAITING", 55)
    ids = [hook.test()["id"] for _ in range(58)]
    hook.take()
    assert hook.ids == ids[3:]
    assert [row["id"] for row in hook.deliveries()] == ids[:7:-1]
    assert Delivery.objects.count() == 51
    clock.shift(31 * DAY)
    report = clean({name: timedelta(days) for name, days in USUAL_DAYS.items()})
    assert "Old webhook messages: 51 removed" in list(report)


def test_nothing_is_sent_during_a_ban_or_left_after_deletion(ana, ben, hook):
    start_game("pig", ana, ben)
    removal.ban(user=ana.user)
    assert (hook.take(), is_marked(ana)) == ([], False)
    removal.unban(user=ana.user)
    invite_ana(ben)
    assert hook.types() == ["invite"]
    start_game("pig", Api.of(User.objects.get(username="ana")), ben)
    removal.erase(user=ana.user)
    assert (Webhook.objects.count(), Delivery.objects.count(), is_marked(ana)) == (0, 0, False)


def test_no_message_keeps_the_name_of_a_deleted_user(ana, hook):
    host = Api.new_user("zeppo")
    host.send_json("/invites", 201, kind="pig", to=["ana"])
    removal.erase(user=User.objects.get(username="zeppo"))
    assert "zeppo" not in str(list(Delivery.objects.values()))
    invites = [message["data"]["invite"] for message in hook.take()]
    assert [(invite["status"], invite["host"]["display_name"]) for invite in invites] == [
        ("pending", "Deleted player"),
        ("cancelled", "Deleted player"),
    ]


def test_a_message_that_raced_with_the_deletion_of_its_webhook_is_dropped(hook):
    hook.test()
    Webhook.objects.all().delete()
    assert (hook.take(), Delivery.objects.count()) == ([], 0)


def test_a_moderator_sees_only_the_host_and_can_revoke(ana, hook, client):
    moderator = UserFactory(is_staff=True)
    moderator.groups.add(Group.objects.get(name="Moderators"))
    client.force_login(moderator, "django.contrib.auth.backends.AllowAllUsersModelBackend")
    listing = "/admin/notifications/webhook/"
    act = f"{listing}{hook.id}/act/revoke/"
    owner = f"/admin/accounts/user/{ana.user.pk}/change/"
    urls = f"{listing}?q=ana", f"{listing}{hook.id}/change/", act, owner
    pages = [client.get(url).text for url in urls]
    assert ["127.0.0.1" in page for page in pages] == [True] * 4
    assert not any(word in "".join(pages) for word in ("hush", "whsec_"))
    assert client.get(listing, {"secret__gte": "whsec_"}).status_code == 400
    done = client.post(act, {"reason": "Its address complained."}, follow=True)
    assert (done.request["PATH_INFO"], "Done: revoke" in done.text) == (listing, True)
    assert (ana.everything(PATH), is_marked(ana)) == ([], False)


def test_a_message_is_in_english_whoever_causes_or_gets_it(ana, ben, hook):
    told = []
    for language in (None, "zh-hant"):
        for player in (ana, ben):
            expect(200, player.patch("/me", json={"language": language}))
        invite = ben.send_json("/invites", 201, kind="pig", to=["ana"], ranked=False)
        told.append(hook.take()[-1]["data"]["invite"]["unranked_detail"])
        ben.delete(f"/invites/{invite['id']}")
    assert told[0] == told[1] != invite["unranked_detail"]


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        (webhooks.RESTORED, "伺服器已從備份還原。"),
        (
            f"{webhooks.KEPT_FAILING}it answered 500.",
            "連續三天的呼叫全部失敗。最後一次的錯誤：it answered 500。",
        ),
    ],
)
def test_the_owner_reads_why_it_is_off_in_their_language(ana, hook, stored, read):
    webhooks.switch_off_all(ana.user, stored)
    assert hook.state() == (False, stored)
    expect(200, ana.patch("/me", json={"language": "zh-hant"}))
    assert hook.state() == (False, read)
