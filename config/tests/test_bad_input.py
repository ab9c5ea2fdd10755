import json
import resource
import socket
from urllib.parse import quote

import pytest
import schemathesis
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts.tests.factories import PASSWORD
from compat.gaas.tests.conftest import lobby  # noqa: F401 - a fixture
from config.tests.api import Api, expect, play_to_the_end, refusal, start_game
from config.tests.contract import document
from games.rules import record

JSON = {"Content-Type": "application/json"}
OPERATIONS = [(method, path) for path, methods in document()["paths"].items() for method in methods]
SCHEMA = schemathesis.openapi.from_dict(json.loads(json.dumps(document())))


@pytest.mark.usefixtures("provider", "lobby")
@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_generated_requests_get_no_5xx_and_answers_that_fit_the_schema(
    request, ana, ben, solved, method, path
):
    """The client checks each answer against the document."""
    solved("pig")
    yahtzee, invite = (
        start_game("yahtzee", ana, ben),
        ben.send_json("/invites", 201, kind="pig", to=["ana"]),
    )
    pig = ana.send_json(
        "http://localhost/api/games", 201, player1Username="ana", player2Username="ben"
    )["id"]
    # Made-up ids and tokens would stop every request at the door.
    real = {"id": invite["id"] if "invites" in path else pig, "username": "ben", "kind": "pig"}
    real["rules_version"] = 1
    in_body = {"jwt_token": ana.token, "game_key": yahtzee}
    if path.startswith("/gaas"):
        ana = Api(token=request.getfixturevalue("lobby").token("p1"))

    @settings(max_examples=20, suppress_health_check=list(HealthCheck))
    @given(
        st.one_of(
            SCHEMA[path][method].as_strategy(generation_mode=m) for m in schemathesis.GenerationMode
        ),
        st.booleans(),
    )
    def probe(case, use_real):
        parts = {
            k: quote(str(v), safe="", errors="replace")
            for k, v in (case.path_parameters or {}).items()
        }
        body = case.body if isinstance(case.body, dict | list | str | int | float) else {}
        if isinstance(body, dict) and path.startswith("/_ah"):
            body = body | (in_body if use_real else {"jwt_token": ana.token})
        query = {key: json.dumps(value).strip('"') for key, value in (case.query or {}).items()}
        url = "http://localhost" + path.format(**(real if use_real else parts))
        answer = ana.request(
            method, url, params=query, content=json.dumps(body, default=str), headers=JSON
        )
        assert answer.status_code < 500, answer.text

    probe()


TEXT_FIELDS = [
    (
        "/auth/register",
        {"username": "new", "password": PASSWORD, "email": "a@example.org", "display_name": "x"},
    ),
    ("/auth/login", {"username": "ana", "password": PASSWORD}),
    ("/auth/password-reset", {"email": "a@example.org"}),
    ("/reports", {"username": "ben", "reason": "x"}),
    (
        "/invites",
        {
            "kind": "pig",
            "to": ["ben"],
            "nonce": "x",
            "commitment": "",
            "options": {},
            "turn_seconds": 9,
        },
    ),
]


@pytest.mark.parametrize("poison", ["a\0b", "\ud800", {"a\0": ["\0"]}, [[]], True], ids=ascii)
@pytest.mark.parametrize(("path", "body"), TEXT_FIELDS, ids=[path for path, _ in TEXT_FIELDS])
def test_nul_bytes_surrogates_and_wrong_types_get_a_400(ana, ben, path, body, poison):
    for field in body:
        answer = ana.post(path, content=json.dumps(body | {field: poison}), headers=JSON)
        assert refusal(answer) == (400, "invalid"), field
    assert ana.post(path, json=body).is_success


@pytest.mark.parametrize("huge", [10**30, -(10**30), 1e308, "9" * 5000], ids=range(4))
def test_huge_numbers_get_a_400(ana, huge):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    answers = [
        ana.move(game, "roll", move=huge),
        ana.move(game, {"type": "roll", "keep": [huge]}),
        ana.get(f"/games/{game}/log", params={"after": huge}),
        ana.post("/invites", json={"kind": "pig", "open_seats": huge}),
        ana.post(
            "/invites", json={"kind": "pig", "open_seats": 1, "options": {"winning_score": huge}}
        ),
    ]
    assert {refusal(answer) for answer in answers} == {(400, "invalid")}


@pytest.mark.parametrize("depth", [30, 900, 1020, 30_000])
def test_deep_nesting_gets_a_400(ana, depth):
    body = f'{{"kind": "yahtzee", "options": {"[" * depth}{"]" * depth}}}'
    assert refusal(ana.post("/games", content=body, headers=JSON)) == (400, "invalid")


def test_slow_senders_hold_no_thread_and_are_sent_away(site):
    server = site.serve(PARLOUR_THREADS="1")
    start = b"POST /api/v1/auth/guest HTTP/1.1\r\nHost: localhost\r\n"
    slow_body, huge, slow_headers = (
        socket.create_connection(("127.0.0.1", server.port), 40) for _ in range(3)
    )
    slow_body.sendall(start + b"Content-Length: 9\r\n\r\n{")
    huge.sendall(start + b"Content-Length: 9000000000\r\n\r\n")
    slow_headers.sendall(start)
    Api(server.url).send_json("/auth/guest", 201)
    assert [line.recv(12) for line in (huge, slow_body)] == [b"HTTP/1.1 413", b"HTTP/1.1 408"]
    assert slow_headers.recv(12) == b""
    with socket.create_connection(("127.0.0.1", server.port), 40) as endless:
        endless.sendall(start + b"Padding: " + b"x" * 70_000)
        assert endless.recv(12) == b"HTTP/1.1 400"


@pytest.mark.skipif(
    connection.vendor != "sqlite" or not hasattr(resource, "prlimit"), reason="limits a file"
)
def test_a_database_that_cannot_grow_gives_a_503_and_no_damage(site):
    server = site.serve()
    ana = Api.register(server.url, "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    expect(200, ana.move(game, "roll", move=0))
    resource.prlimit(server.child("play"), resource.RLIMIT_FSIZE, (1024, resource.RLIM_INFINITY))
    assert refusal(ana.move(game, "roll", move=1)) == (503, "unavailable")
    resource.prlimit(server.child("play"), resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert ana.game(game)["seq"] == 1
    play_to_the_end(game, ana)
    assert record.verify(ana.fetch(f"/games/{game}/record")).end_reason == "completed"
