"""Walks the pages in a made-up language, to find what was never marked and what no longer fits."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api, play_to_the_end, start_game
from config.tests.browser import press, screen
from games.rules import registry
from web.tests.browser import made_up_language
from web.tests.browser.made_up_language import word
from web.tests.browser.people import REGISTER

# What a reader or a screen reader is given. It opens folded panels, and passes over code.
TEXTS = """() => {
  for (const panel of document.querySelectorAll("details")) panel.open = true;
  const texts = [document.title];
  for (const element of document.body.querySelectorAll("*")) {
    if (element.closest("script, noscript, code, kbd, pre, [hidden], body [lang]")) continue;
    for (const node of element.childNodes) if (node instanceof Text) texts.push(node.data);
    for (const name of ["aria-label", "aria-valuetext", "title", "alt", "placeholder"])
      texts.push(element.getAttribute(name) ?? "");
  }
  return texts;
}"""
SAME_IN_EVERY_LANGUAGE = re.compile(r"Parlour|^English$|https?://\S+|\b[0-9a-fA-F]{4,}\b|\bUTC\b")


class Walk:
    def __init__(self, page, faults):
        self.page, self.faults = page, faults

    def check(self, name):
        for text in self.page.evaluate(TEXTS):
            if re.search("[A-Za-z]{2}", SAME_IN_EVERY_LANGUAGE.sub("", text)):
                self.faults.setdefault(f"Never marked: {text.strip()}", name)
        try:
            screen(self.page, name)
        except AssertionError as misfit:
            self.faults[f"Does not fit: {misfit}"] = name

    def visit(self, name, path):
        self.page.goto(path, wait_until="networkidle")
        expect(self.page.locator("h1").first).to_be_visible()
        self.check(name)

    def dialog(self, name, *buttons):
        """Presses the buttons in turn, checks the dialog that they open, and closes it."""
        shown = self.page.locator("dialog[open]")
        for button in buttons:
            before = shown.all_inner_texts()
            press(shown.last if before else self.page, button)
            self.page.wait_for_function(
                """(before) => {
                  const now = [...document.querySelectorAll("dialog[open]")].at(-1);
                  return now && !before.includes(now.innerText);
                }""",
                arg=before,
            )
        self.check(name)
        self.page.keyboard.press("Escape")
        expect(shown).to_have_count(0)


def walk_the_games(walk, ana, ben, kind, name):
    play = word("Play {game}").format(game=name)
    walk.visit("home", "/")
    walk.dialog(f"{kind}-ways", play)
    walk.dialog(f"{kind}-new-table", play, word("Invite…"))
    walk.dialog(f"{kind}-bots", play, word("Bot options…"))

    terms = {"options": {"winning_score": 30}} if kind == "pig" else {}
    game = start_game(kind, ana, ben, public=True, turn_seconds=3600, **terms)
    while not (actions := ana.game(game)["you"]["legal_actions"]):
        ben.move(game, ben.game(game)["you"]["legal_actions"][-1])
    ana.move(game, actions[0])
    walk.visit(f"{kind}-live", f"/games/{game}")
    walk.dialog(f"{kind}-how-to-play", word("How to play"))

    play_to_the_end(game, ana, ben)
    walk.visit(f"{kind}-over", f"/games/{game}")
    press(walk.page, re.compile(re.escape(made_up_language.made_up("Verify the"))))
    expect(walk.page.locator(".findings li").first).to_be_visible()
    walk.check(f"{kind}-verified")


def walk_a_tournament(walk, visitor, ana, ben):
    terms = {"name": "Κύπελλο", "kind": "pig", "format": "round_robin", "public": True}
    path = f"/tournaments/{ana.send_json('/tournaments', 201, **terms)['id']}"
    ben.send_json(f"{path}/join")
    visitor.visit("tournament-visitor", path)
    walk.visit("tournament-open", path)
    ana.send_json(f"{path}/join")
    game = ana.send_json(f"{path}/start")["you"]["game"]
    walk.visit("tournament-game", f"/games/{game}")
    walk.visit("tournament-running", path)
    ben.resign(game)
    press(walk.page, word("Verify the tournament"))
    expect(walk.page.locator(".findings li").first).to_be_visible()
    walk.check("tournament-over")
    walk.visit("tournaments", "/tournaments")
    walk.dialog("new-tournament", word("New tournament"))


def test_every_page_is_translated_and_fits(browser, site, settings, solved):
    made_up_language.write(site.folder / "data")
    (site.folder / "data/tables").symlink_to(settings.SHARED_TABLES)
    solved("pig", winning_score=30), solved("yahtzee")
    url, faults = site.serve().url, {}
    person = partial(browser.person, url, locale=made_up_language.CODE, reduced_motion="reduce")
    walk, visitor = Walk(person(), faults), Walk(person(), faults)
    walk.page.goto("/health")
    ana = Api(url, token=walk.page.evaluate(REGISTER, {"username": "Άννα", "password": PASSWORD}))
    ben = Api.register(url, "Βασίλης")

    for name, path in [
        ("home", "/"),
        ("sign-in", "/account"),
        ("error", "/nothing"),
        ("unsubscribe", "/unsubscribe"),
        ("history", "/history"),
    ]:
        visitor.visit(f"visitor-{name}", path)
    visitor.dialog("menu", word("Menu"))

    for kind in ("pig", "yahtzee", "cucumbers"):
        walk_the_games(walk, ana, ben, kind, word(registry.get(kind).name))
    walk_a_tournament(walk, visitor, ana, ben)

    watched = ana.send_json("/games", 201, kind="cucumbers", bots=["easy", "expert"], public=True)
    hosted = ana.send_json("/invites", 201, kind="cucumbers", open_seats=2, public=True)
    asked = ben.send_json("/invites", 201, kind="pig", to=["Άννα"], turn_seconds=86400)
    for name, path in [
        ("bots", f"/games/{watched['id']}"),
        ("invite-host", f"/invites/{hosted['id']}"),
        ("invite-asked", f"/invites/{asked['id']}"),
        ("history", "/history"),
        ("watch", "/watch"),
        ("leaderboards", "/leaderboards"),
        ("player", "/players/Βασίλης"),
        ("no-player", "/players/Κανείς"),
        ("account", "/account"),
        ("home-lists", "/"),
    ]:
        walk.visit(name, path)
    walk.dialog("bell", re.compile(re.escape(made_up_language.made_up("Waiting for you:"))))
    visitor.visit("spectator", f"/games/{watched['id']}")
    visitor.visit("invite-visitor", f"/invites/{hosted['id']}")

    if faults:
        pytest.fail("\n".join(f"{name}: {fault}" for fault, name in faults.items()), pytrace=False)
