from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest
from django.db import connection

from accounts import removal
from config.tests.api import Api, start_game
from config.tests.servers import eventually
from games.services import playing
from notifications.models import Alert


def somebody_waits_for_us():
    blocked = "SELECT FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    return connection.cursor().execute(blocked).fetchall()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL locks rows")
def test_deleting_an_account_while_its_alert_is_replaced_leaves_no_alert(transactional_db):
    ana = Api.new_user("ana")
    game, user = UUID(start_game("pig", ana, Api.new_user("ben"))), ana.user
    Alert.objects.create(user=user, game_id=game, type=Alert.Type.GAME_STARTED)

    def erase():
        try:
            removal.erase(user=user)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, playing.locked(game):
        erased = pool.submit(erase)
        eventually(somebody_waits_for_us)
        # As `review_game` does, with the game in hand.
        user.alerts.all().delete()
        Alert.objects.create(user=user, game_id=game, type=Alert.Type.YOUR_TURN)
    erased.result()
    assert not user.alerts.exists()
