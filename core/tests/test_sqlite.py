import sqlite3
import threading

import pytest
from django.db import connection

from core.db.sqlite import base
from core.outbound.models import Delivery


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it is about SQLite's one writer")
def test_a_write_outside_a_transaction_keeps_trying_as_one_inside_does(transactional_db):
    other_process = sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)
    other_process.execute("BEGIN IMMEDIATE")
    in_turn, fallback = [], threading.Timer(5, other_process.rollback)

    def watch(execute, *statement):
        in_turn.append(connection._writing)
        if len(in_turn) == 3:
            other_process.rollback()
        return execute(*statement)

    fallback.start()
    with connection.execute_wrapper(watch):
        Delivery.objects.create(channel="mail")
    fallback.cancel()
    assert (in_turn, Delivery.objects.count()) == ([True] * 3, 1)
    assert base._writer.acquire(timeout=0)
    base._writer.release()
