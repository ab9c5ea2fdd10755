import re

import pytest

from accounts.models import User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, faulty_fields, refusal, start_game
from config.tests.postgres import free_port
from core.outbound.models import Delivery

PATH = "/me/notifications"
HOUR = 3600


def turn_on(player):
    return player.patch(PATH, json={"email": True})


def state(player):
    choices = player.fetch(PATH)
    return choices["email"], choices["email_confirmed"]


def move_house(player, address):
    expect(200, player.patch("/me", json={"email": address, "password": PASSWORD}))


def invite(host):
    return host.send_json("/invites", 201, kind="pig", to=["ana"])["id"]


@pytest.fixture
def ana(db):
    return Api.new_user("ana", email="ana@example.org")


@pytest.fixture
def inbox(ana, mail_server, wait):
    """Ana has turned mail on. Gives the letters that she has had by some seconds from now."""
    turn_on(ana)
    wait()
    ana.send_json(f"{PATH}/confirm", token=mail_server.token())

    def after(seconds):
        wait(seconds)
        letters, mail_server.letters = mail_server.letters, []
        return letters

    return after


def test_mail_is_off_until_it_is_asked_for_and_confirmed(ana, ben, mail_server, wait):
    assert state(ana) == (False, False)
    expect(200, turn_on(ana))
    invite(ben)
    wait(HOUR)
    assert [(letter["To"], letter["Subject"]) for letter in mail_server.letters] == [
        ("ana@example.org", "Confirm your address for Parlour")
    ]
    token = mail_server.token()
    assert faulty_fields(ben.post(f"{PATH}/confirm", json={"token": token})) == {"token"}
    assert state(ana) == (True, False)
    ana.send_json(f"{PATH}/confirm", token=f" {token}\n")
    assert state(ana) == (True, True)


def test_mail_needs_an_address(ben):
    assert faulty_fields(turn_on(ben)) == {"email"}


def test_a_link_expires(ana, mail_server, wait):
    turn_on(ana)
    wait()
    wait(72 * HOUR)
    assert faulty_fields(ana.post(f"{PATH}/confirm", json={"token": mail_server.token()})) == {
        "token"
    }


def test_a_new_address_needs_a_new_confirmation(ana, ben, inbox):
    invite(ben)
    move_house(ana, "new@example.org")
    assert state(ana) == (True, False)
    assert [(letter["To"], letter["Subject"][:7]) for letter in inbox(HOUR)] == [
        ("new@example.org", "Confirm")
    ]
    move_house(ana, "ana@example.org")
    assert state(ana) == (True, False)


def test_so_does_one_that_the_staff_set(ana, inbox, staff):
    user = User.objects.get(username="ana")
    for address in ("new@example.org", "ana@example.org"):
        staff.post(f"/admin/accounts/user/{user.pk}/change/", {"username": "ana", "email": address})
        assert [letter["To"] for letter in inbox(0)] == [address]
        assert state(ana) == (True, False)


def test_an_address_gets_three_confirmations_a_day_whoever_asks(ana, mail_server, wait):
    other = Api.new_user(email="ANA+games@Example.org")
    assert [turn_on(player).status_code for player in (ana, other, ana)] == [200] * 3
    assert refusal(turn_on(other)) == (429, "limit_reached")
    wait(24 * HOUR)
    assert len(mail_server.letters) == 3
    expect(200, turn_on(other))


def test_a_letter_waits_gathers_and_comes_at_most_once_an_hour(ana, ben, cleo, inbox):
    first = invite(ben)
    assert inbox(290) == []
    game = start_game("yahtzee", ana, ben)
    assert inbox(0) == []
    [letter] = inbox(10)
    links = re.findall(r"http://127.0.0.1:8000(/\w+/\S+)", letter.get_content())
    assert (letter["Subject"], links) == (
        "Parlour: 2 things wait",
        [f"/invites/{first}", f"/games/{game}"],
    )
    invite(cleo)
    assert inbox(HOUR - 30) == []
    [letter] = inbox(30)
    assert letter.get_content().startswith("cleo invites you to Pig.")
    assert inbox(2 * HOUR) == []


def test_what_was_dealt_with_is_not_mailed(ana, ben, inbox):
    ana.send_json(f"/invites/{invite(ben)}/decline")
    played, ended = (start_game("yahtzee", ana, ben) for _ in range(2))
    ben.resign(ended)
    assert inbox(0) == []
    ana.move(played, "roll")
    ana.game(ended)
    assert inbox(2 * HOUR) == []


@pytest.mark.parametrize("news", ["start", "turn"])
def test_a_game_on_screen_is_mailed_only_when_its_deadline_nears(ana, ben, inbox, news):
    game = start_game("pig", ana, ben, turn_seconds=4 * HOUR, options={"casual": True})
    if news == "turn":
        ana.move(game, "hold")
        inbox(0)
        ben.move(game, "hold")
    ana.game(game)
    assert inbox(0) + inbox(HOUR) == []
    [letter] = inbox(2 * HOUR) + inbox(300)
    assert letter["Subject"] == "Parlour: Your time is running out"


def test_letters_are_in_the_readers_language(ana, ben, inbox, anyone):
    expect(200, ana.patch("/me", json={"language": "zh-hant"}))
    start_game("pig", ana, ben, options={"casual": True})
    [letter] = inbox(0) + inbox(300)
    said, _, _, stop, link = letter.get_content().splitlines()
    assert (letter["Subject"], said, stop) == (
        "Parlour：你的對局開始了",
        "你和 ben 的貪心豬對局開始了。輪到你了。你還有 2 天 23 小時可以走這一步。",
        "不想再收到這類郵件：",
    )
    assert "要停止接收對局的郵件嗎？" in anyone.get(link).text

    move_house(ana, "new@example.org")
    [letter] = inbox(0)
    assert letter["Subject"] == "請確認你在 Parlour 的電子郵件地址"
    # RFC 2047 allows an encoded line 76 characters.
    lines = f"Subject: {dict(letter.raw_items())['Subject']}".splitlines()
    assert [line for line in lines if not line.isascii() or len(line) > 76] == []


def test_one_click_unsubscribes_and_a_get_does_not(ana, ben, cleo, inbox, anyone):
    invite(ben)
    [letter] = inbox(300)
    assert letter["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = re.fullmatch(r"<(http\S+)>", dict(letter.raw_items())["List-Unsubscribe"])[1]
    assert link in letter.get_content()
    assert (anyone.get(link).status_code, anyone.post(link[:-1]).status_code) == (200, 404)
    assert state(ana) == (True, True)
    invite(cleo)
    assert anyone.post(link, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert (state(ana), inbox(2 * HOUR)) == ((False, True), [])


def test_a_letter_outlasts_a_mail_server_that_is_down(ben, inbox, settings, mail_server):
    invite(ben)
    settings.EMAIL_PORT = free_port()
    assert inbox(300) == []
    settings.EMAIL_PORT = mail_server.port
    assert len(inbox(5)) == 1


def test_an_address_that_does_not_exist_is_tried_once(db, mail_server, wait):
    turn_on(Api.new_user(email="nobody@example.org"))
    wait()
    assert list(Delivery.objects.values_list("attempts", "due_at")) == [(1, None)]


def test_mail_cannot_be_turned_on_where_none_is_sent(ana, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    assert faulty_fields(turn_on(ana)) == {"email"}
    assert (state(ana), Delivery.objects.count()) == ((False, False), 0)
