import pytest

from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, faulty_fields, start_game
from config.tests.contract import document
from config.tests.sockets import Socket
from invites.models import Invite

ANY_ID = "00000000-0000-4000-8000-000000000000"


def errors(response):
    return expect(400, response)["errors"]


@pytest.mark.parametrize(
    ("typed", "meant"), [("turnSeconds", "turn_seconds"), ("rated", "ranked"), ("TO", "to")]
)
def test_a_mistyped_field_is_named_with_the_nearest_known_one(ana, typed, meant):
    refused = ana.post("/invites", json={"kind": "pig", "open_seats": 1, typed: 30})
    assert errors(refused) == {typed: [f"There is no such field. Did you mean `{meant}`?"]}
    assert not Invite.objects.exists()


def test_a_mistyped_query_parameter_is_named_with_the_nearest_known_one(ana):
    advice = "There is no such query parameter. Did you mean `status`?"
    assert errors(ana.get("/games?Status=active")) == {"Status": [advice]}


def test_every_operation_refuses_an_unknown_query_parameter_and_field(ana):
    for path, operations in document("v1")["paths"].items():
        url = path.removeprefix("/api/v1").format(
            id=ANY_ID, username="ana", kind="pig", rules_version=1
        )
        for method in operations:
            assert faulty_fields(ana.request(method, url, params={"zzz": 1})) == {"zzz"}, path
            if method != "get":
                assert faulty_fields(ana.request(method, url, json={"zzz": 1})) == {"zzz"}, path


def test_a_field_of_another_call_or_of_the_answer_is_unknown_too(ana, ben):
    clock = {"kind": "yahtzee", "turn_seconds": 30}
    assert faulty_fields(ana.post("/games", json=clock)) == {"turn_seconds"}
    assert faulty_fields(ana.post("/invites/quick", json=clock)) == {"turn_seconds"}
    ana.resign(game := start_game("pig", ana, ben))
    rematch = {"rematch_of": game, "turn_seconds": 30}
    assert faulty_fields(ana.post("/invites", json=rematch)) == {"turn_seconds"}
    assert faulty_fields(ana.patch("/me", json={"username": "anna"})) == {"username"}


def test_a_flood_of_unknown_fields_gets_a_short_answer(ana):
    flood = {f"{number}{'x' * 200}": 1 for number in range(200)}
    assert [len(name) for name in errors(ana.post("/games", json=flood))] == [64] * 10


def test_our_own_answers_can_be_sent_back(ana, anyone):
    me = ana.fetch("/me") | {"display_name": "Ana B."}
    assert expect(200, ana.patch("/me", json=me)) == me
    assert faulty_fields(ana.patch("/me", json=me | {"username": "anna"})) == {"username"}
    choices = ana.fetch("/me/notifications")
    assert expect(200, ana.patch("/me/notifications", json=choices)) == choices
    signed_in = anyone.send_json("/auth/login", username="ana", password=PASSWORD)
    anyone.send_json("/auth/logout", 204, **anyone.send_json("/auth/refresh", **signed_in))
    ana.send_json("/invites", 201, kind="pig", open_seats=1, rematch_of=None)


def test_a_hint_can_be_sent_as_a_move(ana):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    ana.send_json(f"/games/{game}/moves", action={"type": "roll"}, value=254.6)


def test_a_browsers_push_subscription_can_be_sent_as_it_is(ana, push_service):
    given = push_service.subscription("/ana") | {"expirationTime": None}
    ana.send_json("/me/push-subscriptions", 201, **given)
    given["keys"]["Auth"] = given["keys"].pop("auth")
    assert faulty_fields(ana.post("/me/push-subscriptions", json=given)) == {"Auth"}


def test_a_list_of_one_page_takes_a_limit(anyone):
    assert anyone.fetch("/rules", limit=100) == anyone.fetch("/rules")


def test_the_outside_wire_formats_stay_lenient(ana, anyone):
    login = {"username": "ana", "password": PASSWORD, "remember": True}
    anyone.send_json("http://localhost/api/auth/login?_=1", **login)
    anyone.fetch("http://localhost/_ah/api/yahtzee/v1/user/all", alt="json")


def test_a_mistyped_move_is_not_played_by_any_way_in(server):
    ana = Api.register(server.url, "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    expect(200, ana.move(game, "roll"))
    assert faulty_fields(ana.move(game, "roll", moves=0)) == {"moves"}
    with Socket(server.url) as line:
        assert line.refused("hello", access=ana.token) == (400, "invalid")
        line.ok("hello", token=ana.token)
        assert line.refused("watch", game=game, since=0) == (400, "invalid")
        refused = line.ask("move", game=game, action={"type": "roll"}, moves=0)
    advice = "There is no such field. Did you mean `move`?"
    assert (refused["problem"]["errors"], ana.game(game)["seq"]) == ({"moves": [advice]}, 1)
