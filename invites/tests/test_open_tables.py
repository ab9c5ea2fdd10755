import uuid
from datetime import datetime, timedelta
from functools import partial

import time_machine
from django.utils import timezone

from accounts import removal
from config.tests.api import Api, at_once, expect, faulty_fields, refusal, start_game
from config.tests.servers import eventually
from config.tests.streams import Stream
from core.jobs.registry import jobs
from games.models import Game
from invites.models import Invite
from leaderboard.tests.factories import StandingFactory


def quick(player, kind="pig", **body):
    return player.send_json("/invites/quick", kind=kind, **body)


def seated(invite):
    return [seat["user"] and seat["user"]["username"] for seat in invite["seats"]]


def test_anyone_with_the_link_can_see_join_and_leave(ana, ben, cleo, anyone):
    invite = ana.send_json("/invites", 201, kind="yahtzee", to=["ben"], open_seats=1)
    path = invite["url"].removeprefix("http://localhost")
    assert seated(anyone.fetch(path)) == ["ana", "ben", None]
    assert refusal(cleo.delete(path)) == (409, "not_seated")
    assert seated(cleo.send_json(f"{path}/accept", nonce="gone")) == ["ana", "ben", "cleo"]
    expect(204, cleo.delete(path))
    ben.send_json(f"{path}/accept")
    game = Api.new_user(kind="guest").send_json(f"{path}/accept")["game"]
    assert (ana.game(game)["ranked"], ana.game(game)["fairness"]["nonces"]) == (False, [""] * 3)


def test_only_public_tables_with_a_free_seat_are_listed(ana, ben, cleo):
    ana.send_json("/invites", 201, kind="pig", open_seats=1)
    ana.send_json("/invites", 201, kind="pig", to=["ben"], public=True)
    listed = ana.send_json("/invites", 201, kind="pig", open_seats=1, public=True)
    assert cleo.everything("/invites", box="open") == [listed]


def test_a_race_for_the_last_seat_has_one_winner(transactional_db):
    invite = Api.new_user().send_json("/invites", 201, kind="pig", open_seats=1)
    answers = at_once(
        *(partial(Api.new_user().post, f"/invites/{invite['id']}/accept") for _ in range(6))
    )
    assert [refusal(a) for a in answers if not a.is_success] == [(409, "table_full")] * 5
    assert Game.objects.count() == 1


def test_quick_match_pairs_two_people_and_is_safe_to_repeat(ana, ben):
    table = quick(ana)
    assert quick(ana)["id"] == table["id"]
    assert quick(ben, options={"bust": "any_one"})["status"] == "pending"
    started = quick(ben, options={"winning_score": 100})
    assert (started["id"], seated(started), started["turn_seconds"]) == (
        table["id"],
        ["ana", "ben"],
        60,
    )
    assert quick(ana) == quick(ben) == started
    ana.resign(started["game"])
    assert quick(ana)["status"] == "pending"


def test_quick_match_picks_the_nearest_rating(ana, ben, cleo):
    for player, mu in [(ana, 10), (ben, 40), (cleo, 35)]:
        StandingFactory(user=player.user, mu=mu)
    for host in (ana, ben):
        table = host.send_json("/invites", 201, kind="pig", open_seats=1)
        Invite.objects.filter(pk=table["id"]).update(quick=True)
    assert seated(quick(cleo)) == ["ben", "cleo"]


def test_a_quick_table_lapses_a_minute_after_its_hosts_last_call(ana, ben):
    with time_machine.travel(timezone.now(), tick=False) as clock:
        table = quick(ana)
        clock.shift(50)
        renewed = datetime.fromisoformat(quick(ana)["expires_at"])
        assert renewed - timezone.now() == timedelta(minutes=1)
        clock.shift(61)
        assert quick(ben)["id"] != table["id"]
        jobs()["invites"].drain()
    assert Invite.objects.values_list("status", "secret").get(pk=table["id"]) == ("expired", "")


def test_an_open_stream_keeps_a_quick_table_waiting(server):
    ana = Api.register(server.url, "ana")
    table, stream = quick(ana), Stream(ana, "/me/stream")
    eventually(lambda: ana.fetch(f"/invites/{table['id']}")["expires_at"] > table["expires_at"])
    stream.close()


def test_a_crowd_in_quick_match_is_paired_off(transactional_db):
    players = [Api.new_user() for _ in range(6)]
    at_once(*(partial(quick, player) for player in players * 2))
    assert [invite.status for invite in Invite.objects.all()] == ["started"] * 3


def test_a_rematch_keeps_the_terms_but_not_the_secret(ana, ben):
    terms = {"options": {"joker": "forced", "same_dice": True}, "turn_seconds": 90, "public": True}
    first = start_game("yahtzee", ana, ben, **terms)
    assert refusal(ben.post("/invites", json={"rematch_of": first})) == (409, "game_not_over")
    old = ana.resign(first)
    offer = ben.send_json("/invites", 201, rematch_of=first)
    repeated = ben.send_json("/invites", 201, rematch_of=first)
    assert repeated.pop("expires_at") > offer.pop("expires_at")
    assert repeated == offer
    assert (seated(offer), {key: offer[key] for key in terms}) == (["ben", "ana"], terms)
    new = ana.game(ana.send_json("/invites", 201, rematch_of=first)["game"])
    assert old["fairness"]["commitment"] != new["fairness"]["commitment"] == offer["commitment"]


def test_a_rematch_needs_the_players(ana, ben, cleo):
    game = ana.resign(start_game("pig", ana, ben, public=True))["id"]
    assert refusal(cleo.post("/invites", json={"rematch_of": game})) == (403, "not_a_player")
    assert refusal(ana.post("/invites", json={"rematch_of": str(uuid.uuid4())})) == (
        404,
        "not_found",
    )
    removal.ban(user=ben.user)
    assert faulty_fields(ana.post("/invites", json={"rematch_of": game})) == {"rematch_of"}


def test_everybody_asking_for_a_rematch_at_once_makes_one_game(transactional_db):
    players = [Api.new_user() for _ in range(3)]
    game = start_game("yahtzee", *players)
    for player in players[1:]:
        player.resign(game)
    at_once(*(partial(p.send_json, "/invites", 201, rematch_of=game) for p in players * 2))
    assert Game.objects.filter(status="active").count() == 1
    assert not Invite.objects.waiting().exists()


def test_of_two_committed_requests_for_a_rematch_the_later_is_sent_to_the_earlier(transactional_db):
    players = ana, ben = Api.new_user(), Api.new_user()
    game = ana.resign(start_game("pig", ana, ben))["id"]

    def ask(player):
        terms = player.send_json("/commitments", 201) | {"rematch_of": game, "nonce": "ab"}
        return player.post("/invites", json=terms)

    answers = at_once(*(partial(ask, player) for player in players))
    made, refused = sorted(answers, key=lambda answer: answer.status_code)
    assert refusal(refused) == (409, "already_invited")
    assert [str(invite.pk) for invite in Invite.objects.waiting()] == [expect(201, made)["id"]]
