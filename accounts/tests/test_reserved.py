import pytest
from django.core.exceptions import ValidationError

from accounts import reserved
from accounts.admin.users import RenameForm
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, faulty_fields


@pytest.mark.parametrize(
    "name",
    [
        *("Easy bot", "EXPERT  BOT", "deleted_player", "Open seat", "e a s y b o t"),
        *("Easy bot (2)", "Easy bot 2", "Easy b0t", "DeIeted pIayer", "Éasy bøt", "Easy bot 🤖"),
        *("Ｅａｓｙ ｂｏｔ", "\u0415\u0430s\u0443 b\u043et", "ᴇᴀsʏ ʙᴏᴛ", "Easy\u200b bot"),
        *("簡單電腦", "高手 電腦", "已刪除的玩家"),
        *("[Bot] Ana", "[ BOT ]Ana", "(b\u043et) Ana", "［Bot］ Ana", "【程式】小明", "[Bot]"),
    ],
)
def test_a_name_that_passes_for_a_seat_without_a_person_is_reserved(name):
    assert reserved.is_reserved(name)


@pytest.mark.parametrize(
    "name",
    ["", "7", "Talbot", "my-bot", "Bot Ana", "Easy", "Expert botanist", "[Both] x", "電腦迷"],
)
def test_other_names_are_free(name):
    assert not reserved.is_reserved(name)


def test_no_route_gives_a_reserved_name(anyone, ana):
    guest = Api(token=anyone.send_json("/auth/guest", 201)["access"])
    named, shown = {"username": "Easy bot", "password": PASSWORD}, {"display_name": "Easy bot"}
    answers = [
        anyone.post("/auth/register", json=named | shown),
        guest.post("/me/claim", json=named),
        anyone.post("/auth/guest", json=shown),
        ana.patch("/me", json=shown),
    ]
    both = {"username", "display_name"}
    assert list(map(faulty_fields, answers)) == [both, {"username"}, set(shown), set(shown)]
    assert set(RenameForm(ana.user, named | {"reason": "Asked"}).errors) == {"username"}
    ana.user.display_name = "Easy bot"
    with pytest.raises(ValidationError, match="could pass for a bot"):
        ana.user.clean()


@pytest.mark.parametrize("display_name", ["", "Deleted player"])
def test_an_account_that_already_has_one_still_opens_and_saves(db, display_name):
    old = Api.new_user("Easy bot", display_name=display_name)
    old.user.full_clean()
    expect(200, old.patch("/me", json=old.fetch("/me")))
    Api().send_json("/auth/login", username="Easy bot", password=PASSWORD)
