"""Runs the secrecy checks of `check_game` on the position shown, and on the moves up to it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, product

from games.rules import secrecy, wire
from games.rules.engine import Match, Progress
from games.rules.samples import Moment, Sample, SeededChance
from web.workshop.playback import Playback
from web.workshop.shapes import Leak


def in_playback(played: Playback) -> list[Leak]:
    """It finds none in a game with no `disguise`, which is what says which things are secret."""
    table = played.table
    if table.game.disguise is None:
        return []
    sample = Sample(table.game, table.options, table.seats, played.script.seed)
    found: dict[tuple[int | None, str], Leak] = {}
    for viewer, field, message in _leaks(played, sample):
        found.setdefault((viewer, field), Leak(viewer, message))
    return list(found.values())


def _leaks(played: Playback, sample: Sample) -> Iterator[tuple[int | None, str, str]]:
    log, shown, run = played.table.log, played.moments[-1].match, played.table.match.guard.run
    # At the end a game may reveal everything.
    for viewer in () if shown.over else sample.viewers:
        if field := run(secrecy.leak_in_view, sample, shown, viewer):
            yield viewer, field, f"The view shows a secret in `{field}`."
    if field := run(secrecy.leak_in_start, sample, Progress(played.start, log[0]["events"])):
        yield None, field, f"The events of the start show a secret in `{field}`."
    moves = list(_moves(played, sample))
    for (seq, before, made), viewer in product(moves, sample.viewers):
        if field := run(secrecy.leak_in_move, sample, before, made, viewer):
            yield viewer, field, f"The events of move {seq} show a secret in `{field}`."
    # These try actions that the author has not played, and may not have finished writing.
    with suppress(Exception):
        for seq, before, made in moves:
            told = run(secrecy.leaks_in_action, sample, before, made)
            for viewer, field in told.items():
                advice = "Give its Step an `action_audience`."
                yield viewer, field, f"The action of move {seq} gives away `{field}`. {advice}"
            for viewer in sample.viewers if made.match.trail and not told else ():
                if field := run(secrecy.leak_in_undoable_step, sample, before, made, viewer):
                    advice = "Leave out `undoable` there."
                    yield viewer, field, f"Move {seq} shows a secret in `{field}`. {advice}"


def _moves(played: Playback, sample: Sample) -> Iterator[tuple[int, Match, Moment]]:
    """The number of each recent move, the position before it, and the move."""
    for before, after in pairwise(played.moments):
        if (entry := played.table.log[after.seq])["action"]:
            # Made again, since the checks compare it with other moves under the sample's luck.
            action = wire.parse_action(sample.game, entry["action"])
            progress = before.match.play(entry["seat"], action, SeededChance(sample.seed))
            yield after.seq, before.match, Moment(entry["seat"], action, *progress)
