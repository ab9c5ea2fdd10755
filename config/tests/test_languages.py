"""Which language each answer is in."""

import pytest
from django.test import Client

from accounts.models import User
from config.tests.api import Api, expect, start_game
from core.api.refusals import AT_THE_CAP
from core.i18n.choice import asked_for
from games.rules import registry

CHINESE = {"Accept-Language": "zh-TW"}


def is_chinese(text):
    return text.rstrip().endswith(("。", "？"))


def reads(client, language):
    User.objects.filter(pk=client.user.pk).update(language=language)


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("zh-TW", "zh-hant"),
        ("zh-HK,en;q=0.9", "zh-hant"),
        ("zh-Hant", "zh-hant"),
        ("ZH-hant-CN", "zh-hant"),
        ("fr, zh-MO;q=0.5, en;q=0.4", "zh-hant"),
        ("en;q=0.1,zh-TW", "zh-hant"),
        ("zh-TW;q=x, zh-HK", "zh-hant"),
        ("en-GB,zh-TW", "en"),
        ("zh-CN,zh;q=0.9", "en"),
        ("zh-Hans-TW", "en"),
        ("zh-TW;q=0", "en"),
        ("*", "en"),
        ("", "en"),
        ("../;;,\xff", "en"),
    ],
)
def test_accept_language_picks_by_weight_and_script(header, language):
    assert asked_for(header) == language


@pytest.mark.parametrize(
    ("cookie", "header", "language"),
    [("zh-hant", "en", "zh-hant"), ("en", "zh-TW", "en"), ("klingon", "zh-TW", "zh-hant")],
)
def test_a_page_follows_the_cookie_and_then_the_browser(client, cookie, header, language):
    client.cookies["parlour_language"] = cookie
    page = client.get("/", headers={"Accept-Language": header})
    assert f'<html lang="{language}">' in page.text
    assert (page["Content-Language"], page["Vary"]) == (language, "Accept-Language, Cookie")


@pytest.mark.parametrize(
    ("own", "header", "language"),
    [
        (None, "zh-TW", "zh-hant"),
        ("zh-hant", "en", "zh-hant"),
        ("en", "zh-TW", "en"),
        ("fr", "zh-TW", "zh-hant"),
        (None, "", "en"),
    ],
)
def test_the_api_follows_the_user_and_then_the_header(ana, own, header, language):
    reads(ana, own)
    ana.headers.update({"Accept-Language": header, "Cookie": "parlour_language=zh-hant"})
    refused, rules = ana.post("/games", json={}), ana.get("/rules")
    assert refused.headers["Content-Language"] == rules.headers["Content-Language"] == language
    assert {"Accept-Language", "Authorization"} <= set(rules.headers["Vary"].split(", "))
    assert is_chinese(refused.json()["detail"]) == (language == "zh-hant")
    assert (refused.json()["code"], list(refused.json()["errors"])) == ("invalid", ["kind"])


def test_the_rules_need_no_valid_token(db):
    assert Api(token="expired").get("/rules").status_code == 200


def test_a_language_does_not_outlast_its_request(ana, anyone):
    reads(ana, "zh-hant")
    ana.get("/me")
    assert anyone.get("/games", headers=CHINESE).json()["detail"].startswith("請先登入")
    assert anyone.get("/games").json()["detail"].startswith("Sign in")


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/auth/register", {"password": "long enough to pass"}),
        ("/auth/register", {"username": "", "password": "long enough to pass"}),
        ("/auth/register", {"username": None, "password": "long enough to pass"}),
        ("/auth/register", {"username": "x" * 500, "password": "long enough to pass"}),
        ("/auth/register", {"username": "new", "password": "x7!"}),
        ("/auth/register", {"username": "new", "password": "password123"}),
        ("/auth/register", {"username": "new", "password": "long enough to pass", "email": "x"}),
        ("/games", {"kind": []}),
        ("/games", {"kind": "chess"}),
        ("/games", {"kind": "pig", "public": "perhaps"}),
        ("/games", {"kind": "pig", "bots": ["genius"]}),
        ("/games", {"kind": "pig", "bots": ["easy"] * 31}),
        ("/games", {"kind": "pig", "bots": "easy"}),
        ("/games", {"kind": "pig", "nonce": "two words"}),
        ("/games", {"kind": "pig", "knd": 1}),
        ("/games", {"kind": "pig"}),
        ("/games", {"kind": "pig", "options": 3}),
        ("/games", {"kind": "pig", "options": {"winning_score": 0}}),
        ("/games", {"kind": "pig", "options": {"winning_score": "many"}}),
        ("/games", {"kind": "pig", "options": {"bust": "never"}}),
        ("/games", {"kind": "pig", "options": {"colour": "red"}}),
        ("/invites", {"kind": "pig", "turn_seconds": "soon"}),
        ("/invites", {"kind": "pig", "turn_seconds": -1}),
        ("/reports", {"username": "ana", "reason": "other", "game": "x"}),
    ],
)
def test_each_common_fault_in_a_field_is_explained_in_chinese(ana, path, body):
    errors = expect(400, ana.post(path, json=body, headers=CHINESE))["errors"]
    sentences = [sentence for field in errors.values() for sentence in field]
    assert sentences
    assert [sentence for sentence in sentences if not is_chinese(sentence)] == []


def test_limits_are_explained_in_chinese(ana, limits):
    limits.CAPS = limits.CAPS | {"active games": 0}
    limits.RATES = limits.RATES | {"user": (1, 10**9)}
    full, hurried = (ana.post("/games", json={"kind": "yahtzee"}, headers=CHINESE) for _ in "12")
    assert full.json()["detail"] == "你已有 0 場進行中的對局，已達上限。"
    assert hurried.json()["detail"].startswith("你送出請求的速度太快了。 請在 ")


def test_every_cap_has_its_sentence(settings):
    assert {name for name in settings.CAPS if "streams" not in name} == set(AT_THE_CAP)


def test_each_player_reads_why_a_game_is_unranked_in_their_own_language(ana, ben):
    reads(ben, "zh-hant")
    game = start_game("pig", ana, ben, ranked=False)
    details = [player.game(game)["unranked_detail"] for player in (ben, ana)]
    assert details == ["這是一場友誼賽。", "It is a friendly game."]


def test_a_record_and_a_log_are_the_same_in_every_language(ana):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    ana.move(game, "roll")
    ana.resign(game)
    for path in (f"/games/{game}/record", f"/games/{game}/log"):
        assert ana.get(path, headers=CHINESE).content == ana.get(path).content


def test_the_rules_are_in_the_readers_language(anyone):
    english = anyone.fetch("/rules")["results"]
    chinese = anyone.get("/rules", headers=CHINESE).json()["results"]
    assert [rules["name"] for rules in english] == [g.name for g in registry.current().values()]
    for before, after in zip(english, chinese, strict=True):
        changed = {field for field in before if before[field] != after[field]}
        assert changed == {"name", "summary", "how_to_play"}


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/api/auth/register"),
        ("POST", "/api/games"),
        ("GET", "/api/nothing"),
        ("POST", "/_ah/api/yahtzee/v1/game"),
        ("GET", "/_ah/api/yahtzee/v1/nothing"),
        ("POST", "/gaas/games"),
        ("DELETE", "/gaas/games"),
        ("GET", "/admin/login/"),
    ],
)
def test_other_wire_formats_and_the_admin_stay_in_english(ana, method, path):
    reads(ana, "zh-hant")
    asking = Client(headers=CHINESE | {"Authorization": f"Bearer {ana.token}"})
    asking.cookies["parlour_language"] = "zh-hant"
    answer = asking.generic(method, path, "{}", "application/json")
    assert answer.text
    assert not any("\u4e00" <= letter <= "\u9fff" for letter in answer.text)
    assert "Content-Language" not in answer


def test_pages_with_no_script_are_translated(client, db):
    missing = client.get("/nothing", headers=CHINESE).text
    assert "<h1>找不到頁面</h1>" in missing
    assert "<p>沒有這個頁面。</p>" in missing
    assert (
        '你也可以到<a href="/account">帳號頁面</a>'
        in client.get("/unsubscribe", headers=CHINESE).text
    )
    assert "Parlour 需要 JavaScript" in client.get("/", headers=CHINESE).text
