"""One real `parlour dev`, on a package that each test edits."""

import json
import runpy
import shutil
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from config.tests.servers import Site
from games.rules import wire
from games.rules.samples import samples
from games.rules.testing import Table
from web.tests.workshop import guess

RULES = Path(guess.__file__).read_text()
LAST_LINE_OF_APPLY = "    return Step(state.but(totals=totals, left=state.left - 1), [Rolled(die)])"


class Workshop:
    def __init__(self, site, project):
        self.site, self.project, self.package = site, project, project / "parlour_guess"
        self.reset()
        self.process = site.spawn("dev", str(project), HOST="0.0.0.0")
        self.http = httpx.Client(base_url=self.process.url.removesuffix("/workshop"), timeout=60)

    def reset(self):
        shutil.rmtree(self.project, ignore_errors=True)
        (self.package / "static").mkdir(parents=True)
        (self.package / "__init__.py").write_text("from .rules import GAME\n")
        (self.package / "rules.py").write_text(RULES)

    def edit(self, old, new):
        """Gives the number of the first line that was changed."""
        assert RULES.count(old) == 1
        (self.package / "rules.py").write_text(RULES.replace(old, new))
        return RULES[: RULES.index(old)].count("\n") + 1

    def show(self, script=None, route="show", **question):
        response = self.http.post(f"/workshop/{route}", json={"script": script, **question})
        assert response.status_code == 200
        return response.json()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("workshop"), postgres="")) as site:
        workshop = Workshop(site, site.folder / "guess")
        with closing(workshop.http):
            yield workshop


@pytest.fixture
def workshop(running):
    running.reset()
    return running


def roll(seat, *dice, **action):
    return {"type": "play", "seat": seat, "action": {"type": "roll", **action}, "dice": dice}


TWO_ROLLS = {"steps": [roll(0, 6, 2), roll(1)]}
BRACE = {"type": "play", "seat": 0, "action": {"type": "brace"}}


def record_of(table, **changes):
    fairness = {"commitment": "0" * 64, "nonces": ["a", ""], "secret": "1" * 64}
    record = {"format": 1, "id": "x", "kind": "guess", "rules_version": 1, "options": {}}
    seats = [{"rank": None, "score": None}] * 2
    return json.dumps(record | {"seats": seats, "fairness": fairness, "log": table.log} | changes)


@pytest.fixture
def recorded():
    table = Table(guess.GAME, secret="1" * 64, nonces=["a", ""])
    table.play(0, guess.Brace())
    table.undo(0)
    table.play(0, guess.Roll())
    table.withdraw([1], "timed_out")
    table.halt("voided")
    return table


def test_each_viewer_gets_only_what_the_api_would_send_it(workshop):
    position = workshop.show({"seed": 3})["position"]

    cards = Table(guess.GAME, seed=3).state.cards
    assert position["state"]["cards"] == list(cards)
    viewers = position["viewers"]
    assert [viewer["game"]["state"]["card"] for viewer in viewers] == [*cards, None]
    dealt = [[e["card"] for e in viewer["log"][0]["events"][1:]] for viewer in viewers]
    assert dealt == [[cards[0]], [cards[1]], []]
    assert [seat["awaiting"] for seat in viewers[2]["game"]["seats"]] == [True, False]
    assert position["leaks"] == []


def test_fixed_dice_wait_for_later_moves_and_any_move_can_be_shown(workshop):
    first, last = (workshop.show(TWO_ROLLS, at=at)["position"] for at in (1, 99))

    assert (first["at"], first["last"], first["dice"]) == (1, 2, [2])
    assert (first["state"]["totals"], len(first["viewers"][0]["log"])) == ([6, 0], 2)
    assert (last["at"], last["state"]["totals"], last["dice"]) == (2, [6, 2], [])


def test_an_undo_is_offered_and_counts_as_a_move(workshop):
    steps = [BRACE, {"type": "undo", "seat": 0}]

    shown = [workshop.show({"steps": steps}, at=at)["position"]["viewers"][0] for at in (1, 2)]

    yous = [viewer["game"]["you"] for viewer in shown]
    assert [(you["can_undo"], you["moves"]) for you in yous] == [(True, 1), (False, 2)]


@pytest.mark.parametrize("level", ["easy", "search"])
def test_a_bots_move_takes_the_place_of_the_request_for_it(workshop, level):
    answer = workshop.show({"steps": [{"type": "bot", "seat": 0, "level": level}]})

    [step] = answer["script"]["steps"]
    assert answer["bots"] == ["easy", "search"]
    assert step["type"] == "play"
    assert step["action"] == answer["position"]["viewers"][0]["log"][1]["action"]


def test_an_edit_shows_the_first_move_that_now_differs(workshop):
    script = workshop.show(TWO_ROLLS)["script"]
    workshop.edit("[Rolled(die)]", "[Rolled(die + seat)]")

    answer = workshop.show(script)

    was, now = ([{"type": "rolled", "die": die}] for die in (2, 3))
    assert answer["differs"] == {"seq": 2, "was": was, "now": now}
    assert (answer["position"]["at"], answer["script"]) == (2, script)


def test_a_move_that_is_now_refused_is_kept_for_when_the_rules_are_put_back(workshop):
    script = workshop.show(TWO_ROLLS)["script"]
    workshop.edit("state.left % 2 == seat", "seat == 0")

    answer = workshop.show(script)

    assert (answer["problem"]["kind"], answer["problem"]["seq"]) == ("refused", 2)
    assert (answer["differs"]["seq"], answer["differs"]["now"]) == (2, None)
    assert answer["position"]["at"] == 1
    workshop.reset()
    assert workshop.show(answer["script"])["position"]["at"] == 2


@pytest.mark.parametrize(
    ("code", "message", "at"),
    [
        ("    return (", "SyntaxError: '(' was never closed", None),
        ("    return 1 / 0", "ZeroDivisionError: division by zero", 0),
        ("    raise SystemExit", "SystemExit in apply", 0),
        ("    while True: abs(1)", "Still running after 2 s in apply", 0),
        ("    __import__('time').sleep(99)", "Still running after 2 s in apply", 0),
    ],
)
def test_an_error_is_given_with_its_file_and_line(workshop, code, message, at):
    line = workshop.edit(LAST_LINE_OF_APPLY, code)

    answer = workshop.show(TWO_ROLLS)

    problem = answer["problem"]
    assert problem["message"].startswith(message)
    place = problem["file"], problem["line"], problem["source"]
    assert place == ("parlour_guess/rules.py", line, code.strip())
    assert (answer["position"] and answer["position"]["at"]) == at


def test_a_forgotten_return_is_blamed_on_its_function(workshop):
    workshop.edit(LAST_LINE_OF_APPLY, "")

    problem = workshop.show(TWO_ROLLS)["problem"]

    assert problem["message"] == "`apply` must return an instance of Step, and it returned None."
    assert problem["source"] == "def apply(state, seat, action, chance):"


def test_code_that_ends_its_process_does_not_end_the_workshop(workshop):
    workshop.edit(LAST_LINE_OF_APPLY, "    __import__('os')._exit(3)")

    problem = workshop.show(TWO_ROLLS)["problem"]

    assert problem["message"] == "The game's code ended its process, with status 3."
    assert workshop.show({})["problem"] is None


@pytest.mark.parametrize(
    ("old", "new", "seats", "message"),
    [
        ("state.cards[seat],", "sum(state.cards),", [0, 1], "The view shows a secret in `card`."),
        (
            "[Rolled(die)]",
            "[Rolled(state.cards[0])]",
            [None, 1],
            "The events of move 1 show a secret in `rolled.die`.",
        ),
        (
            "return [self.seat]",
            "return None",
            [None],
            "The events of the start show a secret in `dealt.card`.",
        ),
    ],
)
def test_a_leak_is_named(workshop, old, new, seats, message):
    assert workshop.show(TWO_ROLLS)["position"]["leaks"] == []
    workshop.edit(old, new)

    leaks = workshop.show(TWO_ROLLS)["position"]["leaks"]

    assert leaks == [{"seat": seat, "message": message} for seat in seats]


@pytest.mark.parametrize(
    ("old", "new", "step", "seats", "message"),
    [
        (
            "action.bonus)\n",
            "0)\n    state = state.but(cards=replaced(state.cards, seat, action.bonus))\n",
            roll(0),
            [None, 1],
            "The action of move 1 gives away `cards`. Give its Step an `action_audience`.",
        ),
        (
            "but(bold=True)",
            "but(bold=True, cards=(state.cards[1],) * 2)",
            BRACE,
            [0],
            "Move 1 shows a secret in `card`. Leave out `undoable` there.",
        ),
    ],
)
def test_a_leak_by_an_action_is_named(workshop, old, new, step, seats, message):
    workshop.edit(old, new)

    leaks = workshop.show({"steps": [step]})["position"]["leaks"]

    assert leaks == [{"seat": seat, "message": message} for seat in seats]


def test_an_unfinished_action_is_no_problem_until_it_is_played(workshop):
    workshop.edit("return Step(state.but(bold=True), undoable=True)", "raise NotImplementedError")

    assert workshop.show(TWO_ROLLS)["problem"] is None


def test_a_record_opens_with_every_sort_of_entry(workshop, recorded):
    answer = workshop.show(record=record_of(recorded))

    assert (answer["problem"], answer["differs"]) == (None, None)
    assert answer["position"]["state"] == wire.dump(recorded.state)
    assert answer["position"]["viewers"][0]["game"]["end_reason"] == "voided"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "pig"}, "This is a record of pig, and the workshop has guess open."),
        ({"rules_version": 7}, "This game was played by version 7 of the rules."),
        ({"log": [1]}, "This is not a game's record"),
        ({"log": []}, "A record has 1 to 100,000 entries, and this has 0."),
        ({"seats": []}, "Guess cannot have 0 seats."),
        ({"options": {"dice": 2}}, "The options do not fit the rules."),
    ],
)
def test_a_record_that_cannot_be_opened_says_why(workshop, recorded, changes, message):
    answer = workshop.show(record=record_of(recorded, **changes))

    assert (answer["script"], answer["problem"]["kind"]) == (None, "input")
    assert answer["problem"]["message"].startswith(message)


def test_a_seed_opens_as_check_game_played_it_up_to_the_move_that_fails(workshop):
    moments = samples(guess.GAME)[1].moments
    assert workshop.show(sample=1)["position"]["state"] == wire.dump(moments[-1].match.state)
    workshop.edit("[Rolled(die)]", "[Rolled(die // (state.left - 1))]")

    answer = workshop.show(sample=1)

    assert answer["problem"]["seq"] == len(answer["script"]["steps"]) == len(moments) - 1
    assert answer["position"]["state"] == wire.dump(moments[-2].match.state)


@pytest.mark.parametrize(
    "question",
    [
        {"script": {"dice": [7]}},
        {"script": {"steps": [{"type": "resign", "seat": 2}]}},
        {"script": {"steps": [{"type": "undo", "seat": 0}]}},
        {"script": {"steps": [roll(0, bonus="much")]}},
        {"script": {"steps": [{"type": "bot", "seat": 0, "level": "expert"}]}},
        {"record": "<html>"},
        {"sample": -1},
    ],
)
def test_bad_input_is_not_blamed_on_the_code(workshop, question):
    assert workshop.show(**question)["problem"]["kind"] in ("input", "refused")


def test_a_saved_test_reads_well_and_overwrites_nothing(workshop):
    script = {"seed": 3, "options": {"rolls": 6}, "steps": [roll(0, 6, bonus=1), roll(1)]}

    saved = [workshop.show(script, "test", at=1, name="../A bonus!")["saved"] for _ in range(2)]

    assert saved == [str(workshop.project / f"test_a_bonus{end}.py") for end in ("", "_2")]
    assert Path(saved[0]).read_text().splitlines() == [
        "from games.rules.testing import Table",
        "",
        "from parlour_guess import GAME",
        "from parlour_guess.rules import Roll",
        "",
        "",
        "def test_a_bonus():",
        '    table = Table(GAME, seats=2, options={"rolls": 6}, seed=3)',
        "    table.next_dice(6)",
        "    events = table.play(0, Roll(bonus=1))",
        "",
        '    assert events == [{"type": "rolled", "die": 6}]',
        "    assert table.awaited == [1]",
        "    view = table.view(0)",
        f"    assert view.card == {Table(guess.GAME, seed=3).state.cards[0]}",
        "    assert view.totals == (7, 0)",
    ]


def test_a_record_saves_as_a_test_that_passes(workshop, recorded, monkeypatch):
    script = workshop.show(record=record_of(recorded))["script"]
    monkeypatch.setitem(sys.modules, "parlour_guess", guess)
    monkeypatch.setitem(sys.modules, "parlour_guess.rules", guess)

    saved = workshop.show(script, "test")["saved"]

    assert "assert table.over" in Path(saved).read_text()
    runpy.run_path(saved)["test_the_game_after_move_5"]()


def test_no_test_is_saved_of_rules_that_do_not_repeat(workshop):
    workshop.edit("[Rolled(die)]", "[Rolled(__import__('time').time_ns())]")

    answer = workshop.show(TWO_ROLLS, "test")

    assert answer["problem"]["message"].startswith("The same moves gave another result")
    assert list(workshop.project.glob("test_*")) == []


def test_each_save_changes_its_stamp_and_the_board_is_served_as_it_is_now(workshop):
    def changed_by(name, text):
        before = workshop.http.get("/workshop/stamps").json()
        (workshop.package / name).write_text(text)
        after = workshop.http.get("/workshop/stamps").json()
        return [sort for sort in before if before[sort] != after[sort]]

    assert changed_by("how-to-play.md", "Roll *high*.") == ["rules"]
    assert changed_by(".rules.py.swp", "") == []
    assert changed_by("static/board.js", "// one") == ["board"]
    rules = workshop.show({})["rules"]
    assert rules["how_to_play"] == "<p>Roll <em>high</em>.</p>\n"
    tag = workshop.http.get(rules["board"]).headers["etag"]
    assert changed_by("rules.py", "(") == ["rules"]
    (workshop.package / "static/board.js").write_text("// two")
    assert workshop.http.get(rules["board"], headers={"If-None-Match": tag}).text == "// two"


@pytest.mark.parametrize("name", ["%2e%2e/rules.py", "%2Fetc/hostname", "a%00", "none.js"])
def test_only_the_static_folder_is_served(workshop, name):
    assert workshop.http.get(f"/static/games/guess/{name}").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "games.example"}, 400),
        ({"Origin": "http://games.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Content-Type": "text/plain"}, 403),
    ],
)
def test_another_site_cannot_have_a_file_written(workshop, headers, status):
    response = workshop.http.post("/workshop/test", json={"script": {}}, headers=headers)

    assert response.status_code == status
    assert list(workshop.project.glob("test_*")) == []


def test_it_stays_on_loopback_and_leaves_no_data(workshop):
    workshop.show(TWO_ROLLS)

    port = f"{int(workshop.process.port):04X}"
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(port)]
    assert listening == [f"0100007F:{port}"]
    assert not (workshop.site.folder / "data").exists()
    assert list(workshop.project.rglob("__pycache__")) == []


@pytest.mark.parametrize("path", ["/workshop", "/workshop/stamps", "/static/workshop/main.js"])
def test_a_server_has_none_of_it(client, settings, path):
    settings.DEBUG = True

    assert client.get(path).status_code == 404
