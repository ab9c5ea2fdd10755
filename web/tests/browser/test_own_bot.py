from playwright.sync_api import expect

from config.tests.api import play_to_the_end
from config.tests.browser import play_out, screen, take_a_turn
from config.tests.servers import eventually
from config.tests.walks import run_walk, start_the_guides_bot
from web.tests.browser.people import member, region


def test_the_guides_bot_finishes_games_against_a_person_across_a_kill(browser, site):
    server = site.serve()
    is_bot, token = run_walk("docs/write-a-bot.md", server.url)[:2]
    page, ana = member(browser, server.url)

    def invite(kind, **options):
        return ana.send_json("/invites", 201, kind=kind, to=["dicebot"], options=options)["id"]

    def game_of(invite):
        return eventually(lambda: ana.fetch(f"/invites/{invite}")["game"], 60)

    sent_before_it_ran = invite("yahtzee")
    bot = start_the_guides_bot(site, server.url, token)
    yahtzee, cucumbers = game_of(sent_before_it_ran), game_of(invite("cucumbers"))
    pig = game_of(invite("pig", winning_score=200))
    page.goto(f"/games/{pig}")
    # Her own moves are counted, since the bot can play a whole turn before the page has loaded.
    eventually(lambda: take_a_turn(page) and ana.game(pig)["you"]["moves"] >= 2, 60)
    screen(page, "own-bot")

    port = server.port
    server.kill()
    assert site.serve(PORT=port).url == ana.root
    assert ana.game(pig)["status"] == "active"
    play_out(page)
    expect(region(page, "Result")).to_contain_text("dicebot")
    for game in (yahtzee, cucumbers):
        play_to_the_end(game, ana)
    assert [ana.game(game)["end_reason"] for game in (pig, yahtzee, cucumbers)] == ["completed"] * 3
    assert (is_bot, bot.process.poll()) == ("true", None)

    refresh = ana.send_json("/auth/login", username="dicebot", password="a long phrase")["refresh"]
    ana.send_json("/auth/logout", 204, refresh=refresh, everywhere=True)
    assert bot.process.wait(60) == 1
    assert bot.output.endswith("Refresh it, or sign in.\n")
