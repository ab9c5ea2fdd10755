import csv
from uuid import UUID

import pytest

from config.tests.api import Api
from games.services import playing
from tournaments.spreadsheet import as_text
from tournaments.tests.helpers import (
    lose,
    organise,
    organise_in_order,
    people,
    play_out,
    swiss_with_a_no_show,
    work,
)


def columns(client, path, *names):
    text = client.get(f"{path}/standings.csv").content.decode("utf-8-sig")
    return [tuple(row[name] for name in names) for row in csv.DictReader(text.splitlines())]


def void(game):
    with playing.locked(UUID(game)) as locked:
        playing.halt(locked, "voided")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *(
            (name, f"'{name}")
            for name in ("=1+1", "+a", "-a", "@a", " =a", "＝a", "007", "1/2", "TRUE")
        ),
        *((name, f"'{name}") for name in ("Mar 1", "june-5", "5 May", "10 AM", "$5")),
        ("a;=1+1", "a;'=1+1"),
        *((name, name) for name in ("Ana-María", "R2", "e", "May", "Mark 1", "名前")),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(name, cell):
    assert as_text(name) == cell


def test_the_csv_holds_names_in_any_script(ana, anyone):
    players = [
        Api.new_user("p0", display_name='=SUM(1,"2")'),
        Api.new_user("p1", display_name="名 Ü"),
    ]
    path = organise_in_order(ana, *players, name="Würfel / 2027")
    play_out(path, *players)
    answer = anyone.get(f"{path}/standings.csv")
    assert answer.content.startswith(b"\xef\xbb\xbfrank,")
    assert (
        answer.headers["content-disposition"] == "attachment; filename*=utf-8''w%C3%BCrfel-2027.csv"
    )
    assert [row[:8] for row in csv.reader(answer.content.decode("utf-8-sig").splitlines())] == [
        ["rank", "username", "display_name", "bot", "points", "tiebreak", "played", "withdrawn"],
        ["1", "p0", '\'=SUM(1,"2")', "", "1", "0", "1", ""],
        ["2", "p1", "名 Ü", "", "0", "0", "1", ""],
    ]


def test_before_the_start_there_is_no_draw_and_no_round(ana, ben):
    path = organise(ana, ben, start=False)
    assert ana.get(f"{path}/standings.csv").text.splitlines()[0].endswith(",table_size")
    assert columns(ana, path, "username", "status", "draw") == [("ben", "playing", "")]


def test_a_game_that_is_voided_after_the_end_is_marked_and_was_not_played(ana, ben):
    path = organise_in_order(ana, ana, ben)
    game = ben.fetch(path)["you"]["game"]
    play_out(path, ana, ben)
    void(game)
    assert columns(ana, path, "played", "voided", "round_1") == [
        ("0", "1", "table 1 against ben: scored 0, voided"),
        ("0", "1", "table 1 against ana: scored 0, voided"),
    ]


def test_a_knockout_shows_its_byes_matches_and_the_removed(ana):
    players = people(3)
    path = organise_in_order(ana, *players, format="knockout", games=3)
    void(players[2].fetch(path)["you"]["game"])
    for _ in range(2):
        work()
        lose(players[2], path)
    ana.send_json(f"{path}/leave", username="p0")
    work()
    assert columns(ana, path, "rank", "username", "status", "draw", "format", "games") == [
        ("1", "p1", "playing", "2", "knockout", "3"),
        ("2", "p2", "out", "3", "knockout", "3"),
        ("", "p0", "removed", "1", "knockout", "3"),
    ]
    assert columns(ana, path, "round_1", "round_2") == [
        (
            "table 1 against p2: scored 1, games 2-0, game 1 voided",
            "table 1 against p0: scored 1, forfeit",
        ),
        ("table 1 against p1: scored 0, games 0-2, game 1 voided", ""),
        ("scored 1, bye", "table 1 against p1: scored 0, forfeit"),
    ]


def test_a_larger_table_shows_its_shares_and_a_latecomer(ana, ben):
    players = people(4)
    terms = {"format": "swiss", "kind": "cucumbers", "table_size": 4, "rounds": 2}
    path = organise_in_order(ana, *players, **terms)
    ben.send_json(f"{path}/join")
    for player in players[:0:-1]:
        lose(player, path)
    rows = columns(ana, path, "username", "late", "table_size", "round_1")
    assert ("p1", "", "4", "table 1 against p0 / p2 / p3: scored 0.6666666667") in rows
    assert ("ben", "yes", "4", "") in rows


def test_an_early_leavers_games_are_shown_but_not_counted(ana):
    players = people(4)
    path = organise_in_order(ana, *players)
    players[3].send_json(f"{path}/leave")
    rows = columns(ana, path, "username", "counted", "round_1")
    assert ("p3", "no", "table 1 against p0: scored 0, not counted") in rows


def test_a_win_over_a_swiss_no_show_is_counted(ana):
    rows = columns(ana, swiss_with_a_no_show(ana), "username", "points", "round_1")
    assert ("p2", "1", "table 2 against p1: scored 1") in rows
    assert ("p1", "0", "table 2 against p2: scored 0, not counted") in rows
