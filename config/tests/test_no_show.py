import pytest

from config.tests.api import Api
from config.tests.sockets import Socket

pytestmark = pytest.mark.slow

BACKDATE = "Invite.objects.update(created_at='2020-01-01T00:00Z')"


def test_a_no_shows_game_is_already_unranked_in_its_last_push(site):
    url = site.serve().url
    ana, ben = Api.register(url, "ana"), Api.register(url, "ben")
    invite = ana.send_json("/invites", 201, kind="yahtzee", to=["ben"], turn_seconds=5)["id"]
    assert site.run("shell", "-c", BACKDATE).returncode == 0
    with Socket(url) as socket:
        socket.ok("hello", token=ben.token)
        game = ben.send_json(f"/invites/{invite}/accept")["game"]
        assert socket.ok("watch", game=game)["game"]["ranked"]
        socket.send("move", game=game, action={"type": "roll"})
        last = socket.entries_to_the_end()[-1]["game"]
    assert (last["ranked"], last["unranked_reason"]) == (False, "no_show")
