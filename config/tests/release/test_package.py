"""A package's games from a release go through the upgrade, and then through a change of rules."""

from contextlib import closing

import pytest
from django.core.management import call_command

from config.tests.api import Api, expect, on_turn, play_to_the_end
from config.tests.release import releases
from config.tests.release.upgrade import load, verify
from config.tests.servers import Site, eventually
from config.tests.streams import Stream


@pytest.fixture
def old(tmp_path):
    with closing(Site(tmp_path)) as site:
        name = f"package-{'postgresql' if site.postgres else 'sqlite'}"
        load(site, releases.text("3a8c782", f"{name}.sql.xz"))
        kept = releases.document("3a8c782", f"{name}.json.xz")
        for file, text in kept["files"].items():
            (tmp_path / "race" / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "race" / file).write_text(text)
        site.env |= {"PYTHONPATH": str(tmp_path / "race"), "PARLOUR_GAMES": "parlour_race"}
        site.env["PARLOUR_DAILY_CLEANUP"] = "off"  # It would end what has waited for years.
        yield site, kept


def serve(site, kept):
    server = site.serve()
    return server, [Api(server.url, token=t, checked=False) for t in kept["access"].values()]


def climb(game, *players):
    """How many rungs a climb gains."""
    mover = on_turn(game, *players)[0]
    before = sum(mover.game(game)["state"]["rungs"])
    return sum(expect(200, mover.move(game, "climb"))["game"]["state"]["rungs"]) - before


def change_the_rules(package):
    call_command("new_version", str(package))
    rules = package / "parlour_race/rules.py"
    text = rules.read_text().replace("(die or 2)", "(die or 3)").replace("le=100", "le=50")
    rules.write_text(text)
    (package / "parlour_race/static/board.js").write_text("export default {};")


def play_out(path, players):
    def finished():
        for game in {player.fetch(path)["you"]["game"] for player in players} - {None}:
            play_to_the_end(game, *(p for p in players if p.game(game)["you"]))
        return players[0].fetch(path)["status"] == "finished"

    eventually(finished, 60)
    return [row["game"] for row in players[0].everything(f"{path}/pairings") if row["game"]]


def test_live_games_and_a_tournament_finish_by_their_own_rules_and_verify(old):
    site, kept = old
    server, (ana, ben, _) = serve(site, kept)
    assert climb(kept["live"], ana, ben) == 2
    server.kill()

    change_the_rules(site.folder / "race")
    server, players = serve(site, kept)
    ana, ben, _ = players
    assert climb(kept["live"], ana, ben) == 2
    live = play_to_the_end(kept["live"], ana, ben)
    assert (live["rules_version"], live["ranked"], live["end_reason"]) == (1, True, "completed")
    assert play_to_the_end(kept["with_bots"], ana)["end_reason"] == "completed"
    boards = [ana.get(server.url + ana.fetch(f"/rules/race/{n}")["board"]).text for n in (1, 2)]
    assert boards == [kept["files"]["parlour_race/static/board.js"], "export default {};"]

    fitting, outdated = kept["invites"]
    new = ben.send_json(f"/invites/{fitting}/accept")["game"]
    assert climb(new, ana, ben) == 3
    play_to_the_end(new, ana, ben)
    assert ben.fetch(f"/invites/{outdated}")["end_reason"] == "rules_changed"
    fitting, outdated = kept["open"]
    assert ana.send_json(f"{fitting}/start")["rules_version"] == 2
    assert eventually(lambda: ben.fetch(outdated)["end_reason"]) == "rules_changed"

    with closing(Stream(ben, "/me/stream")) as stream:
        told = (n["end_reason"] for n in stream if n.get("event") == "cancelled")
        assert next(told) == "rules_changed"
        expect(204, ana.delete(fitting))
        assert next(told) == "called_off"

    games = play_out(kept["running"], players)
    records = [ana.fetch(f"/games/{game}/record") for game in games]
    assert [record["rules_version"] for record in records] == [1, 1, 1]
    assert verify(site, ana.fetch(f"{kept['running']}/record"), *records) == (0, "")
    for game in (kept["finished"], kept["live"], new):
        assert verify(site, ana.fetch(f"/games/{game}/record")) == (0, "")
