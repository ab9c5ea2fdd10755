import threading

from config.tests.servers import eventually
from core.db.sqlite.fair_lock import FairLock


def test_waiters_go_in_order_and_before_the_thread_that_let_go():
    turns, order = FairLock(), []

    def write(name):
        assert turns.acquire(timeout=20)
        order.append(name)
        turns.release()

    turns.acquire(timeout=0)
    for place in (2, 3, 4):
        threading.Thread(target=write, args=[place]).start()
        eventually(lambda place=place: len(turns._line) == place)
    turns.release()
    write("again")
    assert order == [2, 3, 4, "again"]


def test_a_waiter_that_gives_up_leaves_the_line():
    turns = FairLock()
    assert (turns.acquire(timeout=0), turns.acquire(timeout=0.01)) == (True, False)
    turns.release()
    assert turns.acquire(timeout=0)
