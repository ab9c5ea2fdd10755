from playwright.sync_api import expect

from config.tests.api import start_game
from web.tests.browser.people import member, region

# The first seat sat down long ago, and its minute has run out.
RUN_OUT = """
from games.models import Game, Seat
from games.services import no_shows, playing
Seat.objects.filter(index=0).update(may_be_away=True)
with playing.locked(Game.objects.get().pk) as game:
    no_shows.note(game, [0])
    playing.withdraw(game, [0], "timed_out")
"""


def test_the_result_says_who_was_left_out_of_the_rating(browser, site):
    url = site.serve().url
    (away, ana), (present, ben), (_, cleo) = (
        member(browser, url, name) for name in ("Ana", "Ben", "Cleo")
    )
    game = start_game("yahtzee", ana, ben, cleo, turn_seconds=60)
    site.run("shell", "-c", RUN_OUT)
    cleo.resign(game)
    for page, sentence in [
        (away, "You never opened the game, so it does not count for your rating."),
        (present, "Ana never opened the game, so it does not count for their rating."),
    ]:
        page.goto(f"/games/{game}")
        expect(region(page, "Result")).to_contain_text(sentence)
    expect(region(present, "Result")).to_contain_text("rating 1138 (+138)")
