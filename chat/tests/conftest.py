import pytest

from config.tests.api import start_game
from tournaments.tests.helpers import organise


@pytest.fixture
def game(ana, ben):
    """The path of a public game between Ana and Ben."""
    return f"/games/{start_game('pig', ana, ben, public=True)}"


@pytest.fixture
def tournament(ana, ben, cleo):
    """The path of a tournament that Ana organises, and that Ben and Cleo have joined."""
    return organise(ana, ben, cleo, start=False)
