"""Today's server takes over the database that each release wrote.

A release's tests share one server, and each changes only what no other one looks at.
"""

from contextlib import ExitStack
from datetime import datetime
from functools import cache, partial

import pytest
import standardwebhooks

from config.tests.api import expect, play_to_the_end, refusal
from config.tests.release.comparing import changes
from config.tests.release.releases import RELEASES, having
from config.tests.release.upgrade import Upgrade
from config.tests.servers import eventually

RESET_LINK = r"#token=(\S+)"


def only(releases):
    return pytest.mark.parametrize("old", releases, indirect=True)


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    with ExitStack() as stack:
        yield cache(lambda release: Upgrade(release, tmp_path_factory.mktemp(release), stack))


@pytest.fixture(params=RELEASES)
def old(request, upgrade):
    return upgrade(request.param)


def as_meant(at, was):
    """A release's answer without its one known fault: it ranked players with no win by wins."""
    if not at.endswith("?by=wins"):
        return was
    winners = [row for row in was["results"] if row["value"]]
    return was | {"results": winners, "me": was["me"] if was["me"] in winners else None}


def test_everything_reads_the_same(old):
    found = [
        change
        for at, was, now in old.answers
        for change in changes(as_meant(at, was), expect(200, now), at)
    ]
    assert found == []


def test_the_outage_counts_against_nobody(old):
    # The lobby's game has two minutes on its clock, and was left years ago.
    [game] = [now.json() for at, _, now in old.answers if at.startswith("ines ")]
    deadlines = [seat["deadline"] for seat in game["seats"] if seat["awaiting"]]
    assert min(map(datetime.fromisoformat, deadlines)) > old.started


def test_a_lobby_token_still_opens_only_its_own_game(old):
    assert old.people["ines"].get("/me").status_code == 401


def test_a_password_still_signs_in(old):
    assert old.name_of(old.sign_in("ben", old.kept["password"])) == "ben"


def test_a_refresh_token_still_works_once(old):
    refresh = old.kept["refresh"]["cleo"]
    assert old.name_of(old.anyone.send_json("/auth/refresh", refresh=refresh)["access"]) == "cleo"
    assert old.anyone.post("/auth/refresh", json={"refresh": refresh}).status_code == 401


def test_revoked_tokens_stay_revoked(old):
    assert old.people["finn"].get("/me").status_code == 401
    refused = old.anyone.post("/auth/refresh", json={"refresh": old.kept["refresh"]["finn"]})
    assert refused.status_code == 401


def test_a_reset_link_still_works(old):
    assert old.name_of(old.sign_in("dora", old.reset(old.kept["reset"]))) == "dora"


def test_the_queued_mail_is_sent_once(old):
    [link] = eventually(lambda: old.mailed_to("emil", RESET_LINK))
    # By the time that a later mail is out, the queue has been gone through again.
    old.anyone.send_json("/auth/password-reset", 204, email="finn@example.org")
    eventually(lambda: old.mailed_to("finn", RESET_LINK))
    assert old.mailed_to("emil", RESET_LINK) == [link]
    assert old.name_of(old.sign_in("emil", old.reset(link))) == "emil"


@pytest.mark.parametrize("kind", ["pig", "yahtzee", "cucumbers"])
def test_a_record_from_the_release_verifies(old, kind):
    records = [was for at, was, _ in old.answers if "/games/" in at and at.endswith("/record")]
    records = [record for record in records if record["kind"] == kind]
    assert old.verify(max(records, key=lambda record: len(record["log"]))) == (0, "")


@pytest.mark.parametrize("name", ["pig", "yahtzee", "cucumbers", "bot"])
def test_a_live_game_plays_on_to_an_end_that_verifies(old, name):
    game, player = old.finish(name)
    assert game["end_reason"] == "completed"
    assert old.verify(player.fetch(f"/games/{game['id']}/record")) == (0, "")
    history = player.fetch("/users/ana/stats")["kinds"][game["kind"]]["history"]
    assert (game["id"] in [point["game"] for point in history]) == (name != "bot")


def test_the_dice_game_plays_on_to_its_end(old):
    table, players = old.url + old.kept["dice"], [old.people["dice"], old.people["ben"]]
    for _ in range(200):
        if (state := players[0].fetch(table))["status"] == "finished":
            break
        seat = int(state["currentPlayerId"] == state["player2"]["id"])
        action = "hold" if state[f"player{seat + 1}RoundScore"] else "roll"
        players[seat].send_json(f"{table}/{action}")
    assert max(state["player1Score"], state["player2Score"]) >= state["winningScore"]


def test_the_invite_starts_the_game_that_it_promised(old):
    cleo = old.people["cleo"]
    invite = cleo.send_json(f"/invites/{old.kept['invite']}/accept")
    fairness = cleo.game(invite["game"])["fairness"]
    assert (fairness["commitment"], fairness["nonces"][0]) == (invite["commitment"], "kept")


def test_moderators_gain_the_permissions_that_are_new(old):
    held = "Group.objects.get().permissions.filter(codename='view_delivery').count()"
    assert old.site.run("shell", "-v0", "-c", f"print({held})").stdout == "1\n"


@only(["ef34506"])
def test_older_games_gain_their_origins(old):
    # Other tests start games from invites, so only the kinds of origin are stable.
    origins = (
        "sorted({(g.origin, bool(g.table_key)) for g in Game.objects.exclude(origin='quick')})"
    )
    expected = [("api", False), ("dice", True), ("invite", False), ("lobby", False)]
    assert old.site.run("shell", "-v0", "-c", f"print({origins})").stdout == f"{expected}\n"


@only(having("tournaments"))
def test_a_finished_tournament_verifies(old):
    record = old.anyone.fetch(f"{old.kept['tournaments']['finished']}/record")
    assert old.verify(record) == (0, "")


@only(having("tournaments"))
def test_a_running_tournament_plays_on_to_an_end_that_verifies(old):
    path = old.kept["tournaments"]["running"]
    players = [old.people[name] for name in old.kept["tournaments"]["players"]]

    def play_what_has_begun():
        for pairing in old.anyone.everything(f"{path}/pairings"):
            if pairing["game"] and not pairing["points"]:
                pair = [old.people[player["username"]] for player in pairing["players"]]
                play_to_the_end(pairing["game"], *pair)
        return players[0].fetch(path)["status"] == "finished"

    eventually(play_what_has_begun, 60)
    pairings = old.anyone.everything(f"{path}/pairings")
    games = [old.anyone.game(pairing["game"]) for pairing in pairings if pairing["game"]]
    # Five players have three rounds of two games.
    assert [(game["end_reason"], game["ranked"]) for game in games] == [("completed", True)] * 6
    records = [old.anyone.fetch(f"/games/{game['id']}/record") for game in games]
    record = old.anyone.fetch(f"{path}/record")
    assert (record["format"], old.verify(record, *records)) == (1, (0, ""))


@only(having("personal"))
def test_a_personal_token_keeps_its_scopes_and_a_revoked_one_stays_revoked(old):
    reading, revoked = (old.client(old.kept["personal"][name]) for name in ("reading", "revoked"))
    assert reading.fetch("/me")["username"] == "pia"
    assert refusal(reading.post("/games", json={"kind": "pig", "bots": ["easy"]}))[0] == 403
    assert revoked.get("/me").status_code == 401


@only(having("webhook"))
def test_a_webhook_gets_its_waiting_messages_signed_with_its_secret(old):
    path = f"/me/webhooks/{old.kept['webhook']['id']}/deliveries"
    eventually(
        lambda: {row["status"] for row in old.people["pia"].everything(path)} == {"delivered"}
    )
    verify = standardwebhooks.Webhook(old.kept["webhook"]["secret"]).verify
    test, invite = [verify(body, dict(headers)) for headers, body in old.receiver.calls]
    assert (test["type"], invite["type"]) == ("test", "invite")
    assert invite["data"]["invite"]["id"] == old.kept["invited"]["pia"]


@only(having("push"))
def test_the_waiting_push_is_sent_under_the_key_that_the_browser_knows(old):
    [message] = eventually(lambda: old.push.calls and old.push.take())
    assert (message["type"], message["tag"]) == ("invite", old.kept["invited"]["quin"])
    [known] = [was for at, was, _ in old.answers if at == "quin /api/v1/me/notifications"]
    assert old.push.sender == known["push_key"]


@only(having("letters"))
def test_the_waiting_confirmation_is_sent_and_its_link_works(old):
    name = old.kept["letters"]["confirmation"]
    [link] = eventually(lambda: old.mailed_to(name, r"#confirm=(\S+)"))
    old.people[name].send_json("/me/notifications/confirm", token=link)
    assert old.people[name].fetch("/me/notifications")["email_confirmed"] is True


@only(having("letters"))
def test_the_waiting_digests_are_sent(old):
    for name in old.kept["letters"]["digests"]:
        invite = old.kept["invited"][name]
        assert eventually(partial(old.mailed_to, name, invite)) == [invite]


def test_the_lobby_hears_once_of_each_end_with_a_token_that_was_held(old):
    assert old.lobby_game["end_reason"] == "completed"
    # The second call comes ten seconds after its game, which is time for the first to be repeated.
    eventually(lambda: len(old.lobby.calls) > 1, 40)
    for (call, token), room in zip(old.lobby.calls, ["ended", "playing"], strict=True):
        assert call == f"POST /rooms/{room}:endGame"
        assert token in old.kept["held"][room]
