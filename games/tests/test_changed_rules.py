"""A game is played to its end by the rules that it began with, or it waits."""

import json
import sys
import threading
from io import StringIO
from pathlib import Path
from uuid import UUID

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import removal
from config.tests.api import expect, refusal, start_game
from core.jobs.registry import jobs
from games import replays, store
from games.models import Game
from games.rules import fingerprints, record, registry
from games.services import holds, mover, watchdog
from leaderboard.models import Result
from server.ops import checks

RULES = """
from games.rules import Action, Data, Event, Game, Options, Outcome, Step, replaced

class Terms(Options, frozen=True):
    moves: int = 4

class State(Data, frozen=True):
    left: int
    points: tuple[int, ...] = (0, 0)

class Add(Action, frozen=True):
    pass

class Added(Event, frozen=True):
    points: int

def apply(state, seat, action, chance):
    points = replaced(state.points, seat, state.points[seat] + state.left)
    return Step(state.but(left=state.left - 1, points=points), [Added(state.left)])

GAME = Game(
    kind="tally", name="Tally", summary="Add.", seats=range(2, 3),
    options=Terms, state=State, actions=[Add], events=[Added],
    start=lambda options, seats, chance: Step(State(left=options.moves)),
    legal_actions=lambda state, seat: [Add()] * (state.left > 0 and state.left % 2 == seat),
    apply=apply,
    view=lambda state, seat: state,
    outcome=lambda state: Outcome(state.points),
)
"""
COMMENT = {"def apply": "# A comment.\ndef apply"}
NEW_OPTION = {"moves: int = 4": "moves: int = 4\n    colour: str = 'red'"}
NEW_FIELD = {
    "    left: int\n": "    left: int\n    made: int\n",
    "left=options.moves": "left=options.moves, made=0",
    "points=points": "points=points, made=state.made + 1",
}
FIELD_WITH_DEFAULT = {
    "= (0, 0)\n": "= (0, 0)\n    made: int = 0\n",
    "points=points": "points=points, made=state.made + 1",
}
SCORING = {"Outcome(state.points)": "Outcome([-points for points in state.points])"}
EVENTS = {"Added(state.left)": "Added(10 * state.left)"}
RAISES = {"    points = ": "    1 / 0\n    points = "}
NO_VIEW = {"seat: state,": "seat: state.gone,"}
NO_OPTION = {"moves: int = 4": "turns: int = 4", "options.moves": "options.turns"}
WAITS = (503, "kind_unavailable")


@pytest.fixture
def deploy(db, tmp_path, monkeypatch):
    """Installs the rules with these replacements, or none for None, and starts as `serve` does."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def install(edits, start=True):
        if module := sys.modules.pop("tally", None):
            registry.unregister(module.GAME)
        if edits is not None:
            source = RULES
            for old, new in edits.items():
                assert old in source
                source = source.replace(old, new)
            (tmp_path / "tally.py").write_text(source)
            registry.register_module("tally")
        if start:
            holds.stop_unchecked_games()

    install({})
    yield install
    install(None, start=False)


@pytest.fixture
def players(ana, ben, deploy, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    ana.event_hooks = ben.event_hooks = {}  # The schema was made before this game was installed.
    return ana, ben


@pytest.fixture
def new_game(players, django_capture_on_commit_callbacks):
    def start(moves):
        with django_capture_on_commit_callbacks(execute=True):
            game = start_game("tally", *players, turn_seconds=100)
        add(game, players, range(moves))
        return game

    return start


def add(game, players, moves):
    for move in moves:
        expect(200, players[move % 2].move(game, "add"))


def work(*names):
    for name in names or ["replays"]:
        jobs()[name].drain()


def seconds_left(game):
    return (Game.objects.get(pk=game).deadline - timezone.now()).total_seconds()


def act(staff, name, *games):
    form = {"rows": " ".join(games), "reason": "The rules changed."}
    return staff.post(f"/admin/games/game/act/{name}/", form).context


@pytest.mark.parametrize("edits", [COMMENT, NEW_OPTION, NEW_FIELD])
def test_after_a_harmless_edit_a_game_plays_on_before_the_worker_comes(
    players, new_game, deploy, edits
):
    ana, _ = players
    game = new_game(2)
    deploy(edits)
    assert [shown["available"] for shown in ana.everything("/games")] == [True]
    add(game, players, [2, 3])
    assert ana.game(game)["ranked"]
    assert record.verify(ana.fetch(f"/games/{game}/record")).state.points == (6, 4)


@pytest.mark.parametrize("edits", [NEW_FIELD, FIELD_WITH_DEFAULT])
def test_a_new_field_is_filled_from_the_log(players, new_game, deploy, edits):
    new_game(4), new_game(2)
    deploy(edits)
    work()
    assert sorted(game["state"]["made"] for game in players[0].everything("/games")) == [2, 4]


def test_the_wait_for_the_worker_costs_no_time(players, new_game, deploy, time_machine):
    game = new_game(2)
    time_machine.shift(40)
    deploy(COMMENT)
    time_machine.shift(200)
    work("clocks")
    before = players[0].game(game)
    work()
    assert (players[0].game(game), seconds_left(game), holds.due(10)) == (before, 60, [])


def test_a_start_with_the_same_code_only_reads(new_game):
    new_game(2)
    with CaptureQueriesContext(connection) as queries:
        holds.stop_unchecked_games()
    assert (len(queries), holds.due(10)) == (1, [])


@pytest.mark.parametrize("edits", [SCORING, EVENTS, RAISES, NO_VIEW, NO_OPTION])
def test_a_changed_rule_holds_a_game_until_it_is_put_back(
    players, new_game, deploy, staff, time_machine, edits
):
    ana, _ = players
    over, game = new_game(4), new_game(2)
    seats, its_record = ana.game(over)["seats"], ana.fetch(f"/games/{over}/record")
    time_machine.shift(40)
    deploy(edits)
    for _ in ("before the worker", "after it"):
        shown = ana.game(game)
        assert (shown["available"], shown["unavailable_reason"]) == (False, "rules_changed")
        assert (shown["state"], shown["seats"][0]["deadline"]) == ({}, None)
        assert refusal(ana.move(game, "add")) == refusal(ana.post(f"/games/{game}/resign")) == WAITS
        time_machine.shift(100)
        work("replays", "clocks")
    assert ana.game(over)["seats"] == seats
    assert ana.fetch(f"/games/{over}/record")["log"] == its_record["log"]
    assert len(ana.everything("/games")) == len(ana.fetch("/me/export")["games"]) == 2
    assert "<b>1</b> Held games" in staff.get("/admin/").text
    assert "It is held" in staff.get(f"/admin/games/game/{game}/change/").text
    assert "Its result stands" in staff.get(f"/admin/games/game/{over}/change/").text
    assert "live games are held: 1" in checks.stored_games_have_rules()[0].msg

    deploy(COMMENT)
    work()
    assert seconds_left(game) == 60
    add(game, players, [2, 3])
    assert (ana.game(game)["ranked"], ana.game(over)["available"]) == (True, True)


def test_code_that_no_start_announced_ends_no_game(players, new_game, deploy, time_machine):
    """As in a worker or a command that runs beside a server with other code."""
    ana, ben = players
    late, banned = new_game(2), new_game(2)
    deploy(SCORING, start=False)
    time_machine.shift(101)
    removal.ban(user=ben.user)
    work("clocks", "leaving")
    assert [ana.game(game)["seq"] for game in (late, banned)] == [2, 2]
    assert holds.HELD.count() == 2
    deploy({})
    work()
    assert seconds_left(late) == 100


def test_rules_that_give_no_fingerprint_hold_a_game_until_the_next_start(
    players, new_game, deploy, monkeypatch
):
    game = new_game(2)
    with monkeypatch.context() as slow:
        slow.setattr(fingerprints, "fingerprint_of", lambda *_: fingerprints.UNKNOWN)
        deploy(COMMENT)
        work()
    assert refusal(players[0].move(game, "add")) == WAITS
    monkeypatch.setattr(replays, "_remembered", {})  # As in a new process.
    deploy(COMMENT)
    work()
    add(game, players, [2, 3])


def test_a_bot_waits_with_its_game(players, deploy, django_capture_on_commit_callbacks):
    ana, _ = players
    with django_capture_on_commit_callbacks(execute=True):
        game = ana.send_json("/games", 201, kind="tally", bots=["easy"])["id"]
    add(game, players, [0])
    moves = []
    for edits in (SCORING, {}):
        deploy(edits)
        work("replays", "bots")
        moves.append(ana.game(game)["seq"])
    assert moves == [1, 2]


def test_a_copy_from_before_another_servers_check_saves_nothing(players, new_game):
    key = UUID(new_game(2))
    stale = store.read_tables([key])
    Game.objects.update(checked_with="other code")
    [outcome] = mover.move_all([mover.Command(key, 0, {"type": "add"})], lambda keys: stale)
    assert (type(outcome), Game.objects.get().seq) == (store.NeedsLock, 2)


@pytest.mark.parametrize(("edits", "plays_on"), [(NEW_FIELD, True), (EVENTS, False)])
def test_a_game_from_a_release_plays_on_if_it_replays(players, new_game, deploy, edits, plays_on):
    game = new_game(2)
    fingerprint = Game.objects.get().fingerprint
    Game.objects.update(fingerprint="", checked_with="")
    deploy(edits)
    work()
    assert players[0].game(game)["available"] == plays_on
    assert Game.objects.get().fingerprint == (fingerprint if plays_on else "")


def test_a_finished_game_from_a_release_keeps_its_result(players, new_game, deploy):
    game = new_game(4)
    seats = players[0].game(game)["seats"]
    Game.objects.update(fingerprint="", checked_with="")
    deploy(SCORING)
    assert players[0].game(game)["seats"] == seats
    assert "fingerprint" not in players[0].fetch(f"/games/{game}/record")


@pytest.mark.parametrize("edits", [RAISES | NEW_FIELD, None])
def test_staff_void_games_whose_rules_cannot_be_used(players, new_game, deploy, staff, edits):
    ana, _ = players
    games = [new_game(4), new_game(2)]
    deploy(edits)
    work()
    listed = staff.get("/admin/games/game/?held=yes").context["cl"].result_list
    assert [str(game.pk) for game in listed] == games[1:]
    assert len(act(staff, "void", *games)["done"]) == 2
    assert [(g["end_reason"], g["seats"][0]["rank"]) for g in ana.everything("/games")] == [
        ("voided", None)
    ] * 2
    assert (holds.HELD.count(), Result.objects.count()) == (0, 0)
    deploy({})
    for game in games:
        assert ana.game(game)["available"]
        assert record.verify(ana.fetch(f"/games/{game}/record")).end_reason == "voided"


def test_staff_let_the_games_that_replay_go_on_as_friendly(players, new_game, deploy, staff):
    ana, _ = players
    unbegun, begun = new_game(0), new_game(2)
    deploy(EVENTS)
    work()
    outcome = act(staff, "friendly", unbegun, begun)
    assert [str(game.pk) for game in outcome["done"]] == [unbegun]
    assert seconds_left(unbegun) == 100
    add(unbegun, players, range(4))
    assert ana.game(unbegun)["unranked_reason"] == "rules_changed"
    assert record.verify(ana.fetch(f"/games/{unbegun}/record")).over
    assert (Result.objects.count(), refusal(ana.move(begun, "add"))) == (0, WAITS)


def test_a_record_of_other_rules_is_not_called_tampered_with(players, new_game, deploy, tmp_path):
    file = Path(tmp_path, "record.json")
    file.write_text(json.dumps(players[0].fetch(f"/games/{new_game(4)}/record")))
    deploy(SCORING)
    with pytest.raises(CommandError, match="Cannot verify this record with these rules") as caught:
        call_command("verify_game", file)
    assert "tamper" not in str(caught.value)


@pytest.mark.parametrize(
    ("edits", "counts", "how"),
    [
        (NEW_FIELD, "0 of 1 live games and 0 of 1 finished", "No stored game would differ."),
        (SCORING, "1 of 1 live games and 1 of 1 finished", "it replays, but its fingerprint"),
        (EVENTS, "1 of 1 live games and 1 of 1 finished", """1, seat 0's move {"type": "add"}"""),
    ],
)
def test_stored_games_are_checked_without_writing(new_game, deploy, edits, counts, how):
    new_game(4), new_game(2)
    deploy(edits, start=False)
    out, failed = StringIO(), False
    with CaptureQueriesContext(connection) as queries:
        try:
            call_command("check_game", "tally", stored=True, stdout=out)
        except CommandError:
            failed = True
    assert (counts in out.getvalue(), how in out.getvalue()) == (True, True), out.getvalue()
    assert failed == (edits is not NEW_FIELD)
    assert not {query["sql"].split()[0] for query in queries} & {"INSERT", "UPDATE", "DELETE"}


def test_a_replay_that_gets_stuck_sets_its_game_aside_for_staff_to_void(
    players, new_game, deploy, staff, settings, tmp_path
):
    settings.DATA_DIR = tmp_path
    game = new_game(2)
    deploy({"    points = ": "    while True: pass\n    points = "})
    watchdog.start(stop := threading.Event())
    try:
        work()
    finally:
        stop.set()
    assert (players[0].game(game)["unavailable_reason"], holds.due(10)) == ("set_aside", [])
    assert refusal(players[0].move(game, "add")) == WAITS
    act(staff, "void", game)
    assert players[0].game(game)["end_reason"] == "voided"
