import pytest

from accounts import removal
from accounts.models import User
from accounts.tests.factories import PASSWORD
from config.tests.api import expect, faulty_fields


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("zh-hant", "zh-hant"),
        ("ZH-Hant", "zh-hant"),
        ("zh-TW", "zh-hant"),
        ("zh_HK", "zh-hant"),
        ("en-GB", "en"),
        ("", None),
        (None, None),
    ],
)
def test_a_language_is_kept_in_one_spelling(ana, given, kept):
    assert ana.fetch("/me")["language"] is None
    expect(200, ana.patch("/me", json={"language": "en"}))
    assert expect(200, ana.patch("/me", json={"language": given}))["language"] == kept
    assert expect(200, ana.patch("/me", json={"display_name": "Ana"}))["language"] == kept
    assert ana.fetch("/me/export")["user"]["language"] == kept


@pytest.mark.parametrize("given", ["fr", "zh-CN", "../en", "-", "中文", "x" * 99, 7, ["en"]])
def test_a_language_that_the_site_does_not_speak_is_refused(ana, given):
    assert faulty_fields(ana.patch("/me", json={"language": given})) == {"language"}


@pytest.mark.parametrize(
    ("route", "body"), [("guest", {}), ("register", {"username": "eve", "password": PASSWORD})]
)
def test_a_new_user_brings_a_language_which_deletion_clears(anyone, route, body):
    made = expect(201, anyone.post(f"/auth/{route}", json=body | {"language": "zh-TW"}))
    user = User.objects.get(pk=made["user"]["id"], language="zh-hant")
    removal.erase(user=user)
    user.refresh_from_db()
    assert user.language is None


def test_a_refusal_is_in_the_users_own_language(ana):
    expect(200, ana.patch("/me", json={"language": "zh-hant"}))
    problem = expect(400, ana.post("/blocks", json={"username": "ana"}))
    assert problem["errors"] == {"username": ["你不能封鎖自己。"]}
