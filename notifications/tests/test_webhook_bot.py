import sys

import httpx

from config.tests.api import Api
from config.tests.postgres import free_port
from config.tests.servers import eventually
from config.tests.walks import program_in


def test_the_guides_webhook_bot_catches_up_and_plays_only_for_the_server(site):
    url, port = site.serve(PARLOUR_OUTBOUND_HOSTS="127.0.0.1").url, str(free_port())
    ana, owner = Api.register(url, "ana"), Api.register(url, "hookbot")
    hook = owner.send_json("/me/webhooks", 201, url=f"http://127.0.0.1:{port}")

    def deliveries():
        return owner.everything(f"/me/webhooks/{hook['id']}/deliveries")

    terms = {"kind": "pig", "to": ["hookbot"], "options": {"winning_score": 20}}
    invite = ana.send_json("/invites", 201, **terms)["id"]
    eventually(lambda: deliveries()[0]["last_error"], 60)
    site.start(
        [sys.executable, "-c", program_in("docs/write-a-bot.md", 2), url, port],
        PARLOUR_TOKEN=owner.program("play").token,
        PARLOUR_WEBHOOK_SECRET=hook["secret"],
        no_proxy="*",
    )
    game = eventually(lambda: ana.fetch(f"/invites/{invite}")["game"], 90)

    def has_ended():
        shown = ana.game(game)
        if shown["you"]["legal_actions"]:
            ana.move(game, "hold")
        return shown["end_reason"]

    assert eventually(has_ended, 120) == "completed"
    eventually(lambda: {row["status"] for row in deliveries()} == {"delivered"}, 60)
    assert deliveries()[0]["type"] == "game_over"
    assert httpx.post(hook["url"], json={"type": "test"}, trust_env=False).status_code == 401
