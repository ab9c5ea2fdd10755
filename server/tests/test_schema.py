"""/api/v1/schema. `make test-generated` puts it through the generators themselves."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

import httpx
import pytest
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from jsonschema import ValidationError

from config.tests.api import Api, start_game
from config.tests.contract import check_against_schema, check_component, document
from config.tests.sockets import Socket
from core.api.schemas import plain, reached, ref
from games.rules import registry
from games.tests.rules import auction


def operations():
    paths = document("v1")["paths"]
    return [operation for methods in paths.values() for operation in methods.values()]


def named(name):
    [found] = [operation for operation in operations() if operation["operationId"] == name]
    return found


def variants(schema):
    return {
        value: target.rpartition("/")[2]
        for value, target in schema["discriminator"]["mapping"].items()
    }


@pytest.mark.slow
def test_it_is_valid_and_has_all_of_v1_and_nothing_else():
    served = Api().fetch("/schema")
    validate_schema(served)
    assert set(served["paths"]) == {p for p in document()["paths"] if p.startswith("/api/v1/")}
    schemas = served["components"]["schemas"]
    assert reached([served["paths"], schemas], schemas) - set(schemas) == set()
    assert [name for name in schemas if name.startswith(("Dice", "Lobby"))] == []


def test_ids_are_unique_and_none_is_left_to_chance():
    ids = [operation["operationId"] for operation in operations()]
    assert len(set(ids)) == len(ids)
    made_up = [id for id in ids if re.search(r"_(list|retrieve|create|update|destroy)$", id)]
    assert made_up == [], "Name these with @operation, from core.api.operations."


def test_an_operation_has_its_own_codes_and_those_that_its_view_implies():
    responses = named("resign")["responses"]
    assert {status: r["x-codes"] for status, r in responses.items() if status != "200"} == {
        "400": ["invalid", "unknown_host"],
        "401": ["invalid_token", "not_authenticated"],
        "403": ["insufficient_scope", "not_a_player"],
        "404": ["not_found"],
        "408": ["too_slow"],
        "409": ["already_out", "game_over"],
        "413": ["too_large"],
        "415": ["unsupported_media_type"],
        "429": ["rate_limited"],
        "500": ["server_error"],
        "503": ["kind_unavailable", "unavailable"],
    }
    codes = document("v1")["components"]["schemas"]["ListRulesProblem"]["properties"]["code"]
    assert codes["enum"] == [
        "invalid",
        "rate_limited",
        "server_error",
        "unavailable",
        "unknown_host",
    ]


def test_an_operation_says_what_a_personal_token_needs():
    names = ("get_game", "make_move", "create_token")
    assert [named(name)["x-token-scope"] for name in names] == ["read", "play", None]


def test_only_a_delete_that_reads_a_body_has_one():
    deletes = [m["delete"] for m in document("v1")["paths"].values() if "delete" in m]
    with_body = {found["operationId"] for found in deletes if "requestBody" in found}
    assert with_body == {"delete_me", "unlink_identity"}


def test_an_undeclared_code_fails_the_test_that_gets_it():
    answer = httpx.Response(
        409,
        json={"status": 409, "title": "Conflict", "detail": "Full.", "code": "table_full"},
        headers={"Content-Type": "application/problem+json"},
        request=httpx.Request("POST", "http://localhost/api/v1/games/1/resign"),
    )
    with pytest.raises(AssertionError, match="answered 409 table_full"):
        check_against_schema(answer)


def test_a_game_must_have_its_own_kinds_state(ana):
    game = ana.send_json("/games", 201, kind="yahtzee")
    check_component("Game", game)
    with pytest.raises(ValidationError):
        check_component("Game", game | {"kind": "pig"})


def test_a_list_may_hold_a_game_whose_rules_are_gone(ana):
    game = ana.send_json("/games", 201, kind="yahtzee") | {"state": {}}
    check_component("PaginatedGameList", {"results": [game | {"available": False}], "next": None})
    with pytest.raises(ValidationError):
        check_component("PaginatedGameList", {"results": [game], "next": None})


@pytest.mark.parametrize(("kind", "prefix"), [("sealed-bid", "SealedBid"), ("new", "NewKind")])
def test_an_installed_game_joins_the_unions(kind, prefix):
    registry.register(game := replace(auction.GAME, kind=kind))
    try:
        schemas = Api().fetch("/schema")["components"]["schemas"]
    finally:
        registry.unregister(game)
    assert variants(schemas["Game"])[kind] == f"{prefix}Game"
    assert variants(schemas["NewGame"])["pig"] == "PigNewGame"
    assert schemas[f"{prefix}Game"]["properties"]["state"] == ref(f"{prefix}State")
    assert variants(schemas["Action"])["bid"] == f"{prefix}BidAction"


def test_a_tuple_becomes_a_list_of_that_length():
    size = {"type": "array", "minItems": 2, "maxItems": 2}
    pair = size | {"prefixItems": [{"type": "integer"}] * 2, "items": False}
    assert plain(pair) == size | {"items": {"type": "integer"}}


@pytest.mark.slow
def test_the_sockets_messages_fit_their_components(server):
    ana, ben = (Api.register(server.url, name) for name in ("schema-ana", "schema-ben"))
    game = start_game("yahtzee", ana, ben)
    requests = [
        ("hello", {"token": ana.token}),
        ("watch", {"game": game, "after": -1}),
        ("move", {"game": game, "action": {"type": "roll"}, "move": 0}),
        ("move", {"game": game, "action": {"type": "roll", "keep": [0]}, "move": 7}),
    ]
    with Socket(server.url) as line:
        heard = [line.ask(kind, **fields) for kind, fields in requests]
        heard += [line.entry(), line.entry(), line.take(lambda m: m["type"] == "notice")]
        heard.append(line.ask("unwatch", game=game))
    types = ["ok", "ok", "ok", "error", "entry", "entry", "notice", "ok"]
    assert [message["type"] for message in heard] == types
    for kind, fields in requests:
        check_component("ClientMessage", {"id": 1, "type": kind, **fields})
    for message in heard:
        check_component("ServerMessage", message)


@pytest.mark.parametrize(
    ("path", "media_type"),
    [
        ("/api/v1/schema", "application/json"),
        ("/api/schema", "application/vnd.oai.openapi; charset=utf-8"),
        ("/api/schema?format=json", "application/vnd.oai.openapi+json"),
    ],
)
def test_a_schema_is_built_once_for_the_games_installed(client, monkeypatch, path, media_type):
    first = client.get(path)
    assert (first.status_code, first["Content-Type"]) == (200, media_type)
    with monkeypatch.context() as patch:
        patch.delattr(SchemaGenerator, "get_schema")
        assert client.get(path, QUERY_STRING=f"{urlsplit(path).query}&x=1").content == first.content
    registry.register(game := replace(auction.GAME, kind="newcomer"))
    try:
        assert b"NewcomerState" in client.get(path).content
    finally:
        registry.unregister(game)
