"""Stops a call into a game's code that runs too long, or that tries to end the process.

A `Guard` lists each call while it runs. On another thread, `tick` times the listed calls.
"""

import ctypes
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from threading import get_ident
from types import FrameType
from typing import NoReturn, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MAX_SECONDS = 2
GRACE_SECONDS = 1
"""How long a call has to end, once it has been told to."""
TICK_SECONDS = 0.25


class RulesFailed(Exception):
    """A game's code broke one of the server's limits. The message holds nothing of the state."""


class TookTooLong(RulesFailed):
    pass


class _Stop(BaseException):
    """Raised in a call that has overrun. A game's `except Exception` does not catch it."""


@dataclass(slots=True, eq=False)
class Call:
    guard: "Guard"
    seconds: float
    ticks: int = 0
    overrun: str = ""
    """Says where the call was when its time ran out."""
    stack: str = ""


_calls: dict[int, Call] = {}
"""The outermost call that each thread is in."""
_stopping = threading.Lock()


class Guard:
    def admit(self) -> None:
        """A subclass may refuse a call, by raising here."""

    def overran(self, call: Call) -> None:
        """Called once, on the watchdog's thread, before the call is stopped."""

    def run(
        self, work: Callable[[*Arguments], T], *arguments: *Arguments, seconds: float = MAX_SECONDS
    ) -> T:
        """Gives the work's result. Whatever goes wrong in it is raised as an ordinary Exception."""
        thread = get_ident()
        if thread in _calls:
            return work(*arguments)
        self.admit()
        call = Call(self, seconds)
        try:
            try:
                _calls[thread] = call
                return work(*arguments)
            finally:
                del _calls[thread]
                if call.overrun:
                    _stop_here()
        except Exception:
            raise
        except BaseException as error:
            _calls.pop(thread, None)
            if call.overrun:
                raise TookTooLong(call.overrun) from None
            if _is_ctrl_c(error):
                raise
            raise RulesFailed(f"{type(error).__name__} in {place_of(error)}") from error


def tick() -> dict[int, Call]:
    """Stops the calls that have overrun. One thread of the process calls it every TICK_SECONDS.

    It counts ticks and not the clock, so a suspended machine makes no call overrun. It gives, by
    thread, the calls that would not stop: they sleep, or are in C code, or catch every exception.
    """
    stuck = {}
    for thread, call in _calls.copy().items():
        # The first tick may come just after the call began, so it counts for nothing.
        late = call.ticks * TICK_SECONDS - call.seconds
        call.ticks += 1
        if late >= 0:
            _stop(thread, call)
        if late >= GRACE_SECONDS:
            stuck[thread] = call
    return stuck


def stop_overruns() -> None:
    """From now on, stops each call at its time limit. It is for a process that is no server."""

    def wake(*args: object) -> NoReturn:
        raise SystemExit

    def watch() -> NoReturn:
        while True:
            time.sleep(TICK_SECONDS)
            for thread in tick():
                signal.pthread_kill(thread, signal.SIGALRM)  # It sleeps, or waits for something.

    signal.signal(signal.SIGALRM, wake)
    threading.Thread(target=watch, daemon=True).start()


def _stop(thread: int, call: Call) -> None:
    with _stopping:
        frame, first = sys._current_frames().get(thread), not call.overrun
        if frame is None:
            return
        if first:
            place = _place_in(reversed(list(traceback.walk_stack(frame))))
            call.stack = "".join(traceback.format_stack(frame))
            # From here on, a call that ends waits for this lock, and then fails.
            call.overrun = f"Still running after {call.seconds:g} s in {place}"
        if _calls.get(thread) is call:
            try:
                if first:
                    call.guard.overran(call)
            finally:
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Stop))


def _stop_here() -> NoReturn:
    """Makes sure that the watchdog's exception arrives now, and not in the thread's later work."""
    with _stopping:
        pass
    sys.getswitchinterval()  # Python delivers a pending exception after any call.
    raise _Stop


def _is_ctrl_c(error: BaseException) -> bool:
    return (
        isinstance(error, KeyboardInterrupt)
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )


def place_of(error: BaseException) -> str:
    """The line of the game's own code that an error came from."""
    return _place_in(traceback.walk_tb(error.__traceback__))


def _place_in(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The innermost line of the game's own code. The frames are given outermost first."""
    lines = list(frames)
    frame, number = next((line for line in lines[::-1] if _is_games_own(line[0])), lines[-1])
    return f"{frame.f_code.co_name}, line {number} of {Path(frame.f_code.co_filename).name}"


def _is_games_own(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__", "")
    in_a_kit = module.startswith(("games.rules.", "games.bots."))
    return not in_a_kit and module.partition(".")[0] not in sys.stdlib_module_names
