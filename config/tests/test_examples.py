"""Does what /api/docs tells a newcomer to do, knowing no more than the page says."""

import json
import re

import pytest
from playwright.sync_api import expect

from compat.gaas.tests.conftest import lobby  # noqa: F401
from config.tests.api import Api
from config.tests.browser import press, screen
from config.tests.contract import document
from core.jobs.registry import jobs

OPERATIONS = {
    f"{method.upper()} {path}": operation
    for path, operations in document()["paths"].items()
    for method, operation in operations.items()
}
# Swagger UI resolves every game's schemas when a call is opened, which is slow on a busy machine.
PATIENCE = 120_000


def examples_of(call):
    content = OPERATIONS[call].get("requestBody", {}).get("content", {})
    return content.get("application/json", {}).get("examples", {})


def filled_query(call):
    """What Swagger UI puts in the query's boxes."""
    filled = {}
    for box in OPERATIONS[call].get("parameters", ()):
        schema = box["schema"]
        offered = [each["value"] for each in box.get("examples", {}).values()]
        offered += [box.get("example"), schema.get("example"), schema.get("default")]
        offered += schema.get("enum", []) if box.get("required") else []
        if box["in"] == "query" and (values := [v for v in offered if v not in (None, "")]):
            filled[box["name"]] = values[0]
    return filled


class Newcomer:
    """A guest who has authorised, on a server with one other user."""

    def __init__(self, fixture):
        self.fixture, self.answered = fixture, {}
        guest = self.me = Api().send_json("/auth/guest", 201)
        self.other = Api().send_json("/auth/register", 201, username="zoe", password="zoe's phrase")
        self.answered |= {"username": guest["user"]["username"], "kind": "pig"}

    def follow(self, call, example):
        if call.endswith("/undo"):
            self.take_an_undoable_step()
        first = re.match(r"First send (.+?)\.(?: |$)", example.get("description", ""))
        for earlier, by_another in re.findall(r"`(.+?)`( as another)?", first[1] if first else ""):
            assert earlier in OPERATIONS, f"The example of {call} names {earlier}: no such call."
            self.send(earlier, swapped=bool(by_another))
        return self.send(call, example)

    def send(self, call, example=None, *, swapped=False):
        caller, other = (self.other, self.me) if swapped else (self.me, self.other)
        example = example or next(iter(examples_of(call).values()), {})
        known = self.answered | {"access": caller["access"]}

        def fill(blank):
            if blank[1] in known:
                return known[blank[1]]
            assert example.get("description"), f"Give {call} a note on where {blank[0]} is from."
            return self.from_elsewhere(blank[1], other["user"])

        method, path = call.split()
        body = re.sub(r"<(.+?)>", fill, json.dumps(example["value"])) if example else None
        token = self.fixture("lobby").token("p1") if path.startswith("/gaas") else caller["access"]
        # The tests' copy of the schema has only the built-in games, and none of them can undo.
        answer = Api(token=token, checked=not path.endswith("/undo")).request(
            method,
            f"http://localhost{path.format_map(known)}",
            params=filled_query(call),
            json=body and json.loads(body),
        )
        assert answer.is_success, (
            f"{call} with {body} got {answer.status_code} {answer.text}\n"
            "Mend its example, or list in its `after` the calls that must come first."
        )
        if answer.headers.get("content-type") == "application/json":
            self.answered |= answer.json() if isinstance(answer.json(), dict) else {}
        return answer

    def take_an_undoable_step(self):
        game = self.fixture("shut_the_box")
        player = Api(token=self.me["access"], checked=False)
        started = player.send_json("/games", 201, kind=game.kind)
        player.move(started["id"], started["you"]["legal_actions"][0])
        self.answered["id"] = started["id"]

    def from_elsewhere(self, blank, other):
        """What no answer gives. Outside services are stand-ins on loopback."""
        match blank.split("'s "):
            case ["another user", "name" | "id" as field]:
                return other["username" if field == "name" else field]
            case ["code from Google"]:
                return self.fixture("provider").code_for("newcomer")
            case ["code from the provider"]:
                return self.fixture("provider").proof_for("newcomer")["code"]
            case ["token from the letter"]:
                for name in ("mail", "confirmations"):
                    jobs()[name].drain()
                return re.search(r"#\w+=(\S+)", self.fixture("mailoutbox")[-1].body)[1]
            case ["browser", field]:
                subscription = self.fixture("push_service").subscription()
                return (subscription | subscription["keys"])[field]
            case ["receiver", "address"]:
                return self.fixture("push_service").url
            case ["lobby room", "id"]:
                self.fixture("lobby").rooms["r1"] = {"p1"}
                return "r1"
            case ["lobby player", "id"]:
                return "p1"
        pytest.fail(
            f"No earlier answer has `{blank}`. List the call that gives it in the example's "
            "`after`, or give Newcomer.from_elsewhere a stand-in for it."
        )


@pytest.fixture
def newcomer(db, mailoutbox, request):
    return Newcomer(request.getfixturevalue)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (call, name)
        for call, operation in OPERATIONS.items()
        if "requestBody" in operation
        for name in examples_of(call) or [None]
    ],
)
def test_every_body_has_examples_that_succeed(newcomer, call, name):
    assert name, (
        f"{call} takes a body, and /api/docs would make one up. Decorate its serializer with "
        "`examples(example(name, body))` from core.api.examples, as invites/serializers.py does."
    )
    assert newcomer.follow(call, examples_of(call)[name]).is_success


@pytest.mark.parametrize("call", [call for call in OPERATIONS if filled_query(call)])
def test_every_query_succeeds_as_it_is_filled_in(newcomer, call):
    collection, has_id, _ = call.split()[1].partition("/{id}")
    if has_id:
        maker = f"POST {collection}"
        newcomer.follow(maker, next(iter(examples_of(maker).values())))
    assert newcomer.send(call).is_success


def test_the_page_names_only_calls_that_exist():
    texts = [document()["info"]["description"]]
    texts += [e.get("description", "") for call in OPERATIONS for e in examples_of(call).values()]
    assert set(re.findall(r"`([A-Z]+ /\S+)`", " ".join(texts))) - set(OPERATIONS) == set()


def test_operations_come_as_their_views_are_written():
    signing_in = [call.rpartition("/")[2] for call in OPERATIONS if "/api/v1/auth/" in call]
    assert signing_in[:3] == ["register", "login", "guest"]


def test_what_the_page_cannot_try_says_so():
    endless = [
        operation
        for operation in OPERATIONS.values()
        if "101" in operation["responses"]
        or "text/event-stream" in operation["responses"].get("200", {}).get("content", {})
    ]
    assert {"**Execute**" in operation["description"] for operation in endless} == {True}


def execute(page, path, **boxes):
    block = page.locator(f'.opblock-post:has([data-path="{path}"])')
    block.locator(".opblock-summary-control").click()
    expect(block.locator("textarea")).to_have_value(re.compile(r"\w"), timeout=PATIENCE)
    for name, value in boxes.items():
        block.get_by_placeholder(name, exact=True).fill(value)
    with page.expect_response(lambda answer: answer.request.method == "POST") as sent:
        press(block, "Execute")
    assert sent.value.ok, sent.value.text()
    return sent.value.json()


def test_the_opening_steps_lead_to_a_move_across_a_reload(browser, server):
    page = browser.person(server.url, hurry=False)
    page.set_default_timeout(PATIENCE)
    page.goto("/api/docs")
    expect(page.get_by_role("heading", name="Your first move")).to_be_visible(timeout=PATIENCE)
    screen(page, "api-docs")
    guest = execute(page, "/api/v1/auth/guest")
    press(page, "Authorize")
    page.locator(".modal-ux input").fill(guest["access"])
    press(page, "Apply credentials")
    expect(page.get_by_role("button", name="Remove authorization")).to_be_visible()

    page.reload()
    game = execute(page, "/api/v1/games")
    played = execute(page, "/api/v1/games/{id}/moves", id=game["id"])
    expect(page.get_by_text("says what you may send next")).to_be_visible()
    assert played["game"]["seats"][0]["user"] == guest["user"]
    assert [event["type"] for event in played["entry"]["events"]] == ["rolled"]
