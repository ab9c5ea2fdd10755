import re
from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from accounts import removal
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, faulty_fields, refusal
from tournaments import formats
from tournaments.tests.helpers import (
    lose,
    organise,
    organise_in_order,
    people,
    scores,
    tables,
    work,
)

TERMS = {"name": "Club night", "kind": "pig", "format": "swiss"}


def in_minutes(minutes):
    return timezone.now() + timedelta(minutes=minutes)


def guest():
    client = Api(token=Api().send_json("/auth/guest", 201)["access"])
    client.name = "guest"
    return client


def test_anyone_with_the_url_can_look_and_join_and_only_public_ones_are_listed(ana, ben, anyone):
    private, public = (organise(ana, start=False, public=public) for public in (False, True))
    shown = anyone.fetch(private)
    assert shown["url"] == f"http://localhost{private}"
    assert (shown["status"], shown["round"], shown["fairness"]["secret"]) == ("open", 0, None)
    assert [f"/tournaments/{t['id']}" for t in anyone.everything("/tournaments", box="open")] == [
        public
    ]
    assert refusal(anyone.get("/tournaments")) == (401, "not_authenticated")
    for player, nonce in [(ben, "first"), (ben, "second"), (guest(), "first")]:
        assert player.send_json(f"{private}/join", nonce=nonce)["you"]["nonce"] == "first"
    assert [(t["id"], t["players"]) for t in ben.everything("/tournaments")] == [(shown["id"], 2)]
    assert ben.fetch("/me/export")["tournaments"] == ben.everything("/tournaments")
    assert len(ana.everything("/tournaments", box="mine")) == 2


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"name": "\u3164"}, "name"),
        ({"name": "two\nlines"}, "name"),
        ({"kind": "chess"}, "kind"),
        ({"format": "ladder"}, "format"),
        ({"format": "knockout", "rounds": 3}, "rounds"),
        ({"games": 0}, "games"),
        ({"games": 100}, "games"),
        ({"table_size": 1}, "table_size"),
        ({"table_size": 3}, "table_size"),
        ({"kind": "cucumbers", "table_size": 10**30}, "table_size"),
        ({"kind": "cucumbers", "table_size": 4, "format": "knockout"}, "table_size"),
        ({"kind": "cucumbers", "table_size": 4, "games": 2}, "games"),
        ({"options": {"casual": True}}, "options"),
        ({"ranked": True, "turn_seconds": 3600, "pause": True}, "pause"),
        ({"format": "round_robin", "rounds": 3}, "rounds"),
        ({"options": {"winning_score": 0}}, "options"),
        ({"ranked": True, "options": {"winning_score": 50}}, "ranked"),
        ({"ranked": True, "turn_seconds": 3600}, "starts_at"),
        ({"starts_at": "2020-01-01T00:00:00Z"}, "starts_at"),
    ],
)
def test_bad_terms_are_named(ana, terms, field):
    assert faulty_fields(ana.post("/tournaments", json=TERMS | terms)) == {field}


def test_who_may_not_join_or_organise(ana, ben, cleo):
    path = organise(ana, cleo, start=False, ranked=True)
    ana.send_json("/blocks", 201, username="ben")
    assert refusal(ben.post(f"{path}/join")) == (403, "blocked")
    assert refusal(guest().post(f"{path}/join")) == (403, "ranked_game")
    assert refusal(guest().post("/tournaments", json=TERMS)) == (403, "full_users_only")
    cleo.send_json("/me/bot", password=PASSWORD)
    assert scores(ana, path) == []
    assert refusal(cleo.post(f"{path}/join")) == (403, "ranked_game")


def test_refusals_are_in_the_readers_language(ana, ben):
    path = organise(ana, start=False)
    ana.headers["Accept-Language"] = ben.headers["Accept-Language"] = "zh-TW"
    assert "需要 2 位參賽者" in ana.post(f"{path}/start").json()["detail"]
    terms = TERMS | {"ranked": True, "options": {"winning_score": 50}}
    [reason] = ana.post("/tournaments", json=terms).json()["errors"]["ranked"]
    assert not re.search("[a-z]", reason)
    ana.delete(path)
    assert ben.post(f"{path}/join").json()["detail"] == "這場錦標賽已經取消。"


def test_only_the_organiser_starts_removes_and_cancels(ana, ben, cleo):
    path = organise(ana, ben, cleo, start=False)
    for answer in (
        ben.post(f"{path}/start"),
        ben.post(f"{path}/leave", json={"username": "cleo"}),
        ben.delete(path),
    ):
        assert refusal(answer) == (403, "not_the_organiser")
    assert refusal(ana.post(f"{path}/leave", json={"username": "dan"})) == (404, "not_found")
    assert ana.send_json(f"{path}/leave", username=" CLEO ")["players"] == 1
    assert refusal(ana.post(f"{path}/start")) == (409, "too_few_players")
    for _ in range(2):
        expect(204, ana.delete(path))
    assert ana.fetch(path)["fairness"]["secret"]
    for answer in (cleo.post(f"{path}/join"), ana.post(f"{path}/start")):
        assert refusal(answer) == (409, "tournament_closed")


def test_leaving_is_safe_to_repeat_and_a_blank_name_withdraws_nobody(ana, ben):
    path = organise(ana, ana, ben)
    assert faulty_fields(ana.post(f"{path}/leave", json={"username": " "})) == {"username"}
    ben.send_json(f"{path}/leave")
    work()
    for again in (ben.send_json(f"{path}/leave"), ana.send_json(f"{path}/leave", username="ben")):
        assert again["status"] == "finished"
    assert refusal(ana.post(f"{path}/leave")) == (409, "tournament_closed")
    assert scores(ana, path) == [(1, "ana", 1), (2, "ben", 0)]


def test_a_personal_token_withdraws_its_owner_and_removes_nobody(ana, ben):
    path = organise(ana, ana, ben, start=False)
    program = ana.program("play")
    refused = program.post(f"{path}/leave", json={"username": "ben"})
    assert refusal(refused) == (403, "insufficient_scope")
    assert program.send_json(f"{path}/leave", username="Ana")["players"] == 1


def test_a_ranked_short_clock_starts_at_its_time_and_no_sooner(ana, ben, cleo):
    terms = {"start": False, "ranked": True, "turn_seconds": 60}
    terms["starts_at"] = in_minutes(5).isoformat()
    filled, empty = organise(ana, ben, cleo, **terms), organise(ana, ben, **terms)
    assert refusal(ana.post(f"{filled}/start")) == (409, "too_early")
    work()
    assert ana.fetch(filled)["status"] == "open"
    with time_machine.travel(in_minutes(5)):
        work()
    assert ben.game(ben.fetch(filled)["you"]["game"])["ranked"] is True
    assert [ana.fetch(empty)[key] for key in ("status", "end_reason")] == [
        "cancelled",
        "too_few_players",
    ]


def test_the_limits_refuse_one_more(ana, ben, limits, monkeypatch):
    limits.CAPS = limits.CAPS | {"unfinished tournaments": 2, "tournament entries": 1}
    monkeypatch.setattr(formats.FORMATS["round_robin"], "sizes", range(2, 3))
    full, other = organise(ana, *people(2), start=False), organise(ana, ben, start=False)
    assert refusal(ana.post("/tournaments", json=TERMS)) == (429, "limit_reached")
    assert refusal(ben.post(f"{full}/join")) == (409, "tournament_full")
    expect(204, ana.delete(full))
    assert refusal(ben.post(f"{organise(ana, start=False)}/join")) == (429, "limit_reached")
    expect(200, ben.post(f"{other}/join"))


def test_an_organiser_who_goes_takes_only_the_unstarted_with_them(ana, ben, cleo):
    waiting, running = organise(ana, ben, start=False), organise(ana, ben, cleo)
    removal.erase(user=ana.user)
    assert [ben.fetch(path)["status"] for path in (waiting, running)] == ["cancelled", "running"]
    assert ben.fetch(running)["organiser"]["display_name"] == "Deleted player"


def test_cleanup_cancels_one_that_was_never_started(ana):
    forgotten = organise(ana, start=False)
    planned = organise(ana, start=False, starts_at=in_minutes(200 * 1440).isoformat())
    with time_machine.travel(in_minutes(91 * 1440)):
        call_command("cleanup")
    assert [ana.fetch(path)["status"] for path in (forgotten, planned)] == ["cancelled", "open"]


def test_standings_come_in_pages_with_each_player_once(ana):
    path = organise(ana, *people(5), start=False)
    rows = ana.everything(f"{path}/standings", limit=2)
    assert [(row["rank"], row["user"]["username"]) for row in rows] == [
        (1, f"p{n}") for n in range(5)
    ]
    assert faulty_fields(ana.get(f"{path}/standings?cursor=2")) == {"cursor"}


def test_the_lists_give_one_players_rows_when_asked(ana, ben, cleo):
    path = organise_in_order(ana, ana, ben, cleo)
    lose(ben, path)
    rows = ana.everything(f"{path}/standings", player=ben.user.pk)
    assert [(row["rank"], row["user"]["username"]) for row in rows] == [(2, "ben")]
    assert [tables(ana, path, player=player.user.pk) for player in (ana, ben, cleo)] == [
        [(["ana"], [0])],
        *[[(["ben", "cleo"], [0, 1])]] * 2,
    ]
    assert faulty_fields(ana.get(f"{path}/pairings", params={"player": "ben"})) == {"player"}


def test_the_organiser_is_told_what_a_start_would_give(ana):
    players = people(7)
    swiss = ana.fetch(organise(ana, *players, format="swiss", rounds=5, start=False))
    assert (swiss["rounds"], swiss["planned_rounds"]) == (5, 4)
    alone = organise(ana, ana, format="knockout", start=False)
    assert [ana.fetch(alone)[key] for key in ("planned_rounds", "min_players")] == [None, 2]
    assert refusal(ana.post(f"{alone}/start")) == (409, "too_few_players")


def test_a_swiss_takes_latecomers_until_half_of_its_rounds_are_paired(ana, ben, cleo):
    players = people(4)
    path = organise_in_order(ana, *players, format="swiss")
    assert ben.send_json(f"{path}/join", nonce="late")["you"]["game"] is None
    [row] = ana.everything(f"{path}/standings", player=ben.user.pk)
    assert (row["draw"], row["late"], row["points"]) == (5, True, 0)
    lose(players[0], path)
    players[0].send_json(f"{path}/leave")
    assert refusal(players[0].post(f"{path}/join")) == (409, "tournament_closed")
    for player in players[1:]:
        if player.fetch(path)["you"]["game"]:
            lose(player, path)
    work()
    assert ben.fetch(path)["you"]["game"]
    assert cleo.fetch(path)["joinable"] is False
    assert refusal(cleo.post(f"{path}/join")) == (409, "tournament_closed")
