import re
from datetime import timedelta
from functools import partial

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.utils import timezone

from accounts.models import User
from accounts.tests.factories import PASSWORD
from accounts.tests.test_sign_in import login, refresh
from config.tests.api import Api, at_once, expect, faulty_fields, start_game
from core.jobs.registry import jobs
from core.outbound.models import Delivery

NEW = "an altogether new phrase"


def ask(email="ANA@example.org"):
    Api().send_json("/auth/password-reset", 204, email=email)
    jobs()["mail"].drain()


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def emailed_token(mailoutbox):
    ask()
    return re.search(r"#token=(\S+)", mailoutbox[-1].body)[1]


def confirm(token):
    return Api().post("/auth/password-reset/confirm", json={"token": token, "new_password": NEW})


def test_a_change_ends_every_sign_in_but_the_callers(ana):
    own, other = login().json(), login().json()
    client = Api(token=own["access"])
    assert faulty_fields(client.post("/me/password", json={"new_password": NEW})) == {"password"}
    client.send_json("/me/password", 204, password=PASSWORD, new_password=NEW)
    alive = [client.get("/me"), refresh(own["refresh"]), login(password=NEW)]
    dead = [
        ana.get("/me"),
        Api(token=other["access"]).get("/me"),
        refresh(other["refresh"]),
        login(),
    ]
    assert [answer.status_code for answer in alive + dead] == [200] * 3 + [401] * 4
    client.send_json("/auth/logout", 204, everywhere=True)
    expect(401, client.get("/me"))


def test_a_reset_link_comes_from_the_public_url_and_works_once(db, mailoutbox, settings):
    settings.PUBLIC_URL = "https://play.example.org"
    ana = Api.new_user("ana", email="ana@example.org")
    token = emailed_token(mailoutbox)
    assert "https://play.example.org/account#token=" in mailoutbox[0].body
    expect(204, confirm(token))
    assert faulty_fields(confirm(token)) == faulty_fields(confirm("made.up")) == {"token"}
    assert (ana.get("/me").status_code, login(password=NEW).status_code) == (401, 200)


def test_a_link_can_be_checked_without_using_it_up(anyone, mailoutbox):
    Api.new_user("ana", email="ana@example.org")
    token = emailed_token(mailoutbox)
    check = partial(anyone.post, "/auth/password-reset/check", json={"token": token})
    assert expect(200, check())["username"] == "ana"
    expect(204, confirm(token))
    assert faulty_fields(check()) == {"token"}


@pytest.mark.parametrize(
    ("own", "asked_in", "subject"),
    [
        ("zh-hant", "en", "重設你的 Parlour 密碼"),
        (None, "zh-TW", "重設你的 Parlour 密碼"),
        ("en", "zh-TW", "Reset your Parlour password"),
    ],
)
def test_the_letter_is_in_the_readers_language(anyone, mailoutbox, own, asked_in, subject):
    Api.new_user("ana", email="ana@example.org", language=own)
    body, headers = {"email": "ana@example.org"}, {"Accept-Language": asked_in}
    expect(204, anyone.post("/auth/password-reset", json=body, headers=headers))
    jobs()["mail"].drain()
    assert (mailoutbox[0].subject, mailoutbox[0].body.isascii()) == (subject, subject.isascii())


def test_a_link_that_is_raced_works_once(transactional_db, mailoutbox):
    Api.new_user("ana", email="ana@example.org")
    answers = at_once(*[partial(confirm, emailed_token(mailoutbox))] * 5)
    assert sum(answer.is_success for answer in answers) == 1


def test_a_link_lasts_a_day(db, mailoutbox):
    Api.new_user("ana", email="ana@example.org")
    token = emailed_token(mailoutbox)
    with later(hours=24, minutes=1):
        assert faulty_fields(confirm(token)) == {"token"}
    with later(hours=23, minutes=59):
        expect(204, confirm(token))


def test_an_address_gets_three_letters_a_day_each_for_all_its_accounts(db, mailoutbox):
    names = ["ana", "bea", "cat", "dot"]
    for name, address in zip(names, ["ana@example.org", "Ana@example.org"] * 2, strict=True):
        Api.new_user(name, email=address)
    for address in ["ana@example.org", "Ana@Example.org"] * 3:
        ask(address)
    assert [letter.to for letter in mailoutbox] == [["ana@example.org"]] * 3
    links = dict(re.findall(r"For (\w+):\n\S+#token=(\S+)", mailoutbox[0].body))
    assert (list(links), Delivery.objects.count()) == (names, 0)
    expect(204, confirm(links["dot"]))
    expect(200, login("dot", NEW))
    with later(hours=24, minutes=1):
        ask()
    assert len(mailoutbox) == 4


@pytest.mark.parametrize("strangers", ["ana+x@mail.example", "ana@ma\u0131l.example"])
def test_a_similar_address_neither_gets_the_owners_link_nor_uses_up_her_letters(
    db, mailoutbox, strangers
):
    Api.new_user("eve", email=strangers)
    Api.new_user("ana", email="ana@mail.example")
    for address in [strangers] * 3 + ["ana@mail.example"]:
        ask(address)
    assert [(letter.to, re.findall(r"For (\w+):", letter.body)) for letter in mailoutbox] == [
        *[([strangers], ["eve"])] * 3,
        (["ana@mail.example"], ["ana"]),
    ]


def test_confirmation_letters_are_counted_apart(db, mailoutbox):
    ana = Api.new_user("ana", email="ana@example.org")
    for _ in range(3):
        expect(200, ana.patch("/me/notifications", json={"email": True}))
    ask()
    assert [letter.subject for letter in mailoutbox] == ["Reset your Parlour password"]


def test_without_mail_nothing_is_queued(anyone, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    Api.new_user("ana", email="ana@example.org")
    anyone.send_json("/auth/password-reset", 204, email="ana@example.org")
    assert Delivery.objects.count() == 0


def make_link(client, user):
    return client.post(f"/admin/accounts/user/{user.pk}/act/reset-link/", {"reason": "She rang."})


def test_a_superuser_makes_a_link_that_is_audited_but_not_kept(ana, staff):
    page = make_link(staff, ana.user)
    token = re.search(r"http://testserver/account#token=([\w.-]+)", page.text)[1]
    assert "no-store" in page["Cache-Control"]
    assert [(entry.user.username, entry.change_message) for entry in LogEntry.objects.all()] == [
        ("root", "Make a reset link. Reason: She rang.")
    ]
    expect(204, confirm(token))
    expect(200, login(password=NEW))


def test_no_link_is_made_for_a_guest_or_an_opponent_or_by_a_moderator(anyone, ana, ben, staff):
    anyone.send_json("/auth/guest", 201)
    root = User.objects.get(username="root")
    start_game("pig", Api.of(root), ana)
    answers = [make_link(staff, User.objects.get(kind="guest")), make_link(staff, ana.user)]
    root.groups.add(Group.objects.get(name="Moderators"))
    User.objects.filter(pk=root.pk).update(is_superuser=False)
    answers.append(make_link(staff, ben.user))
    assert [answer.status_code for answer in answers] == [302, 403, 403]
    assert LogEntry.objects.count() == 0


def test_an_unknown_address_gets_the_same_answer_and_no_mail(anyone, mailoutbox):
    anyone.send_json("/auth/password-reset", 204, email="nobody@example.org")
    jobs()["mail"].drain()
    assert mailoutbox == []


def test_a_reset_lifts_that_users_lockout_only(ben, mailoutbox, limits):
    limits.THROTTLE = False
    Api.new_user("Ana", email="ana@example.org")
    for name in ["ANA", "ben"] * 10:
        login(name, "wrong")
    expect(429, login())
    expect(204, confirm(emailed_token(mailoutbox)))
    assert (login(password=NEW).status_code, login("ben").status_code) == (200, 429)
