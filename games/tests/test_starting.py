from functools import partial

import pytest
import time_machine

from config.tests.api import Api, at_once, faulty_fields, refusal, start_game
from games.rules.chance import commitment_to


def test_the_rules_list_seats_and_schemas(anyone):
    rules = {item["kind"]: item for item in anyone.everything("/rules")}
    seats = {kind: (item["min_seats"], item["max_seats"]) for kind, item in rules.items()}
    assert seats == {"cucumbers": (2, 6), "pig": (2, 2), "yahtzee": (1, 6)}
    target = rules["pig"]["options_schema"]["properties"]["winning_score"]
    assert target == {"type": "integer", "minimum": 1, "maximum": 10_000, "default": 100}


def test_a_solo_game_starts_with_its_defaults(ana, known_secret):
    game = ana.send_json("/games", 201, kind="yahtzee", nonce="alpha")
    assert game["options"] == {"joker": "any_box", "same_dice": False}
    assert (game["ranked"], game["seq"]) == (False, 0)
    assert game["you"] == {
        "seat": 0,
        "moves": 0,
        "legal_actions": [{"type": "roll"}],
        "can_undo": False,
    }
    commitment = commitment_to(known_secret)
    assert game["fairness"] == {"commitment": commitment, "nonces": ["alpha"], "secret": None}


@pytest.mark.parametrize(
    ("body", "field", "says"),
    [
        ({}, "kind", "required"),
        ({"kind": "chess"}, "kind", "cucumbers, pig, yahtzee"),
        ({"kind": "pig"}, "bots", "needs 2 seats"),
        ({"kind": "yahtzee", "options": {"joker": "x"}}, "options", "any_box, forced, free_choice"),
        ({"kind": "yahtzee", "options": {"jocker": "forced"}}, "options", "the fields are: joker"),
        ({"kind": "yahtzee", "options": []}, "options", "object"),
        ({"kind": "pig", "options": {"winning_score": 0}}, "options", "winning_score"),
        ({"kind": "pig", "options": {"winning_score": True}}, "options", "winning_score"),
        ({"kind": "pig", "options": {"winning_score": 1e300}}, "options", "winning_score"),
        ({"kind": "yahtzee", "nonce": "a,b"}, "nonce", "64"),
        ({"kind": "yahtzee", "commitment": "0" * 64}, "commitment", "not yours"),
    ],
)
def test_a_bad_request_names_the_cause(ana, body, field, says):
    response = ana.post("/games", json=body)
    assert faulty_fields(response) == {field}
    assert says in response.json()["detail"]
    assert ana.everything("/games") == []


def test_a_commitment_works_once_and_for_its_owner_only(ana, ben):
    body = {"kind": "yahtzee", **ana.send_json("/commitments", 201)}
    assert faulty_fields(ben.post("/games", json=body)) == {"commitment"}
    game = ana.send_json("/games", 201, **body)
    assert commitment_to(ana.resign(game["id"])["fairness"]["secret"]) == body["commitment"]
    assert faulty_fields(ana.post("/games", json=body)) == {"commitment"}


def test_an_invites_commitment_is_never_freed(ana, ben):
    commitment = ana.send_json("/commitments", 201)
    invite = ana.send_json("/invites", 201, kind="pig", to=["ben"], **commitment)
    assert invite["commitment"] == commitment["commitment"]
    ana.send_json("/games", 400, kind="yahtzee", **commitment)
    ana.delete(f"/invites/{invite['id']}")
    ana.send_json("/games", 400, kind="yahtzee", **commitment)


def test_a_commitment_that_is_raced_for_is_used_once(transactional_db):
    ana = Api.new_user()
    body = {"kind": "yahtzee", "open_seats": 1, **ana.send_json("/commitments", 201)}
    answers = at_once(*(partial(ana.post, path, json=body) for path in ["/games", "/invites"] * 4))
    assert sorted(answer.status_code for answer in answers) == [201] + [400] * 7


def test_games_under_a_frozen_clock_have_different_secrets(db):
    with time_machine.travel("2027-01-01", tick=False):
        ana = Api.new_user()
        games = [ana.send_json("/games", 201, kind="yahtzee") for _ in range(2)]
        assert len({ana.resign(game["id"])["fairness"]["secret"] for game in games}) == 2


def test_active_games_are_capped(limits, ana):
    limits.CAPS = limits.CAPS | {"active games": 1}
    game = ana.send_json("/games", 201, kind="yahtzee")
    assert refusal(ana.post("/games", json={"kind": "yahtzee"})) == (429, "limit_reached")
    ana.resign(game["id"])
    ana.send_json("/games", 201, kind="yahtzee")


def test_the_oldest_unused_commitment_makes_way(limits, ana):
    limits.CAPS = limits.CAPS | {"unused commitments": 2}
    oldest, older, _ = (ana.send_json("/commitments", 201) for _ in range(3))
    ana.send_json("/games", 400, kind="yahtzee", **oldest)
    ana.send_json("/games", 201, kind="yahtzee", **older)


def test_my_games_filters_and_lists_the_newest_first(ana, ben, known_secret):
    invite = ana.send_json("/invites", 201, kind="pig", to=["ben"], nonce="alpha")
    bens_turn = ben.send_json(f"/invites/{invite['id']}/accept")["game"]
    over, live = start_game("yahtzee", ana, ben), start_game("yahtzee", ana, ben)
    ana.resign(over)

    def listed(player, **query):
        return [game["id"] for game in player.everything("/games", limit=2, **query)]

    assert listed(ana) == [live, over, bens_turn]
    assert listed(ana, status="finished") == [over]
    assert listed(ana, status="active", kind="pig") == [bens_turn]
    assert listed(ana, awaiting="true") == [live]
    assert listed(ben, awaiting="true") == [live, bens_turn]
    assert listed(ana, awaiting="false") == [over, bens_turn]
    assert faulty_fields(ana.get("/games?status=done")) == {"status"}


def test_my_games_costs_a_fixed_number_of_queries(ana, django_assert_num_queries):
    for _ in range(5):
        start_game("pig", ana, Api.new_user())
    with django_assert_num_queries(3):
        ana.fetch("/games")
