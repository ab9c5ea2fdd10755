"""Starts a game from the home page, as a player does. It is also used without Django."""

from config.tests.browser import press


def choose_way(page, game, way="Play a bot"):
    """Opens the ways to play `game`, and presses one. Both are named in the page's language."""
    page.get_by_role("region", name=game, exact=True).get_by_role("button").click()
    press(page.get_by_role("dialog", name=game, exact=True), way)
