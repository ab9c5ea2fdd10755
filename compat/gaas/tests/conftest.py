import pytest

from compat.gaas.tests.lobby import Lobby


@pytest.fixture
def lobby(settings):
    stand_in = Lobby()
    for name, value in stand_in.settings.items():
        setattr(settings, name, value)
    yield stand_in
    stand_in.stop()
