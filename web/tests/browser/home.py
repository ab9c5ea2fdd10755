"""Starts a game from the home page, as a player does."""

from config.tests.browser import press
from web.tests.browser.people import region


def choose_way(page, game, way="Play a bot"):
    """Opens the ways to play `game`, and presses one. Both are named in the page's language."""
    region(page, game).get_by_role("button").click()
    press(page.get_by_role("dialog", name=game, exact=True), way)
