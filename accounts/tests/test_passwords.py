import re
from datetime import timedelta
from functools import partial

import time_machine
from django.utils import timezone

from accounts.tests.factories import PASSWORD
from accounts.tests.test_sign_in import login, refresh
from config.tests.api import Api, at_once, expect, faulty_fields
from core.jobs.registry import jobs

NEW = "an altogether new phrase"


def emailed_token(mailoutbox):
    Api().send_json("/auth/password-reset", 204, email="ANA@example.org")
    jobs()["mail"].drain()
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


def test_a_link_that_is_raced_works_once(transactional_db, mailoutbox):
    Api.new_user("ana", email="ana@example.org")
    answers = at_once(*[partial(confirm, emailed_token(mailoutbox))] * 5)
    assert sum(answer.is_success for answer in answers) == 1


def test_a_link_expires_after_an_hour(db, mailoutbox):
    Api.new_user("ana", email="ana@example.org")
    token = emailed_token(mailoutbox)
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert faulty_fields(confirm(token)) == {"token"}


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
