import re

from playwright.sync_api import expect

from config.tests.api import Api
from config.tests.browser import press, screen
from web.tests.browser.home import choose_way
from web.tests.browser.people import member, region, status

# What a browser withholds from a page on plain HTTP, but not from one on loopback.
PLAIN_HTTP = """
  for (const name of ["subtle", "randomUUID"]) delete Crypto.prototype[name];
  for (const name of ["clipboard", "locks", "serviceWorker"]) delete Navigator.prototype[name];
"""


def sums(page):
    """The figures of the first sum, in tenths."""
    cells = page.locator(".ledger").first.locator("td")
    expect(cells.first).to_be_visible(timeout=120_000)
    return [int(re.sub(r"[^-\d]", "", t.replace("\u2212", "-"))) for t in cells.all_inner_texts()]


def test_a_player_sees_the_seal_from_the_start_and_verifies_it_on_plain_http(browser, server):
    page = browser.person(server.url)
    page.add_init_script(PLAIN_HTTP)
    page.goto("/")
    with page.expect_request(lambda r: r.url.endswith("/v1/games") and r.method == "POST") as made:
        choose_way(page, "Five Cucumbers")
    sent = made.value.post_data_json
    shown = [sent["commitment"][:8], sent["nonce"]]
    expect(region(page, "Fair deal").locator("dd code")).to_have_text(shown)
    assert page.evaluate("crypto.subtle") is None
    screen(page, "seal")

    token = page.evaluate("JSON.parse(localStorage.getItem('parlour.session')).access")
    Api(server.url, token=token).resign(page.url.rpartition("/")[2])
    press(page, "Verify the deal")
    expect(page.locator(".findings .passed")).to_have_count(4)
    expect(page.locator(".findings li").first).to_contain_text(shown[0])
    expect(region(page, "Fair deal").locator("dd code")).to_have_text(shown)
    screen(page, "seal-verified")


def test_a_resigned_game_adds_up_and_its_mistakes_link_into_the_replay(browser, server):
    page, ana = member(browser, server.url)
    # Holding on nothing is a mistake, and in a casual game seat 0 starts.
    pig = ana.send_json("/games", 201, kind="pig", bots=["easy"], options={"casual": True})["id"]
    ana.move(pig, "hold")
    ana.resign(pig)
    page.goto(f"/games/{pig}")
    *terms, result = sums(page)
    assert (terms[0], len(terms), sum(terms), result) == (743, 6, 0, 0)
    expect(page.get_by_role("img", name="chance to win, move by move: 74%")).to_be_visible()
    page.get_by_role("link", name=re.compile("Hold.* Better: roll")).first.click()
    expect(page.locator("#board .better")).to_have_text("✓ Roll")
    expect(status(page)).to_be_focused()
    screen(page, "mistake-pig")
    press(page, "Step forward")
    expect(page.locator("#board .better")).to_have_count(0)

    game = ana.send_json("/games", 201, kind="yahtzee", bots=["easy"])["id"]
    for box in ("yahtzee", "large_straight", "sixes", "fives", "fours", "full_house"):
        for _ in range(2 if box in ("sixes", "fours") else 3):
            ana.move(game, "roll")
        ana.move(game, {"type": "score", "box": box})
    ana.resign(game)
    page.goto(f"/games/{game}")
    *terms, result = sums(page)
    assert sum(terms) == result == 10 * ana.game(game)["seats"][0]["score"]
    links = page.locator(".mistakes a:visible").all()
    assert min(link.bounding_box()["height"] for link in links) >= 44
    mistakes = [
        d for d in ana.fetch(f"/games/{game}/analysis")["seats"][0]["decisions"] if d["loss"]
    ]
    box = next(d for d in mistakes if d["best"]["type"] == "score")
    page.goto(f"/games/{game}#move-{box['seq']}")
    marked = page.get_by_role("row").filter(has=page.locator(".better"))
    expect(marked).to_have_count(1)
    screen(page, "mistake-box")
    keep = next(d for d in mistakes if d["best"].get("keep"))
    page.goto(f"/games/{game}#move-{keep['seq']}")
    page.reload()
    expect(page.locator(".hint")).to_contain_text("You chose")
    expect(page.locator(".keeper[aria-pressed=true]")).to_have_count(len(keep["best"]["keep"]))
    screen(page, "mistake-keep")
