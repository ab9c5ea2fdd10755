import codecs

import pytest
import time_machine
from django.core.management import call_command
from django.db import OperationalError

from config.tests.api import Api, expect, faulty_fields, refusal
from games.services import reading

JSON = {"Content-Type": "application/json"}


def test_a_trailing_slash_makes_no_difference(ana):
    assert ana.fetch("/me/") == ana.fetch("/me")
    ana.send_json("/games/", 201, kind="yahtzee")


@pytest.mark.parametrize("headers", [{}, JSON, {"Content-Type": "text/plain"}])
def test_an_empty_body_is_an_empty_object(anyone, headers):
    expect(201, anyone.post("/auth/guest", headers=headers))


def test_untidy_json_works(ana):
    headers = {"Content-Type": "application/json; charset=UTF-8", "Accept": "text/html"}
    body = codecs.BOM_UTF8 + b' {"kind": " yahtzee", "options": null}\r\n'
    expect(201, ana.post("/games", content=body, headers=headers))


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"null", b"\xff", b"[" * 5000, rb'{"display_name": "\ud800"}', b'{"a": NaN}'],
    ids=range(7),
)
def test_a_body_that_is_no_json_object_is_a_400(anyone, body):
    assert refusal(anyone.post("/auth/guest", content=body, headers=JSON)) == (400, "invalid")


def test_every_refusal_is_a_problem_document(ana):
    assert refusal(ana.get("/nowhere")) == (404, "not_found")
    assert refusal(ana.get("/games/not-an-id")) == (404, "not_found")
    assert refusal(ana.put("/games")) == (405, "method_not_allowed")
    assert refusal(ana.post("/games", json={"kind": "x" * 70_000})) == (413, "too_large")
    assert refusal(ana.post("/games", data={"kind": "pig"})) == (415, "unsupported_media_type")
    assert refusal(ana.get("/users/a%00")) == (400, "invalid")
    assert refusal(ana.get("/me", headers={"Host": "elsewhere.test"})) == (400, "unknown_host")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (KeyError("secret"), (500, "server_error")),
        (OperationalError("secret"), (503, "unavailable")),
    ],
)
def test_a_failure_is_a_problem_document_that_gives_nothing_away(ana, monkeypatch, error, expected):
    def fail(**_):
        raise error

    monkeypatch.setattr(reading, "games_of", fail)
    response = ana.get("/games")
    assert refusal(response) == expected
    assert "secret" not in response.text


@pytest.mark.parametrize("query", ["limit=0", "limit=many", "cursor=made-up"])
def test_bad_paging_is_a_400(ana, query):
    assert faulty_fields(ana.get(f"/games?{query}")) == {query.partition("=")[0]}


def test_a_page_holds_100_at_most_and_links_from_the_public_url(ana, settings):
    settings.PUBLIC_URL = "https://play.example.org"
    for _ in range(100):
        Api.new_user()
    page = ana.fetch("/users", limit=1000)
    assert len(page["results"]) == 100
    assert page["next"].startswith("https://play.example.org/api/v1/users?limit=1000&cursor=")


def test_any_origin_may_call_unless_that_is_narrowed(anyone, settings):
    def allowed(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return anyone.options("/games", headers=headers).headers.get("access-control-allow-origin")

    assert allowed("http://a.test") == "*"
    settings.CORS_ALLOW_ALL_ORIGINS, settings.CORS_ALLOWED_ORIGINS = False, ["http://b.test"]
    assert (allowed("http://a.test"), allowed("http://b.test")) == (None, "http://b.test")


def test_rate_limits_count_each_caller_apart_and_lapse(limits, db):
    limits.RATES = limits.RATES | {"user": (2, 60), "sign_up": (1, 60)}
    with time_machine.travel("2027-01-01 00:00:20Z", tick=False) as clock:
        ana, ben = Api.new_user(), Api.new_user()
        assert [ana.get("/me").status_code for _ in range(3)] == [200, 200, 429]
        refused = ana.get("/me")
        assert (refusal(refused), refused.headers["retry-after"]) == ((429, "rate_limited"), "40")
        ben.fetch("/me")
        guests = [Api(address=f"127.0.0.{n}").post("/auth/guest").status_code for n in (1, 1, 2)]
        assert guests == [201, 429, 201]
        clock.shift(40)
        ana.fetch("/me")


@pytest.mark.slow
def test_the_openapi_document_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/games/{id}/moves" in (tmp_path / "schema.yml").read_text()


def test_health_does_not_touch_the_database():
    # Without the `db` fixture, any query is an error.
    assert Api().fetch("http://10.0.0.1/health")["status"] == "ok"
