import threading
from _thread import LockType
from collections import deque


class FairLock:
    """A lock that goes to whoever has waited longest.

    A plain lock is often taken again by the thread that has just let go, and others starve.
    """

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._line: deque[LockType] = deque()
        """The holder first. Each of the others waits for its own lock to be released."""

    def acquire(self, timeout: float) -> bool:
        own = threading.Lock()
        with self._guard:
            self._line.append(own)
            if self._line[0] is own:
                return True
            own.acquire()
        try:
            if own.acquire(timeout=timeout):
                return True
        except BaseException:
            self._leave(own)
            raise
        self._leave(own)
        return False

    def release(self) -> None:
        self._leave(self._line[0])

    def _leave(self, own: LockType) -> None:
        with self._guard:
            was_first = self._line[0] is own
            self._line.remove(own)
            if was_first and self._line:
                self._line[0].release()
